"""Moves everything between databases: to a backup file and back, or to a newsroom's server."""

import shutil
import tempfile
from pathlib import Path, PurePosixPath

from sqlalchemy import (
    Column,
    LargeBinary,
    MetaData,
    Table,
    Text,
    delete,
    func,
    insert,
    inspect,
    select,
)

from engine.errors import FactdeskError
from storage.database import FILE_NAME, Database, renew
from storage.library.keywords import Keywords
from storage.tables import accounts, checks, decisions, documents, files, metadata, passages

ROWS_A_STEP = 500
# Only in a backup: the files of the model's versions.
model_files = Table("model_files", MetaData(), Column("path", Text), Column("data", LargeBinary))


def copy_data(
    source: Database, target: Database, *, replace: bool = False, index: bool = True
) -> None:
    """From one moment of the source, in one transaction of the target."""
    keywords = Keywords(target) if index else None
    with source.transaction() as reading, target.transaction(writes=True) as writing:
        counts = (select(func.count()).select_from(one) for one in (documents, checks, accounts))
        if not replace and any(map(writing.scalar, counts)):
            raise FactdeskError(f"{target.name} holds data already: give --replace to delete it.")
        for table in reversed(metadata.sorted_tables):
            writing.execute(delete(table))
        for table in metadata.sorted_tables:
            step = 4 if table is files else ROWS_A_STEP
            rows = reading.execute(select(table).execution_options(yield_per=step)).mappings()
            for some in rows.partitions():
                writing.execute(insert(table), [dict(row) for row in some])
        for key in () if target.is_sqlite else (passages.c.id, checks.c.number, decisions.c.number):
            sequence = func.pg_get_serial_sequence(key.table.name, key.name)
            writing.execute(select(func.setval(sequence, func.coalesce(func.max(key), 1))))
        renew(writing, "library")  # So that no vector index is taken for this data's.
        if keywords:
            keywords.rebuild(writing)
    target.forget_deleted()


def back_up(database: Database, path: Path) -> None:
    """The backup is itself a SQLite file. It appears whole or not at all."""
    if path.exists():
        raise FactdeskError(f"{path} is there already: name another file.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".backup-") as scratch:
        copy, models = Database(Path(scratch)), database.home / "models"
        try:
            copy_data(database, copy, index=False)
            with copy.transaction(writes=True) as connection:
                model_files.create(connection)
                for file in sorted(models.rglob("*")):
                    name = file.relative_to(models).as_posix()
                    if file.is_file() and not name.startswith("."):
                        connection.execute(
                            insert(model_files), {"path": name, "data": file.read_bytes()}
                        )
        finally:
            copy.close()
        copy.path.replace(path)


def restore(path: Path, database: Database, *, replace: bool) -> None:
    """A copy of the backup is opened, so that one in an earlier format is migrated, not changed."""
    with tempfile.TemporaryDirectory(dir=database.home, prefix=".restore-") as scratch:
        shutil.copyfile(path, Path(scratch) / FILE_NAME)
        try:
            backup = Database(Path(scratch))
        except FactdeskError as error:
            raise FactdeskError(
                str(error).replace(str(Path(scratch) / FILE_NAME), path.name)
            ) from None
        try:
            with backup.transaction() as connection:
                if not inspect(connection).has_table(model_files.name):
                    raise FactdeskError(f"{path.name} is not a factdesk backup.")
                for name, data in connection.execute(select(model_files)):
                    _write_inside(Path(scratch) / "models", name, data)
            copy_data(backup, database, replace=replace)
        finally:
            backup.close()
        _adopt_models(Path(scratch) / "models", database.home / "models")


def _write_inside(folder: Path, name: str, data: bytes) -> None:
    path = folder.joinpath(*PurePosixPath(name).parts)
    if not path.resolve().is_relative_to(folder.resolve()):
        raise FactdeskError("The backup names a file outside the data folder.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _adopt_models(restored: Path, folder: Path) -> None:
    """Versions first, and then the choice among them. Those that are here already stay."""
    folder.mkdir(mode=0o700, exist_ok=True)
    for pointer in folder.glob("active*"):
        pointer.unlink()
    for entry in sorted(restored.glob("*"), key=Path.is_file):
        if not (folder / entry.name).exists():
            entry.replace(folder / entry.name)
