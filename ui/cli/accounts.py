"""The commands that say who may use the desk."""

from typing import Annotated

import typer
from typer import Argument, Context, Option

from engine.domain.errors import FactdeskError
from ui.cli.program import services_of

commands = typer.Typer()
accounts = typer.Typer(rich_markup_mode=None)
commands.add_typer(accounts, name="accounts")
Name = Annotated[str, Argument(help="The account's name.")]


@commands.command()
def token(
    context: Context,
    new: Annotated[bool, Option("--new", help="Replace it, which signs browsers out.")] = False,
) -> None:
    """Print the secret that opens a desk without accounts, for the API or another browser."""
    services = services_of(context)
    if services.accounts.all():
        raise FactdeskError("This desk has accounts: run factdesk accounts token NAME.")
    typer.echo(services.secret.renew() if new else services.secret.read())


@accounts.callback(invoke_without_command=True)
def list_accounts(context: Context) -> None:
    """List the accounts. Once there is one, everyone must sign in."""
    if context.invoked_subcommand is None:
        people = services_of(context).accounts.all()
        lines = [person.name + (" (admin)" if person.is_admin else "") for person in people]
        typer.echo("\n".join(lines) or "No accounts.")


@accounts.command("add")
def add_account(
    context: Context,
    name: Name,
    admin: Annotated[
        bool | None, Option("--admin/--no-admin", help="May retrain, switch sources and delete.")
    ] = None,
) -> None:
    """Make an account, or set its password anew, which ends its tokens and keeps its role."""
    password = typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True)
    person = services_of(context).accounts.put(name, password, is_admin=admin)
    typer.echo(f"{person.name} is {'an' if person.is_admin else 'not an'} admin.", err=True)


@accounts.command("remove")
def remove_account(context: Context, name: Name) -> None:
    """Remove an account and its tokens. Its checks and flags stay."""
    services_of(context).accounts.remove(name)


@accounts.command("token")
def new_token(context: Context, name: Name) -> None:
    """Print a new API token for an account. It is shown only once."""
    typer.echo(services_of(context).accounts.new_token(name))
