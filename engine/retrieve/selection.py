"""Keeps the best candidates that may decide, and names the better ones that may not."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.domain.documents import Passage
from engine.domain.evidence import Candidate, PassedOver, Query, RankedPassage
from engine.domain.vectors import Matrix
from engine.language.foreign import english_part
from engine.retrieve.admission import can_decide, caveat_for
from engine.retrieve.parameters import RetrievalParameters
from engine.retrieve.rethink import rethink


class Selection(NamedTuple):
    """What is kept, the titles with foreign text among the best, and the caveats among them."""

    kept: list[RankedPassage]
    foreign: set[str]
    passed_over: set[PassedOver]


def select(
    candidates: Sequence[Candidate],
    query: Query,
    claim: Matrix,
    count: int,
    greatest_gap: float,
    parameters: RetrievalParameters,
) -> Selection:
    """The best `count` candidates, ranked as if those that decide nothing were not there."""

    def best(among: Sequence[Candidate]) -> list[RankedPassage]:
        ranked = rethink(among, query, claim, count, parameters)
        return [near for near in ranked if near.score_gap >= -greatest_gap]

    kept = of_all = best(candidates)
    if not all(can_decide(ranked.passage, query.text) for ranked in of_all):
        kept = best([found for found in candidates if can_decide(found.passage, query.text)])
    passages = [ranked.passage for ranked in of_all + kept]
    foreign = (seen for seen in passages if english_part(seen.text, query.text) != seen.text)
    return Selection(
        kept,
        set(map(_title, foreign)),
        {
            PassedOver(_title(seen), seen.caveat)
            for seen in passages
            if caveat_for(seen, query.text)
        },
    )


def _title(passage: Passage) -> str:
    return passage.source.title or passage.source.name or "your evidence"
