"""The vector index: what its files hold, and how it gets over errors and damage."""

import shutil
import sys
import time

import numpy as np
import psutil
import pytest
from filelock import FileLock

from engine.errors import FactdeskError
from engine.types import Document
from storage.accounts import OWNER
from storage.library import vectors
from training.generate.world import World
from ui.work.doctor import examine
from ui.work.intake import add_documents
from ui.work.library import remove_documents


@pytest.fixture
def stored(desk):
    """Fills the desk, and gives each document's one passage id and vector."""
    world, rows = World(1), desk.library.rows
    add_documents(desk, [Document(id=str(n), text=world.fact().proof) for n in range(30)])
    held = rows.vectors("text", rows.ids("text"))
    return {doc_id: (number, held[number]) for number, doc_id in rows.documents_of(held).items()}


@pytest.fixture
def large(stored, monkeypatch):
    """From here on, the library counts as too large to wait for."""
    monkeypatch.setattr(vectors, "QUICK_TO_REBUILD", 0)


def finds_all(desk, stored):
    index = desk.library.index
    return all(index.nearest("text", vector, 1) == [number] for number, vector in stored.values())


def on_disk(folder, stored):
    data = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return {doc_id for doc_id, (_, vector) in stored.items() if vector.tobytes()[:64] in data}


def wait_for_background(desk):
    deadline = time.monotonic() + 300
    while desk.library.index.is_rebuilding():
        assert time.monotonic() < deadline
        time.sleep(0.1)


def index_files(desk):
    """Chroma gives each new index a random folder name."""
    return set(desk.home.rglob("*.bin"))


@pytest.mark.parametrize("quick_to_rebuild", [0, 5000])
def test_a_removed_vector_is_in_no_file_and_the_rest_are_found(
    desk, stored, monkeypatch, quick_to_rebuild
):
    monkeypatch.setattr(vectors, "QUICK_TO_REBUILD", quick_to_rebuild)
    assert on_disk(desk.home, stored) == set(stored)
    before, kept = index_files(desk), dict(list(stored.items())[::2])
    remove_documents(desk, sorted(stored.keys() - kept.keys()), OWNER)
    assert not any(path.exists() for path in before)
    assert finds_all(desk, kept)
    wait_for_background(desk)
    assert on_disk(desk.home, stored) == set(kept)
    assert finds_all(desk, kept)


def test_a_process_that_sees_text_never_opens_the_index(desk, monkeypatch):
    import chromadb

    monkeypatch.setattr(chromadb, "PersistentClient", lambda *_: pytest.fail("It was opened."))
    add_documents(desk, [Document(id="secret", text="The informant is called Zanzibar. " * 9)])
    assert desk.library.index.ids("text") == desk.library.rows.ids("text")
    files = [path for path in desk.home.glob("chroma/**/*") if path.is_file()]
    assert files and not any(b"Zanzibar" in path.read_bytes() for path in files)


def test_the_first_releases_index_is_deleted_by_a_removal(desk, stored):
    (segment := desk.home / "chroma/0b6f3a52-segment").mkdir()
    (segment / "data_level0.bin").write_bytes(stored["1"][1].tobytes())
    (desk.home / "chroma/position").write_text("library  30")
    remove_documents(desk, ["1"], OWNER)
    assert on_disk(desk.home, stored) == stored.keys() - {"1"}
    assert not (desk.home / "chroma/position").exists()


def test_a_passing_error_leaves_a_large_index_in_place(desk, stored, large, open_desk):
    desk.close()
    before, (path,) = index_files(desk), desk.home.rglob("chroma.sqlite3")
    path.rename(aside := desk.home / "aside")
    path.mkdir()  # Chroma cannot open it, as when another program has it locked.
    reopened = open_desk()
    assert finds_all(reopened, stored)
    assert index_files(desk) == before
    path.rmdir()
    aside.rename(path)
    wait_for_background(reopened)
    assert all(is_well for is_well, _ in examine(reopened))
    assert index_files(desk) == before


def test_an_index_stays_while_chroma_cannot_work_at_all(
    desk, stored, tmp_path, monkeypatch, caplog
):
    desk.close()
    before = index_files(desk)
    (broken := tmp_path / "broken").mkdir()
    (broken / "chromadb.py").write_text("raise MemoryError")
    monkeypatch.setattr(sys, "path", [str(broken), *sys.path])
    assert finds_all(desk, stored)
    assert "vector index cannot be used" in caplog.text
    assert any("doctor --repair" in said for is_well, said in examine(desk) if not is_well)
    assert index_files(desk) == before


@pytest.mark.parametrize("harm", ["deleted", "garbled"])
def test_a_search_leaves_a_large_rebuild_to_the_background(desk, stored, large, open_desk, harm):
    desk.close()
    if harm == "deleted":
        shutil.rmtree(desk.home / "chroma")
    else:
        next(desk.home.rglob("chroma.sqlite3")).write_bytes(b"garbage" * 999)
    before, reopened = index_files(desk), open_desk()
    if harm == "deleted":
        with FileLock(desk.home / "chroma.lock"):  # No index can be written meanwhile.
            assert finds_all(reopened, stored)
            add_documents(reopened, [Document(id="new", text="Pears ripen late.")])
    else:
        assert finds_all(reopened, stored)
    assert reopened.library.index.is_rebuilding()
    wait_for_background(reopened)
    assert index_files(desk) - before
    assert reopened.library.index.ids("text") == reopened.library.rows.ids("text")


def test_old_files_that_cannot_be_deleted_are_reported_and_never_used(desk, stored, monkeypatch):
    def refuse(path, ignore_errors=False):
        if not ignore_errors:
            raise PermissionError(13, "It is being used by another process")

    _, removed = stored.pop("1")
    with monkeypatch.context() as windows:
        windows.setattr(shutil, "rmtree", refuse)
        with pytest.raises(FactdeskError, match="may hold removed passages"):
            remove_documents(desk, ["1"], OWNER)
        nearest = desk.library.index.nearest("text", removed, 99)
        assert set(nearest) == desk.library.rows.ids("text")
        assert any("cannot be deleted" in said for is_well, said in examine(desk) if not is_well)
    desk.library.index.filled()
    assert on_disk(desk.home, stored | {"1": (0, removed)}) == set(stored)


def test_a_removal_ends_another_desks_worker_as_windows_needs(desk, stored, open_desk):
    other, children = open_desk(), set(psutil.Process().children())
    assert finds_all(other, stored)
    (worker,) = set(psutil.Process().children()) - children
    del stored["1"]
    remove_documents(desk, ["1"], OWNER)
    assert worker.wait(60) == 0
    assert finds_all(other, stored)


def test_a_write_that_was_cut_off_is_not_trusted(desk, stored):
    desk.close()
    before = index_files(desk)
    next(desk.home.rglob("chroma.sqlite3")).with_name("writing").touch()
    assert finds_all(desk, stored)
    assert index_files(desk).isdisjoint(before)


def test_a_server_loses_removed_vectors_and_gets_a_deleted_collection_back(open_desk, newsroom):
    import chromadb

    desk, world = open_desk(**newsroom), World(1)
    add_documents(desk, [Document(id=str(n), text=world.fact().proof) for n in range(4)])
    remove_documents(desk, ["1"], OWNER)
    client = chromadb.HttpClient("127.0.0.1", int(newsroom["chroma_url"].rpartition(":")[2]))
    name, ids = (
        f"factdesk-{desk.library.rows.position().library}-text",
        desk.library.rows.ids("text"),
    )
    assert set(map(int, client.get_collection(name).get()["ids"])) == ids
    client.delete_collection(name)
    assert set(desk.library.index.nearest("text", np.ones(384, np.float32), 9)) == ids
    assert client.get_collection(name).count() == len(ids)
