"""Retraining on the real models. The gate's set is cut short, to save minutes."""

import pytest

from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.domain.progress import silent
from storage.accounts import OWNER
from tests.storage.folders import old_folder
from tests.ui.filling import flag_by_a_house_rule, in_house_jargon
from training.data.document_sets import for_retraining
from training.retraining.reviewed import reviewed_checks
from training.retraining.targets import taught_by

JARGON = in_house_jargon("Quarle")


def test_too_few_flags_get_a_plain_message(desk):
    flag_by_a_house_rule(desk, 3)
    with pytest.raises(FactdeskError, match="needs 10 corrected checks"):
        desk.retraining.retrain(silent, adapters=False)


def test_the_two_sets_that_ship_share_no_claim_or_document():
    rehearsed, tested = (
        {text for item in for_retraining(name) for text in (item.claim.text, *texts_of(item))}
        for name in ("rehearsed", "gate")
    )
    assert min(len(rehearsed), len(tested)) > 300
    assert not rehearsed & tested


def texts_of(example):
    return [document.text for document in example.claim.evidence]


def test_a_flag_that_the_first_release_stored_still_teaches(open_desk, checker, tmp_path):
    old_folder(tmp_path / "old", "0001-newsroom")
    (check,) = reviewed_checks(open_desk("old").history, [])
    taught = taught_by(check, checker.check(check.claim).case, 1)
    assert (check.result.verdict, check.label) == ("refuted", "supported")
    assert [(item.passages[0].text, item.stance) for item in taught] == [
        ("The Quarle dock has two cranes.", "neutral")
    ]


def test_a_cancel_changes_nothing(desk):
    flag_by_a_house_rule(desk, 12)

    def cancel(task, done, total):
        if task.startswith("Getting the large"):
            raise FactdeskError("Cancelled.")

    with pytest.raises(FactdeskError, match="Cancelled"):
        desk.retraining.retrain(cancel, adapters=False)
    assert desk.versions.all() == [desk.versions.base]


def test_corrections_are_learned_by_each_adapter_and_a_rollback_is_exact(desk, monkeypatch):
    shorter = "training.retraining.run.for_retraining"
    monkeypatch.setattr(shorter, lambda name: for_retraining(name)[:40])
    before = desk.checks.check(JARGON)
    flag_by_a_house_rule(desk, 25, confirmed=55)
    given = (Document.plain("The mill opened in 1840. It employs 60 people.", id="given-1"),)
    split = desk.checks.check(Claim("The mill opened in 1840 and employs 60 people.", given))
    desk.reviews.flag(split.check_id, OWNER)

    version = desk.retraining.retrain(silent, adapters=True)
    after = desk.checks.check(JARGON)
    assert version.report["passed"], version.report
    assert (before.verdict, after.verdict) == ("not_enough_evidence", "supported")
    assert after.model_version == version.name
    (change, *_) = version.report["changes"]
    assert "short of crew" in desk.history.get(change["gained"][0]).claim
    for name in ("verifier", "encoder", "decomposer"):
        old, new = (
            kept.folder / name / "adapter_model.safetensors" for kept in desk.versions.all()
        )
        assert old.read_bytes() != new.read_bytes()
    desk.versions.use("base")
    assert desk.checks.check(JARGON).probabilities == before.probabilities
    desk.versions.use("v1")
    assert desk.checks.check(JARGON).probabilities == after.probabilities
