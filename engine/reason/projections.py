"""Shortens the models' vectors to what the reasoners read, so that a graph is small to keep."""

import torch
from torch import Tensor, nn

from engine.models.weights import SUMMARY_WIDTH, TOKEN_WIDTH, TOPIC_WIDTH


class PcaProjection(nn.Module):
    """The leading principal components of a vector."""

    centre: Tensor
    axes: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("axes", torch.zeros(width, SUMMARY_WIDTH))

    def fit(self, vectors: Tensor) -> None:
        """Takes the centre and the axes from these vectors."""
        self.centre = vectors.mean(0)
        variances, axes = torch.linalg.eigh(torch.cov(vectors.T))
        # Halfway to unit variance: the lesser components are mostly noise.
        sizes = (variances[-SUMMARY_WIDTH:].clamp(min=1e-8) * variances[-8]) ** 0.25
        self.axes = (axes[:, -SUMMARY_WIDTH:] / sizes).contiguous()

    def forward(self, vectors: Tensor) -> Tensor:
        """[..., width] → [..., SUMMARY_WIDTH]."""
        return (vectors - self.centre) @ self.axes


class PcaProjections(nn.Module):
    """The projections of the encoder's first token and of the claim's vector."""

    def __init__(self) -> None:
        super().__init__()
        self.token, self.topic = PcaProjection(TOKEN_WIDTH), PcaProjection(TOPIC_WIDTH)
