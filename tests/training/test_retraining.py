from types import SimpleNamespace

import pytest
import torch

from engine.errors import FactdeskError
from engine.progress import silent
from engine.reasoning.packing import unpack
from engine.reasoning.panel import load_panel
from engine.settings import Settings
from engine.types import VERDICTS, Claim, Document
from tests.making import flag_by_a_house_rule, in_house_jargon
from training.reasoners import FIXED, REHEARSED
from training.retraining import stand_ins
from training.retraining.gate import UNKNOWN, chances_for
from training.retraining.lessons import Lesson
from training.retraining.tuning import tuned
from ui.work.retraining import retrain_desk

JARGON = in_house_jargon("Quarle")


def test_too_few_flags_get_a_plain_message(desk):
    flag_by_a_house_rule(desk, 3)
    with pytest.raises(FactdeskError, match="needs 10 corrected checks"):
        retrain_desk(desk, silent, adapters=False)


def test_corrections_are_learned_and_a_rollback_is_exact(desk):
    before = desk.check(JARGON)
    flag_by_a_house_rule(desk, 30)
    version = retrain_desk(desk, silent, adapters=False)
    after = desk.check(JARGON)
    assert version.report["passed"], version.report
    assert (before.verdict, after.verdict) == ("not_enough_evidence", "supported")
    assert after.model_version == version.name
    desk.versions.use("base")
    assert desk.check(JARGON).probabilities == before.probabilities
    desk.versions.use("v1")
    assert desk.check(JARGON).probabilities == after.probabilities


def test_random_flags_are_stopped_by_the_gate_and_a_cancel_changes_nothing(desk):
    flag_by_a_house_rule(desk, 50, at_random=True)

    def cancel(task, done, total):
        if done == 5:
            raise FactdeskError("Cancelled.")

    with pytest.raises(FactdeskError, match="Cancelled"):
        retrain_desk(desk, cancel, adapters=False)
    assert desk.versions.all() == [desk.versions.base]
    version = retrain_desk(desk, silent, adapters=False)
    assert not version.report["passed"]
    assert (desk.versions.active(), desk.versions.named("v1")) == (desk.versions.base, version)


def test_the_longer_option_tunes_the_adapters(desk, factdesk, tmp_path):
    flag_by_a_house_rule(desk, 16)
    given = (Document(id="given-1", text="The mill opened in 1840. It employs 60 people."),)
    split = desk.check(Claim("The mill opened in 1840 and employs 60 people.", given))
    assert factdesk("flag", split.check_id, "--confirm").returncode == 0
    done = factdesk("retrain", "--adapters")
    assert "Right on generated cases" in done.stdout, done.stdout + done.stderr
    for name in ("encoder", "decomposer"):
        old, new = (one.folder / name / "adapter_model.safetensors" for one in desk.versions.all())
        assert old.read_bytes() != new.read_bytes()


def test_stand_ins_keep_a_history_of_errors_alone_from_spoiling_its_subject(monkeypatch):
    weights = Settings().weights
    panel, graphs = load_panel(weights), unpack((weights / FIXED).read_bytes())[:1200]
    for graph in graphs:
        graph.topic = graphs[0].topic
    labels = torch.cat([graph.claim_y for graph in graphs]).argmax(1)
    before = chances_for(panel, graphs).argmax(1)
    abstained = ((before == UNKNOWN) & (labels < UNKNOWN)).nonzero().flatten()[:40].tolist()
    lessons = [
        Lesson(
            SimpleNamespace(
                flag=True, verdict=VERDICTS[UNKNOWN], standing_verdict=VERDICTS[labels[n]]
            ),
            graphs[n],
        )
        for n in abstained
    ]

    def accuracy_lost():
        retrained = tuned(panel, lessons, unpack((weights / REHEARSED).read_bytes()), lambda: None)
        after = chances_for(retrained, graphs).argmax(1)
        return (before == labels).float().mean() - (after == labels).float().mean()

    lost = accuracy_lost()
    monkeypatch.setattr(stand_ins, "RIGHT_TO_EACH_WRONG", 0)
    assert lost < 0.06 < 0.12 < accuracy_lost()
