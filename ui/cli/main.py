"""Puts the commands together."""

from threading import Thread
from typing import Annotated

import typer
from typer import Context, Option

from ui.cli import accounts, backup, checking, library, models, review, sources, stories
from ui.cli.program import program_of, services_of
from ui.services.background import read_library_again

commands = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@commands.callback(invoke_without_command=True)
def open_desk(context: Context) -> None:
    """A fact-checking desk on your own computer. With no command, it opens in the browser."""
    if context.invoked_subcommand is None:
        serve(context)


@commands.command()
def serve(
    context: Context,
    host: Annotated[str, Option(help="Any but a loopback address needs accounts.")] = "127.0.0.1",
    port: Annotated[
        int | None, Option(min=0, max=65535, help="By default 7860, or a free one.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Do not open the browser.")] = False,
) -> None:
    """Start the desk."""
    from ui.server import serve_desk

    services, report = services_of(context), program_of(context).models.report
    Thread(target=read_library_again, args=[services, report], daemon=True).start()
    serve_desk(services, host, port, open_browser=not no_browser)


for group in (stories, checking, library, review, models, sources, backup, accounts):
    commands.add_typer(group.commands)
