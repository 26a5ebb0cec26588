"""Backup, restore and doctor, on folders that are damaged, full, read-only or old."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from functools import cache

import pytest

from app import build_services
from engine.domain.errors import FactdeskError
from engine.domain.settings import Settings
from storage import database
from storage.database import FILE_NAME, Database
from storage.model_versions import ModelVersions
from tests.making import is_private
from tests.stand_ins import StandInModels
from tests.storage.folders import (
    DATA_DAMAGE,
    KEYWORD_DAMAGE,
    LOGS,
    closed_folder,
    contents,
    garble_table,
    leave_a_commit_in_the_log,
    mark,
    mark_of,
    marked_backup,
    old_folder,
    unpacked,
)
from ui.cli.main import commands
from ui.cli.program import Program
from ui.services.doctor import Doctor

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


@pytest.fixture
def home(tmp_path):
    return closed_folder(tmp_path / "home")


@pytest.fixture
def backup(home, tmp_path):
    return marked_backup(home, tmp_path / "desk.backup")


def program_on(settings, opened):
    """What app.py gives the commands, on the stand-in models."""
    models = StandInModels(settings)

    @cache
    def services():
        built = build_services(settings, models)
        opened.callback(built.database.close)
        return built

    versions = ModelVersions(settings.home, settings.weights)
    return Program(settings, models, versions, services, build_services)


def run(home, *arguments):
    with ExitStack() as opened:
        given = program_on(Settings(home=home), opened)
        return commands(list(map(str, arguments)), obj=given, standalone_mode=False)


def faults(home):
    with ExitStack() as opened:
        given = program_on(Settings(home=home), opened)
        findings = Doctor(given.settings, given.versions, given.services).examine()
        return " ".join(said for is_well, said in findings if not is_well)


@pytest.mark.parametrize("kind", DATA_DAMAGE)
def test_damaged_data_is_restored_as_doctor_advises(home, backup, kind):
    DATA_DAMAGE[kind](home / FILE_NAME)
    assert "restore a backup" in faults(home)
    with pytest.raises(FactdeskError, match="give --replace"):
        run(home, "restore", backup)
    run(home, "restore", backup, "--replace")
    assert (mark_of(home / FILE_NAME), faults(home)) == ("backed up", "")
    assert is_private(home / FILE_NAME)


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


def test_backup_reads_beside_a_running_desk(home, tmp_path, factdesk):
    with closing(Database(home)) as running:
        running.set_value("mark", "logged")
        assert factdesk("backup", "desk.backup").returncode == 0
    assert mark_of(tmp_path / "desk.backup") == "logged"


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
    mark(old := old_folder(tmp_path / "old"), "old")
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
    (path := folder / "first.backup").write_bytes(unpacked("0001.backup"))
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


@pytest.mark.posix
def test_without_unnamed_files_the_next_backup_deletes_what_a_kill_left(home, tmp_path):
    killed(home, "backup", path := tmp_path / "desk.backup", NO_UNNAMED_FILES="1")
    (left,) = tmp_path.glob(".backup-*")
    assert (left.stat().st_mode & 0o077, path.exists()) == (0, False)
    run(home, "backup", path)
    assert not left.exists()
