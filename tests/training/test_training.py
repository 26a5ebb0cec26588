import json

import pytest
import torch

from engine.domain.progress import silent
from engine.domain.verdicts import Verdict
from training import loop
from training.evaluation.scores import score
from training.generate.invented import KINDS, invent
from training.generate.near_misses import NEAR_MISSES


def test_invented_examples_are_seeded_and_cover_every_verdict():
    examples = invent(2000, 5, KINDS | NEAR_MISSES)
    assert examples == invent(2000, 5, KINDS | NEAR_MISSES)
    assert {example.label for example in examples} == set(Verdict)


def test_a_stopped_run_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)

    def train(name, report):
        torch.manual_seed(0)
        model = torch.nn.Linear(3, 1)

        def loss_of(target):
            return (model(torch.randn(3)) - target).square().sum()

        loop.fit(
            model, range(20), loss_of, rate=0.1, checkpoint=tmp_path / name, report=report, seed=0
        )
        return model.weight

    def stop(task, done, total):
        if done == 9:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train("stopped.pt", stop)
    steps = []
    resumed = train("stopped.pt", lambda task, done, total: steps.append(done))
    assert steps[0] == 9
    assert torch.equal(resumed, train("unbroken.pt", silent))


def test_scores_of_a_case_worked_by_hand():
    rows = [
        {"label": label, "evidence": [{"doc_id": "a"}]}
        for label in ("supported", "supported", "refuted", "refuted")
    ]
    answer = {"verdict": "supported", "seconds": 1, "documents": ["b", "a"]}
    results = [answer | {"confidence": level} for level in (0.9, 0.6, 0.9)] + [{"error": "x"}]
    scores = score(rows, results)
    expected = {
        "accuracy": 0.5,
        "macro_f1": 0.4,
        "misjudged": 0.25,
        "sure_right": 0.25,
        "sure_wrong": 0.25,
        "ece": 0.3,
    }
    expected |= {"ndcg5": 0.473, "recall5": 0.75}
    assert {name: scores.figures[name] for name in expected} == expected
    assert scores.confusion["refuted"]["supported"] == scores.confusion["refuted"]["error"] == 1
    rows[2]["also"] = ["supported"]
    assert [score(rows, results).figures[name] for name in ("accuracy", "misjudged")] == [0.75, 0]


def test_scores_count_only_the_labels_in_use_and_allow_rows_without_one():
    rows = [{"label": label} for label in ("supported", "supported", "refuted", "")]
    verdicts = ("supported", "conflicting", "supported", "refuted")
    results = [{"verdict": verdict, "confidence": 0.8, "seconds": 1} for verdict in verdicts]
    scores = score(rows, results)
    assert (scores.figures["accuracy"], scores.figures["macro_f1"]) == (0.333, 0.25)
    assert list(scores.confusion) == ["supported", "refuted"]
    assert scores.confusion["supported"]["conflicting"] == 1
    assert json.loads(json.dumps(scores.as_json()))["reliability"][0]["claims"] == 3
    unlabelled = score(rows[3:], results[3:])
    assert (unlabelled.confusion, unlabelled.figures["decided"]) == ({}, 1)
