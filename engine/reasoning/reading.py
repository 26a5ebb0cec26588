"""Which pairs the encoder reads. It stops early where more reading would change nothing."""

from collections.abc import Sequence

from engine.method import Method
from engine.ports import Encoder
from engine.reasoning.case import Reading, chances_of
from engine.retrieval.rethink import Kept
from engine.text.pairs import make_pair, read_together
from engine.text.words import coverage
from engine.types import Part

Group = tuple[int, Sequence[Kept]]

# A rival has this share of the claim's words, and of those that the settling passage has. It cannot
# have them all, since it disagrees.
RIVAL_WORDS, RIVAL_SHARE = 0.5, 0.6


def read_evidence(
    parts: Sequence[Part], kept: Sequence[Sequence[Kept]], encoder: Encoder, method: Method
) -> list[Reading]:
    """Reads each part beside each of its passages, and the claim beside its best ones together.

    All that the journalist gave is read. Of what a search found, the best are read first, and once
    one of them settles the claim, only its close rivals are, in case they disagree.
    """
    first, waiting = list[Group](), list[Group]()
    for part, own in enumerate(kept):
        found = [one for one in own if not one.is_given]
        later = found[method.read_first :]
        first += [(part, [one]) for one in own if one not in later]
        waiting += [(part, [one]) for one in later]
    joint, is_given = _joint(kept, method), any(one.is_given for one in kept[0])
    if is_given and not waiting:
        return read_groups(parts, first + joint, encoder, kept)
    readings = read_groups(parts, first, encoder, kept)
    settling = [one for one in readings if one.part == 0 and one.decides >= method.settled]
    if settling and not is_given:
        claim = parts[0].statement
        covered = min(coverage(claim, one.passages[0].headed_text) for one in settling)
        least = max(RIVAL_WORDS, RIVAL_SHARE * covered)
        waiting = [
            (part, [one])
            for part, (one,) in waiting
            if part == 0
            and one.lag >= -method.rival_lag
            and coverage(claim, one.passage.headed_text) >= least
        ]
        joint = []
    return readings + read_groups(parts, waiting + joint, encoder, kept)


def _joint(kept: Sequence[Sequence[Kept]], method: Method) -> list[Group]:
    given = [one for one in kept[0] if one.is_given and one.lag >= -method.greatest_given_lag]
    found = [one for one in kept[0] if not one.is_given][: method.read_together]
    best = [own[0] for own in kept[1:] if own] + given + found
    by_passage = {one.passage: one for one in reversed(best)}
    joint = read_together(list(dict.fromkeys(one.passage for one in best)))
    return [(0, [by_passage[passage] for passage in joint])] if len(joint) > 1 else []


def read_groups(
    parts: Sequence[Part], groups: Sequence[Group], encoder: Encoder, kept: Sequence[Sequence[Kept]]
) -> list[Reading]:
    if not groups:
        return []
    pairs = [
        make_pair(parts[part].statement, [one.passage for one in group]) for part, group in groups
    ]
    rows = encoder.read([(pair.premise, pair.statement) for pair in pairs])
    return [
        Reading(
            part=part,
            passages=tuple(one.passage for one in group),
            pair=pair,
            chances=chances_of(row[:3]),
            token=row[3:],
            likeness=max(one.likeness for one in group),
            lag=max(one.lag for one in group),
            sees_all=len(group) >= len(kept[part]),
        )
        for (part, group), pair, row in zip(groups, pairs, rows, strict=True)
    ]
