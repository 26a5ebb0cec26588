"""Backup and restore, on folders and backups that are damaged, in use or large."""

import tracemalloc
from contextlib import closing

import pytest
import sqlalchemy as sa

from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from storage import tables
from storage.backup import back_up, restore
from storage.copying import copy_tables
from storage.database import FILE_NAME, Database
from storage.scratch import scratch_folder
from tests.making import is_private
from tests.storage.folders import (
    DATA_DAMAGE,
    LOGS,
    closed_folder,
    contents,
    garble_table,
    leave_a_commit_in_the_log,
    mark,
    mark_of,
    marked_backup,
    sql,
    unpacked,
)


@pytest.fixture
def home(tmp_path):
    return closed_folder(tmp_path / "home")


@pytest.fixture
def backup(home, tmp_path):
    return marked_backup(home, tmp_path / "desk.backup")


def test_a_running_desk_moves_to_the_restored_file(home, backup):
    garble_table(home / FILE_NAME, "trails")
    with closing(Database(home)) as running:
        assert running.value("mark") == "later"
        restore(backup, home, replace=True)
        assert running.value("mark") == "backed up"
        running.set_value("mark", "after")
    assert mark_of(home / FILE_NAME) == "after"


@pytest.mark.parametrize("is_damaged", [False, True])
@pytest.mark.parametrize(
    "harm",
    [
        DATA_DAMAGE["trails"],
        DATA_DAMAGE["cut in half"],
        lambda path: sql(path, "UPDATE trails SET result = '{'"),
        lambda path: sql(path, "DELETE FROM documents"),
        lambda path: sql(path, "UPDATE model_files SET path = '../outside'"),
    ],
)
def test_a_bad_backup_replaces_nothing(home, backup, harm, is_damaged):
    harm(backup)
    if is_damaged:
        garble_table(home / FILE_NAME, "documents")
    before = contents(home)
    with pytest.raises(FactdeskError, match="backup"):
        restore(backup, home, replace=True)
    assert contents(home) == before


@pytest.mark.parametrize("log", LOGS)
def test_backup_has_the_last_commit_and_writes_nothing_in_the_folder(home, tmp_path, log):
    leave_a_commit_in_the_log(home, *log)
    before = contents(home), home.stat().st_mtime_ns
    back_up(home, path := tmp_path / "desk.backup")
    assert (contents(home), home.stat().st_mtime_ns) == before
    assert (mark_of(path), is_private(path)) == ("logged", True)


def test_backup_starts_again_if_a_desk_writes_meanwhile(home, tmp_path):
    def write_once(connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO trails") and mark_of(home / FILE_NAME) == "early":
            mark(home, "meanwhile")

    mark(home, "early")
    sa.event.listen(sa.Engine, "before_cursor_execute", write_once)
    try:
        back_up(home, path := tmp_path / "desk.backup")
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", write_once)
    assert mark_of(path) == "meanwhile"


def test_only_factdesks_own_abandoned_folders_are_deleted(home, tmp_path):
    left = [home / ".restore-k2_x9abc", tmp_path / ".backup-0a1b2c3d"]
    kept = [tmp_path / ".backup-20260101", tmp_path / ".backup-mine"]
    for folder in left + kept:
        folder.mkdir()
        (folder / FILE_NAME).write_bytes(unpacked("0001.sqlite"))
    (kept[0] / "notes.txt").write_text("The user's own.")
    back_up(home, tmp_path / "desk.backup")
    Database(home).close()
    assert [folder for folder in left + kept if folder.exists()] == kept


def test_the_folder_of_a_running_command_is_not_deleted(home):
    with scratch_folder(home) as folder:
        Database(home).close()
        assert folder.exists()


def test_large_files_are_copied_one_at_a_time(home, tmp_path):
    size = 8 << 20
    with closing(Database(home)) as opened, opened.transaction(writes=True) as connection:
        for number in range(8):
            row = {"digest": str(number), "preview": b"", "original": bytes(size)}
            connection.execute(sa.insert(tables.files), row)
    tracemalloc.start()
    back_up(home, path := tmp_path / "desk.backup")
    restore(path, tmp_path / "new", replace=False)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 3.5 * size


def test_a_new_table_is_copied_with_its_links_and_its_sequence(home, newsroom):
    schema = sa.MetaData()
    key = sa.Column("number", sa.Integer, primary_key=True)
    notes = sa.Table("notes", schema, key, sa.Column("next", sa.ForeignKey("notes.number")))
    with (
        closing(Database(home)) as source,
        closing(Database(home, newsroom["database_url"])) as target,
    ):
        with source.transaction(writes=True) as connection:
            schema.create_all(connection)
            connection.execute(sa.insert(notes), [{"number": n} for n in range(1, 602)])
            connection.execute(sa.update(notes).where(key == 1).values(next=601))
        with target.transaction(writes=True) as connection:
            schema.create_all(connection)
            copy_tables(source, connection, schema)
            assert connection.scalar(sa.select(notes.c.next).where(key == 1)) == 601
            assert connection.scalar(sa.insert(notes).returning(key)) == 602


def test_a_file_that_is_no_backup_replaces_nothing(without_chroma, stores, tmp_path):
    stores.add_documents([Document.plain("Pears ripen late.", id="pears")])
    for content in (b"", b"not a database" * 99):
        (path := tmp_path / "other").write_bytes(content)
        with pytest.raises(FactdeskError, match=r"^other "):
            restore(path, stores.home, replace=True)
    assert stores.documents.count() == 1
