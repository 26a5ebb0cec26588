"""What the two reasoners share: how features come in, and the heads that read the result."""

from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch_geometric.utils import scatter

from engine.models.hardware import half_precision_on_a_gpu
from engine.models.weights import SUMMARY_WIDTH
from engine.reason.graph import (
    CONTEXT_FEATURES,
    IS_PHOTO,
    PART_FEATURES,
    PASSAGE_FEATURES,
    READING_FEATURES,
    Graph,
)

WIDTH, TOKEN_VIEW = 64, 12
TOPICS, NEAR = 64, 0.7


class Reasoned(NamedTuple):
    """The states of the claims, parts and evidence, each [count, WIDTH], and a penalty to train on.

    `attention` has a weight for each reading, and `links` for each edge between pieces of evidence.
    """

    claims: Tensor
    parts: Tensor
    evidence: Tensor
    penalty: Tensor
    attention: Tensor
    links: Tensor


@dataclass(frozen=True)
class Logits:
    """Verdicts for each claim and part, and a stance for each reading."""

    claim: Tensor
    parts: Tensor
    stances: Tensor
    penalty: Tensor
    attention: Tensor
    links: Tensor


def mlp(inputs: int, outputs: int) -> nn.Sequential:
    """A network with one hidden layer."""
    return nn.Sequential(
        nn.Linear(inputs, WIDTH), nn.GELU(), nn.Dropout(0.1), nn.Linear(WIDTH, outputs)
    )


def pool(values: Tensor, owner: Tensor, count: int) -> Tensor:
    """The mean and the maximum for each owner, side by side."""
    return torch.cat([scatter(values, owner, 0, count, how) for how in ("mean", "max")], dim=1)


def nearness(topics: Tensor, others: Tensor) -> Tensor:
    """How near each topic is to each other: 0 for another subject, and 1 for the same claim."""
    cosines = nn.functional.normalize(topics) @ nn.functional.normalize(others).T
    return (cosines - NEAR).clamp(min=0) / (1 - NEAR)


class TopicBias(nn.Module):
    """Shifts the odds of each stance, for claims near the topics that a desk has corrected.

    They are zero, except in a version that 0.1.0 retrained.
    """

    topics: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("topics", torch.zeros(TOPICS, SUMMARY_WIDTH))
        self.shifts = nn.Parameter(torch.zeros(TOPICS, 3), requires_grad=False)

    def forward(self, topic: Tensor) -> Tensor:
        """[claims, SUMMARY_WIDTH] → [claims, 3] shifts of the log odds."""
        near = nearness(topic, self.topics)
        return near @ self.shifts / near.sum(1, keepdim=True).clamp(min=1)


class Reasoner(nn.Module):
    """Embeds a graph's readings and judges the result. A subclass passes the messages."""

    def __init__(self) -> None:
        super().__init__()
        # A narrow, noisy view of the first token: read in full, it is learned by heart.
        self.token, self.photo = (
            nn.Sequential(nn.Dropout(0.2), nn.Linear(SUMMARY_WIDTH, TOKEN_VIEW), nn.Dropout(0.1))
            for _ in range(2)
        )
        inputs = READING_FEATURES + TOKEN_VIEW + PASSAGE_FEATURES + CONTEXT_FEATURES
        self.reading = mlp(inputs, WIDTH)
        self.reading[0].register_load_state_dict_pre_hook(_pad_inputs)
        self.leanings = TopicBias()  # Its name in every stored version of the weights.
        self.evidence = nn.Linear(2 * WIDTH, WIDTH)
        self.part = nn.Linear(PART_FEATURES, WIDTH)
        self.claim_head = mlp(WIDTH, 4)
        self.part_head = mlp(3 * WIDTH, 4)
        self.stance_head = mlp(3 * WIDTH, 3)

    def forward(self, graph: Graph) -> Logits:
        """The logits for a batch of graphs."""
        with half_precision_on_a_gpu():
            logits = self._judge(graph)
        return Logits(**{name: value.float() for name, value in vars(logits).items()})

    def _judge(self, graph: Graph) -> Logits:
        kind = graph.evidence_x[graph.reading_evidence]
        views = self.photo(graph.reading_token), self.token(graph.reading_token)
        token = torch.where(kind[:, [IS_PHOTO]] > 0, *views)
        leaning = self.leanings(graph.topic)[graph.reading_claim]
        odds = (graph.reading_x[:, :3] + 1e-4).log() + leaning
        stance = [odds.softmax(1), odds.log_softmax(1) / 3]
        inputs = [*stance, graph.reading_x[:, 3:], token, kind, graph.reading_context]
        readings = self.reading(torch.cat(inputs, dim=1))
        evidence = self.evidence(pool(readings, graph.reading_evidence, len(graph.evidence_x)))
        done = self.reason(graph, self.part(graph.part_x), evidence, readings)
        around = [readings, done.evidence[graph.reading_evidence], done.parts[graph.reading_part]]
        heard = pool(readings, graph.reading_part, len(done.parts))
        return Logits(
            claim=self.claim_head(done.claims),
            parts=self.part_head(torch.cat([done.parts, heard], dim=1)),
            stances=self.stance_head(torch.cat(around, dim=1)),
            penalty=done.penalty,
            attention=done.attention,
            links=done.links,
        )

    def reason(self, graph: Graph, parts: Tensor, evidence: Tensor, readings: Tensor) -> Reasoned:
        """The states of the nodes after messages have passed between them."""
        raise NotImplementedError


def _pad_inputs(layer: nn.Linear, state: dict[str, Tensor], prefix: str, *_: object) -> None:
    """A version that 0.1.0 retrained has no weights for the context, and so ignores it."""
    weight = state[f"{prefix}weight"]
    state[f"{prefix}weight"] = nn.functional.pad(weight, (0, layer.in_features - weight.shape[1]))


def claim_count(graph: Graph) -> int:
    """How many claims a batch holds."""
    return len(graph.topic)
