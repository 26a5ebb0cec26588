"""The commands that keep the library."""

from contextlib import ExitStack
from dataclasses import asdict
from typing import Annotated

import typer
from typer import Argument, Context, Option

from engine.errors import FactdeskError
from engine.readers.fields import clean_text
from engine.types import Trust
from storage.accounts import OWNER
from ui.commands.options import AsJson
from ui.commands.terminal import plain, print_json
from ui.desk import Desk
from ui.work.details import Details
from ui.work.review import remove_documents

commands = typer.Typer()

Title = Annotated[
    str | None, Option("--caption", "--title", help="A title, or a picture's caption.")
]
Date = Annotated[str | None, Option(help="When it was published, as YYYY-MM-DD.")]
Publisher = Annotated[str | None, Option(help="Who published it.")]
Trusted = Annotated[Trust | None, Option(case_sensitive=False, help="How far it is trusted.")]
Collection = Annotated[str | None, Option(help="The collection that it belongs to.")]


@commands.command()
def add(
    context: Context,
    paths: Annotated[list[str], Argument(help="Files, pictures, folders or addresses.")],
    caption: Title = None,
    date: Date = None,
    source: Publisher = None,
    trust: Trusted = None,
    collection: Collection = None,
) -> None:
    """Add documents and pictures to the library."""
    from ui.work.cluster import on_cluster
    from ui.work.intake import add_items, gather

    desk: Desk = context.obj
    details = Details(caption or None, date or None, source or None, trust, collection)
    with ExitStack() as stack:
        index = stack.enter_context(on_cluster(desk)).index if desk.settings.ray_address else None
        added = add_items(desk, gather(desk, paths), details, desk.models.report, index)
    if added.new or added.replaced or added.unchanged:
        typer.echo(added)
    if added.problems:
        raise FactdeskError("\n".join(map(plain, added.problems)))


@commands.command()
def documents(
    context: Context,
    query: Annotated[str, Argument(help="Words in a title, source, file name or text.")] = "",
    collection: Annotated[str, Option(help="List this collection alone.")] = "",
    as_json: AsJson = False,
) -> None:
    """List the library's documents, newest first."""
    listings = context.obj.shelf.listings(clean_text(query), clean_text(collection))
    if as_json:
        print_json([asdict(one.source) | {"passages": one.passages} for one in listings])
        return
    for source in (one.source for one in listings):
        trust = "" if source.trust is Trust.ORDINARY else source.trust
        facts = (
            source.title or source.name,
            source.publisher,
            source.date,
            trust,
            source.collection,
        )
        typer.echo(plain(f"{source.id}: {', '.join(str(fact) for fact in facts if fact)}"))
    if not listings:
        typer.echo("No documents found.")


@commands.command()
def edit(
    context: Context,
    ids: Annotated[list[str], Argument(help="Ids, as `factdesk documents` lists them.")],
    title: Title = None,
    date: Date = None,
    source: Publisher = None,
    trust: Trusted = None,
    collection: Collection = None,
) -> None:
    """Change what is known of documents. An empty value clears a field."""
    for doc_id in ids:
        Details(title, date, source, trust, collection).edit(context.obj, clean_text(doc_id))


@commands.command()
def remove(
    context: Context,
    ids: Annotated[list[str], Argument(help="Ids, as `factdesk documents` lists them.")],
) -> None:
    """Remove documents from the library. Past checks keep their quotes."""
    remove_documents(context.obj, [*map(clean_text, ids)], OWNER)
