"""The commands that back up, restore, copy and examine the data."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

from engine.errors import FactdeskError
from storage.backup import back_up
from storage.backup import restore as restore_backup
from storage.copying import copy_data
from storage.database import Database
from ui.commands.options import Replace
from ui.desk import Desk

commands = typer.Typer()


@commands.command()
def backup(context: Context, file: Annotated[Path, Argument(help="The file to make.")]) -> None:
    """Save the library, history, accounts and model versions in one file."""
    desk: Desk = context.obj
    back_up(desk.home, file, desk.settings.database_url)
    typer.echo(f"The backup is in {file}. It is not encrypted.")


@commands.command()
def restore(
    context: Context,
    file: Annotated[Path, Argument(help="A file that `backup` made.")],
    replace: Replace = False,
) -> None:
    """Bring everything back from a backup."""
    desk: Desk = context.obj
    restore_backup(file, desk.home, desk.settings.database_url, replace=replace)
    desk.library.index.filled()
    typer.echo(f"Restored. Documents: {desk.shelf.count():,}. Checks: {desk.history.count():,}.")


@commands.command()
def upload(context: Context, replace: Replace = False) -> None:
    """Copy this computer's data to the PostgreSQL database that the settings name."""
    desk: Desk = context.obj
    if desk.database.is_sqlite:
        raise FactdeskError("Set FACTDESK_DATABASE_URL to the database that the data should go to.")
    if not desk.database.path.exists():
        raise FactdeskError(f"There is no data in {desk.home}.")
    copy_data(Database(desk.home), desk.database, replace=replace)
    desk.library.index.filled()
    typer.echo(f"Copied. Documents: {desk.shelf.count():,}. Checks: {desk.history.count():,}.")


@commands.command()
def doctor(
    context: Context,
    repair: Annotated[bool, Option("--repair", help="Rebuild the indexes first.")] = False,
) -> None:
    """Report on the models, the device, the indexes and the sources. Exits with 1 on a fault."""
    from ui.work import doctor

    if repair:
        doctor.repair(context.obj)
    findings = list(doctor.examine(context.obj))
    typer.echo("\n".join(f"{'✓' if is_well else '✕'} {said}" for is_well, said in findings))
    raise typer.Exit(not all(is_well for is_well, _ in findings))
