"""The command that switches online sources on and off."""

from typing import Annotated, Literal

import typer
from typer import Argument, Context, Option

from engine.errors import FactdeskError
from engine.sources.choices import WIKIPEDIA, Choices
from storage.accounts import OWNER
from ui.desk import Desk

FIELDS = {"wiki": "wiki", "wikipedia": "wiki", "searxng": "searxng", "google": "google_key"}

commands = typer.Typer()


@commands.command()
def sources(
    context: Context,
    switch: Annotated[Literal["on", "off"] | None, Argument()] = None,
    name: Annotated[Literal["wiki", "wikipedia", "searxng", "google"] | None, Argument()] = None,
    url: Annotated[str, Option(help="A wiki's api.php, or your SearXNG. It is remembered.")] = "",
    key: Annotated[str, Option(help="Your Google API key. Asked for if not given.")] = "",
    contact: Annotated[str | None, Option(help="An e-mail address, sent with requests.")] = None,
) -> None:
    """List the online sources, or switch one on or off. One that is on is sent your claims."""
    desk: Desk = context.obj
    changes = {} if contact is None else {"contact": contact}
    if switch and not name:
        raise FactdeskError("Name the source: wiki, searxng or google.")
    if name == "google" and url:
        changes["google"] = url
    if name and switch == "on":
        changes[FIELDS[name]] = _value_when_on(desk.sources.choices(), name, url, key)
    elif name:
        changes[FIELDS[name]] = ""
    if changes:
        desk.sources.choose(OWNER, **changes)
    switched_on = desk.sources.choices().switched_on
    for source in ("wiki", "searxng", "google"):
        address = switched_on.get(source)
        typer.echo(
            f"{source}: on, and sends your claims' words to {address}"
            if address
            else f"{source}: off"
        )


def _value_when_on(choices: Choices, name: str, url: str, key: str) -> str:
    if name == "google":
        return key or str(typer.prompt("Google API key", hide_input=True, err=True))
    if name == "wikipedia":
        return url or WIKIPEDIA
    if address := url or choices.address_for(name):
        return address
    raise FactdeskError("Give your SearXNG's address with --url.")
