"""The small network that says how far a photo bears out a description of a scene."""

import torch
from torch import Tensor, nn

from engine.models.weights import SUMMARY_WIDTH, TOKEN_WIDTH

VIT_WIDTH, MEASURES = 512, 10


class PhotoReader(nn.Module):
    """Gives a photo's node: its stance logits, then a summary of its features."""

    usual: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("usual", torch.zeros(VIT_WIDTH))
        self.measures = nn.Linear(MEASURES, SUMMARY_WIDTH)
        self.wording = nn.Sequential(nn.Dropout(0.15), nn.Linear(TOKEN_WIDTH, SUMMARY_WIDTH))
        self.product = nn.Sequential(nn.Dropout(0.8), nn.Linear(VIT_WIDTH, 2))
        self.widen = nn.Linear(2, SUMMARY_WIDTH, bias=False)
        self.stance = nn.Sequential(nn.Dropout(0.2), nn.Linear(SUMMARY_WIDTH, 3))

    @torch.no_grad()
    def undecided(self) -> "PhotoReader":
        """This network, set to call every photo neutral, for use before it is trained."""
        for weights in self.parameters():
            weights.zero_()
        self.get_parameter("stance.1.bias")[2] = 8
        return self.eval()

    def forward(self, features: Tensor) -> Tensor:
        """[photos, features] → [photos, 3 + SUMMARY_WIDTH]."""
        measures, token, product = features.split([MEASURES, TOKEN_WIDTH, VIT_WIDTH], dim=1)
        mixed = self.measures(measures) + self.wording(token) + self.widen(self.product(product))
        summary = nn.functional.gelu(mixed)
        return torch.cat([self.stance(summary), summary], dim=1)
