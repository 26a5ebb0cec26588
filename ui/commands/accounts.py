"""The commands that say who may use the desk."""

from typing import Annotated

import typer
from typer import Argument, Context, Option

commands = typer.Typer()
accounts = typer.Typer(rich_markup_mode=None)
commands.add_typer(accounts, name="accounts")
Name = Annotated[str, Argument(help="The account's name.")]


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
