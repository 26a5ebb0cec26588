"""What people do with one claim of a story: check it, correct its reading, comment and sign."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from sqlalchemy import Connection, insert

from engine.domain.claims import Claim
from engine.domain.errors import FactdeskError
from engine.domain.frozen import now
from engine.domain.stories import Remark, RemarkAction, Story, StoryClaim
from engine.domain.text import Annotation
from engine.language.annotations import statement_of
from storage import work
from storage.accounts import Person
from storage.stories import claims
from storage.stories.loading import last_version
from storage.stories.revising import claim_row
from storage.stories.store import StoryStore
from storage.tables import story_claims
from ui.services.reviews import typed_text


def as_read(story: Story, claim: StoryClaim) -> str:
    """Returns the statement that is checked for a claim, or its words if it is too long for one."""
    try:
        said = Claim(
            claim.sentence, speaker=story.speaker, date=story.date, names=claim.annotations
        )
    except FactdeskError:
        return claim.reading or claim.sentence
    return statement_of(said)


@dataclass(frozen=True)
class StoryClaimService:
    """Changes one claim at a time. `wake` rouses the worker that checks it."""

    store: StoryStore
    wake: Callable[[], None]

    def check(self, story_id: str, claim_id: int, by: Person) -> None:
        """Has a sentence checked, even one that was passed over."""
        with self._changing(story_id, claim_id) as (connection, claim):
            self._ask(connection, claim, by)

    def select(
        self, story_id: str, start: int, end: int, by: Person, seen: int | None = None
    ) -> int:
        """Has any words of the draft checked, and returns their claim's id."""
        story = self.store.get(story_id)
        if not (text := story.draft[start:end].strip()) or not 0 <= start < end <= len(story.draft):
            raise FactdeskError("Select some words of the draft first.")
        start = story.draft.index(Claim(text).text, start)
        with self.store.changing(story_id) as (connection, number):
            if last_version(connection, number) != (seen or story.version):
                raise FactdeskError("The draft has changed: select the words again.", "stale")
            same = (one for one in story.sentences if (one.start, one.sentence) == (start, text))
            if known := next(same, None):
                claim_id = known.id
                self._ask(connection, known, by)
            else:
                names = list(_names_within(story, start, start + len(text)))
                row = claim_row(number, start, text, "selection", names) | work.new_work(by.name)
                new = insert(story_claims).returning(story_claims.c.number)
                claim_id = connection.execute(new, row).scalar_one()
        self.wake()
        return claim_id

    def unselect(self, story_id: str, claim_id: int) -> None:
        """Takes a selection off the story's claims."""
        with self._changing(story_id, claim_id) as (connection, claim):
            if claim.kind != "selection":
                raise FactdeskError("Only a selection can be removed: a sentence is signed off.")
            claims.change(connection, claim_id, is_current=False, state="done")

    def read_as(self, story_id: str, claim_id: int, reading: str, by: Person) -> None:
        """Has a claim checked in a person's wording. An empty one brings back the draft's own."""
        story, reading = self.store.get(story_id), " ".join(typed_text("reading", reading).split())
        own = story.claim(claim_id).model_copy(update={"reading": ""})
        reading = "" if reading == as_read(story, own) else reading and Claim(reading).text
        with self._changing(story_id, claim_id) as (connection, claim):
            if reading != claim.reading:
                unchecked = {"check_number": None, "newer_number": None}
                is_reopened = claim.is_decided or claim.is_reopened
                claims.change(
                    connection, claim_id, reading=reading, is_reopened=is_reopened, **unchecked
                )
                self._ask(connection, claim, by)

    def comment(self, story_id: str, claim_id: int, text: str, by: Person) -> None:
        """Adds a comment, which stays with the sentence when it is reworded."""
        if not (text := typed_text("comment", text)):
            raise FactdeskError("Write the comment first.")
        with self._changing(story_id, claim_id) as (connection, claim):
            claims.add_remark(connection, claim_id, _remark("comment", claim, by, text))

    def sign_off(self, story_id: str, claim_id: int, by: Person, seen: str | None = None) -> None:
        """Signs a claim off as it stands, unless that is not as the person has `seen` it."""
        with self._changing(story_id, claim_id) as (connection, claim):
            if seen not in (None, claim.seen) or claim.state == "due":
                changed = "is being checked" if claim.state == "due" else "has a new verdict"
                raise FactdeskError(
                    f"Nothing was signed, because this sentence {changed}.", "stale"
                )
            claims.add_remark(connection, claim_id, _remark("signed", claim, by))

    def reopen(self, story_id: str, claim_id: int, by: Person) -> None:
        """Withdraws a claim's sign-offs. They stay on record."""
        with self._changing(story_id, claim_id) as (connection, claim):
            if claim.sign_offs:
                claims.add_remark(connection, claim_id, _remark("reopened", claim, by))

    def settle_newer(self, story_id: str, claim_id: int, *, takes_it: bool) -> None:
        """Takes the newer check in place of the decided one, or keeps the decision."""
        with self._changing(story_id, claim_id) as (connection, claim):
            if not claim.newer_check_id:
                raise FactdeskError("That sentence has no newer check.", "stale")
            taken = {"check_number": story_claims.c.newer_number, "is_reopened": True}
            claims.change(connection, claim_id, newer_number=None, **(taken if takes_it else {}))

    @contextmanager
    def _changing(self, story_id: str, claim_id: int) -> Iterator[tuple[Connection, StoryClaim]]:
        with self.store.changing(story_id) as (connection, number):
            yield connection, claims.read_claim(connection, number, claim_id)
        self.wake()

    def _ask(self, connection: Connection, claim: StoryClaim, by: Person) -> None:
        if not claim.is_claim:
            claims.change(connection, claim.id, kind="claim")
        claims.ask_again(connection, story_claims.c.number == claim.id, by.name)


def _remark(action: RemarkAction, claim: StoryClaim, by: Person, text: str = "") -> Remark:
    standing = {"check_id": claim.check_id, "verdict": claim.standing_verdict}
    return Remark.model_validate(
        {"action": action, "text": text, "made_by": by.name, "made_at": now(), **standing}
    )


def _names_within(story: Story, start: int, end: int) -> Iterator[Annotation]:
    """What the words of a selection stand for in their sentences."""
    for sentence in (one for one in story.sentences if one.kind != "selection"):
        shift = sentence.start - start
        for name in sentence.names:
            if name.start + shift >= 0 and name.end + shift <= end - start:
                yield replace(name, start=name.start + shift, end=name.end + shift)
