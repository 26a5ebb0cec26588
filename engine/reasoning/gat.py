"""The m-GAT reasoner: attention over the evidence, bipartite and claim graphs."""

from collections.abc import Collection

import torch
from torch import Tensor, nn
from torch_geometric.nn import MessagePassing
from torch_geometric.utils import add_self_loops, softmax

from engine.reasoning.features import Graph
from engine.reasoning.network import WIDTH, Reasoner, claim_count

LAYERS, HEADS = 3, 4
SUBGRAPHS = ("evidence", "bipartite", "claim")


class AttentionPass(MessagePassing):  # type: ignore[misc]
    """GATv2 with self-loops, whose messages carry the edge's reading e too.

        m(i, j) = Θ h_j + Θ_e e(i, j)
        α(i, j) = softmax over j of aᵀ LeakyReLU(Θ_i h_i + m(i, j))
        h_i ← LayerNorm(h_i + GELU(Σ_j α(i, j) m(i, j)))

    h is [nodes, WIDTH], the edges are [2, edges], and e is [edges, WIDTH].
    """

    def __init__(self, *, has_readings: bool) -> None:
        super().__init__(aggr="add", node_dim=0)
        self.sender, self.receiver = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.edge = nn.Linear(WIDTH, WIDTH, bias=False) if has_readings else None
        self.attention = nn.Parameter(torch.randn(HEADS, WIDTH // HEADS) * 0.3)
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, nodes: Tensor, edges: Tensor, readings: Tensor) -> Tensor:
        carried = self.edge(readings) if self.edge else nodes.new_zeros(edges.shape[1], WIDTH)
        edges, carried = add_self_loops(edges, carried, fill_value=0.0, num_nodes=len(nodes))
        heard = self.propagate(
            edges, sent=self.sender(nodes), asked=self.receiver(nodes), e=carried
        )
        return torch.as_tensor(self.norm(nodes + nn.functional.gelu(heard.flatten(1))))

    def message(self, sent_j: Tensor, asked_i: Tensor, e: Tensor, index: Tensor) -> Tensor:
        message = (sent_j + e).unflatten(1, (HEADS, -1))
        fit = nn.functional.leaky_relu(message + asked_i.unflatten(1, (HEADS, -1)), 0.2)
        alpha: Tensor = softmax((fit * self.attention).sum(-1), index)
        return torch.mul(alpha[..., None], message)


class GatReasoner(Reasoner):
    """A subgraph named in `without` keeps only its self-loops, to measure what it is worth."""

    def __init__(self, without: Collection[str] = ()) -> None:
        super().__init__()
        self.without = without
        self.claim = nn.Linear(WIDTH, WIDTH)
        self.passes = nn.ModuleList(
            AttentionPass(has_readings=name == "bipartite") for name in SUBGRAPHS * LAYERS
        )

    def reason(
        self, graph: Graph, parts: Tensor, evidence: Tensor, readings: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        # The claim node starts from the reading of the whole claim that saw the most evidence.
        whole = graph.part_x[graph.reading_part, 0] > 0
        last = torch.arange(len(readings), device=readings.device) * whole
        widest = last.new_zeros(claim_count(graph)).scatter_reduce(
            0, graph.reading_claim, last, "amax"
        )
        claims = self.claim(readings[widest])
        first_part, first_evidence = len(claims), len(claims) + len(parts)
        part_nodes = torch.arange(first_part, first_evidence, device=parts.device)
        retrieved = torch.stack(
            [graph.reading_evidence + first_evidence, graph.reading_part + first_part]
        )
        belongs = torch.stack([part_nodes, graph.part_claim])
        edges = {
            "evidence": graph.evidence_links + first_evidence,
            "bipartite": torch.cat([retrieved, retrieved.flip(0)], dim=1),
            "claim": torch.cat([graph.part_links + first_part, belongs, belongs.flip(0)], dim=1),
        }
        nodes, both_ways = torch.cat([claims, parts, evidence]), readings.repeat(2, 1)
        for name, attend in zip(SUBGRAPHS * LAYERS, self.passes, strict=True):
            kept = 0 if name in self.without else None
            nodes = attend(nodes, edges[name][:, :kept], both_ways[:kept])
        claims, parts, evidence = nodes.split([len(claims), len(parts), len(evidence)])
        return claims, parts, evidence, nodes.new_zeros(())
