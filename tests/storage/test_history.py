import datetime as dt
import sqlite3

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy.exc import IntegrityError

from engine.errors import FactdeskError
from engine.types import Claim, Document
from storage.database import Database
from storage.tables import metadata

EVIDENCE = (Document(id="given-1", text="The mill opened in 1840.", date=dt.date(2020, 1, 2)),)


def test_the_migrations_build_the_tables_that_the_code_uses(tmp_path):
    options = {"include_name": lambda name, *_: not (name or "").startswith("keywords")}
    with Database(tmp_path).transaction() as connection:
        assert (
            compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []
        )


def test_checks_come_back_whole_newest_first_and_by_their_words(desk):
    first = desk.check(
        Claim("The mill opened in 1840 and is 100% oak.", EVIDENCE, "Émile", dt.date(2021, 1, 1))
    )
    second = desk.check(Claim("The mill opened in 1850.", EVIDENCE))
    assert desk.history.search() == [second, first]
    assert desk.history.search(limit=1, skip=1) == [first]
    assert desk.history.search("ÉMILE mill") == desk.history.search("%") == [first]


def test_a_check_is_stored_whole_or_not_at_all(desk, judge):
    result = judge("The mill opened in 1840.", "The mill opened in 1840.")
    broken = result.model_copy(
        update={"evidence": (result.evidence[0].model_copy(update={"text": None}),)}
    )
    with pytest.raises(IntegrityError):
        desk.history.save(Claim(result.claim), broken)
    assert desk.history.count() == 0


def test_data_from_a_newer_release_is_refused(tmp_path):
    with sqlite3.connect(Database(tmp_path).path) as connection:
        connection.execute("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(FactdeskError, match="newer factdesk"):
        Database(tmp_path)
