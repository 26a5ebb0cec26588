"""Past checks, each stored whole with its trail."""

import datetime as dt
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, Connection, Select, and_, delete, func, insert, select

from engine.errors import FactdeskError
from engine.pictures.picture import Picture
from engine.result import Checked, Result, SeenBefore
from engine.text.pairs import standalone
from engine.types import Claim, Verdict
from storage import files
from storage.database import Database, has_words
from storage.history.likeness import sketch
from storage.packing import packed, stored_time
from storage.tables import check_files, checks, decisions, trails

_CLAIM = TypeAdapter(Claim)


class Review(StrEnum):
    FLAGGED = "flagged"
    CORRECTED = "corrected"
    CONFIRMED = "confirmed"
    UNREVIEWED = "unreviewed"


@dataclass(frozen=True, kw_only=True)
class Filter:
    """`verdict` is the one that stands. The queue has the unreviewed checks, least sure first."""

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
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, claim: Claim, checked: Checked) -> None:
        """The verdict, its trail and its pictures go in together or not at all."""
        result = checked.result
        row = result.model_dump(include={"check_id", "verdict", "confidence"})
        said = f"{result.claim} {result.speaker} {result.check_id} {result.made_by}"
        row |= {"words": said.casefold(), "sketch": sketch(checked.vector)}
        row["checked_at"] = stored_time(result.checked_at)
        trail = {
            "statement": standalone(claim),
            "features": checked.features,
            "vector": packed(checked.vector),
            "graph": checked.graph,
            "precedents": {one.check_id: one.same for one in result.seen_before},
            "result": result.model_dump(mode="json", exclude={"flag", "seen_before", "decisions"}),
            "asked": _CLAIM.dump_python(replace(claim, pictures=()), mode="json"),
        }
        with self._database.transaction(writes=True) as connection:
            number = connection.scalar(insert(checks).returning(checks.c.number), row)
            connection.execute(insert(trails), trail | {"check_number": number})
            for picture, preview in zip(claim.pictures, checked.previews, strict=True):
                files.keep(connection, picture.digest, picture.data, preview)
            for digest in result.picture_digests:
                connection.execute(insert(check_files), {"check_number": number, "digest": digest})

    def search(
        self, wanted: Filter = EVERYTHING, limit: int | None = None, skip: int = 0
    ) -> list[Result]:
        """Newest first. Each word of the query is in the claim, speaker, id or maker's name."""
        order = [checks.c.confidence, checks.c.number] if wanted.queue else [checks.c.number.desc()]
        page = select(checks.c.number).where(_matching(wanted)).order_by(*order)
        page = page.limit(limit).offset(skip)
        return self._load(_trails().where(checks.c.number.in_(page)).order_by(*order))

    def passed_over(self, limit: int) -> list[Result]:
        """The latest unflagged checks between flagged ones, where someone has been looking."""
        flagged = select(checks.c.number).where(checks.c.flagged.is_not(None)).subquery()
        first, last = (
            select(end(flagged.c.number)).scalar_subquery() for end in (func.min, func.max)
        )
        among = _trails().where(checks.c.flagged.is_(None), checks.c.number.between(first, last))
        return self._load(among.order_by(checks.c.number.desc()).limit(limit))

    def count(self, wanted: Filter = EVERYTHING) -> int:
        counted = select(func.count()).select_from(checks).where(_matching(wanted))
        with self._database.transaction() as connection:
            return connection.scalar(counted) or 0

    def get(self, check_id: str) -> Result:
        return self._load(_trails().where(checks.c.number == self._number(check_id)))[0]

    def asked(self, check_id: str) -> Claim:
        """The claim as it was given, with its evidence and pictures."""
        wanted = select(trails.c.asked).where(trails.c.check_number == self._number(check_id))
        with self._database.transaction() as connection:
            claim = _CLAIM.validate_python(connection.scalar(wanted))
        pictures = [
            Picture(one.name, files.stored(self._database, one.digest, "original"))
            for one in self.get(check_id).pictures
        ]
        return replace(claim, pictures=tuple(pictures))

    def statements(self, ids: Sequence[str]) -> dict[str, str]:
        """Each claim as it was read from its speaker and date, in the order of the ids."""
        wanted = select(checks.c.check_id, trails.c.statement).join_from(checks, trails)
        with self._database.transaction() as connection:
            found = dict(
                connection.execute(wanted.where(checks.c.check_id.in_(ids))).tuples().all()
            )
        return {check_id: found[check_id] for check_id in ids if check_id in found}

    def seen_before(self, precedents: Mapping[str, bool]) -> tuple[SeenBefore, ...]:
        with self._database.transaction() as connection:
            return tuple(_seen_before(connection, precedents))

    def graphs(self, ids: Sequence[str], features: str) -> dict[str, bytes]:
        """The packed graphs of those that were read with these features."""
        wanted = select(checks.c.check_id, trails.c.graph).join_from(checks, trails)
        wanted = wanted.where(checks.c.check_id.in_(ids), trails.c.features == features)
        with self._database.transaction() as connection:
            return {row.check_id: row.graph for row in connection.execute(wanted)}

    def remove(self, ids: Sequence[str]) -> None:
        with self._database.transaction(writes=True) as connection:
            numbers = [number_of(connection, check_id) for check_id in ids]
            shown = select(check_files.c.digest).where(check_files.c.check_number.in_(numbers))
            digests = set(connection.scalars(shown))
            connection.execute(delete(checks).where(checks.c.number.in_(numbers)))
            files.release(connection, digests)
        self._database.forget_deleted()

    def _number(self, check_id: str) -> int:
        with self._database.transaction() as connection:
            return number_of(connection, check_id)

    def _load(self, wanted: Select[Any]) -> list[Result]:
        with self._database.transaction() as connection:
            return [
                Result.model_validate(
                    result | {"seen_before": _seen_before(connection, precedents)}
                )
                for result, precedents in _with_decisions(connection, wanted)
            ]


def number_of(connection: Connection, check_id: str) -> int:
    number = connection.scalar(select(checks.c.number).where(checks.c.check_id == check_id))
    if number is None:
        raise FactdeskError(f'There is no check with the id "{check_id}".', "missing")
    return int(number)


def _seen_before(connection: Connection, precedents: Mapping[str, bool]) -> list[SeenBefore]:
    """Only their ids are stored, so a later correction shows, and a deleted check is gone."""
    if not precedents:
        return []
    rows = _with_decisions(connection, _trails().where(checks.c.check_id.in_(precedents)))
    found = {result["check_id"]: result for result, _ in rows}
    return [
        SeenBefore(**result, same=same, has_left_out=bool(result.get("left_out")))
        for check_id, same in precedents.items()
        if (result := found.get(check_id))
    ]


def _trails() -> Select[Any]:
    return select(checks.c.number, trails.c.result, trails.c.precedents).join_from(checks, trails)


def _with_decisions(
    connection: Connection, wanted: Select[Any]
) -> list[tuple[dict[str, Any], dict[str, bool]]]:
    """Each stored result with its decisions and the flag that stands, and its precedents."""
    steps = defaultdict[int, list[dict[str, Any]]](list)
    numbers = wanted.with_only_columns(checks.c.number).scalar_subquery()
    made = select(decisions).where(decisions.c.check_number.in_(numbers))
    for row in connection.execute(made.order_by(decisions.c.number)):
        steps[row.check_number].append(row.decision)
    flags = {number: own[-1]["flag"] for number, own in steps.items()}
    return [
        (
            row.result | {"decisions": steps[row.number], "flag": flags.get(row.number)},
            row.precedents,
        )
        for row in connection.execute(wanted).all()
    ]


def _matching(wanted: Filter) -> ColumnElement[bool]:
    own, terms = checks.c, [has_words(checks.c.words, wanted.query)]
    if (wanted.least, wanted.most) != (0, 1):
        terms.append(own.confidence.between(wanted.least, wanted.most))
    if wanted.verdict:
        terms.append(func.coalesce(own.flagged, own.verdict) == wanted.verdict.value)
    if wanted.since:
        terms.append(own.checked_at >= _in_utc(wanted.since, dt.time.min))
    if wanted.until:
        terms.append(own.checked_at <= _in_utc(wanted.until, dt.time.max))
    reviews = {
        Review.FLAGGED: own.flagged.is_not(None),
        Review.CORRECTED: own.flagged != own.verdict,
        Review.CONFIRMED: own.flagged == own.verdict,
        Review.UNREVIEWED: own.flagged.is_(None),
    }
    if review := Review.UNREVIEWED if wanted.queue else wanted.review:
        terms.append(reviews[review])
    return and_(*terms)


def _in_utc(day: dt.date, time: dt.time) -> dt.datetime:
    """A day is the user's own, by their clock."""
    day = min(max(day, dt.date(1971, 1, 1)), dt.date(2999, 1, 1))
    return stored_time(dt.datetime.combine(day, time))
