"""Scores candidates by the query's words that they have, the rarer the better."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from engine.domain.evidence import Candidate, Query
from engine.language.words import stems


def with_coverage(candidates: Sequence[Candidate], query: Query) -> list[Candidate]:
    """The candidates with their share of the query's words. Rare means rare among them.

    A reader knows a passage's title, headings and speaker, so their words count too.
    """
    wanted, held = stems(query.text), []
    for passage in (candidate.passage for candidate in candidates):
        held.append(
            wanted & stems(" ".join([passage.headed_text, passage.speaker, *passage.headings]))
        )
    uses = Counter(stem for words in held for stem in words)
    worth = {stem: math.log1p(len(held) / (1 + uses[stem])) for stem in wanted}
    total = math.fsum(worth.values()) or 1.0
    return [
        replace(candidate, coverage=math.fsum(worth[stem] for stem in words) / total)
        for candidate, words in zip(candidates, held, strict=True)
    ]
