"""Whatever a reasoner outputs, the verdict that is given agrees with its trail."""

import numpy as np
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.models.hardware import has_gpu
from engine.reasoning.case import Case, Reading
from engine.reasoning.decide import decide
from engine.reasoning.drawing import draw as draw_graph
from engine.reasoning.features import build_graph
from engine.reasoning.packing import pack, unpack
from engine.reasoning.panel import Opinion
from engine.reasoning.trail import write_trail
from engine.text.pairs import make_pair
from engine.types import Claim, Part, Passage, Source

seeds = st.integers(0, 2**32 - 1)


def random_case(draw):
    parts = [Part("Why?", f"Fact {n} holds.") for n in range(draw.choice([1, 3, 4, 6]))]
    passages = [Passage(Source(id=f"d{n}"), 0, f"Text {n}.") for n in range(draw.integers(1, 6))]
    groups = [(part, (one,)) for part in range(len(parts)) for one in passages[: 3 if part else 5]]
    groups += [(0, tuple(passages))] * (len(passages) > 1)
    readings = [
        Reading(
            part=part,
            passages=group,
            pair=make_pair(parts[part].statement, group),
            chances=draw.dirichlet([0.3] * 3).astype("f"),
            token=draw.normal(size=768).astype("f"),
            likeness=0.85,
            lag=0.0,
            sees_all=len(group) == len(passages),
        )
        for part, group in groups
    ]
    return Case(parts, readings, draw.normal(size=384).astype("f"))


@settings(max_examples=600)
@given(seeds)
def test_any_opinion_gives_a_verdict_that_its_trail_bears_out(seed):
    case = random_case(draw := np.random.default_rng(seed))
    opinion = Opinion(
        draw.dirichlet([0.3] * 4),
        draw.dirichlet([1, 0.3, 0.3, 0.1], len(case.parts)),
        draw.dirichlet([0.3, 0.2, 0.8], len(case.readings)),
        draw.random(len(case.readings)),
        draw.random(len(case.nodes) * (len(case.nodes) - 1)),
    )
    decision = decide(case, opinion)
    parts, evidence, ids = write_trail(Claim("A claim."), case, decision, {})
    drawing = draw_graph(case, opinion, ids)
    assert {one for node in drawing.nodes for one in node} == {one.id for one in evidence}
    verdicts = {part.verdict for part in parts}
    needs = {
        "supported": {"supports"},
        "refuted": {"refutes"},
        "conflicting": {"supports", "refutes"},
    }
    assert 1 <= len(parts) <= 5
    assert decision.verdict in verdicts
    assert ("refuted" in verdicts) == (decision.verdict == "refuted")
    assert needs.get(decision.verdict, set()) <= {one.stance for one in evidence}
    for part in parts:
        assert needs.get(part.verdict, set()) <= {one.stance for one in part.findings}
    if decision.verdict == "supported":
        assert verdicts == {"supported"}
    if decision.verdict in ("supported", "refuted"):
        assert decision.probabilities[decision.verdict] == opinion.claim.max() >= 0.5


@settings(max_examples=15)
@given(seeds, st.sampled_from(["gat", "vib"]))
def test_graphs_in_a_batch_do_not_touch(loaded, seed, name):
    draw, panel = np.random.default_rng(seed), loaded.checker().panel
    graphs = [build_graph(random_case(draw), panel.summaries) for _ in range(3)]
    together = panel.logits(graphs, name)
    for head in ("claim", "parts", "stances"):
        alone = torch.cat([getattr(panel.logits([graph], name), head) for graph in graphs])
        assert torch.allclose(getattr(together, head), alone, atol=0.05 if has_gpu() else 1e-3)


@settings(max_examples=25)
@given(seeds)
def test_graphs_are_whole_after_packing(loaded, seed):
    draw, summaries = np.random.default_rng(seed), loaded.checker().panel.summaries
    graphs = [build_graph(random_case(draw), summaries) for _ in range(3)]
    for graph, back in zip(graphs, unpack(pack(graphs)), strict=True):
        for key in set(graph.keys()) - {"num_nodes"}:
            assert torch.allclose(graph[key], back[key], rtol=1e-3, atol=1e-3), key
