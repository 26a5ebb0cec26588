"""The vector index: what its files hold, and how it gets over errors and damage."""

import shutil
import sys
import time
import zlib

import numpy as np
import psutil
import pytest
from filelock import FileLock

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from storage.library import vectors
from storage.library.vector_store import OldFilesError, VectorStoreError
from tests.stand_ins import WIDTH, WordEmbedder, unit


def orchards(count):
    return [Document.plain(f"Orchard {n} grows {n + 100} pears.", id=str(n)) for n in range(count)]


@pytest.fixture(autouse=True)
def distinct_vectors(monkeypatch):
    """Dense ones, whose first bytes tell them apart in a file."""

    def embed(_, texts):
        seeds = (zlib.crc32(text.encode()) for text in texts)
        return np.stack([unit(np.random.default_rng(seed).normal(size=WIDTH)) for seed in seeds])

    monkeypatch.setattr(WordEmbedder, "embed", embed)


@pytest.fixture
def stored(stores):
    """Fills the library, and gives each document's one passage id and vector."""
    rows = stores.library.rows
    stores.add_documents(orchards(30))
    held = rows.vectors("text", rows.ids("text"))
    return {doc_id: (number, held[number]) for number, doc_id in rows.documents_of(held).items()}


@pytest.fixture
def large(stored, monkeypatch):
    """From here on, the library counts as too large to wait for."""
    monkeypatch.setattr(vectors, "QUICK_TO_REBUILD", 0)


def finds_all(stores, stored):
    index = stores.library.index
    return all(index.nearest("text", vector, 1) == [number] for number, vector in stored.values())


def on_disk(folder, stored):
    data = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return {doc_id for doc_id, (_, vector) in stored.items() if vector.tobytes()[:64] in data}


def wait_for_background(stores):
    deadline = time.monotonic() + 300
    while stores.library.index.is_rebuilding():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def index_files(stores):
    """Chroma gives each new index a random folder name."""
    return set(stores.home.rglob("*.bin"))


@pytest.mark.parametrize("quick_to_rebuild", [0, 5000])
def test_a_removed_vector_is_in_no_file_and_the_rest_are_found(
    stores, stored, monkeypatch, quick_to_rebuild
):
    monkeypatch.setattr(vectors, "QUICK_TO_REBUILD", quick_to_rebuild)
    assert on_disk(stores.home, stored) == set(stored)
    before, kept = index_files(stores), dict(list(stored.items())[::2])
    stores.remove(sorted(stored.keys() - kept.keys()))
    assert not any(path.exists() for path in before)
    assert finds_all(stores, kept)
    wait_for_background(stores)
    assert on_disk(stores.home, stored) == set(kept)
    assert finds_all(stores, kept)


def test_a_process_that_sees_text_never_opens_the_index(stores, monkeypatch):
    import chromadb

    monkeypatch.setattr(chromadb, "PersistentClient", lambda *_: pytest.fail("It was opened."))
    stores.add_documents([Document.plain("The informant is called Zanzibar. " * 9, id="secret")])
    assert stores.library.index.ids("text") == stores.library.rows.ids("text")
    files = [path for path in stores.home.glob("chroma/**/*") if path.is_file()]
    assert files and not any(b"Zanzibar" in path.read_bytes() for path in files)


def test_the_first_releases_index_is_deleted_by_a_removal(stores, stored):
    (segment := stores.home / "chroma/0b6f3a52-segment").mkdir()
    (segment / "data_level0.bin").write_bytes(stored["1"][1].tobytes())
    (stores.home / "chroma/position").write_text("library  30")
    stores.remove(["1"])
    assert on_disk(stores.home, stored) == stored.keys() - {"1"}
    assert not (stores.home / "chroma/position").exists()


def test_a_passing_error_leaves_a_large_index_in_place(stores, stored, large, open_stores):
    stores.database.close()
    before, (path,) = index_files(stores), stores.home.rglob("chroma.sqlite3")
    path.rename(aside := stores.home / "aside")
    path.mkdir()  # Chroma cannot open it, as when another program has it locked.
    reopened = open_stores()
    assert finds_all(reopened, stored)
    assert index_files(stores) == before
    path.rmdir()
    aside.rename(path)
    wait_for_background(reopened)
    assert reopened.library.index.ids("text") == reopened.library.rows.ids("text")
    assert index_files(stores) == before


def test_an_index_stays_while_chroma_cannot_work_at_all(
    stores, stored, tmp_path, monkeypatch, caplog
):
    stores.database.close()
    before = index_files(stores)
    (broken := tmp_path / "broken").mkdir()
    (broken / "chromadb.py").write_text("raise MemoryError")
    monkeypatch.setattr(sys, "path", [str(broken), *sys.path])
    assert finds_all(stores, stored)
    assert "vector index cannot be used" in caplog.text
    with pytest.raises(VectorStoreError):
        stores.library.index.ids("text")
    assert index_files(stores) == before


@pytest.mark.parametrize("harm", ["deleted", "garbled"])
def test_a_search_leaves_a_large_rebuild_to_the_background(
    stores, stored, large, open_stores, harm
):
    stores.database.close()
    if harm == "deleted":
        shutil.rmtree(stores.home / "chroma")
    else:
        next(stores.home.rglob("chroma.sqlite3")).write_bytes(b"garbage" * 999)
    before, reopened = index_files(stores), open_stores()
    if harm == "deleted":
        with FileLock(stores.home / "chroma.lock"):  # No index can be written meanwhile.
            assert finds_all(reopened, stored)
            reopened.add_documents([Document.plain("Pears ripen late.", id="new")])
    else:
        assert finds_all(reopened, stored)
    assert reopened.library.index.is_rebuilding()
    wait_for_background(reopened)
    assert index_files(stores) - before
    assert reopened.library.index.ids("text") == reopened.library.rows.ids("text")


def test_old_files_that_cannot_be_deleted_are_reported_and_never_used(stores, stored, monkeypatch):
    def refuse(path, ignore_errors=False):
        if not ignore_errors:
            raise PermissionError(13, "It is being used by another process")

    _, removed = stored.pop("1")
    with monkeypatch.context() as windows:
        windows.setattr(shutil, "rmtree", refuse)
        with pytest.raises(FactdeskError, match="may hold removed passages"):
            stores.remove(["1"])
        nearest = stores.library.index.nearest("text", removed, 99)
        assert set(nearest) == stores.library.rows.ids("text")
        with pytest.raises(OldFilesError, match="cannot be deleted"):
            stores.library.index.ids("text")
    stores.library.index.update()
    assert on_disk(stores.home, stored | {"1": (0, removed)}) == set(stored)


def test_a_removal_ends_another_desks_worker_as_windows_needs(stores, stored, open_stores):
    other, children = open_stores(), set(psutil.Process().children())
    assert finds_all(other, stored)
    (worker,) = set(psutil.Process().children()) - children
    del stored["1"]
    stores.remove(["1"])
    assert worker.wait(60) == 0
    assert finds_all(other, stored)


def test_a_write_that_was_cut_off_is_not_trusted(stores, stored):
    stores.database.close()
    before = index_files(stores)
    next(stores.home.rglob("chroma.sqlite3")).with_name("writing").touch()
    assert finds_all(stores, stored)
    assert index_files(stores).isdisjoint(before)


def test_a_server_loses_removed_vectors_and_gets_a_deleted_collection_back(open_stores, newsroom):
    import chromadb

    stores = open_stores(**newsroom)
    stores.add_documents(orchards(4))
    stores.remove(["1"])
    client = chromadb.HttpClient("127.0.0.1", int(newsroom["chroma_url"].rpartition(":")[2]))
    name, ids = (
        f"factdesk-{stores.library.rows.position().library}-text",
        stores.library.rows.ids("text"),
    )
    assert set(map(int, client.get_collection(name).get()["ids"])) == ids
    client.delete_collection(name)
    assert set(stores.library.index.nearest("text", np.ones(384, np.float32), 9)) == ids
    assert client.get_collection(name).count() == len(ids)
