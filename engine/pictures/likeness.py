"""How far a photo's content bears out a description of a scene."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import torch
from torch import Tensor, nn

from engine.pictures.scene import prompt
from engine.ports import Encoder, Matrix
from engine.reasoning.summary import SUMMARY_WIDTH, TOKEN_WIDTH
from engine.text.words import WORD, content_words
from engine.values.quantities import find_values

if TYPE_CHECKING:
    from engine.models.vit import Vit

VIT_WIDTH, MEASURES = 512, 10
LONGEST_SCENE, LARGEST_COUNT = 30, 12
WHO_OR_WHEN = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|recent(?:ly)?|current(?:ly)?|latest|breaking"
    r"|(?:last|this|next) (?:night|morning|evening|week(?:end)?|month|year|summer|winter)"
    r"|\w+days?(?<!holiday)(?<!birthday)|president|minister|mayor|senator|governor|chancellor|pope"
    r"|king|queen|prince(?:ss)?|candidate|suspect|victim|terrorists?|(?:im)?migrants?|refugees?"
    r"|my|our|named|called|fake|faked|staged|generated|edited|real|genuine)\b",
    re.I,
)
# One word before its verb is a name, as in "Bush waves", unless it is one of these.
BARE_SUBJECT = re.compile(
    r"\W*([^\W\d]+)(?:['’]s|(?<!s) \w+(?:s|ed|ing)| is| was| has| and)\b", re.I
)
UNNAMED = frozenset(
    """a an the this that there it he she they one two three four five six some several many all
    both no his her someone somebody something nobody everyone people person man men woman women
    boy girl child children kid baby toddler guy lady couple group family dog cat puppy animal
    young little small big old tall black white brown""".split()  # noqa: SIM905
)


def is_a_scene(claim: str, vit: "Vit") -> bool:
    """Whether it says only what can be seen. A likeness cannot tell who, where or when."""
    said = WORD.findall(claim)
    counts_only = all(
        value.kind == "count" and value.number <= LARGEST_COUNT for value in find_values(claim)
    )
    has_capitals = any(word.istitle() and len(word) > 1 for word in said[1:])
    opening = BARE_SUBJECT.match(claim)
    return (
        not (opening and opening[1].lower() not in UNNAMED)
        and len(said) <= LONGEST_SCENE
        and counts_only
        and not (has_capitals or WHO_OR_WHEN.search(claim))
        and not any(map(vit.is_name, said))
    )


def photo_features(
    pairs: Sequence[tuple[Matrix, str]], vit: "Vit", encoder: Encoder, usual: Matrix
) -> Matrix:
    """A row for each (photo, statement). `usual` is the mean photo, which a cosine is held against.

    It holds cosines, the pair encoder's reading of the statement beside a rough description of the
    photo, and the product of the two ViT vectors.
    """
    readings = encoder.read([(vit.scenes.describe(photo), text) for photo, text in pairs])
    rows = []
    for (photo, text), reading in zip(pairs, readings, strict=True):
        said = vit.embed([text, *map(prompt, content_words(text) or [text])])
        cosine, gains = float(said[0] @ photo), said @ (photo - usual)
        each = gains[1:]
        measures = [cosine - 0.22, cosine - vit.scenes.best_likeness(photo), gains[0]]
        measures += [each.min(), each.max(), each.mean(), np.median(each)]
        product = 100 * said[0] * (photo - usual)
        rows.append(np.hstack([25 * np.array(measures), reading[:3] / 2, reading[3:], product]))
    return np.array(rows, np.float32)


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
        for weights in self.parameters():
            weights.zero_()
        self.get_parameter("stance.1.bias")[2] = 8
        return self.eval()

    def forward(self, features: Tensor) -> Tensor:
        measures, token, product = features.split([MEASURES, TOKEN_WIDTH, VIT_WIDTH], dim=1)
        mixed = self.measures(measures) + self.wording(token) + self.widen(self.product(product))
        summary = nn.functional.gelu(mixed)
        return torch.cat([self.stance(summary), summary], dim=1)
