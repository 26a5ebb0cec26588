"""The commands that look after a desk: sources, backups, health and accounts."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Context, Option

from engine.errors import FactdeskError
from engine.sources.choices import WIKIPEDIA
from storage import moving
from storage.accounts import OWNER
from storage.database import Database
from ui.commands.options import Replace
from ui.desk import Desk

commands = typer.Typer()
accounts = typer.Typer(rich_markup_mode=None)
commands.add_typer(accounts, name="accounts")
Name = Annotated[str, Argument(help="The account's name.")]


@commands.command()
def sources(
    context: Context,
    switch: Annotated[Literal["on", "off"] | None, Argument()] = None,
    name: Annotated[Literal["wiki", "wikipedia", "searxng", "google"] | None, Argument()] = None,
    url: Annotated[str, Option(help="A wiki's api.php, or your SearXNG's address.")] = "",
    key: Annotated[str, Option(help="Your Google API key. Asked for if not given.")] = "",
    contact: Annotated[str | None, Option(help="An e-mail address, sent with requests.")] = None,
) -> None:
    """List the online sources, or switch one on or off. One that is on is sent your claims."""
    desk: Desk = context.obj
    changes = {} if contact is None else {"contact": contact}
    if switch and not name:
        raise FactdeskError("Name the source: wiki, searxng or google.")
    if (switch, name, url) == ("on", "searxng", ""):
        raise FactdeskError("Give your SearXNG's address with --url.")
    if name == "google":
        asked = switch == "on" and (
            key or typer.prompt("Google API key", hide_input=True, err=True)
        )
        changes |= {"google_key": asked or ""} | ({"google": url} if url else {})
    elif name:
        changes[name.removesuffix("pedia")] = (url or WIKIPEDIA) if switch == "on" else ""
    if changes:
        desk.choose(OWNER, **changes)
    switched_on = desk.choices().switched_on
    for source in ("wiki", "searxng", "google"):
        address = switched_on.get(source)
        typer.echo(
            f"{source}: on, and sends your claims' words to {address}"
            if address
            else f"{source}: off"
        )


@commands.command()
def backup(context: Context, file: Annotated[Path, Argument(help="The file to make.")]) -> None:
    """Save the library, history, accounts and model versions in one file."""
    moving.back_up(context.obj.database, file)
    typer.echo(f"The backup is in {file}. It is not encrypted.")


@commands.command()
def restore(
    context: Context,
    file: Annotated[Path, Argument(help="A file that `backup` made.")],
    replace: Replace = False,
) -> None:
    """Bring everything back from a backup."""
    desk: Desk = context.obj
    moving.restore(file, desk.database, replace=replace)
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
    moving.copy_data(Database(desk.home), desk.database, replace=replace)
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


@accounts.callback(invoke_without_command=True)
def list_accounts(context: Context) -> None:
    """List the accounts. Once there is one, everyone must sign in."""
    if context.invoked_subcommand is None:
        people = context.obj.accounts.all()
        lines = [f"{one.name}{' (admin)' * one.is_admin}" for one in people]
        typer.echo("\n".join(lines) or "No accounts.")


@accounts.command("add")
def add_account(
    context: Context,
    name: Name,
    admin: Annotated[
        bool, Option("--admin", help="May retrain, switch sources and delete.")
    ] = False,
) -> None:
    """Make an account, or set its password and role anew, which ends its tokens."""
    password = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    context.obj.accounts.put(name, password, is_admin=admin)


@accounts.command("remove")
def remove_account(context: Context, name: Name) -> None:
    """Remove an account and its tokens. Its checks and flags stay."""
    context.obj.accounts.remove(name)


@accounts.command("token")
def new_token(context: Context, name: Name) -> None:
    """Print a new API token for an account. It is shown only once."""
    typer.echo(context.obj.accounts.new_token(name))
