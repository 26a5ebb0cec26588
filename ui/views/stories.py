"""A story as its page and its JSON show it."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from engine.domain.stories import Story, StoryClaim


class Piece(NamedTuple):
    """A sentence, after the space before it, with the selections that end in it."""

    gap: str
    claim: StoryClaim
    selections: list[StoryClaim]


def pieces_of(story: Story) -> Iterator[Piece]:
    """The draft, a sentence at a time."""
    sentences = [claim for claim in story.sentences if claim.kind != "selection"]
    ending, position = defaultdict[int, list[StoryClaim]](list), 0
    for selection in (claim for claim in story.sentences if claim.kind == "selection"):
        holder = next((one for one in sentences if one.end >= selection.end), sentences[-1])
        ending[holder.id].append(selection)
    for sentence in sentences:
        yield Piece(story.draft[position : sentence.start], sentence, ending[sentence.id])
        position = sentence.end


def stamp_of(story: Story) -> str:
    """A hash that changes whenever anything does that the story's page shows."""
    return hashlib.sha256(story.model_dump_json().encode()).hexdigest()[:12]


def summary_json(story: Story) -> dict[str, Any]:
    """What a list of stories has of one."""
    listed = story.model_dump(mode="json", include={"id", "title", "made_by", "changed_at"})
    progress = story.progress.model_dump(mode="json")
    return listed | {"version": story.version, "is_running": story.is_running, "progress": progress}


def story_json(story: Story) -> dict[str, Any]:
    """The whole story, with the sentences that were passed over apart from its claims."""
    whole = summary_json(story) | story.model_dump(mode="json")
    sentences = list(zip(story.sentences, whole.pop("sentences"), strict=True))
    whole["claims"] = [fields for claim, fields in sentences if claim.is_claim]
    whole["passed_over"] = [fields for claim, fields in sentences if not claim.is_claim]
    return whole
