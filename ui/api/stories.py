"""The API's stories. A change answers at once, and its checks follow in the background."""

import datetime as dt
from typing import Annotated

from fastapi import APIRouter, Path, Response, UploadFile
from pydantic import Base64Bytes, BaseModel, Field

from engine.domain.errors import FactdeskError
from engine.domain.stories import (
    DraftVersion,
    Progress,
    Story,
    StoryClaim,
    StoryDetails,
    StoryDocument,
    Upload,
)
from engine.ingest.drafts import pasted_source
from engine.ingest.files import File
from ui.api.common import BYTES, Caller, Injected, Limit, Skip, Text, download, file_named, gives
from ui.services.bundle import Services
from ui.services.exports import STORY_MEDIA, StoryFormat
from ui.services.stories import TypedDetails
from ui.views.stories import stamp_of, story_json, summary_json

routes = APIRouter(tags=["stories"], prefix="/stories")
Number = Annotated[int, Path(ge=1, le=10**9)]
Version = Annotated[int, Field(ge=1, le=10**9)]


class GivenFile(BaseModel, extra="forbid"):
    """A file or a screenshot, with its bytes in Base64."""

    name: Text
    data: Base64Bytes


class Given(BaseModel, extra="forbid"):
    """A draft or a source: its `text`, a public `url` or a `file`."""

    text: Text = ""
    url: Text = ""
    file: GivenFile | None = None

    def content(self, services: Services) -> File | str:
        """Returns the one that was given."""
        if sum(map(bool, (self.text, self.url, self.file))) != 1:
            raise FactdeskError("Give one of text, url and file.")
        if self.file:
            return file_named(self.file.name, self.file.data)
        return services.sources.fetch(self.url) if self.url else self.text

    def source(self, services: Services) -> File:
        """Returns it as a file for the library."""
        return given if isinstance(given := self.content(services), File) else pasted_source(given)


class NewDetails(BaseModel, extra="forbid"):
    """A story's details. One that is not given stays."""

    title: Text | None = None
    speaker: Text | None = None
    date: Text | None = None
    only_sources: bool | None = None


class NewStory(NewDetails):
    """A draft, with its details and sources."""

    draft: Given
    sources: list[Given] = []


class NewVersion(Given):
    """The next version of a draft. If there is a later one than `seen`, nothing is saved."""

    seen: Version | None = None


class Answer(BaseModel, extra="forbid"):
    """Whether a library document is a source, or else a copy of the draft."""

    is_source: bool


class ListedStory(BaseModel):
    """A story's title and progress."""

    id: str
    title: str
    made_by: str
    changed_at: dt.datetime
    version: int
    is_running: bool
    progress: Progress


class WholeStory(ListedStory, StoryDetails):
    """A story with its draft, documents and claims."""

    draft: str
    versions: list[DraftVersion]
    documents: list[StoryDocument]
    uploads: list[Upload]
    claims: list[StoryClaim]
    passed_over: list[StoryClaim]


class Stories(BaseModel):
    """One page of stories, and how many there are."""

    total: int
    stories: list[ListedStory]


class Status(BaseModel):
    """A `stamp` that changes whenever the thing does, and whether work on it is under way."""

    stamp: str
    is_running: bool


def _whole(story: Story) -> WholeStory:
    return WholeStory(**story_json(story))


@routes.post("", status_code=201)
def start_story(services: Injected, by: Caller, asked: NewStory) -> WholeStory:
    """Start a story."""
    typed = TypedDetails(**asked.model_dump(include=set(NewDetails.model_fields)))
    sources = [given.source(services) for given in asked.sources]
    return _whole(services.stories.start(asked.draft.content(services), by, typed, sources))


@routes.get("")
def stories(services: Injected, limit: Limit = 50, skip: Skip = 0) -> Stories:
    """The stories, the last to change first."""
    store = services.stories.store
    listed = [ListedStory(**summary_json(story)) for story in store.latest(limit, skip)]
    return Stories(total=store.count(), stories=listed)


@routes.get("/{story_id}")
def story(services: Injected, story_id: Text) -> WholeStory:
    """One story as it stands."""
    return _whole(services.stories.store.get(story_id))


@routes.get("/{story_id}/status")
def story_status(services: Injected, story_id: Text) -> Status:
    """Whether it has changed or is still being checked, for a program that waits."""
    found = services.stories.store.get(story_id)
    return Status(stamp=stamp_of(found), is_running=found.is_running)


@routes.patch("/{story_id}")
def describe_story(services: Injected, by: Caller, story_id: Text, asked: NewDetails) -> WholeStory:
    """Change its details."""
    return _whole(services.stories.describe(story_id, TypedDetails(**asked.model_dump()), by))


@routes.delete("/{story_id}", status_code=204)
def delete_story(services: Injected, by: Caller, story_id: Text) -> None:
    """Delete it, with its drafts and checks. For admins."""
    services.stories.delete(story_id, by)


@routes.post("/{story_id}/versions", status_code=201)
def save_draft(services: Injected, by: Caller, story_id: Text, asked: NewVersion) -> WholeStory:
    """Save the draft's next version."""
    return _whole(services.stories.save(story_id, asked.content(services), by, asked.seen))


@routes.get("/{story_id}/versions/{version}", **gives("text/plain"))
def draft_version(services: Injected, story_id: Text, version: Number) -> Response:
    """The text of any version."""
    text = services.stories.store.draft(story_id, version)
    return download(f"version-{version}.txt", text.encode(), "text/plain")


@routes.get("/{story_id}/versions/{version}/original", **gives(BYTES))
def draft_file(services: Injected, story_id: Text, version: Number) -> Response:
    """The file that a version came from."""
    return download(*services.stories.store.original(story_id, version))


@routes.post("/{story_id}/sources", status_code=202)
def add_source(services: Injected, by: Caller, story_id: Text, asked: Given) -> WholeStory:
    """Add a source."""
    return _whole(services.stories.add_sources(story_id, [asked.source(services)], by))


@routes.post("/{story_id}/files", status_code=202)
def upload_source(services: Injected, by: Caller, story_id: Text, file: UploadFile) -> WholeStory:
    """Add a source as an upload, which may be larger."""
    source = file_named(file.filename, file.file.read())
    return _whole(services.stories.add_sources(story_id, [source], by))


@routes.delete("/{story_id}/uploads/{upload_id}")
def dismiss_upload(services: Injected, story_id: Text, upload_id: Number) -> WholeStory:
    """Forget a source that is still waiting, or that could not be read."""
    return _whole(services.stories.dismiss_upload(story_id, upload_id))


@routes.put("/{story_id}/documents/{doc_id:path}")
def answer(
    services: Injected, by: Caller, story_id: Text, doc_id: Text, asked: Answer
) -> WholeStory:
    """Say that a library document is a source of the story, or a copy of its draft."""
    return _whole(services.stories.answer(story_id, doc_id, by, is_source=asked.is_source))


@routes.delete("/{story_id}/documents/{doc_id:path}")
def drop_source(services: Injected, by: Caller, story_id: Text, doc_id: Text) -> WholeStory:
    """Take a document out of the story. It stays in the library."""
    return _whole(services.stories.drop_source(story_id, doc_id, by))


@routes.post("/{story_id}/again")
def check_story_again(services: Injected, by: Caller, story_id: Text) -> WholeStory:
    """Check every claim on today's library and model. Decisions stay."""
    return _whole(services.stories.check_again(story_id, by))


@routes.post("/{story_id}/cancel")
def cancel_story(services: Injected, story_id: Text) -> WholeStory:
    """Stop the work that is waiting."""
    return _whole(services.stories.cancel(story_id))


@routes.post("/{story_id}/resume")
def resume_story(services: Injected, by: Caller, story_id: Text) -> WholeStory:
    """Take up the work that was stopped."""
    return _whole(services.stories.resume(story_id, by))


@routes.get("/{story_id}/export/{form}", **gives(*STORY_MEDIA.values()))
def export_story(services: Injected, story_id: Text, form: StoryFormat) -> Response:
    """The draft as a Word file with comments, or as a report."""
    found = services.stories.store.get(story_id)
    return download(
        f"{found.title[:80]}.{form}", services.exports.story(found, form), STORY_MEDIA[form]
    )
