"""Which of the passages that were found may stand as evidence for a claim."""

from collections.abc import Sequence

from engine.domain.claims import Claim
from engine.domain.documents import Passage, Trust
from engine.domain.evidence import Candidate
from engine.language.disputes import DISPUTED, reports_words_of
from engine.language.foreign import english_part
from engine.language.references import proper_names
from engine.language.words import stems

FEWEST_SHARED, MOST = 4, 0.6


def admitted(
    claim: Claim, found: Sequence[Candidate], *, unreliable: bool = False
) -> list[Candidate]:
    """The trusted candidates, or else the unreliable ones, which must take no other's place."""
    return [
        candidate
        for candidate in found
        if (candidate.passage.source.trust is Trust.UNRELIABLE) == unreliable
        and claim.admits(candidate.passage)
    ]


def caveat_for(passage: Passage, statement: str) -> str:
    """Why the passage cannot decide this statement. Disputed words do show who wrote them."""
    is_lifted = passage.caveat == DISPUTED and reports_words_of(statement, passage.speaker)
    return "" if is_lifted else passage.caveat


def can_decide(passage: Passage, statement: str) -> bool:
    """Whether the passage may be read: it has no caveat, and some of it is in English."""
    return not caveat_for(passage, statement) and bool(english_part(passage.text, statement))


def on_the_drafts_subject(claim: Claim, statement: str, found: list[Candidate]) -> list[Candidate]:
    """A story's own sources, and what else shares a name or most of its words with the statement.

    "All nine members attended" is not about every meeting in the library.
    """
    if not (claim.draft and claim.draft.sources):
        return found
    wanted, named = stems(statement), stems(" ".join(proper_names(statement)))

    def is_on_it(passage: Passage) -> bool:
        shared = wanted & stems(passage.with_surroundings)
        return bool(shared & named) or len(shared) >= max(FEWEST_SHARED, MOST * len(wanted))

    sources = claim.draft.sources
    return [hit for hit in found if hit.passage.source.id in sources or is_on_it(hit.passage)]
