"""The words that a search of the history finds a check by."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, select, update

from engine.domain.result import Result
from engine.domain.text import MarkedText
from engine.language.folding import FOLDING_VERSION
from engine.language.typed_search import excerpt, searchable_form, terms_of
from storage.database import Database, set_value
from storage.tables import checks, decisions, trails

Json = Mapping[str, Any]
STATE_NAME, CHECKS_A_STEP = "check_words", 500


def words_of(result: Json, flag: Json | None) -> str:
    """Returns the searchable form of a stored result, with the flag that stands."""
    return searchable_form(_fields(result, flag))


def excerpt_of(result: Result, query: str, shown: str = "") -> MarkedText:
    """Returns where a check has the query's words, less those that are in what is `shown`."""
    stored = result.model_dump(
        include={"claim", "annotations", "speaker", "check_id", "made_by", "flag"}
    )
    return excerpt(_fields(stored, stored["flag"]), terms_of(query), shown)


def excerpts_of(results: Sequence[Result], query: str) -> dict[str, MarkedText]:
    """Returns each check's excerpt by its id, or none if nothing was sought."""
    return {result.check_id: excerpt_of(result, query) for result in results if query.strip()}


def bring_up_to_date(database: Database) -> None:
    """Writes every check's words again, if they were folded in another way."""
    if database.value(STATE_NAME) != FOLDING_VERSION:
        with database.transaction(writes=True) as connection:
            _rewrite(connection)
            set_value(connection, STATE_NAME, FOLDING_VERSION)


def _fields(result: Json, flag: Json | None) -> Sequence[str]:
    meanings = [annotation["meaning"] for annotation in result.get("annotations", ())]
    said = [flag["note"], flag["rating"]] if flag else []
    people = [result.get("speaker", ""), result.get("made_by", "")]
    return [result["claim"], *said, *meanings, *people, result["check_id"]]


def _rewrite(connection: Connection) -> None:
    made = connection.execute(select(decisions).order_by(decisions.c.number))
    flags = {row.check_number: row.decision["flag"] for row in made}
    wanted = select(trails.c.check_number, trails.c.result)
    stored = connection.execute(wanted.execution_options(yield_per=CHECKS_A_STEP))
    for step in stored.partitions():
        rows = [{"key": key, "words": words_of(result, flags.get(key))} for key, result in step]
        connection.execute(update(checks).where(checks.c.number == bindparam("key")), rows)
