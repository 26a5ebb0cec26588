"""What the two reasoners share: how features come in, and the heads that read the result."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch_geometric.utils import scatter

from engine.reasoning.features import PART_FEATURES, PASSAGE_FEATURES, READING_FEATURES, Graph

WIDTH = 64
TOKEN_WIDTH, TOKEN_SUMMARY = 768, 12


@dataclass(frozen=True)
class Logits:
    """Verdicts for each claim and part, a stance for each reading, and a penalty to train on."""

    claim: Tensor
    parts: Tensor
    stances: Tensor
    penalty: Tensor


def mlp(inputs: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(
        nn.Linear(inputs, WIDTH), nn.GELU(), nn.Dropout(0.1), nn.Linear(WIDTH, outputs)
    )


def pool(values: Tensor, owner: Tensor, count: int) -> Tensor:
    """The mean and the maximum for each owner, side by side."""
    return torch.cat([scatter(values, owner, 0, count, how) for how in ("mean", "max")], dim=1)


class Reasoner(nn.Module):
    """A subclass gives `reason`, which passes messages between the nodes."""

    def __init__(self) -> None:
        super().__init__()
        # A narrow, noisy view of the first token: read in full, it is learned by heart.
        self.token = nn.Sequential(
            nn.Dropout(0.3), nn.Linear(TOKEN_WIDTH, TOKEN_SUMMARY), nn.Dropout(0.2)
        )
        self.reading = mlp(READING_FEATURES + TOKEN_SUMMARY + PASSAGE_FEATURES, WIDTH)
        self.evidence = nn.Linear(2 * WIDTH, WIDTH)
        self.part = nn.Linear(PART_FEATURES, WIDTH)
        self.claim_head = mlp(WIDTH, 4)
        self.part_head = mlp(3 * WIDTH, 4)
        self.stance_head = mlp(3 * WIDTH, 3)

    def forward(self, graph: Graph) -> Logits:
        own = [
            graph.reading_x,
            self.token(graph.reading_token),
            graph.evidence_x[graph.reading_evidence],
        ]
        readings = self.reading(torch.cat(own, dim=1))
        evidence = self.evidence(pool(readings, graph.reading_evidence, len(graph.evidence_x)))
        claim, parts, evidence, penalty = self.reason(
            graph, self.part(graph.part_x), evidence, readings
        )
        around = [readings, evidence[graph.reading_evidence], parts[graph.reading_part]]
        return Logits(
            claim=self.claim_head(claim),
            parts=self.part_head(
                torch.cat([parts, pool(readings, graph.reading_part, len(parts))], 1)
            ),
            stances=self.stance_head(torch.cat(around, dim=1)),
            penalty=penalty,
        )

    def reason(
        self, graph: Graph, parts: Tensor, evidence: Tensor, readings: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The states of the claims, parts and evidence, each [count, WIDTH], and the penalty."""
        raise NotImplementedError


def claim_count(graph: Graph) -> int:
    return int(graph.part_claim[-1]) + 1


class MeanPooling(Reasoner):
    """No graph at all: the yardstick that the graphs are measured against."""

    def reason(
        self, graph: Graph, parts: Tensor, evidence: Tensor, readings: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        claim = scatter(evidence, graph.evidence_claim, 0, claim_count(graph), "mean")
        return claim, parts + claim[graph.part_claim], evidence, claim.new_zeros(())
