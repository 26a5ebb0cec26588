"""Data folders for the tests: old ones, and ways to damage them."""

import gzip
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from storage.backup import back_up
from storage.database import FILE_NAME, Database
from storage.library.documents import DocumentStore
from tests.making import write

FORMATS = Path(__file__).with_name("formats")
PAGE = 4096


def unpacked(name):
    return gzip.decompress((FORMATS / f"{name}.gz").read_bytes())


def old_folder(folder, fixture="0001"):
    """A data folder as an earlier release left it."""
    folder.mkdir()
    (folder / FILE_NAME).write_bytes(unpacked(f"{fixture}.sqlite"))
    return folder


def closed_folder(home):
    """A folder in the newest format, with its indexes, a check and a model version."""
    old_folder(home)
    write(home / "models/v1-a/model.json", "{}")
    (home / "chroma").mkdir()
    with closing(Database(home)) as opened:
        assert DocumentStore(opened).count()
    return home


def marked_backup(home, path):
    """A backup that can be told from the folder by its mark."""
    mark(home, "backed up")
    back_up(home, path)
    mark(home, "later")
    return path


def sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def mark(home, value):
    sql(home / FILE_NAME, f"INSERT OR REPLACE INTO state VALUES ('mark', '{value}')")


def mark_of(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("SELECT value FROM state WHERE name = 'mark'").fetchone()[0]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def overwrite(path, start, data):
    with path.open("r+b") as file:
        file.seek(start)
        file.write(data)


def garble_table(path, table):
    with closing(sqlite3.connect(path)) as connection:
        query = "SELECT rootpage FROM sqlite_master WHERE name = ?"
        (page,) = connection.execute(query, [table]).fetchone()
    overwrite(path, (page - 1) * PAGE, b"\xa7" * PAGE)


def garble_schema(path):
    path.write_bytes(
        path.read_bytes().replace(b"CREATE TABLE trails", b"CREATE \xff\xfeBLE trails")
    )


def add_foreign_log(path):
    """A log whose checksums are right, but whose pages are another database's."""
    with closing(sqlite3.connect(other := path.parent.with_name("other.sqlite"))) as connection:
        connection.executescript(
            "PRAGMA journal_mode=WAL; CREATE TABLE t(x); PRAGMA wal_checkpoint"
        )
        connection.executescript("INSERT INTO t VALUES (1)")
        shutil.copyfile(f"{other}-wal", f"{path}-wal")


DATA_DAMAGE = {
    "header": lambda path: overwrite(path, 0, b"garbage" * 14),
    "one byte of the header": lambda path: overwrite(path, 18, b"\x09"),
    "schema": garble_schema,
    "SQLite's counters": lambda path: garble_table(path, "sqlite_sequence"),
    "documents": lambda path: garble_table(path, "documents"),
    "trails": lambda path: garble_table(path, "trails"),
    "missing table": lambda path: sql(path, "DROP TABLE tokens"),
    "cut in half": lambda path: os.truncate(path, path.stat().st_size // 2 // PAGE * PAGE),
    "cut by a little": lambda path: os.truncate(path, path.stat().st_size - 9),
    "cut to nothing": lambda path: os.truncate(path, 0),
    "foreign log": add_foreign_log,
}


KEYWORD_DAMAGE = {
    "keyword pages": lambda path: garble_table(path, "keywords_passages_text_data"),
    "keyword rows": lambda path: sql(
        path, "UPDATE keywords_passages_text_data SET block = x'ffffffffffff' WHERE id > 10"
    ),
    "keyword settings": lambda path: sql(path, "DROP TABLE keywords_passages_text_config"),
}


def leave_a_commit_in_the_log(home, *suffixes):
    """As a kill leaves a folder."""
    with closing(sqlite3.connect(home / FILE_NAME, isolation_level=None)) as connection:
        connection.execute("INSERT OR REPLACE INTO state VALUES ('mark', 'logged')")
        files = [home / f"{FILE_NAME}{suffix}" for suffix in ("", *suffixes)]
        held = {path: path.read_bytes() for path in files}
    if suffixes:
        for path, data in held.items():
            path.write_bytes(data)


LOGS = [(), ("-wal",), ("-wal", "-shm")]
