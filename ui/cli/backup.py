"""The commands that back up, restore, copy and examine the data."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

from engine.domain.errors import FactdeskError
from storage.backup import back_up
from storage.backup import restore as restore_backup
from storage.copying import copy_data
from storage.database import Database
from ui.cli.options import Replace
from ui.cli.program import program_of, services_of
from ui.services.bundle import Services

commands = typer.Typer()


@commands.command()
def backup(context: Context, file: Annotated[Path, Argument(help="The file to make.")]) -> None:
    """Save the library, history, accounts and model versions in one file."""
    settings = program_of(context).settings
    back_up(settings.home, file, settings.database_url)
    typer.echo(f"The backup is in {file}. It is not encrypted.")


@commands.command()
def restore(
    context: Context,
    file: Annotated[Path, Argument(help="A file that `backup` made.")],
    replace: Replace = False,
) -> None:
    """Bring everything back from a backup."""
    settings = program_of(context).settings
    restore_backup(file, settings.home, settings.database_url, replace=replace)
    _index_and_count("Restored", services_of(context))


@commands.command()
def upload(context: Context, replace: Replace = False) -> None:
    """Copy this computer's data to the PostgreSQL database that the settings name."""
    services, home = services_of(context), program_of(context).settings.home
    if services.database.is_sqlite:
        raise FactdeskError("Set FACTDESK_DATABASE_URL to the database that the data should go to.")
    if not services.database.path.exists():
        raise FactdeskError(f"There is no data in {home}.")
    copy_data(Database(home), services.database, replace=replace)
    _index_and_count("Copied", services)


@commands.command()
def doctor(
    context: Context,
    repair: Annotated[bool, Option("--repair", help="Rebuild the indexes first.")] = False,
) -> None:
    """Report on the models, the device, the indexes and the sources. Exits with 1 on a fault."""
    from ui.services.doctor import Doctor

    program = program_of(context)
    examiner = Doctor(program.settings, program.versions, program.services)
    if repair:
        examiner.repair()
    findings = list(examiner.examine())
    typer.echo("\n".join(f"{'✓' if is_well else '✕'} {said}" for is_well, said in findings))
    raise typer.Exit(not all(is_well for is_well, _ in findings))


def _index_and_count(done: str, services: Services) -> None:
    services.checks.library.index.update()
    documents, checks = services.documents.count(), services.history.count()
    typer.echo(f"{done}. Documents: {documents:,}. Checks: {checks:,}.")
