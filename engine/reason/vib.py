"""The VIB reasoner: learns which edges between pieces of evidence to keep, through a bottleneck."""

import torch
from torch import Tensor, nn
from torch_geometric.nn import GraphConv

from engine.reason.graph import Graph
from engine.reason.network import WIDTH, Reasoned, Reasoner, claim_count, mlp, pool

TEMPERATURE, THRESHOLD, BOTTLENECK = 0.3, 0.1, 24


class VibReasoner(Reasoner):
    """One node for each piece of evidence, text or picture. A check uses π and μ, with no noise.

    π(u, v) = sigmoid(Z(u) · Z(v)), with Z = MLP(X)
    a(u, v) = sigmoid((logit π + logit ε) / t), made symmetric, and 0 below the threshold
    [μ, σ]  = pool(GNN(X, a)), and z = μ + σ · ε
    penalty = β · KL(N(μ, σ²) ‖ N(0, I))
    """

    beta = 1e-3

    def __init__(self) -> None:
        super().__init__()
        self.structure = mlp(WIDTH, 16)
        self.first = GraphConv(WIDTH, WIDTH, aggr="max")
        self.second = GraphConv(WIDTH, 2 * BOTTLENECK, aggr="mean")
        self.merge = nn.Linear(4 * BOTTLENECK, 2 * BOTTLENECK)
        self.expand = nn.Linear(BOTTLENECK, WIDTH)

    def reason(self, graph: Graph, parts: Tensor, evidence: Tensor, readings: Tensor) -> Reasoned:
        """Passes messages along the edges that it keeps, and pools them through the bottleneck."""
        links = self.learned_edges(evidence, graph.evidence_links)
        edges, weights = graph.evidence_links[:, links > 0], links[links > 0]
        evidence = evidence + nn.functional.gelu(self.first(evidence, edges, weights))
        nodes = self.second(evidence, edges, weights)
        pooled = pool(nodes, graph.evidence_claim, claim_count(graph))
        mean, spread = self.merge(pooled).chunk(2, dim=1)
        spread = nn.functional.softplus(spread - 2) + 1e-4
        claims = self.expand(mean + spread * torch.randn_like(mean) if self.training else mean)
        divergence = ((mean**2 + spread**2 - 1) / 2 - spread.log()).sum(1).mean()
        parts, unattended = parts + claims[graph.part_claim], claims.new_zeros(len(readings))
        return Reasoned(claims, parts, evidence, self.beta * divergence, unattended, links.detach())

    def learned_edges(self, evidence: Tensor, links: Tensor) -> Tensor:
        """A weight for each link, which is 0 where it is dropped."""
        z = self.structure(evidence)
        logit = (z[links[0]] * z[links[1]]).sum(1)
        if self.training:
            pairs, pair = (links.amin(0) * len(z) + links.amax(0)).unique(return_inverse=True)
            noise = torch.rand(len(pairs), device=z.device).logit(1e-6)
            logit = (logit + noise[pair]) / TEMPERATURE
        return torch.where(logit.sigmoid() >= THRESHOLD, logit.sigmoid(), 0)
