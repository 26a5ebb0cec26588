from statistics import fmean

import pytest

from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.domain.progress import silent
from engine.domain.verdicts import VERDICTS
from engine.reason import decide
from engine.reason.ensemble import load_ensemble
from engine.reason.packing import unpack
from tests.ui.filling import flag_by_a_house_rule, in_house_jargon
from training.reasoners import FIXED

JARGON = in_house_jargon("Quarle")


def right_on_the_fixed_set(version):
    graphs = unpack((version.folder / FIXED).read_bytes())
    decisions = load_ensemble(version.folder).decisions(graphs)
    hits = [
        decision.verdict is VERDICTS[graph.claim_y.argmax()]
        for graph, decision in zip(graphs, decisions, strict=True)
    ]
    return fmean(hits, [float(graph.weight) for graph in graphs])


def test_too_few_flags_get_a_plain_message(desk):
    flag_by_a_house_rule(desk, 3)
    with pytest.raises(FactdeskError, match="needs 10 corrected checks"):
        desk.retraining.retrain(silent, adapters=False)


def test_corrections_are_learned_and_a_rollback_is_exact(desk):
    before = desk.checks.check(JARGON)
    flag_by_a_house_rule(desk, 30)
    version = desk.retraining.retrain(silent, adapters=False)
    after = desk.checks.check(JARGON)
    assert version.report["passed"], version.report
    assert (before.verdict, after.verdict) == ("not_enough_evidence", "supported")
    assert after.model_version == version.name
    desk.versions.use("base")
    assert desk.checks.check(JARGON).probabilities == before.probabilities
    desk.versions.use("v1")
    assert desk.checks.check(JARGON).probabilities == after.probabilities


def test_the_gate_reports_the_figures_of_the_rule_with_its_vetoes(desk, monkeypatch):
    flag_by_a_house_rule(desk, 12)
    version = desk.retraining.retrain(silent, adapters=False)
    (test,) = (test for test in version.report["tests"] if test["name"] == "Right on the fixed set")
    assert test["old"] == pytest.approx(right_on_the_fixed_set(desk.versions.base))
    assert test["new"] == pytest.approx(right_on_the_fixed_set(version))
    monkeypatch.setattr(decide._Rule, "veto", lambda rule, verdict: None)
    assert test["old"] != pytest.approx(right_on_the_fixed_set(desk.versions.base))


def test_a_stored_graph_gets_the_verdict_and_veto_of_its_check(checker):
    said = "The mayor said that the dock would close in May."
    cases = {
        None: ("The dock has nine cranes.", "The dock has nine cranes."),
        "question": (
            "How did the dock get nine cranes?",
            "The dock got nine cranes from the council.",
        ),
        "quotation": ('The mayor said "the dock will be shut down in May".', said),
    }
    for veto, (claim, text) in cases.items():
        given = (Document.plain(text, id="given-1"),)
        checked = checker.check(Claim(claim, given))
        (decision,) = checker.reasoner.decisions(unpack(checked.graph))
        assert decision.verdict is checked.result.verdict
        assert decision.veto == checked.result.veto == veto


def test_random_flags_are_stopped_by_the_gate_and_a_cancel_changes_nothing(desk):
    flag_by_a_house_rule(desk, 50, at_random=True)

    def cancel(task, done, total):
        if done == 5:
            raise FactdeskError("Cancelled.")

    with pytest.raises(FactdeskError, match="Cancelled"):
        desk.retraining.retrain(cancel, adapters=False)
    assert desk.versions.all() == [desk.versions.base]
    version = desk.retraining.retrain(silent, adapters=False)
    assert not version.report["passed"]
    assert (desk.versions.active(), desk.versions.named("v1")) == (desk.versions.base, version)


def test_the_longer_option_tunes_the_adapters(desk, factdesk):
    flag_by_a_house_rule(desk, 16)
    given = (Document.plain("The mill opened in 1840. It employs 60 people.", id="given-1"),)
    split = desk.checks.check(Claim("The mill opened in 1840 and employs 60 people.", given))
    assert factdesk("flag", split.check_id, "--confirm").returncode == 0
    done = factdesk("retrain", "--adapters")
    assert "Right on generated cases" in done.stdout, done.stdout + done.stderr
    for name in ("encoder", "decomposer"):
        old, new = (version.folder / name for version in desk.versions.all())
        weights = "adapter_model.safetensors"
        assert (old / weights).read_bytes() != (new / weights).read_bytes()
