"""Whatever a reasoner outputs, the verdict that is given agrees with its trail."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.domain.claims import Claim, Part
from engine.domain.documents import Passage, Source
from engine.domain.errors import FactdeskError
from engine.domain.evidence import RetrievedEvidence
from engine.domain.readings import Case, Opinion, Reading
from engine.explain.trail import write_trail
from engine.models.hardware import has_gpu
from engine.reason.decide import decide
from engine.reason.ensemble import load_ensemble
from engine.reason.graph import build_graph
from engine.reason.projections import PcaProjections

seeds = st.integers(0, 2**32 - 1)


def random_case(draw):
    statements = [f"Fact {n} holds." for n in range(draw.choice([1, 3, 4, 6]))]
    passages = [Passage(Source(id=f"d{n}"), 0, f"Text {n}.") for n in range(draw.integers(1, 6))]
    groups = [
        (part, (passage,))
        for part in range(len(statements))
        for passage in passages[: 3 if part else 5]
    ]
    groups += [(0, tuple(passages))] * (len(passages) > 1)
    readings = [
        Reading(
            kind="text",
            part=part,
            passages=group,
            chances=draw.dirichlet([0.3] * 3).astype("f"),
            token=draw.normal(size=768).astype("f"),
        )
        for part, group in groups
    ]
    return Case(statements, readings, draw.normal(size=384).astype("f"))


@settings(max_examples=600)
@given(seeds)
def test_any_opinion_gives_a_verdict_that_its_trail_bears_out(seed):
    case = random_case(draw := np.random.default_rng(seed))
    opinion = Opinion(
        draw.dirichlet([0.3] * 4),
        draw.dirichlet([1, 0.3, 0.3, 0.1], len(case.statements)),
        draw.dirichlet([0.3, 0.2, 0.8], len(case.readings)),
        draw.random(len(case.readings)),
        draw.random(len(case.nodes) * (len(case.nodes) - 1)),
    )
    is_of_a_draft = bool(draw.integers(2))
    decision = decide(build_graph(case, PcaProjections()), opinion, is_of_a_draft=is_of_a_draft)
    if is_of_a_draft and decision.verdict in ("supported", "refuted"):
        assert opinion.claim.max() >= 0.6
    found = RetrievedEvidence(Claim("A claim."), case.statements, case.topic, (), ())
    asked = [Part("Why?", statement) for statement in case.statements]
    result = write_trail(found, asked, case, decision, None)
    parts, evidence, drawing = result.parts, result.evidence, result.graph
    assert {one for node in drawing.nodes for one in node} == {one.id for one in evidence}
    verdicts = {part.verdict for part in parts}
    needs = {
        "supported": {"supports"},
        "refuted": {"refutes"},
        "conflicting": {"supports", "refutes"},
    }
    assert 1 <= len(parts) <= 5
    assert decision.verdict in verdicts
    assert result.confidence == max(result.probabilities.values()) >= 0.25
    assert sum(result.probabilities.values()) == pytest.approx(1, abs=1e-3)
    assert ("refuted" in verdicts) == (decision.verdict == "refuted")
    assert needs.get(decision.verdict, set()) <= {one.stance for one in evidence}
    for part in parts:
        assert needs.get(part.verdict, set()) <= {one.stance for one in part.findings}
    if decision.verdict == "supported":
        assert verdicts == {"supported"}
    if decision.verdict in ("supported", "refuted"):
        assert decision.probabilities[decision.verdict] == opinion.claim.max() >= 0.5
        assert opinion.stances[:, int(decision.verdict == "refuted")].max() >= 0.5


@settings(max_examples=15)
@given(seeds, st.sampled_from(["gat", "vib"]))
def test_graphs_in_a_batch_do_not_touch(checker, seed, name):
    draw, ensemble = np.random.default_rng(seed), checker.reasoner
    graphs = [build_graph(random_case(draw), ensemble.projections) for _ in range(3)]
    together = ensemble.logits(graphs, name)
    for head in ("claim", "parts", "stances"):
        alone = torch.cat([getattr(ensemble.logits([graph], name), head) for graph in graphs])
        assert torch.allclose(getattr(together, head), alone, atol=0.05 if has_gpu() else 1e-3)


def test_untrained_reasoners_give_no_verdict(tmp_path):
    with pytest.raises(FactdeskError, match="missing or damaged"):
        load_ensemble(tmp_path)
