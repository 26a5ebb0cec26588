"""Chooses the passages that are read as one beside the whole claim."""

from collections.abc import Sequence

from engine.domain.documents import Passage
from engine.domain.evidence import Candidate, RankedPassage
from engine.domain.locations import BLOCK_GAP
from engine.language.hearsay import may_settle
from engine.language.pairs import read_together
from engine.language.words import name_stems, stems
from engine.retrieve.admission import can_decide
from engine.retrieve.parameters import RetrievalParameters


def together(
    kept: Sequence[Sequence[RankedPassage]],
    offered: Sequence[Candidate],
    claim: str,
    parameters: RetrievalParameters,
) -> list[RankedPassage]:
    """Each part's best passage and the whole claim's best few, if they fit one reading.

    A motion and its vote stand side by side, so the best passage's neighbours join it, where the
    search `offered` them.
    """
    gap = parameters.greatest_given_gap
    kept = [[ranked for ranked in part if may_settle(ranked.passage, claim)] for part in kept]
    given = [ranked for ranked in kept[0] if ranked.is_given and ranked.score_gap >= -gap]
    found = [ranked for ranked in kept[0] if not ranked.is_given]
    found = [
        ranked for ranked in found if _share_a_subject(found[0].passage, ranked.passage, claim)
    ]
    neighbours = [
        RankedPassage(hit.passage, best.likeness, best.score_gap)
        for best in found[:1]
        for hit in offered
        if _are_neighbours(best.passage, hit.passage)
        and may_settle(hit.passage, claim)
        and can_decide(hit.passage, claim)
    ]
    chosen = [part[0] for part in kept[1:] if part] + given + found[: parameters.read_together]
    by_passage = {ranked.passage: ranked for ranked in reversed(chosen + neighbours)}
    joint = read_together(list(dict.fromkeys(ranked.passage for ranked in chosen + neighbours)))
    return [by_passage[passage] for passage in joint] if len(joint) > 1 else []


def _share_a_subject(best: Passage, other: Passage, claim: str) -> bool:
    """From two documents, a model joins one's figure to the other's subject."""
    if best.source.id == other.source.id:
        return True
    own, others = stems(best.headed_text), stems(other.headed_text)
    return bool(name_stems(claim) & own & others or name_stems(other.heading) & own)


def _are_neighbours(one: Passage, other: Passage) -> bool:
    first, second = sorted((one, other), key=lambda passage: passage.start)
    gap = second.start - first.start - len(first.text)
    return one.source.id == other.source.id and 0 <= gap <= len(BLOCK_GAP)
