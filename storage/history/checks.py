"""Past checks, each stored whole with its trail."""

import datetime as dt
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, Literal

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, Select, and_, delete, func, insert, select, update

from engine.domain.checked import Checked
from engine.domain.claims import Claim
from engine.domain.errors import FactdeskError
from engine.domain.flags import ReviewStep
from engine.domain.pictures import Picture
from engine.domain.result import Result, SeenBefore
from engine.domain.verdicts import Verdict
from storage import files
from storage.database import Database
from storage.history import words
from storage.history.likeness import sketch
from storage.history.loading import load_seen_before, select_trails, with_decisions
from storage.packing import packed, stored_json, stored_time
from storage.queries import IDS_A_QUERY, has_words, where_in
from storage.tables import check_files, checks, decisions, trails

_CLAIM = TypeAdapter(Claim)
Link = Callable[[Connection, int], bool]
"""Ties a new check, by its number, to what it was made for. False if it is no longer wanted."""


class Review(StrEnum):
    """What people have made of a check."""

    FLAGGED = "flagged"
    CORRECTED = "corrected"
    CONFIRMED = "confirmed"
    UNREVIEWED = "unreviewed"


@dataclass(frozen=True, kw_only=True)
class Filter:
    """Picks checks out of the history.

    `verdict` is the one that stands. The queue has the least sure first, and only the unreviewed
    unless `review` says otherwise.
    """

    query: str = ""
    verdict: Verdict | None = None
    since: dt.date | None = None
    until: dt.date | None = None
    least: float = 0.0
    most: float = 1.0
    review: Review | None = None
    queue: bool = False


EVERYTHING = Filter()


class History:
    """Stores checks, and the decisions on them."""

    def __init__(self, database: Database) -> None:
        self._database = database
        words.bring_up_to_date(database)

    def save(self, claim: Claim, checked: Checked, link: Link | None = None) -> None:
        """Stores a check. Its verdict, trail, pictures and files go in together or not at all."""
        result = checked.result
        row = result.model_dump(include={"check_id", "verdict", "confidence"})
        stored = result.model_dump(mode="json", exclude={"flag", "seen_before", "decisions"})
        row |= {"words": words.words_of(stored, None), "sketch": sketch(checked.case.topic)}
        row["checked_at"] = stored_time(result.checked_at)
        trail = {
            "statement": checked.case.statements[0],
            "features": "",
            "vector": packed(checked.case.topic),
            "graph": b"",
            "precedents": {seen.check_id: seen.same for seen in result.seen_before},
            "result": stored,
            "asked": stored_json(_CLAIM, replace(claim, pictures=(), originals={}, draft=None)),
        }
        with self._database.transaction(writes=True) as connection:
            number = connection.execute(insert(checks).returning(checks.c.number), row).scalar_one()
            if link and not link(connection, number):
                connection.execute(delete(checks).filter_by(number=number))
                return
            connection.execute(insert(trails), trail | {"check_number": number})
            for step in result.decisions:
                _record(connection, number, step)
            for picture, preview in zip(claim.pictures, checked.previews, strict=True):
                files.keep(connection, picture.digest, picture.data, preview)
            for digest, data in claim.originals.items():
                files.keep(connection, digest, data)
            for digest in {*result.picture_digests, *claim.originals}:
                connection.execute(insert(check_files), {"check_number": number, "digest": digest})

    def search(
        self, wanted: Filter = EVERYTHING, limit: int | None = None, skip: int = 0
    ) -> list[Result]:
        """Returns checks, newest first. A query finds the claim, speaker, flag, id and maker."""
        order = [checks.c.confidence, checks.c.number] if wanted.queue else [checks.c.number.desc()]
        page = select(checks.c.number).where(_matching(wanted)).order_by(*order)
        page = page.limit(limit).offset(skip)
        return self._load(select_trails().where(checks.c.number.in_(page)).order_by(*order))

    def decided_on(self, statement: str) -> list[Result]:
        """Returns the checks of this very statement that have any decision."""
        is_decided = trails.c.check_number.in_(select(decisions.c.check_number))
        return self._load(select_trails().where(is_decided, trails.c.statement == statement))

    def all_asked(self, ids: Sequence[str]) -> dict[str, Claim]:
        """Returns the claim of every check of these checks' statements, oldest first.

        They lack their pictures and files.
        """
        statements = set(self.statements(ids).values())
        wanted = select(checks.c.number, checks.c.check_id, trails.c.asked).join(trails)
        with self._database.transaction() as connection:
            rows = where_in(connection, wanted, trails.c.statement, statements)
        rows = sorted(rows, key=lambda row: row["number"])
        return {row["check_id"]: _CLAIM.validate_python(row["asked"]) for row in rows}

    def count(self, wanted: Filter = EVERYTHING) -> int:
        """Returns how many checks match."""
        return int(
            self._database.scalar(select(func.count(checks.c.number)).where(_matching(wanted)))
        )

    def get(self, check_id: str) -> Result:
        """Returns a check as it stands now."""
        return self._load(select_trails().where(checks.c.number == self._number(check_id)))[0]

    def among(self, ids: Sequence[str]) -> dict[str, Result]:
        """Returns those of these checks that are there, by their ids."""
        steps = (ids[start : start + IDS_A_QUERY] for start in range(0, len(ids), IDS_A_QUERY))
        loaded = (self._load(select_trails().where(checks.c.check_id.in_(step))) for step in steps)
        return {result.check_id: result for results in loaded for result in results}

    def asked(self, check_id: str) -> Claim:
        """Returns the claim as it was given, with its evidence, pictures and files."""
        result = self.get(check_id)
        pictures = tuple(
            Picture(seen.name, self.picture(seen.digest, "original")) for seen in result.pictures
        )
        originals = {
            digest: files.stored(self._database, digest, "original")
            for digest in self.held_files(check_id) - result.picture_digests
        }
        wanted = select(trails.c.asked).where(trails.c.check_number == self._number(check_id))
        claim = _CLAIM.validate_python(self._database.scalar(wanted))
        return replace(claim, pictures=pictures, originals=originals)

    def held_files(self, check_id: str) -> set[str]:
        """Returns the digests of the files and pictures that are kept with a check."""
        held = select(check_files.c.digest).filter_by(check_number=self._number(check_id))
        return set(self._database.scalars(held))

    def original(self, check_id: str, digest: str) -> bytes:
        """Returns a file or picture that is kept with this check, as it was given."""
        if digest not in self.held_files(check_id):
            raise FactdeskError("That check has no such file.", "missing")
        return files.stored(self._database, digest, "original")

    def statements(self, ids: Sequence[str]) -> dict[str, str]:
        """Returns each claim as the models read it, in the order of the ids."""
        wanted = select(checks.c.check_id, trails.c.statement).join(trails)
        found = dict(self._database.fetch(wanted.where(checks.c.check_id.in_(ids))))
        return {check_id: found[check_id] for check_id in ids if check_id in found}

    def seen_before(self, precedents: Mapping[str, bool]) -> tuple[SeenBefore, ...]:
        """Returns these checks as they stand, each marked as the same claim or a similar one."""
        with self._database.transaction() as connection:
            return load_seen_before(connection, precedents)

    def picture(self, digest: str, form: Literal["preview", "original"]) -> bytes:
        """Returns a stored picture as it was given, or its copy without metadata."""
        return files.stored(self._database, digest, form)

    def decide(self, check_id: str, step: ReviewStep, seen: int) -> bool:
        """Records a decision, unless there are more than the `seen` ones that it was made on."""
        with self._database.transaction(writes=True) as connection:
            number = _number_of(connection, check_id)
            made = select(func.count()).where(decisions.c.check_number == number)
            if connection.scalar(made) != seen:
                return False
            _record(connection, number, step)
        return True

    def remove(self, ids: Sequence[str]) -> None:
        """Deletes checks, with their decisions and the files that nothing else has."""
        with self._database.transaction(writes=True) as connection:
            remove_checks(connection, [_number_of(connection, check_id) for check_id in ids])
        self._database.forget_deleted()

    def _number(self, check_id: str) -> int:
        with self._database.transaction() as connection:
            return _number_of(connection, check_id)

    def _load(self, wanted: Select[Any]) -> list[Result]:
        with self._database.transaction() as connection:
            return [
                Result(**result, seen_before=load_seen_before(connection, precedents))
                for result, precedents in with_decisions(connection, wanted)
            ]


def remove_checks(connection: Connection, numbers: Sequence[int]) -> None:
    """Deletes checks by their numbers, within the caller's transaction."""
    shown = select(check_files.c.digest)
    held = where_in(connection, shown, check_files.c.check_number, numbers)
    where_in(connection, delete(checks).returning(checks.c.number), checks.c.number, numbers)
    files.release(connection, {row["digest"] for row in held})


def _record(connection: Connection, number: int, step: ReviewStep) -> None:
    row = {"check_number": number, "decision": step.model_dump(mode="json")}
    connection.execute(insert(decisions), row)
    flag = step.flag.model_dump(mode="json") if step.flag else None
    result = connection.scalar(select(trails.c.result).filter_by(check_number=number))
    changes = {"flagged": flag and flag["verdict"], "words": words.words_of(result, flag)}
    connection.execute(update(checks).filter_by(number=number), changes)


def _number_of(connection: Connection, check_id: str) -> int:
    number = connection.scalar(select(checks.c.number).where(checks.c.check_id == check_id))
    if number is None:
        raise FactdeskError(f'There is no check with the id "{check_id}".', "missing")
    return int(number)


def _matching(wanted: Filter) -> ColumnElement[bool]:
    check, terms = checks.c, [has_words(wanted.query, checks.c.words)]
    if (wanted.least, wanted.most) != (0, 1):
        terms.append(check.confidence.between(wanted.least, wanted.most))
    if wanted.verdict:
        terms.append(func.coalesce(check.flagged, check.verdict) == wanted.verdict.value)
    if wanted.since:
        terms.append(check.checked_at >= _in_utc(wanted.since, dt.time.min))
    if wanted.until:
        terms.append(check.checked_at <= _in_utc(wanted.until, dt.time.max))
    reviews = {
        Review.FLAGGED: check.flagged.is_not(None),
        Review.CORRECTED: check.flagged != check.verdict,
        Review.CONFIRMED: check.flagged == check.verdict,
        Review.UNREVIEWED: check.flagged.is_(None),
    }
    if review := wanted.review or (Review.UNREVIEWED if wanted.queue else None):
        terms.append(reviews[review])
    return and_(*terms)


def _in_utc(day: dt.date, time: dt.time) -> dt.datetime:
    """A day is the user's own, by their clock."""
    day = min(max(day, dt.date(1971, 1, 1)), dt.date(2999, 1, 1))
    return stored_time(dt.datetime.combine(day, time))
