"""What the buttons of an open story do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from engine.domain.errors import FactdeskError
from engine.ingest.drafts import pasted_source
from engine.ingest.files import File
from ui.pages.live import Asked
from ui.pages.reviewing import review
from ui.services.bundle import Services
from ui.services.stories import TypedDetails


@dataclass(frozen=True)
class Outcome:
    """What an action changed in a check, and the address that it leads to, if that is another."""

    changes: list[str] = field(default_factory=list)
    address: Mapping[str, object] | None = None


def text_or_page(services: Services, typed: str) -> File | str:
    """Returns what is at the address, if that is all that was typed, and otherwise the text."""
    is_address = len(typed.split()) == 1 and "://" in typed
    return services.sources.fetch(typed) if is_address else typed


def source_from(services: Services, typed: str) -> File:
    """Returns a pasted source, or the page at an address."""
    given = text_or_page(services, typed)
    return given if isinstance(given, File) else pasted_source(given)


def act(services: Services, asked: Asked) -> Outcome:
    """Does what a button asks of the story, of one of its claims or of a claim's check."""
    if action := _moving(services, asked).get(asked.action):
        return Outcome(address=action())
    if change := (_on_the_story(services, asked) | _on_a_claim(services, asked)).get(asked.action):
        change()
        return Outcome()
    return Outcome([*review(services, asked.action, asked.value, asked.fields, asked.by).changes])


def _on_the_story(services: Services, asked: Asked) -> dict[str, Callable[[], object]]:
    stories, story_id, by, fields = services.stories, asked.subject, asked.by, asked.fields

    def describe() -> None:
        """Only what was changed is saved, so that a colleague's other changes stay."""
        typed = {
            name: fields[name]
            for name in ("title", "speaker", "date")
            if fields[name] != fields[f"seen-{name}"]
        }
        stories.describe(story_id, TypedDetails(**typed, only_sources=None), by)

    def search(*, only_sources: bool) -> None:
        stories.describe(story_id, TypedDetails(only_sources=only_sources), by)

    return {
        "describe": describe,
        "only-sources": lambda: search(only_sources=True),
        "whole-library": lambda: search(only_sources=False),
        "add-source": lambda: stories.add_sources(
            story_id, [source_from(services, fields["source"])], by
        ),
        "is-source": lambda: stories.answer(story_id, asked.value, by, is_source=True),
        "is-copy": lambda: stories.answer(story_id, asked.value, by, is_source=False),
        "drop-source": lambda: stories.drop_source(story_id, asked.value, by),
        "dismiss": lambda: stories.dismiss_upload(story_id, int(asked.value)),
        "bring-back": lambda: stories.save(
            story_id, stories.store.draft(story_id, int(asked.value)), by
        ),
        "check-all": lambda: stories.check_again(story_id, by),
        "cancel": lambda: stories.cancel(story_id),
        "resume": lambda: stories.resume(story_id, by),
    }


def _on_a_claim(services: Services, asked: Asked) -> dict[str, Callable[[], object]]:
    claims, by, fields = services.story_claims, asked.by, asked.fields
    number, _, seen = asked.value.partition(" ")
    claim = asked.subject, int(number) if number.isdecimal() else 0
    return {
        "check": lambda: claims.check(*claim, by),
        "unselect": lambda: claims.unselect(*claim),
        "read-as": lambda: claims.read_as(*claim, fields["reading"], by),
        "read-as-drafted": lambda: claims.read_as(*claim, "", by),
        "comment": lambda: claims.comment(*claim, fields["comment"], by),
        "sign-off": lambda: claims.sign_off(*claim, by, seen),
        "reopen": lambda: claims.reopen(*claim, by),
        "take-newer": lambda: claims.settle_newer(*claim, takes_it=True),
        "keep-decision": lambda: claims.settle_newer(*claim, takes_it=False),
    }


def _moving(services: Services, asked: Asked) -> dict[str, Callable[[], Mapping[str, object]]]:
    """The actions after which something else is open."""
    stories, story_id, by = services.stories, asked.subject, asked.by

    def select() -> dict[str, object]:
        start, end, seen = map(int, asked.value.split())
        claim_id = services.story_claims.select(story_id, start, end, by, seen)
        return {"story": story_id, "claim": claim_id}

    def save_draft() -> dict[str, object]:
        stories.save(story_id, asked.fields["draft"], by, int(asked.value))
        return {"story": story_id}

    def reword() -> dict[str, object]:
        story = stories.store.get(story_id)
        claim, draft = story.claim(int(asked.value)), story.draft
        if not (typed := asked.fields["sentence"].strip()):
            raise FactdeskError("Write the sentence first. To cut it, edit the draft.")
        text = draft[: claim.start] + typed + draft[claim.end :]
        now = stories.save(story_id, text, by, story.version)
        holders = [
            one for one in now.sentences if one.kind != "selection" and one.end > claim.start
        ]
        return {"story": story_id, "claim": holders[0].id if holders else ""}

    def delete() -> dict[str, object]:
        stories.delete(story_id, by)
        return {}

    return {"select": select, "save-draft": save_draft, "reword": reword, "delete-story": delete}
