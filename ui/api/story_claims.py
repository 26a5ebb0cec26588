"""The API's routes for one sentence of a story. Its check is flagged like any other."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

from engine.domain.stories import StoryClaim
from ui.api.common import Caller, Injected, Text
from ui.api.stories import Number, Version
from ui.services.bundle import Services

routes = APIRouter(tags=["stories"], prefix="/stories/{story_id}/claims")
Offset = Annotated[int, Field(ge=0, le=10**9)]


class Selection(BaseModel, extra="forbid"):
    """Where some words start and end in the draft, in characters, and the version that was read."""

    start: Offset
    end: Offset
    seen: Version | None = None


class Words(BaseModel, extra="forbid"):
    """A comment, or the wording in which a sentence is to be checked."""

    text: Text


class SignOff(BaseModel, extra="forbid"):
    """`seen` is the `check_id` and `standing_verdict` that were read, with a colon between."""

    seen: Text | None = None


def _claim(services: Services, story_id: str, claim_id: int) -> StoryClaim:
    return services.stories.store.get(story_id).claim(claim_id)


@routes.post("", status_code=201)
def select_words(services: Injected, by: Caller, story_id: Text, asked: Selection) -> StoryClaim:
    """Check any words of the draft on their own."""
    claim_id = services.story_claims.select(story_id, asked.start, asked.end, by, asked.seen)
    return _claim(services, story_id, claim_id)


@routes.delete("/{claim_id}", status_code=204)
def remove_selection(services: Injected, story_id: Text, claim_id: Number) -> None:
    """Take a selection off the story's claims."""
    services.story_claims.unselect(story_id, claim_id)


@routes.post("/{claim_id}/check")
def check_sentence(services: Injected, by: Caller, story_id: Text, claim_id: Number) -> StoryClaim:
    """Check a sentence, even one that was passed over."""
    services.story_claims.check(story_id, claim_id, by)
    return _claim(services, story_id, claim_id)


@routes.put("/{claim_id}/reading")
def read_as(
    services: Injected, by: Caller, story_id: Text, claim_id: Number, asked: Words
) -> StoryClaim:
    """Check it in this wording. An empty one brings back the draft's own."""
    services.story_claims.read_as(story_id, claim_id, asked.text, by)
    return _claim(services, story_id, claim_id)


@routes.post("/{claim_id}/comments", status_code=201)
def comment(
    services: Injected, by: Caller, story_id: Text, claim_id: Number, asked: Words
) -> StoryClaim:
    """Comment on it."""
    services.story_claims.comment(story_id, claim_id, asked.text, by)
    return _claim(services, story_id, claim_id)


@routes.put("/{claim_id}/sign-off")
def sign_off(
    services: Injected, by: Caller, story_id: Text, claim_id: Number, asked: SignOff | None = None
) -> StoryClaim:
    """Sign it off as it stands."""
    services.story_claims.sign_off(story_id, claim_id, by, asked.seen if asked else None)
    return _claim(services, story_id, claim_id)


@routes.delete("/{claim_id}/sign-off")
def reopen(services: Injected, by: Caller, story_id: Text, claim_id: Number) -> StoryClaim:
    """Withdraw its sign-offs."""
    services.story_claims.reopen(story_id, claim_id, by)
    return _claim(services, story_id, claim_id)


@routes.put("/{claim_id}/newer")
def take_newer(services: Injected, story_id: Text, claim_id: Number) -> StoryClaim:
    """Take its newer check in place of the one that was decided."""
    services.story_claims.settle_newer(story_id, claim_id, takes_it=True)
    return _claim(services, story_id, claim_id)


@routes.delete("/{claim_id}/newer")
def keep_decision(services: Injected, story_id: Text, claim_id: Number) -> StoryClaim:
    """Keep the decision, in spite of the newer check."""
    services.story_claims.settle_newer(story_id, claim_id, takes_it=False)
    return _claim(services, story_id, claim_id)
