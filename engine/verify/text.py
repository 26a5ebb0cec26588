"""The text verifier: NLI models read each statement beside its passages.

A small model makes a first pass over every pair. The large one then reads those that could decide.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from engine.domain.documents import Passage
from engine.domain.evidence import RankedPassage, RetrievedEvidence
from engine.domain.protocols import Encoder, Entailment
from engine.domain.readings import Reading
from engine.domain.vectors import Matrix, chances_of
from engine.language.hearsay import may_settle
from engine.language.pairs import make_pair
from engine.language.premises import full_pair
from engine.language.words import coverage
from engine.verify.say_so import without_disputed
from engine.verify.text_features import context_features, text_features

Group = tuple[int, Sequence[RankedPassage]]
"""A part, and the passages that are read as one beside it."""

# Tuned on the train splits of check-covid, fever and fool-me-twice.
READ_FIRST, RIVAL_GAP = 2, 0.04
# A rival has this share of the claim's words, and of those that the settling passage has. It cannot
# have them all, since it disagrees.
RIVAL_WORDS, RIVAL_SHARE = 0.5, 0.6
# While a claim is open, the large model reads its best passages, each part's best, and any on which
# the first pass leans this far. Its logits then have this share of the reading, tuned on
# newsroom-train and the held-out folds of news-prose and the public sets.
BEST_VERIFIED, LEANING, VERIFIER_SHARE = 3, 0.4, 0.75


@dataclass
class _Pair:
    """A statement and its passages, with what each model has made of them so far."""

    part: int
    group: Sequence[RankedPassage]
    counted: bool
    first: Entailment
    second: Entailment | None = None

    @property
    def passages(self) -> tuple[Passage, ...]:
        return tuple(ranked.passage for ranked in self.group)

    @property
    def chances(self) -> Matrix:
        large = (self.second or self.first).logits
        return chances_of(VERIFIER_SHARE * large + (1 - VERIFIER_SHARE) * self.first.logits)

    @property
    def lean(self) -> float:
        return float(self.chances[:2].max())


@dataclass(frozen=True)
class TextVerifier:
    """Reads text, and stops early once a reading's chance reaches `settled`."""

    first_pass: Encoder
    verifier: Encoder
    settled: float = 0.7

    def read(self, evidence: RetrievedEvidence, earlier: Sequence[Reading]) -> list[Reading]:
        """Reads each part beside each of its passages, and the claim beside its best ones together.

        All that the journalist gave is read. Of what a search found, the best are read first, and
        once something settles the claim, only its close rivals are, in case they disagree.
        """
        evidence = evidence.without({item for done in earlier for item in done.supersedes})
        first, later = list[Group](), list[Group]()
        for part, kept in enumerate(evidence.kept):
            waiting = [ranked for ranked in kept if not ranked.is_given][READ_FIRST:]
            first += [(part, [ranked]) for ranked in kept if ranked not in waiting]
            later += [(part, [ranked]) for ranked in waiting]
        joint: list[Group] = [(0, evidence.together)] if evidence.together else []
        if any(ranked.is_given for ranked in evidence.kept[0]):
            pairs = self._skim(evidence, first + later + joint)
            self._verify(evidence, [pair for pair in pairs if _could_decide(evidence, pair)])
        else:
            computed = [done for done in earlier if done.kind == "computed" and not done.part]
            pairs = self._in_stages(evidence, computed, first, later, joint)
        unreliable = self._skim(evidence, [(0, [ranked]) for ranked in evidence.unreliable])
        self._verify(evidence, [pair for pair in unreliable if pair.lean >= LEANING])
        readings = [_reading(evidence, pair) for pair in pairs]
        return without_disputed(readings, evidence.statements[0]) + [
            replace(_reading(evidence, pair), counted=False) for pair in unreliable
        ]

    def _in_stages(
        self,
        evidence: RetrievedEvidence,
        computed: Sequence[Reading],
        first: Sequence[Group],
        later: Sequence[Group],
        joint: Sequence[Group],
    ) -> list[_Pair]:
        is_computed = any(reading.decides >= self.settled for reading in computed)
        pairs = self._skim(evidence, first)
        self._verify(evidence, [*_leaders(pairs)] if not is_computed else [])
        if is_computed or self._settling(pairs):
            pairs += self._skim(evidence, _rivals(evidence, self._settling(pairs), later))
            settling = [item.chances for item in computed]
            settling += [pair.chances for pair in self._settling(pairs)]
            sides = {int(chances[:2].argmax()) for chances in settling}
            against = (pair for pair in pairs if {int(pair.chances[:2].argmax())} != sides)
            self._verify(evidence, [pair for pair in against if pair.lean >= LEANING])
            return pairs
        for groups in (later, joint):
            if not self._settling(pairs):
                pairs += self._skim(evidence, groups)
                self._verify(evidence, [pair for pair in pairs if _could_decide(evidence, pair)])
        return pairs

    def _settling(self, pairs: Sequence[_Pair]) -> list[_Pair]:
        return [
            pair for pair in pairs if not pair.part and pair.second and pair.lean >= self.settled
        ]

    def _skim(self, evidence: RetrievedEvidence, groups: Sequence[Group]) -> list[_Pair]:
        """The first pass. Say-so is read as bare words, which tell only what was said."""
        claim, asked, counted = evidence.statements[0], [], []
        for part, group in groups:
            passages = [ranked.passage for ranked in group]
            counted.append(counts := all(may_settle(passage, claim) for passage in passages))
            passages = passages if counts else [*map(_bare, passages)]
            pair = make_pair(evidence.statements[part], passages)
            asked.append((pair.premise, pair.statement))
        read = zip(groups, counted, self.first_pass.read(asked) if asked else (), strict=True)
        return [_Pair(*group, counts, first) for group, counts, first in read]

    def _verify(self, evidence: RetrievedEvidence, pairs: Sequence[_Pair]) -> None:
        """Has the large model read those of the pairs that count, and that it has not read."""
        unread = [pair for pair in pairs if pair.counted and not pair.second]
        asked = [full_pair(evidence.statements[pair.part], pair.passages) for pair in unread]
        for pair, second in zip(unread, self.verifier.read(asked) if asked else (), strict=True):
            pair.second = second


def _bare(passage: Passage) -> Passage:
    return replace(passage, speaker="", source=replace(passage.source, speaker=""))


def _leaders(pairs: Sequence[_Pair]) -> Iterator[_Pair]:
    """For each part, the pair on which the first pass leans furthest."""
    counted = [pair for pair in pairs if pair.counted]
    for part in dict.fromkeys(pair.part for pair in counted):
        yield max((pair for pair in counted if pair.part == part), key=lambda pair: pair.lean)


def _rivals(
    evidence: RetrievedEvidence, settling: Sequence[_Pair], waiting: Sequence[Group]
) -> list[Group]:
    claim = evidence.statements[0]
    covered = min((coverage(claim, pair.passages[0].headed_text) for pair in settling), default=0)
    return [
        (part, [ranked])
        for part, (ranked,) in waiting
        if part == 0
        and ranked.score_gap >= -RIVAL_GAP
        and coverage(claim, ranked.passage.headed_text) >= max(RIVAL_WORDS, RIVAL_SHARE * covered)
    ]


def _could_decide(evidence: RetrievedEvidence, pair: _Pair) -> bool:
    ranked, *others = pair.group
    is_read_together = ranked.is_given and ranked in evidence.together
    best = [] if is_read_together else evidence.kept[pair.part][: 1 if pair.part else BEST_VERIFIED]
    return bool(others) or ranked in best or pair.lean >= LEANING


def _reading(evidence: RetrievedEvidence, pair: _Pair) -> Reading:
    large = pair.second.chances if pair.second else None
    return Reading(
        kind="text",
        part=pair.part,
        passages=pair.passages,
        chances=pair.chances,
        features=text_features(evidence, pair.part, pair.group),
        context=context_features(evidence, pair.part, pair.group, pair.first.chances, large),
        token=pair.first.token,
        counted=pair.counted,
    )
