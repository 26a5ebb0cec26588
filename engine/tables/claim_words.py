"""How near a claim's words are to a table's, and how much each is worth linking."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

import numpy as np

from engine.domain.protocols import Embedder
from engine.domain.vectors import Matrix
from engine.language.folding import folded
from engine.language.places import find_places
from engine.language.table_claims import TableClaim
from engine.language.table_cues import DEGREE_WORDS
from engine.language.table_labels import ASIDE_IN_A_LABEL, spelled_out
from engine.language.words import content_words, stem
from engine.tables.dimensions import WHOLE
from engine.tables.facts import TableFacts

# These were set on the written tables and on those of newsroom-train.
# Two words' cosine counts from the first of these, and at the second it counts for most.
UNLIKE, ALIKE, MOST_FOR_ALIKE, SHORT_FORM = 0.17, 0.5, 0.75, 0.8
# What a word is worth: a name, one that the titles have anyway, a figure's, and one such as "more".
NAME_WORTH, KNOWN_WORTH, FIGURE_WORTH, DEGREE_WORTH = 1.4, 0.35, 0.5, 0.15
# A document's title may be of its other tables too.
SHARED_TITLE = 0.8
LABEL_WORDS = 20


@lru_cache(50_000)
def label_words(label: str) -> tuple[str, ...]:
    """A label's content words, each once. A label such as "A" or "IT" has nothing else."""
    plain = spelled_out(folded(ASIDE_IN_A_LABEL.sub("", label))).replace(",", "")
    return tuple(dict.fromkeys(content_words(plain) or plain.split()))[:LABEL_WORDS]


class ClaimWords:
    """A claim's words beside one table. `known` is how far its titles and headers have each.

    Only a word that `is_ordinary` may stand for one of like meaning: Canada is near to Mexico.
    """

    def __init__(self, claim: TableClaim, facts: TableFacts, embedder: Embedder) -> None:
        self._claim, self._embedder, words = claim, embedder, claim.words
        self.vectors = embedder.embed([word.text for word in words])
        self._stems = np.array([word.stem for word in words])
        self._texts = np.array([word.text if word.text.isalpha() else "" for word in words])
        self._is_content = np.array([not word.is_plain for word in words], np.float32)
        is_degree = np.array([word.text in DEGREE_WORDS and not word.is_name for word in words])
        self.is_ordinary = (self._texts != "") & ~is_degree
        self.is_ordinary[claim.words_of(*claim.places, *claim.figures, *claim.periods)] = False
        self.known, self.names = self._known(facts), cache(self._names)
        self.worth = np.where([word.is_name for word in words], NAME_WORTH, 1) * self._is_content
        self.worth *= (1 - (1 - KNOWN_WORTH) * self.known) * np.where(is_degree, DEGREE_WORTH, 1)
        self.worth[claim.words_of(*claim.figures, *claim.periods)] *= FIGURE_WORTH

    def likeness(self, words: Sequence[str], *, by_meaning: bool = True) -> Matrix:
        """[the claim's words, these]: 1 for one stem, and less for words of like meaning."""
        same = (self._stems[:, None] == np.array([*map(stem, words)], str)).astype(np.float32)
        if by_meaning and words:
            near = (self.vectors @ self._embedder.embed(words).T - UNLIKE) / (ALIKE - UNLIKE)
            near *= self.is_ordinary[:, None] & np.array([word.isalpha() for word in words])
            # "Lab" is short for "Labour".
            short = np.array([word if len(word) > 2 else "\n" for word in words])
            near = np.maximum(near, SHORT_FORM * np.char.startswith(self._texts[:, None], short))
            same = np.maximum(same, MOST_FOR_ALIKE * near.clip(0, 1))
        likeness: Matrix = same * self._is_content[:, None]
        return likeness

    def _names(self, header: str) -> float:
        """How plainly the claim has a word of this header."""
        return float(self.likeness(label_words(header)).max(initial=0))

    def _known(self, facts: TableFacts) -> Matrix:
        texts = [*facts.context, *_headers(facts)]
        shared = facts.frame.source.title if facts.frame.outline.caption else ""
        own = self._among(text for text in texts if text != shared)
        known: Matrix = np.maximum(own, SHARED_TITLE * self._among([shared]))
        found = (mention for text in texts for mention in find_places(text))
        named = {place.name for mention in found for place in mention.places}
        for dimension in facts.dimensions:
            if dimension.place_kind == "state":
                named |= {place.within for place in dimension.places.values()}
            elif dimension.place_kind:
                named.add("World")
        for mention in self._claim.places:
            is_named = any(place.name in named for place in mention.places)
            known[self._claim.words_of(mention)] = is_named
        return known

    def _among(self, texts: Iterable[str]) -> Matrix:
        words = (word for text in texts for word in content_words(spelled_out(folded(text))))
        return np.asarray(self.likeness([*dict.fromkeys(words)]).max(1, initial=0))


def _headers(facts: TableFacts) -> Iterable[str]:
    """The headers of its labels and periods, and the labels that stand for the whole table."""
    unused = [facts.layout.names[column] for column in facts.other_dates]
    for dimension in facts.dimensions:
        if dimension.kind == "label" and dimension.name not in unused:
            yield dimension.name
            yield from (
                dimension.labels[n] for n, level in dimension.totals.items() if level == WHOLE
            )
    if facts.time:
        yield facts.time.name
