"""The background work of stories: adding their sources, and checking their claims."""

import threading
import time
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection, select

from engine.domain.claims import Claim
from engine.domain.errors import FactdeskError
from engine.domain.result import Result
from engine.domain.stories import StoryClaim
from engine.domain.verdicts import Stance
from storage import files
from storage.accounts import Person
from storage.history.checks import Link
from storage.stories import claims, documents, uploads
from storage.stories.loading import load_claims
from storage.stories.lookalikes import scope_for_story, scope_for_text
from storage.tables import stories, story_claims, story_uploads
from storage.work import Queue
from ui.services.checks import CheckService
from ui.services.library import LibraryService

REPORTED_EVERY = 1.0


class SourceWork:
    """Adds each upload to the library, and ties its documents to the story."""

    at_once = 1

    def __init__(self, library: LibraryService) -> None:
        self._library = library
        self.queue = Queue(library.library.store.database, story_uploads)

    def prepare(self) -> None:
        """Loads the search model."""
        self._library.vectors.bring_up_to_date()

    def run(self, row: Any) -> None:
        """Adds one upload. It stays only to tell what of it could not be read."""
        database, reported_at = self.queue.database, time.monotonic()

        def report(task: str, done: int, total: int) -> None:
            nonlocal reported_at
            if done < total and time.monotonic() - reported_at > REPORTED_EVERY:
                reported_at = time.monotonic()
                with database.transaction(writes=True) as connection:
                    if not self.queue.change(connection, row, percent=100 * done // total):
                        raise FactdeskError("It was cancelled.")

        added = self._library.add_files([uploads.file_of(database, row)], report=report)
        ids, problem = [outcome.id for outcome in added.documents], " ".join(added.problems)
        with database.transaction(writes=True) as connection:
            if not self.queue.change(connection, row, state="done", problem=problem, original=""):
                return
            files.release(connection, [row.original])
            if not problem:
                uploads.drop(connection, story_uploads.c.number == row.number)
            for doc_id in ids:
                documents.tie(connection, row.owner, doc_id, role="source")
            if ids:
                claims.ask_again(connection, story_claims.c.owner == row.owner, row.asked_by, ids)


class ClaimWork:
    """Checks each due claim, and keeps the last check where a new one would say the same."""

    at_once = None

    def __init__(self, checks: CheckService) -> None:
        self._checks, self._comparing = checks, threading.Lock()
        self.queue = Queue(checks.library.store.database, story_claims, uploads.SOURCES_ARE_IN)

    def prepare(self) -> None:
        """Loads the models."""
        self._checks.load_for(Claim("Anything"))

    def run(self, row: Any) -> None:
        """Checks one claim."""
        with self.queue.database.transaction() as connection:
            story = connection.execute(select(stories).filter_by(number=row.owner)).one()
            (said,) = load_claims(connection, story_claims.c.number == row.number)
        history = self._checks.history
        found = history.among([said.check_id or "", said.newer_check_id or ""])
        own, newer = found.get(said.check_id or ""), found.get(said.newer_check_id or "")
        last = newer or own
        # A passage that a person added or left out holds for the next check too.
        claim = history.asked(last.check_id) if last else Claim(said.sentence, use_library=True)
        claim = replace(claim, speaker=story.speaker, date=story.date, names=said.annotations)
        claim = self._within(replace(claim, text=said.sentence), row)
        if last and row.changed_documents and not self._bear_on(row.changed_documents, claim, last):
            self.queue.finish(row, changed_documents=[])
            return
        checked = self._checks.unkept(claim, left_out=last.left_out if last else ())
        if own and _adds_nothing(checked.result, own, said) and self._is_given(claim, own):
            self.queue.finish(row, changed_documents=[], newer_number=None)
            return
        if newer and said.is_decided and _gist(checked.result) == _gist(newer):
            self.queue.finish(row, changed_documents=[])
            return

        def link(connection: Connection, number: int) -> bool:
            if is_wanted := self.queue.change(connection, row, state="done", changed_documents=[]):
                claims.give_check(connection, row.number, number)
            return is_wanted

        asker = Person(row.asked_by, is_admin=False)
        self._checks.keep(claim, checked, asker, link=link, story_id=story.story_id)

    def placed(self, earlier: Result, claim: Claim) -> tuple[Claim, Link | None]:
        """Returns a past claim as its draft has it checked, and what ties the new check to that."""
        with self.queue.database.transaction() as connection:
            row = claims.claim_of_check(connection, earlier.check_id)
        if not row:
            draft = scope_for_text(self._checks.library, claim.article) if claim.article else None
            return replace(claim, draft=draft), None

        def link(connection: Connection, number: int) -> bool:
            for said in load_claims(connection, story_claims.c.number == row.number):
                is_last = earlier.check_id in (said.check_id, said.newer_check_id)
                claims.give_check(connection, row.number, number, takes_over=is_last)
                if is_last and said.state == "due":  # Or a check under way would take its place.
                    claims.ask_again(connection, story_claims.c.number == row.number, None)
            return True

        return self._within(claim, row), link

    def _within(self, claim: Claim, row: Any) -> Claim:
        with self._comparing:
            scope = scope_for_story(self._checks.library, row.owner)
        with self.queue.database.transaction() as connection:
            scope = replace(scope, before=claims.sentence_before(connection, row.owner, row.start))
        return replace(claim, draft=scope, stays_offline=scope.only_sources)

    def _is_given(self, claim: Claim, past: Result) -> bool:
        """Whether a past check had the same passages added and left out as this claim has."""
        asked = self._checks.history.asked(past.check_id)
        return (asked.evidence, asked.left_out) == (claim.evidence, claim.left_out)

    def _bear_on(self, doc_ids: list[str], claim: Claim, last: Result) -> bool:
        quoted = {doc_id for item in last.evidence for doc_id in (item.doc_id, *item.input_doc_ids)}
        if not quoted.isdisjoint(doc_ids) or any(gap.doc_id in doc_ids for gap in last.gaps):
            return True
        statements = last.graph.statements or [part.statement for part in last.parts]
        read = self._checks.checker().documents_read(claim, statements, self._checks.library)
        return not read.isdisjoint(doc_ids)


def _adds_nothing(new: Result, last: Result, said: StoryClaim) -> bool:
    """A person's decision is put in doubt only by a verdict that is news to them."""
    if said.is_decided:
        return new.verdict in (last.verdict, last.standing_verdict)
    return _gist(new) == _gist(last)


def _gist(result: Result) -> object:
    sided = (item for item in result.evidence if item.stance is not Stance.NEUTRAL)
    quotes = {(item.doc_id, item.text, item.stance, item.counted) for item in sided}
    is_whole = not any(item.erased for item in result.evidence)
    said = result.speaker, result.date, result.annotations
    return result.verdict, quotes, said, result.notes, is_whole
