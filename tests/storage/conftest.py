import json
from contextlib import closing

import pytest

from engine.domain.settings import Settings
from storage.copying import copy_tables, stored_schema
from storage.database import FILE_NAME, open_postgresql, open_sqlite
from tests.storage.folders import FORMATS, old_folder
from tests.storage.stores import Stores, use_no_chroma


@pytest.fixture
def open_stores(tmp_path):
    """Opens the stores on a folder of this test's."""
    opened = []

    def open_stores(folder="home", **settings):
        opened.append(stores := Stores(Settings(home=tmp_path / folder, **settings)))
        return stores

    yield open_stores
    for stores in opened:
        stores.database.close()


@pytest.fixture
def stores(open_stores):
    return open_stores()


@pytest.fixture
def any_stores(open_stores, back_end):
    """The stores on each back end."""
    return open_stores(**back_end)


@pytest.fixture
def without_chroma(monkeypatch):
    use_no_chroma(monkeypatch)


@pytest.fixture
def open_old(open_stores, back_end, tmp_path):
    """Opens a fixture. On PostgreSQL too, its rows are there before any later migration runs."""

    def open_old(fixture):
        folder = old_folder(tmp_path / "old", fixture)
        if back_end:
            with (
                closing(open_sqlite(folder / FILE_NAME)) as source,
                closing(open_postgresql(back_end["database_url"])) as target,
            ):
                target.migrate(source.stored_format())
                with target.transaction(writes=True) as writing:
                    copy_tables(source, writing, stored_schema(writing))
        return open_stores("old", **back_end), json.loads(
            (FORMATS / f"{fixture}.json").read_bytes()
        )

    return open_old
