"""The m-GAT reasoner: attention over the evidence, bipartite and claim graphs."""

import torch
from torch import Tensor, nn
from torch_geometric.utils import add_self_loops, scatter, softmax

from engine.reason.graph import Graph
from engine.reason.network import WIDTH, Reasoned, Reasoner, claim_count

LAYERS, HEADS = 3, 4
SUBGRAPHS = ("evidence", "bipartite", "claim")


class AttentionPass(nn.Module):
    """GATv2 with self-loops, whose messages carry the edge's reading e too.

        m(i, j) = Θ h_j + Θ_e e(i, j)
        α(i, j) = softmax over j of aᵀ LeakyReLU(Θ_i h_i + m(i, j))
        h_i ← LayerNorm(h_i + GELU(Σ_j α(i, j) m(i, j)))

    h is [nodes, WIDTH], the edges are [2, edges], and e is [edges, WIDTH]. It gives h, and each
    edge's α as the mean over the heads.
    """

    def __init__(self, *, has_readings: bool) -> None:
        super().__init__()
        self.sender, self.receiver = nn.Linear(WIDTH, WIDTH), nn.Linear(WIDTH, WIDTH)
        self.edge = nn.Linear(WIDTH, WIDTH, bias=False) if has_readings else None
        self.attention = nn.Parameter(torch.randn(HEADS, WIDTH // HEADS) * 0.3)
        self.norm = nn.LayerNorm(WIDTH)

    def forward(self, nodes: Tensor, edges: Tensor, readings: Tensor) -> tuple[Tensor, Tensor]:
        """The nodes' new states, and the attention on each edge."""
        count = edges.shape[1]
        carried = self.edge(readings) if self.edge else nodes.new_zeros(count, WIDTH)
        (j, i), carried = add_self_loops(edges, carried, fill_value=0.0, num_nodes=len(nodes))
        message = (self.sender(nodes)[j] + carried).unflatten(1, (HEADS, -1))
        asked = self.receiver(nodes)[i].unflatten(1, (HEADS, -1))
        fit = (nn.functional.leaky_relu(message + asked, 0.2) * self.attention).sum(-1)
        alpha = softmax(fit, i, num_nodes=len(nodes))
        heard = scatter((alpha[..., None] * message).flatten(1), i, 0, len(nodes))
        return self.norm(nodes + nn.functional.gelu(heard)), alpha[:count].mean(1)


class GatReasoner(Reasoner):
    """Three layers, each a pass over the evidence, bipartite and claim graphs."""

    def __init__(self) -> None:
        super().__init__()
        self.claim = nn.Linear(WIDTH, WIDTH)
        self.passes = nn.ModuleList(
            AttentionPass(has_readings=name == "bipartite") for name in SUBGRAPHS * LAYERS
        )

    def reason(self, graph: Graph, parts: Tensor, evidence: Tensor, readings: Tensor) -> Reasoned:
        """Passes messages over the three graphs in turn."""
        # The claim node starts from the reading of the whole claim that saw the most evidence,
        # else from the one that takes the plainest side.
        whole = graph.part_x[graph.reading_part, 0]
        rank = 4 * whole + 2 * graph.evidence_x[graph.reading_evidence, 0] - graph.reading_x[:, 2]
        top = rank == scatter(rank, graph.reading_claim, 0, reduce="max")[graph.reading_claim]
        claims = self.claim(
            scatter(readings[top], graph.reading_claim[top], 0, claim_count(graph), "mean")
        )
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
        attention = {name: nodes.new_zeros(links.shape[1]) for name, links in edges.items()}
        for name, attend in zip(SUBGRAPHS * LAYERS, self.passes, strict=True):
            nodes, alpha = attend(nodes, edges[name], both_ways)
            attention[name] += alpha.detach() / LAYERS
        claims, parts, evidence = nodes.split([len(claims), len(parts), len(evidence)])
        heeded = attention["bipartite"][: len(readings)]
        return Reasoned(claims, parts, evidence, nodes.new_zeros(()), heeded, attention["evidence"])
