"""Starts stories, and changes their drafts, details and sources."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from engine.decompose.drafts import sort_sentences
from engine.domain.errors import FactdeskError
from engine.domain.stories import Story, StoryDetails
from engine.domain.text import clean_text
from engine.ingest.drafts import DraftText, read_draft
from engine.ingest.files import File
from engine.language.written_dates import parse_date
from storage.accounts import Person
from storage.stories import documents, uploads
from storage.stories.claims import ask_again
from storage.stories.lookalikes import scope_for_story
from storage.stories.store import Draft, StoryStore
from storage.tables import story_claims, story_uploads
from ui.services.checks import CheckService

TITLE_MADE, LONGEST_DETAIL = 80, 300


@dataclass(frozen=True)
class TypedDetails:
    """A story's details as they were typed. None leaves one as it is."""

    title: str | None = None
    speaker: str | None = None
    date: str | None = None
    only_sources: bool | None = None

    def over(self, standing: StoryDetails) -> StoryDetails:
        """Returns the standing details with these in their place. A story keeps some title."""
        title, speaker = _line("title", self.title or ""), _line("speaker", self.speaker or "")
        return StoryDetails(
            title=title or standing.title,
            speaker=standing.speaker if self.speaker is None else speaker,
            date=standing.date if self.date is None else parse_date(self.date),
            only_sources=standing.only_sources if self.only_sources is None else self.only_sources,
        )


UNTYPED = TypedDetails()


@dataclass(frozen=True)
class StoryService:
    """Stores each change at once, and leaves the checking to a worker, which `wake` rouses."""

    store: StoryStore
    checks: CheckService
    wake: Callable[[], None]
    forget: Callable[[], None]

    def start(
        self,
        given: File | str,
        by: Person,
        typed: TypedDetails = UNTYPED,
        sources: Sequence[File] = (),
    ) -> Story:
        """Starts a story from a file, a screenshot or a text. A file's own date is the default."""
        read = read_draft(given, self.checks.ocr_context)
        first_line = textwrap.shorten(
            read.text[:1000].partition("\n")[0], TITLE_MADE, placeholder="…"
        )
        details = typed.over(StoryDetails(title=read.title[:LONGEST_DETAIL] or first_line))
        details = details.model_copy(update={"date": details.date or read.date})
        return self._woken(self.store.create(details, self._cut(read, details), sources, by.name))

    def save(self, story_id: str, given: File | str, by: Person, seen: int | None = None) -> Story:
        """Saves a new version of the draft. `seen` is the one from which the person began."""
        story, read = self.store.get(story_id), read_draft(given, self.checks.ocr_context)
        if read.text != story.draft:
            self.store.save(story_id, self._cut(read, story), by.name, seen or story.version)
            if not self.store.get(story_id).is_running:  # Or its first check would do this.
                scope_for_story(self.checks.library, self.store.number(story_id))
        return self._woken(story_id)

    def describe(self, story_id: str, typed: TypedDetails, by: Person) -> Story:
        """Changes the details. Any but the title has the story checked again."""
        story = self.store.get(story_id)
        details = typed.over(story)
        bearing = ("speaker", "date", "only_sources")
        is_same = all(getattr(details, name) == getattr(story, name) for name in bearing)
        draft = None if is_same else self._cut(DraftText(story.draft), details)
        self.store.describe(story_id, details, draft, by.name, story.version)
        return self._woken(story_id)

    def add_sources(self, story_id: str, sources: Sequence[File], by: Person) -> Story:
        """Has files added to the library as the story's sources."""
        with self.store.changing(story_id) as (connection, number):
            uploads.add(connection, number, sources, by.name)
        return self._woken(story_id)

    def dismiss_upload(self, story_id: str, upload_id: int) -> Story:
        """Forgets a source that was stopped or could not be read."""
        with self.store.changing(story_id) as (connection, number):
            column = story_uploads.c
            uploads.drop(connection, (column.owner == number) & (column.number == upload_id))
        return self._woken(story_id)

    def answer(self, story_id: str, doc_id: str, by: Person, *, is_source: bool) -> Story:
        """Records that a library document is a source of the story, or a copy of its draft."""
        self.checks.library.store.record(doc_id)
        scope_for_story(self.checks.library, self.store.number(story_id))
        story = self.store.get(story_id)
        if is_source and any(
            (one.id, one.version) == (doc_id, story.version) for one in story.documents
        ):
            raise FactdeskError("That document is the draft itself, which is never evidence.")
        with self.store.changing(story_id) as (connection, number):
            role = "source" if is_source else "copy"
            documents.tie(connection, number, doc_id, role=role, is_answered=True)
            ask_again(connection, story_claims.c.owner == number, by.name, [doc_id])
        return self._woken(story_id)

    def drop_source(self, story_id: str, doc_id: str, by: Person) -> Story:
        """Takes a document out of the story. It stays in the library."""
        if all(document.id != doc_id for document in self.store.get(story_id).documents):
            raise FactdeskError(f'The story has no document with the id "{doc_id}".', "missing")
        with self.store.changing(story_id) as (connection, number):
            documents.untie(connection, number, [doc_id])
            ask_again(connection, story_claims.c.owner == number, by.name, [doc_id])
        return self._woken(story_id)

    def check_again(self, story_id: str, by: Person) -> Story:
        """Checks every claim on today's library and model. Decisions stay."""
        self.store.check_again(story_id, by.name)
        return self._woken(story_id)

    def cancel(self, story_id: str) -> Story:
        """Stops the work that is waiting."""
        self.store.cancel(story_id)
        return self.store.get(story_id)

    def resume(self, story_id: str, by: Person) -> Story:
        """Takes up the work that was stopped."""
        self.store.resume(story_id, by.name)
        return self._woken(story_id)

    def delete(self, story_id: str, by: Person) -> None:
        """Deletes a story with its checks. Its sources stay in the library."""
        by.require_admin()
        try:
            self.store.delete(story_id)
        finally:
            self.forget()

    def _cut(self, read: DraftText, details: StoryDetails) -> Draft:
        embedder, weights = self.checks.models.embedder, self.checks.versions.active().folder
        sentences = sort_sentences(read.text, details.date, embedder, weights)
        return Draft(read.text, sentences, read.file, read.preview)

    def _woken(self, story_id: str) -> Story:
        self.wake()
        return self.store.get(story_id)


def _line(name: str, typed: str) -> str:
    if len(line := " ".join(clean_text(typed).split())) > LONGEST_DETAIL:
        raise FactdeskError(
            f"The {name} has {len(line):,} characters, and the limit is {LONGEST_DETAIL}."
        )
    return line
