"""Saves all the data in one file, which is itself a SQLite database, and brings it back."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PureWindowsPath

from sqlalchemy import Column, LargeBinary, MetaData, Table, Text, insert, inspect, select

from engine.domain.errors import FactdeskError
from storage.copying import copy_data, copy_tables, stored_schema
from storage.damage import check_pages, find_damage
from storage.database import (
    FILE_NAME,
    DamageError,
    Database,
    SqlDatabase,
    known_formats,
    open_postgresql,
    open_sqlite_uri,
    refuse_if_emptied,
)
from storage.new_file import new_sqlite_file
from storage.read_only import ChangedError, ReadOnlyFile
from storage.scratch import delete_abandoned, scratch_folder
from storage.tables import metadata

# Only in a backup: the files of the model's versions.
model_files = Table("model_files", MetaData(), Column("path", Text), Column("data", LargeBinary))


def back_up(home: Path, path: Path, database_url: str = "") -> None:
    """Writes a backup, in the format that the data is stored in. The data folder is only read."""
    if path.exists():
        raise FactdeskError(f"{path} is there already: name another file.")
    delete_abandoned(path.parent)
    if database_url or not (home / FILE_NAME).exists():
        source = open_postgresql(database_url) if database_url else open_sqlite_uri("", "No data")
        with closing(source), new_sqlite_file(path) as backup:
            _fill(backup, source, home / "models")
        return
    try:
        _back_up_file(home, path)
    except ChangedError:  # A desk has started since, and now there are locks to read under.
        _back_up_file(home, path)


def restore(path: Path, home: Path, database_url: str = "", *, replace: bool) -> None:
    """Brings back the data in one step, and then the model's versions. The backup is only read."""
    delete_abandoned(path.parent)
    with _opened_backup(path) as backup:
        if not _restore_in_place(backup, home, database_url, replace=replace):
            delete_abandoned(home)
            with new_sqlite_file(home / FILE_NAME) as new:
                new.migrate()
                with new.transaction(writes=True) as writing:
                    copy_tables(backup, writing, metadata)
        _restore_models(backup, home)


def _restore_in_place(backup: SqlDatabase, home: Path, url: str, *, replace: bool) -> bool:
    """One transaction, which a running desk can wait for. Returns False for a damaged file."""
    name = str(home / FILE_NAME)
    try:
        if not url and (damage := find_damage(home / FILE_NAME)):
            raise DamageError(name, damage.reason)
        with closing(Database(home, url)) as database:
            copy_data(backup, database, replace=replace)
    except DamageError as error:
        if error.name != name:
            raise
        if not replace:
            raise DamageError(name, error.reason, "give --replace to delete it") from error
        return False
    return True


def _back_up_file(home: Path, path: Path) -> None:
    refuse_if_emptied(home / FILE_NAME)
    file = ReadOnlyFile(home / FILE_NAME, str(home / FILE_NAME))
    with file.opened() as source, new_sqlite_file(path) as backup:
        _fill(backup, source, home / "models")
        file.require_unchanged()


def _fill(backup: SqlDatabase, source: SqlDatabase, models: Path) -> None:
    stored_format = source.stored_format()
    backup.migrate(stored_format)
    with backup.transaction(writes=True) as writing:
        if stored_format:
            copy_tables(source, writing, stored_schema(writing))
        model_files.create(writing)
        for file in sorted(models.rglob("*")):
            name = file.relative_to(models).as_posix()
            if file.is_file() and not name.startswith("."):
                writing.execute(insert(model_files), {"path": name, "data": file.read_bytes()})


@contextmanager
def _opened_backup(path: Path) -> Iterator[SqlDatabase]:
    """An older backup is migrated in a temporary file of SQLite's, which no kill leaves behind."""
    with ReadOnlyFile(path, path.name).opened() as backup:
        try:
            _check_backup(backup)
            if (stored_format := backup.stored_format()) == known_formats()[-1]:
                yield backup
                return
            with closing(open_sqlite_uri("", f"The temporary copy of {path.name}")) as copy:
                copy.migrate(stored_format)
                with copy.transaction(writes=True) as writing:
                    model_files.create(writing)
                    copy_tables(backup, writing, stored_schema(writing))
                copy.migrate()
                yield copy
        except DamageError as error:
            if error.name != backup.name:
                raise
            raise DamageError(error.name, error.reason, "restore another backup") from error


def _check_backup(backup: SqlDatabase) -> None:
    stored_format = backup.stored_format()
    with backup.transaction() as connection:
        if not stored_format or not inspect(connection).has_table(model_files.name):
            raise FactdeskError(f"{backup.name} is not a factdesk backup.")
        for name in connection.scalars(select(model_files.c.path)):
            path = PureWindowsPath(name)  # It knows the separators of every platform.
            if path.anchor or ".." in path.parts or not path.parts:
                raise FactdeskError("The backup names a file outside the data folder.")
    check_pages(backup)


def _restore_models(backup: SqlDatabase, home: Path) -> None:
    """Versions first, and then the choice among them. Those that are here already stay."""
    folder = home / "models"
    folder.mkdir(mode=0o700, exist_ok=True)
    with scratch_folder(home) as scratch, backup.transaction() as connection:
        restored = scratch / "models"
        for name, data in connection.execute(select(model_files)):
            (restored / name).parent.mkdir(parents=True, exist_ok=True)
            (restored / name).write_bytes(data)
        for pointer in folder.glob("active*"):
            if not (restored / pointer.name).exists():
                pointer.unlink()
        for entry in sorted(restored.glob("*"), key=Path.is_file):
            if not (folder / entry.name).is_dir():
                entry.replace(folder / entry.name)
