"""Backup, restore and doctor, on folders that are damaged, full, read-only or old."""

import gzip
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
import tracemalloc
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
import sqlalchemy as sa

from engine.errors import FactdeskError
from engine.settings import Settings
from storage import database, tables
from storage.database import FILE_NAME, Database
from ui.commands.main import commands
from ui.desk import Desk
from ui.work import doctor

FIRST_FORMAT = gzip.decompress(
    Path(__file__).with_name("formats").joinpath("0001.sqlite.gz").read_bytes()
)
PAGE = 4096
# Runs a command, and kills it part of the way through its copying.
KILLED = """
import os, signal, sys
import sqlalchemy as sa
import app

def on_insert(connection, cursor, statement, *_):
    if statement.startswith("INSERT INTO trails"):
        os.kill(os.getpid(), signal.SIGKILL)
sa.event.listen(sa.Engine, "before_cursor_execute", on_insert)
if os.environ.get("NO_UNNAMED_FILES"):
    os.O_TMPFILE = os.O_DIRECTORY
app.main()
"""


@pytest.fixture(autouse=True)
def without_the_report_on_models(monkeypatch):
    monkeypatch.setattr(doctor, "_models", lambda desk: [])


@pytest.fixture
def home(tmp_path):
    """A closed folder in the newest format, with its indexes, a check and a model version."""
    (home := tmp_path / "home").mkdir()
    (home / FILE_NAME).write_bytes(FIRST_FORMAT)
    (home / "models/v1-a").mkdir(parents=True)
    (home / "models/v1-a/model.json").write_text("{}")
    (home / "chroma").mkdir()
    with closing(Desk(Settings(home=home))) as desk:
        assert desk.shelf.count()
    return home


@pytest.fixture
def backup(home, tmp_path):
    mark(home, "backed up")
    run(home, "backup", path := tmp_path / "desk.backup")
    mark(home, "later")
    return path


def run(home, *arguments, **settings):
    with closing(Desk(Settings(home=home, **settings))) as desk:
        return commands(list(map(str, arguments)), obj=desk, standalone_mode=False)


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


def faults(home):
    with closing(Desk(Settings(home=home))) as desk:
        return " ".join(said for is_well, said in doctor.examine(desk) if not is_well)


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


@pytest.mark.parametrize("kind", DATA_DAMAGE)
def test_damaged_data_is_restored_as_doctor_advises(home, backup, kind):
    DATA_DAMAGE[kind](home / FILE_NAME)
    assert "restore a backup" in faults(home)
    with pytest.raises(FactdeskError, match="give --replace"):
        run(home, "restore", backup)
    run(home, "restore", backup, "--replace")
    assert (mark_of(home / FILE_NAME), faults(home)) == ("backed up", "")
    assert (home / FILE_NAME).stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("kind", KEYWORD_DAMAGE)
def test_damaged_keywords_are_repaired_as_doctor_advises(home, backup, tmp_path, kind):
    KEYWORD_DAMAGE[kind](home / FILE_NAME)
    assert "doctor --repair" in faults(home)
    run(home, "backup", tmp_path / "second.backup")
    run(shutil.copytree(home, tmp_path / "twin"), "restore", backup, "--replace")
    assert not run(home, "doctor", "--repair")
    assert (mark_of(home / FILE_NAME), mark_of(tmp_path / "twin" / FILE_NAME)) == (
        "later",
        "backed up",
    )


def test_a_garbled_log_is_reported_and_stops_no_restore(home, backup):
    for is_restored in (False, True):
        (home / f"{FILE_NAME}-wal").write_bytes(b"garbage" * 999)
        if is_restored:
            run(home, "restore", backup, "--replace")
        assert ("latest changes" in faults(home)) != is_restored


def test_a_running_desk_moves_to_the_restored_file(home, backup):
    garble_table(home / FILE_NAME, "trails")
    with closing(Database(home)) as running:
        assert running.value("mark") == "later"
        run(home, "restore", backup, "--replace")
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
        run(home, "restore", backup, "--replace")
    assert contents(home) == before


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


@pytest.mark.parametrize("log", LOGS)
def test_backup_has_the_last_commit_and_writes_nothing_in_the_folder(home, tmp_path, log):
    leave_a_commit_in_the_log(home, *log)
    before = contents(home), home.stat().st_mtime_ns
    run(home, "backup", path := tmp_path / "desk.backup")
    assert (contents(home), home.stat().st_mtime_ns) == before
    assert (mark_of(path), path.stat().st_mode & 0o777) == ("logged", 0o600)


def test_backup_reads_beside_a_running_desk(home, tmp_path, factdesk):
    with closing(Database(home)) as running:
        running.set_value("mark", "logged")
        assert factdesk("backup", "desk.backup").returncode == 0
    assert mark_of(tmp_path / "desk.backup") == "logged"


def test_backup_starts_again_if_a_desk_writes_meanwhile(home, tmp_path):
    def write_once(connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO trails") and mark_of(home / FILE_NAME) == "early":
            mark(home, "meanwhile")

    mark(home, "early")
    sa.event.listen(sa.Engine, "before_cursor_execute", write_once)
    try:
        run(home, "backup", path := tmp_path / "desk.backup")
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", write_once)
    assert mark_of(path) == "meanwhile"


def on_a_small_disk(tmp_path, script):
    """Runs a script that has a tmpfs of 4 MB at disk/, in a mount namespace of its own."""
    (tmp_path / "disk").mkdir()
    line, mount = ["unshare", "-rm", "sh", "-ec"], "mount -t tmpfs -o size=4m tmpfs disk"
    if not shutil.which("unshare") or subprocess.run([*line, mount], cwd=tmp_path).returncode:
        pytest.skip("needs a mount namespace")
    return subprocess.run(
        [*line, f"{mount}; {script}"], cwd=tmp_path, capture_output=True, text=True
    )


FILL = "cat /dev/zero > disk/filling || true"


@pytest.mark.parametrize("log", LOGS)
@pytest.mark.parametrize("harm", [FILL, "mount -o remount,ro,bind disk"])
def test_backup_works_on_a_full_or_read_only_folder(home, tmp_path, program, harm, log):
    leave_a_commit_in_the_log(home, *log)
    script = f"cp -r home disk; {harm}; FACTDESK_HOME=disk/home '{program}' backup desk.backup"
    done = on_a_small_disk(tmp_path, script)
    assert done.returncode == 0, done.stderr
    assert mark_of(tmp_path / "desk.backup") == "logged"


def test_a_backup_that_does_not_fit_leaves_nothing(home, tmp_path, program):
    (home / "models/v1-a/weights").write_bytes(os.urandom(5 << 20))
    done = on_a_small_disk(tmp_path, f"FACTDESK_HOME=home '{program}' backup disk/b || ls -A disk")
    assert (done.stdout, done.stderr.endswith("make room on the disk.\n")) == ("", True)


@pytest.fixture
def newer_format(tmp_path, monkeypatch):
    """Lends a time in which factdesk has one more migration, which changes the mark."""

    @contextmanager
    def newer_format():
        folder = shutil.copytree(database.MIGRATIONS, tmp_path / "migrations")
        last = max(folder.glob("versions/m*.py")).name[1:5]
        (folder / "versions/m9000_newer.py").write_text(
            f"from alembic import op\nrevision, down_revision = '9000', '{last}'\n"
            "def upgrade():\n"
            "    op.execute(\"UPDATE state SET value = value || ', migrated' WHERE name = 'mark'\")"
        )
        with monkeypatch.context() as patch:
            patch.setattr(database, "MIGRATIONS", folder)
            yield

    return newer_format()


def test_an_older_folder_is_backed_up_as_it_is_and_migrated_on_restore(tmp_path, newer_format):
    (old := tmp_path / "old").mkdir()
    (old / FILE_NAME).write_bytes(FIRST_FORMAT)
    mark(old, "old")
    with newer_format:
        before = contents(old)
        run(old, "backup", path := tmp_path / "old.backup")
        saved = path.read_bytes()
        run(tmp_path / "new", "restore", path)
        assert (contents(old), path.read_bytes()) == (before, saved)
        assert (mark_of(tmp_path / "new" / FILE_NAME), faults(tmp_path / "new")) == (
            "old, migrated",
            "",
        )


def test_a_backup_of_the_first_release_restores(tmp_path, capsys):
    (folder := tmp_path / "backups").mkdir()
    fixture = Path(__file__).with_name("formats") / "0001.backup.gz"
    (path := folder / "first.backup").write_bytes(gzip.decompress(fixture.read_bytes()))
    before = contents(folder)
    run(tmp_path / "new", "restore", path)
    assert capsys.readouterr().out.endswith("Checks: 1.\n")
    assert (tmp_path / "new/models/v1-a/model.json").exists()
    assert (contents(folder), faults(tmp_path / "new")) == (before, "")


def killed(home, *arguments, **environment):
    line = [sys.executable, "-c", KILLED, *map(str, arguments)]
    environment = os.environ | {"FACTDESK_HOME": str(home)} | environment
    assert subprocess.run(line, env=environment).returncode == -signal.SIGKILL


@pytest.mark.skipif(sys.platform != "linux", reason="needs files without a name")
@pytest.mark.parametrize("command", ["backup", "restore", "restore over damage"])
def test_a_kill_leaves_no_copy_and_the_old_data(home, backup, tmp_path, command):
    if command == "restore over damage":
        garble_table(home / FILE_NAME, "documents")
    before = set(tmp_path.rglob("*"))
    if command == "backup":
        killed(home, "backup", tmp_path / "second.backup")
    else:
        killed(home, "restore", backup, "--replace")
    assert mark_of(home / FILE_NAME) == "later"
    assert set(tmp_path.rglob("*")) == before


def test_without_unnamed_files_the_next_backup_deletes_what_a_kill_left(home, tmp_path):
    killed(home, "backup", path := tmp_path / "desk.backup", NO_UNNAMED_FILES="1")
    (left,) = tmp_path.glob(".backup-*")
    assert (left.stat().st_mode & 0o077, path.exists()) == (0, False)
    run(home, "backup", path)
    assert not left.exists()


def test_only_factdesks_own_abandoned_folders_are_deleted(home, tmp_path):
    left = [home / ".restore-k2_x9abc", tmp_path / ".backup-0a1b2c3d"]
    kept = [tmp_path / ".backup-20260101", tmp_path / ".backup-mine"]
    for folder in left + kept:
        folder.mkdir()
        (folder / FILE_NAME).write_bytes(FIRST_FORMAT)
    (kept[0] / "notes.txt").write_text("The user's own.")
    run(home, "backup", tmp_path / "desk.backup")
    Database(home).close()
    assert [folder for folder in left + kept if folder.exists()] == kept


def test_the_folder_of_a_running_command_is_not_deleted(home):
    from storage.scratch import scratch_folder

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
    run(home, "backup", path := tmp_path / "desk.backup")
    run(tmp_path / "new", "restore", path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 3.5 * size


def test_a_new_table_is_copied_with_its_links_and_its_sequence(home, newsroom):
    from storage.copying import copy_tables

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
