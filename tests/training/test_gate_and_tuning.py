import subprocess
import sys
from types import SimpleNamespace

import pytest
import torch

from engine.domain.settings import SHIPPED_WEIGHTS
from engine.domain.verdicts import VERDICTS, Verdict
from engine.reason.ensemble import load_ensemble
from engine.reason.packing import unpack
from training.reasoners import FIXED, REHEARSED, as_judged
from training.retraining import stand_ins
from training.retraining.examples import TrainingExample
from training.retraining.gate import fixed_tests
from training.retraining.tuning import tuned

UNKNOWN = VERDICTS.index(Verdict.NOT_ENOUGH_EVIDENCE)


@pytest.fixture(scope="module")
def ensemble():
    return load_ensemble(SHIPPED_WEIGHTS)


def shipped(name):
    return unpack((SHIPPED_WEIGHTS / name).read_bytes())


def likeliest(ensemble, graphs):
    """The reasoner's own verdicts, before the rule."""
    logits = ensemble.logits(graphs, ensemble.best).claim
    return ensemble.calibrations[ensemble.best].chances(logits).argmax(1).cpu()


def test_the_shipped_replay_set_holds_the_shipped_reasoners_opinions(ensemble):
    graphs = shipped(REHEARSED)
    stored, today = (
        torch.cat([graph.claim_y for graph in judged])
        for judged in (graphs, as_judged(graphs, ensemble))
    )
    assert torch.allclose(stored, today, atol=0.02)


@pytest.mark.parametrize("veto", ["question", "quotation"])
def test_a_veto_alone_fails_the_gate(ensemble, veto):
    graphs = shipped(FIXED)[:200]
    graphs = [
        graph
        for graph, decision in zip(graphs, ensemble.decisions(graphs), strict=True)
        if decision.verdict is VERDICTS[graph.claim_y.argmax()] is Verdict.SUPPORTED
    ]
    vetoed = [graph.clone() for graph in graphs]
    for graph in vetoed:
        graph.claim_x = torch.tensor([[veto == "question", veto == "quotation"]]).float()
    assert torch.equal(likeliest(ensemble, vetoed), likeliest(ensemble, graphs))
    decisions = ensemble.decisions(vetoed)
    assert {decision.veto for decision in decisions} == {veto}
    right, _ = fixed_tests("these", graphs, ensemble.decisions(graphs), decisions)
    assert (right.old, right.new, right.passed) == (1, 0, False)


def test_retraining_does_not_load_scikit_learn():
    code = "import sys, training.retraining.run; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_stand_ins_keep_a_history_of_errors_alone_from_spoiling_its_subject(ensemble, monkeypatch):
    graphs = shipped(FIXED)[:1200]
    for graph in graphs:
        graph.topic = graphs[0].topic
    labels = torch.cat([graph.claim_y for graph in graphs]).argmax(1)
    before = likeliest(ensemble, graphs)
    abstained = ((before == UNKNOWN) & (labels < UNKNOWN)).nonzero().flatten()[:40].tolist()
    examples = [
        TrainingExample(
            SimpleNamespace(
                flag=True, verdict=VERDICTS[UNKNOWN], standing_verdict=VERDICTS[labels[n]]
            ),
            graphs[n],
        )
        for n in abstained
    ]

    def accuracy_lost():
        after = likeliest(tuned(ensemble, examples, shipped(REHEARSED), lambda: None), graphs)
        return (before == labels).float().mean() - (after == labels).float().mean()

    lost = accuracy_lost()
    monkeypatch.setattr(stand_ins, "RIGHT_TO_EACH_WRONG", 0)
    assert lost < 0.06 < 0.12 < accuracy_lost()
