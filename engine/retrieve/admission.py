"""Which of the passages that were found may stand as evidence for a claim."""

from collections.abc import Sequence

from engine.domain.claims import Claim
from engine.domain.documents import Passage, Trust
from engine.domain.evidence import Candidate
from engine.language.disputes import DISPUTED, reports_words_of
from engine.language.foreign import english_part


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
