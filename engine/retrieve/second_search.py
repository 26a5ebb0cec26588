"""The second search: a name that the first one found leads to the rest of the answer."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from engine.domain.evidence import Candidate, RankedPassage, RetrievedEvidence
from engine.domain.readings import DECIDES, Reading
from engine.language.subjects import is_about_another
from engine.language.words import content_words, name_stems, names, stem, stems
from engine.retrieve.admission import can_decide

MOST_NAMES, PASSAGES_TRIED = 2, 3


@dataclass(frozen=True)
class FollowUp:
    """A passage that names someone whom the claim only describes, and the words it leaves open."""

    ranked: RankedPassage
    names: Sequence[str]
    open_words: Sequence[str]

    @property
    def query(self) -> str:
        """What to search for next."""
        return " ".join([*self.names, *self.open_words])

    def follow(self, found: Sequence[Candidate]) -> Candidate | None:
        """The passage of another document that is about a name and has most of the open words."""

        def worth(candidate: Candidate) -> int:
            said = stems(candidate.passage.headed_text)
            is_about = any(stems(name) <= said for name in self.names)
            return len(said & {stem(word) for word in self.open_words}) if is_about else 0

        usable = [
            candidate
            for candidate in found
            if candidate.passage.source.id != self.ranked.passage.source.id
            and worth(candidate)
            and can_decide(candidate.passage, self.query)
            and not is_about_another(self.query, candidate.passage)
        ]
        return max(
            usable, key=lambda candidate: (worth(candidate), candidate.keyword), default=None
        )


def decided_parts(readings: Sequence[Reading]) -> set[int]:
    """The parts on which some counted text takes a side."""
    texts = (reading for reading in readings if reading.kind == "text" and reading.counted)
    return {reading.part for reading in texts if reading.decides >= DECIDES}


def follow_ups(evidence: RetrievedEvidence, decided: Collection[int]) -> Iterator[FollowUp]:
    """A follow-up for each open part that has one. The whole claim counts if it was not split."""
    if 0 in decided or not evidence.claim.searches_library:
        return
    parts = list(enumerate(evidence.statements))
    for part, statement in parts[1:] or parts:
        tried = evidence.kept[part][:PASSAGES_TRIED]
        if part not in decided and (follow_up := _follow_up(statement, tried)):
            yield follow_up


def _follow_up(statement: str, kept: Sequence[RankedPassage]) -> FollowUp | None:
    """The passage must name something that the claim names, and share one more word with it."""
    wanted, named = stems(statement), name_stems(statement)
    for ranked in kept:
        text = ranked.passage.headed_text
        shared = wanted & stems(text)
        new = [name for name in names(text) if " " in name and not stems(name) & wanted]
        rest = [word for word in content_words(statement) if stem(word) not in shared]
        if new and rest and shared & named and len(shared) > 1:
            return FollowUp(ranked, list(dict.fromkeys(new))[:MOST_NAMES], rest)
    return None
