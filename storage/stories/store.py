"""Keeps stories, with every version of their drafts."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from sqlalchemy import Connection, delete, func, insert, select, update

from engine.domain.drafts import Sentence
from engine.domain.errors import FactdeskError, or_error
from engine.domain.stories import Story, StoryDetails
from engine.ingest.files import File
from storage import files, work
from storage.database import Database
from storage.history.checks import remove_checks
from storage.packing import stored_time
from storage.stories import uploads
from storage.stories.claims import ask_again
from storage.stories.loading import last_version, load_claims, load_story, story_row
from storage.stories.revising import revise
from storage.tables import drafts, stories, story_checks, story_claims, story_remarks, story_uploads


@dataclass(frozen=True)
class Draft:
    """A draft on its way in: its text and sentences, and any file that it came from."""

    text: str
    sentences: Sequence[Sentence]
    file: File | None = None
    preview: bytes = field(default=b"", repr=False)


class StoryStore:
    """Reads stories, and changes each in one transaction."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def get(self, story_id: str) -> Story:
        """Returns a story as it stands now."""
        with self.database.transaction() as connection:
            return load_story(connection, story_row(connection, story_id))

    def latest(self, limit: int | None = None, skip: int = 0) -> list[Story]:
        """Returns stories, the one that was changed last first."""
        wanted = select(stories).order_by(stories.c.changed_at.desc(), stories.c.number.desc())
        with self.database.transaction() as connection:
            rows = connection.execute(wanted.limit(limit).offset(skip)).all()
            return [load_story(connection, row) for row in rows]

    def count(self) -> int:
        """Returns how many stories there are."""
        return int(self.database.scalar(select(func.count()).select_from(stories)))

    def signed_checks(self) -> list[str]:
        """Returns the ids of the checks whose sign-off stands."""
        has_remarks = story_claims.c.number.in_(select(story_remarks.c.claim_number))
        with self.database.transaction() as connection:
            claims = load_claims(connection, has_remarks)
        return [claim.check_id for claim in claims if claim.check_id and claim.sign_offs]

    def number(self, story_id: str) -> int:
        """Returns the number by which a story's work knows it."""
        with self.database.transaction() as connection:
            return int(story_row(connection, story_id).number)

    def draft(self, story_id: str, version: int) -> str:
        """Returns the text of any version."""
        with self.database.transaction() as connection:
            number = story_row(connection, story_id).number
            if not 1 <= version <= last_version(connection, number):
                raise FactdeskError(f"The story has no version {version}.", "missing")
            wanted = select(drafts.c.text).filter_by(story_number=number, version=version)
            return str(connection.scalar(wanted))

    def original(self, story_id: str, version: int) -> tuple[str, bytes]:
        """Returns the name and bytes of the file that a version came from."""
        for saved in self.get(story_id).versions:
            if saved.version == version and saved.original:
                return saved.name, files.stored(self.database, saved.original, "original")
        raise FactdeskError(f"The story has no file for version {version}.", "missing")

    @contextmanager
    def changing(self, story_id: str) -> Iterator[tuple[Connection, int]]:
        """Lends a writing transaction and the story's number, and notes the time of the change."""
        with self.database.transaction(writes=True) as connection:
            number = story_row(connection, story_id).number
            yield connection, number
            changed = update(stories).filter_by(number=number)
            connection.execute(changed.values(changed_at=stored_time()))

    def create(self, details: StoryDetails, draft: Draft, sources: Sequence[File], by: str) -> str:
        """Stores a story with all its work waiting, and returns its id."""
        row = details.model_dump() | {"story_id": uuid.uuid4().hex[:12], "made_by": by}
        row |= {"compared": "", "changed_at": stored_time()}
        with self.database.transaction(writes=True) as connection:
            number = connection.execute(
                insert(stories).returning(stories.c.number), row
            ).scalar_one()
            _add_version(connection, number, draft, by)
            uploads.add(connection, number, sources, by)
        return str(row["story_id"])

    def save(self, story_id: str, draft: Draft, by: str, seen: int) -> None:
        """Makes a draft the next version, unless there is a later one than was `seen`."""
        with self.changing(story_id) as (connection, number):
            _require_version(connection, number, seen)
            _add_version(connection, number, draft, by)

    def describe(
        self, story_id: str, details: StoryDetails, draft: Draft | None, by: str, seen: int
    ) -> None:
        """Sets a story's details. With the `draft` as it reads under them, all is checked again."""
        with self.changing(story_id) as (connection, number):
            connection.execute(update(stories).filter_by(number=number), details.model_dump())
            if draft:
                _require_version(connection, number, seen)
                revise(connection, number, draft.text, draft.sentences, by)
                ask_again(connection, story_claims.c.owner == number, by)

    def check_again(self, story_id: str, by: str) -> None:
        """Makes every claim due."""
        with self.changing(story_id) as (connection, number):
            ask_again(connection, story_claims.c.owner == number, by)

    def cancel(self, story_id: str) -> None:
        """Stops the work that is waiting. What is done stays."""
        with self.changing(story_id) as (connection, number):
            for table in (story_uploads, story_claims):
                work.stop(connection, table, number)

    def resume(self, story_id: str, by: str) -> None:
        """Takes up the work that was stopped."""
        with self.changing(story_id) as (connection, number):
            for table in (story_uploads, story_claims):
                work.resume(connection, table, number, by)

    def delete(self, story_id: str) -> None:
        """Deletes a story, its drafts and every check that was made for it, without a trace."""
        with self.changing(story_id) as (connection, number):
            made = select(story_checks.c.check_number).join(story_claims)
            remove_checks(connection, connection.scalars(made.filter_by(owner=number)).all())
            held = {*connection.scalars(select(drafts.c.original).filter_by(story_number=number))}
            held |= {*connection.scalars(select(story_uploads.c.original).filter_by(owner=number))}
            connection.execute(delete(stories).filter_by(number=number))
            files.release(connection, held)
        error = or_error(self.database.rewrite)
        self.database.forget_deleted()
        if error:
            raise FactdeskError(f"The story is deleted, but traces of it may remain. {error}")


def _require_version(connection: Connection, number: int, seen: int) -> None:
    if (last := last_version(connection, number)) != seen:
        saver = select(drafts.c.made_by).filter_by(story_number=number, version=last)
        who = connection.scalar(saver) or "someone"
        raise FactdeskError(
            f"Nothing was saved, because {who} has saved version {last} since you began.", "stale"
        )


def _add_version(connection: Connection, number: int, draft: Draft, by: str) -> None:
    row = {"story_number": number, "version": last_version(connection, number) + 1}
    said = {
        "text": draft.text,
        "made_by": by,
        "saved_at": stored_time(),
        "name": "",
        "original": "",
    }
    if file := draft.file:
        files.keep(connection, file.digest, file.data, draft.preview)
        said |= {"name": file.name, "original": file.digest}
    connection.execute(insert(drafts), row | said)
    revise(connection, number, draft.text, draft.sentences, by)
