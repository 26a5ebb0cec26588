"""The small network that says which of its candidate queries a claim means, if any."""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn

from engine.domain.vectors import Matrix
from engine.models.weights import TOPIC_WIDTH

CUES, HIDDEN, JUDGED_FEATURES = 24, 48, 26
# Words, and the roles beside them, are hashed into so many places.
WORD_PLACES, ROLE_PLACES = 4096, 16384
TAGS, MEASURED, WORD_FLAGS = 90, 52, 24


class Described(NamedTuple):
    """One claim's W words, and its C candidates.

    `vectors` [W, width], `places` [W, 2] and `flags` [W, WORD_FLAGS] are of the words. `linked` and
    `known` [C, W] say how far a candidate's links, and its table's titles, account for each word.
    `tags` [C, TAGS] say what sort of query it is, `measured` [C, MEASURED] how well it fits, and
    `roles` [C, any] which words stand beside what it uses.
    """

    vectors: Matrix
    places: NDArray[np.int32]
    flags: Matrix
    linked: Matrix
    known: Matrix
    tags: NDArray[np.bool_]
    measured: Matrix
    roles: NDArray[np.int16]


class QueryRanker(nn.Module):
    """Scores each candidate by the words that it leaves over.

    A word such as "outstripped" is a cue for some sorts of query. A word such as "books" counts
    against every query that does not account for it. Both are learned from the word's vector as
    well as from the word, so that they carry over to new wording.
    """

    def __init__(self) -> None:
        super().__init__()
        self.words = nn.Embedding(WORD_PLACES, CUES + 1)
        self.meaning = nn.Sequential(nn.Dropout(0.2), nn.Linear(TOPIC_WIDTH + WORD_FLAGS, CUES + 1))
        self.tags = nn.Linear(TAGS, CUES, bias=False)
        self.roles = nn.EmbeddingBag(ROLE_PLACES, 1, mode="sum", padding_idx=0)
        inputs = MEASURED + 3
        self.direct = nn.Linear(inputs, 1)
        self.mixed = nn.Sequential(
            nn.Linear(inputs + TAGS, HIDDEN), nn.GELU(), nn.Linear(HIDDEN, 1)
        )
        self.dropout = nn.Dropout(0.15)
        nn.init.zeros_(self.words.weight)
        nn.init.zeros_(self.roles.weight)

    def forward(self, described: Described) -> Tensor:
        """A logit for each candidate. That of meaning none of them is 0."""
        vectors, places, flags, linked, known, tags, measured, roles = map(
            torch.from_numpy, described
        )
        is_word = 1 - flags[:, 2:4].amax(1, keepdim=True)
        words = self.meaning(torch.cat([2 * vectors * is_word, 2 * flags], 1))
        words = words + self.dropout(self.words(places)).sum(1)
        cues, need = words[:, 1:], nn.functional.softplus(words[:, 0])
        linked, known, tags = linked.float(), known.float(), tags.float()
        asked = ((1 - linked) * (1 - known / 2)) @ cues
        left = (1 - torch.maximum(linked, known)) * need
        leftovers = [left.sum(1) / 3, left.amax(1), ((1 - linked) * known * need).sum(1) / 3]
        fit = torch.cat([measured.float(), torch.stack(leftovers, 1)], 1)
        logits = self.direct(fit) + self.mixed(torch.cat([fit, tags], 1)) + self.roles(roles.long())
        scores: Tensor = logits[:, 0] + (asked * self.tags(tags)).sum(1)
        return scores


class TableReader(nn.Module):
    """The ranker, and the judge that weighs its chances with the text verifier's readings."""

    def __init__(self) -> None:
        super().__init__()
        self.ranker, self.judge = QueryRanker(), nn.Linear(JUDGED_FEATURES, 1)


def with_none(logits: Tensor) -> Tensor:
    """The log chance of each candidate, and last that of none."""
    return torch.cat([logits, logits.new_zeros(1)]).log_softmax(0)
