"""How much each labelled graph counts."""

from collections import Counter
from collections.abc import Sequence

import torch
from torch import Tensor

from engine.models.hardware import device
from engine.reason.graph import Graph
from training.data.examples import Example

# Their labels are set by design, so they say little of how often a real claim is undecided.
GENERATED = {
    "invented", "untitled", "swapped", "altered", "partial", "removed (library)", "other photo",
    "idle photo", "older copy", "strewn",
}  # fmt: skip
# Real documents are what a desk has. tabfact's claims are lemmatised, and unlike any reporter's.
EMPHASIS = {"newsroom-train": 3.0, "tabfact": 0.4}
Labelled = Sequence[tuple[Example, Graph]]


def source_weights(labelled: Labelled, generated: float, evening: float = 0.6) -> Tensor:
    """A weight for each graph, with a mean of 1.

    Small sources count for more than their size, and generated ones for `generated` of that.
    """
    sizes = Counter(example.source for example, _ in labelled)
    weights = torch.tensor([sizes[example.source] ** -evening for example, _ in labelled])
    weights[[example.source in GENERATED for example, _ in labelled]] *= generated
    weights *= torch.tensor([EMPHASIS.get(example.source, 1.0) for example, _ in labelled])
    return (weights / weights.mean()).to(device())
