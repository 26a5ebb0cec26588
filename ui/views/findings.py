"""What an export says of each claim of a story: people's decisions first, then what backs them."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from engine.domain.result import Result
from engine.domain.stories import Story, StoryClaim
from engine.domain.text import Difference
from engine.domain.trail_evidence import Evidence
from engine.domain.verdicts import SIDES, Stance
from ui.views.differences import differences_of
from ui.views.wording import VERDICT_WORDS, note_of, percent, rating_of, signed_by, who
from ui.views.workings import is_doubted


@dataclass(frozen=True)
class ClaimFinding:
    """A claim as an editor reads it. It has nothing of a model's that a person overruled."""

    number: int
    claim: StoryClaim
    result: Result | None

    @property
    def headline(self) -> str:
        """The verdict that stands, with any rating."""
        if not (result := self.result):
            return "Not checked"
        rating = rating_of(result.flag)
        return VERDICT_WORDS[result.standing_verdict] + (f": {rating}" if rating else "")

    @property
    def decisions(self) -> list[str]:
        """Sentences on who decided and signed it, and on what is still open."""
        return list(filter(None, self._decisions()))

    @property
    def differences(self) -> list[Difference]:
        """Its words against the source's."""
        return differences_of(self.result) if self.result else []

    @property
    def quotes(self) -> list[Evidence]:
        """The quotes and workings that take the side of the verdict that stands."""
        if not (result := self.result):
            return []
        return [
            item
            for item in result.evidence
            if item.counted
            and item.stance in SIDES[result.standing_verdict]
            and not (item.erased or item.replaced or is_doubted(result, item))
        ]

    @property
    def passages_read(self) -> list[Evidence]:
        """After a correction that no quote backs, what was read. They are shown with no stance."""
        if not (result := self.result) or not result.flag or self.quotes:
            return []
        marks = result.flag.passages
        return [
            item
            for item in result.evidence
            if item.stance is not Stance.NEUTRAL
            and not (item.is_computed or item.erased or marks.get(item.id) == "irrelevant")
        ]

    def _decisions(self) -> Iterator[str]:
        claim, flag = self.claim, self.result and self.result.flag
        if flag:
            did = "Confirmed" if flag.verdict is claim.verdict else "Decided"
            yield f"{did} by {who(flag.made_by)}."
            yield note_of(flag)
        yield f"{signed_by(claim)}." if claim.sign_offs else "Not signed off."
        if self.result and not claim.is_decided:
            sure = percent(self.result.confidence)
            yield f"This is a model's reading ({sure} confidence), which no person has confirmed."
        if claim.newer_check_id:
            yield "A newer check is waiting to be looked at."
        if claim.state != "done" and self.result:
            yield "It has yet to be checked against the latest sources."
        yield claim.problem


def findings_of(story: Story, results: Mapping[str, Result]) -> list[ClaimFinding]:
    """A finding for each claim, numbered in the draft's order."""
    return [
        ClaimFinding(number, claim, results.get(claim.check_id or ""))
        for number, claim in enumerate(story.claims, start=1)
    ]
