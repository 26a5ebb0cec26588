import pytest

from engine.domain.settings import Settings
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
