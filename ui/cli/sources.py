"""The command that switches online sources on and off."""

from typing import Annotated, Literal

import typer
from typer import Argument, Context, Option

from engine.domain.errors import FactdeskError
from engine.sources.choices import WIKIPEDIA, Choices
from engine.sources.registry import SOURCES
from storage.accounts import OWNER
from ui.cli.program import services_of

NAMED = {"wiki": SOURCES["wiki"], "wikipedia": SOURCES["wiki"]} | SOURCES
SourceName = Literal[*NAMED]  # type: ignore[valid-type]

commands = typer.Typer()


@commands.command()
def sources(
    context: Context,
    switch: Annotated[Literal["on", "off"] | None, Argument()] = None,
    name: Annotated[SourceName | None, Argument()] = None,
    url: Annotated[str, Option(help="A wiki's api.php, or your SearXNG. It is remembered.")] = "",
    key: Annotated[str, Option(help="Your Google API key. Asked for if not given.")] = "",
    contact: Annotated[str | None, Option(help="An e-mail address, sent with requests.")] = None,
) -> None:
    """List the online sources, or switch one on or off. One that is on is sent your claims."""
    services = services_of(context)
    changes = {} if contact is None else {"contact": contact}
    if switch and not name:
        *others, last = SOURCES
        raise FactdeskError(f"Name the source: {', '.join(others)} or {last}.")
    if name and NAMED[name].needs_key and url:
        changes[name] = url
    if name and switch == "on":
        changes[NAMED[name].switch] = _value_when_on(services.sources.choices(), name, url, key)
    elif name:
        changes[NAMED[name].switch] = ""
    if changes:
        services.sources.choose(OWNER, **changes)
    switched_on = services.sources.choices().switched_on
    for source in SOURCES:
        address = switched_on.get(source)
        state = f"on, and sends your claims' words to {address}" if address else "off"
        typer.echo(f"{source}: {state}")


def _value_when_on(choices: Choices, name: str, url: str, key: str) -> str:
    source = NAMED[name]
    if source.needs_key:
        return key or str(typer.prompt(f"{source.product} API key", hide_input=True, err=True))
    if name == "wikipedia":
        return url or WIKIPEDIA
    if address := url or choices.address_for(name):
        return address
    raise FactdeskError(f"Give your {source.product}'s address with --url.")
