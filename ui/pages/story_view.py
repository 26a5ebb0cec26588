"""Draws the list of stories, or the story that the address names."""

from dataclasses import replace
from urllib.parse import urlencode

from engine.domain.errors import FactdeskError
from engine.domain.stories import Story
from engine.domain.verdicts import Verdict
from ui.pages.live import Asked, Said
from ui.pages.panel import paged
from ui.pages.story_actions import act
from ui.services.bundle import Services
from ui.services.log import for_the_user
from ui.services.story_claims import as_read
from ui.views.differences import differences_of, short_correction
from ui.views.render import render
from ui.views.stories import stamp_of


def answer(services: Services, asked: Asked) -> str:
    """Does what is asked, and returns the HTML of what is then open."""
    if asked.action == "page":
        asked = replace(asked, address={"page": asked.value})
    elif not asked.only_shows:
        asked = _acted(services, asked)
    if not (story_id := asked.address.get("story")):
        return _listing(services, asked)
    try:
        story = services.stories.store.get(story_id)
    except FactdeskError as error:
        return _listing(services, replace(asked, said=Said(problem=str(error))))
    return _story(services, story, asked)


def _acted(services: Services, asked: Asked) -> Asked:
    try:
        outcome = act(services, asked)
    except Exception as error:  # noqa: BLE001  It is logged.
        return replace(asked, said=Said(problem=str(for_the_user(error))))
    address = asked.address if outcome.address is None else outcome.address
    return replace(
        asked,
        address={name: str(value) for name, value in address.items()},
        said=Said(changes=outcome.changes, receipt=asked.receipt),
    )


def _listing(services: Services, asked: Asked) -> str:
    store, page = services.stories.store, asked.number("page")
    values = {"said": asked.said, "stamp_of": stamp_of, "address": f"page={page}" if page else ""}
    return paged("stories", page, store.count(), store.latest, **values)


def _story(services: Services, story: Story, asked: Asked) -> str:
    editing = min(asked.number("edit"), story.version)
    claim = next((one for one in story.sentences if one.id == asked.number("claim")), None)
    refuted = [one for one in story.claims if one.standing_verdict is Verdict.REFUTED]
    results = services.history.among([one.check_id or "" for one in (*refuted, claim) if one])
    result = results.get(claim.check_id or "") if claim else None
    address = {"story": story.id, "claim": claim and claim.id, "edit": editing}
    return render(
        "story",
        story=story,
        address=urlencode({name: value for name, value in address.items() if value}),
        stamp=stamp_of(story),
        said=asked.said,
        person=asked.by,
        editing=editing,
        edited=services.stories.store.draft(story.id, editing) if editing else "",
        corrections={check_id: short_correction(found) for check_id, found in results.items()},
        claim=claim,
        reading=as_read(story, claim) if claim else "",
        result=result,
        differences=differences_of(result) if result else [],
    )
