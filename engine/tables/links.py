"""Links a claim's words to a table's labels and measures, by spelling and by meaning."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import groupby, pairwise

import numpy as np

from engine.language.table_claims import TableClaim
from engine.language.table_cues import DEGREE_WORDS
from engine.language.table_labels import RANK_HEADER
from engine.language.words import stem
from engine.tables.claim_words import NAME_WORTH, SHARED_TITLE, ClaimWords, label_words
from engine.tables.dimensions import Dimension
from engine.tables.facts import TableFacts
from engine.tables.queries import Link

# Beyond this many labels, they are names: they are searched first, and must be spelled alike.
FEW_LABELS, SEARCHED_LABELS, LINKS_A_DIMENSION = 60, 40, 6
# These were set on the written tables and on those of newsroom-train. A link that has no word
# letter for letter is a guess, and a group takes in every label with some words.
LEAST_GAIN, GUESS_WORTH, GROUP_WORTH, PLACE_GAIN, WHOLE_GAIN = (
    0.25,
    0.75,
    0.8,
    1.2 * NAME_WORTH,
    0.5,
)
MOST_OF_A_LABEL, ALL_OF_A_LABEL = 0.6, 0.9


class Linker:
    """Makes the links between one claim and one table."""

    def __init__(self, claim: TableClaim, facts: TableFacts, words: ClaimWords) -> None:
        self.claim, self.facts, self.words = claim, facts, words

    def labels(self) -> list[Link]:
        """The links to labels of rows, the best first. Twin columns give one link between them."""
        links: list[Link] = []
        for dimension in (found for found in self.facts.dimensions if not found.is_a_note):
            find = self._numbers if dimension.kind == "number" else self._labels_in
            links += [
                new
                for new in find(dimension)
                if not any(self._are_twins(new, old) for old in links)
            ]
        return sorted(links, key=lambda link: -link.gain)

    def measures(self) -> list[Link]:
        """A link to each measure, however weak, the best first."""
        measures = self.facts.measures
        links = self._scored(measures.dimension, range(measures.count), by_meaning=True)
        # A column of ranks runs the other way, so it serves only a claim that gives the rank.
        if not (RANK_HEADER.search(self.claim.text) and self.claim.figures):
            links = [link for link in links if not RANK_HEADER.search(link.name)]
        return sorted(links, key=lambda link: (-link.gain, -link.precision))

    def _labels_in(self, dimension: Dimension) -> Iterator[Link]:
        is_few = len(dimension.labels) <= FEW_LABELS and not dimension.place_kind
        said = {word.stem for word in self.claim.words if not word.is_plain}
        codes = (
            range(len(dimension.labels)) if is_few else dimension.index.best(said, SEARCHED_LABELS)
        )
        others = [code for code in codes if code not in dimension.places]
        scored = self._scored(dimension, others, by_meaning=is_few)
        named = [link for link in scored if self._is_plausible(link, is_few)]
        yield from self._places(dimension)
        yield from sorted(named, key=lambda link: -link.gain)[:LINKS_A_DIMENSION]
        if not dimension.place_kind:
            yield from self._groups(dimension, scored)
            yield from self._run_together(dimension)

    def _scored(
        self, dimension: Dimension, codes: Sequence[int], *, by_meaning: bool
    ) -> list[Link]:
        labels = [label_words(dimension.labels[code]) for code in codes]
        uses = Counter(word for words in labels for word in words)
        column = {word: n for n, word in enumerate(uses)}
        likeness, worth = self.words.likeness([*uses], by_meaning=by_meaning), self.words.worth
        # A word that a label or title has letter for letter hardly stands for another too.
        doubt = np.where(likeness.max(1, initial=0) == 1, 0.3, 1) * (1 - 0.6 * self.words.known)
        likeness *= np.where(likeness < 1, doubt[:, None], 1)
        rarity = np.array([math.log1p(len(labels) / count) for count in uses.values()])
        links = []
        for code, words in zip(codes, labels, strict=True):
            columns = [column[word] for word in words]
            own, weights = likeness[:, columns], rarity[columns]
            precision = float(own.max(0) @ weights / weights.sum()) if words else 0.0
            strengths = own.max(1, initial=0)
            order = np.argsort(-(own * weights).max(1, initial=0), kind="stable")
            pointing = {int(n): float(strengths[n]) for n in order if strengths[n] > 0.1}
            # A word that the claim repeats is accounted for once.
            gain = float(min((own * worth[:, None]).max(0, initial=0).sum(), strengths @ worth))
            gain *= (0.35 + 0.65 * precision) * (1 if strengths.max() == 1 else GUESS_WORTH)
            name = dimension.labels[code]
            links.append(Link(dimension, frozenset([code]), name, pointing, precision, gain))
        return links

    def _is_plausible(self, link: Link, is_few: bool) -> bool:
        """Among many names, a word in common is no link unless it is a name or most of one."""
        claim = self.claim
        if all(claim.words[n].text[0].isdigit() for n in link.words):
            counts = claim.words_of(*(item for item in claim.figures if item.kind == "count"))
            return link.precision > MOST_OF_A_LABEL and (
                link.place in counts or not link.name.isdigit()
            )
        if link.dimension.place_kind and not self.words.is_ordinary[link.place]:
            return link.precision > ALL_OF_A_LABEL
        if is_few:
            return link.gain >= LEAST_GAIN
        fresh = [n for n in link.words if self.words.known[n] < SHARED_TITLE]
        has_a_name = any(n == 0 or claim.words[n].is_name for n in fresh)
        # In a claim with no capitals, a name cannot be told from a word.
        is_most = link.precision >= (0.4 if claim.text.islower() else MOST_OF_A_LABEL)
        return link.precision > ALL_OF_A_LABEL or has_a_name or bool(fresh and is_most)

    def _places(self, dimension: Dimension) -> Iterator[Link]:
        seen = set()
        for mention in self.claim.places if dimension.places else ():
            codes = [code for code, place in dimension.places.items() if place in mention.places]
            if codes and codes[0] not in seen:
                seen.add(codes[0])
                words = dict.fromkeys(self.claim.words_of(mention), 1.0)
                gain = WHOLE_GAIN if codes[0] in dimension.totals else PLACE_GAIN
                name = dimension.places[codes[0]].name
                yield Link(dimension, frozenset(codes), name, words, 1.0, gain, origin="place")

    def _groups(self, dimension: Dimension, links: Sequence[Link]) -> Iterator[Link]:
        """All the labels that have a run of the claim's words, as many have "Amazon"."""
        runs: list[list[int]] = []
        for link in links:
            exact = sorted(n for n, strength in link.words.items() if strength == 1)
            found = groupby(enumerate(exact), lambda pair: pair[1] - pair[0])
            runs += [run for _, pairs in found if (run := [n for _, n in pairs]) not in runs]
        for run in sorted(runs, key=lambda run: -self.words.worth[run].sum())[:2]:
            held = (dimension.index.having(self.claim.words[n].stem) for n in run)
            codes = frozenset(reduce(np.intersect1d, held).tolist()) - set(dimension.totals)
            link, is_fresh = (
                self._group(dimension, codes, run),
                self.words.known[run].min() < SHARED_TITLE,
            )
            if 1 < len(codes) < len(dimension.labels) and is_fresh and link.gain >= 2 * LEAST_GAIN:
                yield link

    def _run_together(self, dimension: Dimension) -> Iterator[Link]:
        """A name of two words that the table writes as one."""
        for n, (one, two) in enumerate(pairwise(self.claim.words)):
            if two.is_name and len(codes := dimension.index.having(stem(one.text + two.text))):
                yield self._group(dimension, frozenset(codes.tolist()), [n, n + 1])

    def _group(self, dimension: Dimension, codes: frozenset[int], run: list[int]) -> Link:
        name = self.claim.text[self.claim.words[run[0]].start : self.claim.words[run[-1]].end]
        gain = GROUP_WORTH * float(self.words.worth[run].sum())
        return Link(dimension, codes, name, dict.fromkeys(run, 1.0), 0.7, gain, origin="group")

    def _numbers(self, dimension: Dimension) -> Iterator[Link]:
        """A figure names rows where it stands beside its column's header, as in "week 5"."""
        header, words = {*map(stem, label_words(dimension.name))} - DEGREE_WORDS, self.claim.words
        for n, word in enumerate(words):
            is_ordinal = words[n + 1 : n + 2] and words[n + 1].text in ("st", "nd", "rd", "th")
            beside = n + 2 if is_ordinal else n - 1
            is_headed = 0 <= beside < len(words) and words[beside].stem in header
            if is_headed and len(word.text) <= 3 and word.text in dimension.labels:
                codes = frozenset([dimension.labels.index(word.text)])
                pointing = dict.fromkeys([n, beside], 1.0)
                yield Link(dimension, codes, word.text, pointing, 1.0, 0.8, origin="number")

    def _are_twins(self, one: Link, other: Link) -> bool:
        """Whether they are one name in two columns, as a supplier's raw and tidied names are."""
        is_alike = (
            one.words.keys() == other.words.keys() and one.dimension.kind == other.dimension.kind
        )
        if not (is_alike and label_words(one.name) == label_words(other.name)):
            return False
        rows = [self.facts.rows_with(((link.dimension, link.codes),)) for link in (one, other)]
        return bool(len(np.intersect1d(rows[0], rows[1])) >= 0.8 * max(map(len, rows)))
