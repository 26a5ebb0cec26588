"""Steps of the check with one thing switched off, for measuring what that thing is worth."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from torch import Tensor, nn
from torch_geometric.utils import scatter

from engine.check import Checker
from engine.decompose.decomposer import Decomposer, plain_part
from engine.domain.claims import Claim, Part
from engine.domain.evidence import Query
from engine.domain.protocols import Embedder, Encoder, Writer
from engine.domain.readings import Case, Decision
from engine.domain.verdicts import ReasonerChoice
from engine.models.photo_reader import PhotoReader
from engine.pictures.analyzer import PictureAnalyzer
from engine.reason.decide import undecided
from engine.reason.gat import SUBGRAPHS, GatReasoner
from engine.reason.graph import Graph
from engine.reason.network import Reasoned, Reasoner, claim_count
from engine.reason.vib import VibReasoner
from engine.retrieve.retriever import Retriever
from engine.verify.photos import PhotoVerifier
from engine.verify.tables import TableVerifier
from engine.verify.verifiers import build_verifiers


class NoSplitting(Decomposer):
    """Judges every claim whole."""

    def split(self, claim: str) -> list[str]:
        """No statements."""
        return []


class NoQuestions(Decomposer):
    """Writes no questions. They are only shown, so training does without them too."""

    def with_questions(self, statements: Sequence[str]) -> Sequence[Part]:
        """The parts, each with a question that only repeats it."""
        return [*map(plain_part, statements)]


class NoSecondSearch(Retriever):
    """Follows no names."""

    def search_again(self, *_: Any) -> None:
        """No further evidence."""


@dataclass(frozen=True, kw_only=True)
class SearchByQuestion(Retriever):
    """Searches with a blend of each statement and its question, which has this `share` of it."""

    decomposer: Decomposer
    share: float

    def query(self, text: str, claim: Claim) -> Query:
        """The blended query. Its keywords are the question's only at a share of 1."""
        (part,) = self.decomposer.with_questions([text])
        stated, asked = super().query(text, claim), super().query(part.question, claim)
        blend = self.share * asked.vector + (1 - self.share) * stated.vector
        return replace(asked if self.share == 1 else stated, vector=blend / np.linalg.norm(blend))


class _SelfLoopsOnly(nn.Module):
    def __init__(self, attend: nn.Module) -> None:
        super().__init__()
        self.attend = attend

    def forward(self, nodes: Tensor, edges: Tensor, readings: Tensor) -> tuple[Tensor, Tensor]:
        return self.attend(nodes, edges[:, :0], readings[:0])[0], nodes.new_zeros(edges.shape[1])


def gat_without(subgraph: str) -> GatReasoner:
    """An m-GAT in which one of the three graphs keeps only its self-loops."""
    reasoner = GatReasoner()
    for place in range(SUBGRAPHS.index(subgraph), len(reasoner.passes), len(SUBGRAPHS)):
        reasoner.passes[place] = _SelfLoopsOnly(reasoner.passes[place])
    return reasoner


class VibWithoutPenalty(VibReasoner):
    """VIB with β = 0."""

    beta = 0.0


class VibWithAllEdges(VibReasoner):
    """VIB that drops no edge."""

    def learned_edges(self, evidence: Tensor, links: Tensor) -> Tensor:
        """A weight of 1 for every edge."""
        return evidence.new_ones(links.shape[1])


class MeanPooling(Reasoner):
    """No graph at all: the yardstick that the graphs are measured against."""

    def reason(self, graph: Graph, parts: Tensor, evidence: Tensor, readings: Tensor) -> Reasoned:
        """Takes the mean of the evidence for the claim, and adds that to each part."""
        claims = scatter(evidence, graph.evidence_claim, 0, claim_count(graph), "mean")
        sizes = (), len(readings), graph.evidence_links.size(1)
        parts = parts + claims[graph.part_claim]
        return Reasoned(claims, parts, evidence, *map(claims.new_zeros, sizes))


class NoReasoner:
    """Decides nothing. With it a check gives the case that a reasoner is to be trained on."""

    def judge(self, case: Case, choice: ReasonerChoice, *, has_pictures: bool) -> Decision:
        """Always "not enough evidence"."""
        return undecided(case)


def reading_only(
    writer: Writer,
    embedder: Embedder,
    encoder: Encoder,
    tables: TableVerifier,
    analyzer: PictureAnalyzer,
) -> Checker:
    """The check up to its readings, on these models. Text is read by the table verifier's."""
    photos = PhotoVerifier(analyzer, encoder, PhotoReader().undecided())
    verifiers = build_verifiers(encoder, tables.verifier, photos, tables)
    decomposer, retriever = NoQuestions(writer, encoder), Retriever(embedder, analyzer)
    return Checker(analyzer, decomposer, retriever, verifiers, NoReasoner())
