"""The commands that keep the library."""

from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

from engine.errors import FactdeskError
from engine.readers.fields import clean_text
from engine.types import Trust
from storage.accounts import OWNER
from storage.history.quotes import still_quoted
from storage.library.details import Details
from storage.library.outcomes import counted
from storage.library.records import Record, label
from ui.commands.options import AsJson
from ui.commands.terminal import plain, print_json
from ui.desk import Desk
from ui.work import library

commands = typer.Typer()

DocumentId = Annotated[str, Argument(metavar="ID", help="An id, as `documents` lists it.")]
DocumentIds = Annotated[list[str], Argument(help="Ids, as `documents` lists them.")]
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
    replaces: Annotated[str, Option(metavar="ID", help="It is a new version of this.")] = "",
) -> None:
    """Add documents and pictures to the library."""
    from ui.work.cluster import on_cluster
    from ui.work.intake import add_items, gather

    desk: Desk = context.obj
    details = Details(caption or None, date or None, source or None, trust, collection)
    with ExitStack() as stack:
        index = stack.enter_context(on_cluster(desk)).index if desk.settings.ray_address else None
        items = gather(desk, paths)
        added = add_items(desk, items, details, desk.models.report, index, clean_text(replaces))
    _say(added.sentences())
    if added.problems:
        raise FactdeskError("\n".join(map(plain, added.problems)))


@commands.command()
def documents(
    context: Context,
    query: Annotated[str, Argument(help="Words in a title, source, file name or text.")] = "",
    collection: Annotated[str, Option(help="List this collection alone.")] = "",
    removed: Annotated[
        bool, Option("--removed", help="List removed documents that past checks still quote.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List the library's documents, newest first."""
    desk: Desk = context.obj
    if removed:
        quoted = still_quoted(desk.database)
        rows = [asdict(one) for one in quoted]
        lines = [f"{one.id}: {one.title}, in {counted(len(one.checks), 'check')}" for one in quoted]
    else:
        listings = desk.shelf.listings(clean_text(query), clean_text(collection))
        rows = [one.record.as_json() | {"passages": one.passages} for one in listings]
        lines = [f"{one.record.id}: {_facts(one.record)}" for one in listings]
    if as_json:
        print_json(rows)
    else:
        _say(lines or ["No documents found."])


@commands.command()
def edit(
    context: Context,
    ids: DocumentIds,
    title: Title = None,
    date: Date = None,
    source: Publisher = None,
    trust: Trusted = None,
    collection: Collection = None,
) -> None:
    """Change what is known of documents. An empty value clears a field."""
    details = Details(title, date, source, trust, collection)
    for doc_id in ids:
        library.edit_document(context.obj, clean_text(doc_id), details)


@commands.command()
def original(
    context: Context,
    doc_id: DocumentId,
    out: Annotated[Path, Option(help="The file to make.")],
    version: Annotated[int | None, Option(help="A replaced version's number.")] = None,
) -> None:
    """Save a document's file, byte for byte."""
    name, data = context.obj.shelf.original(clean_text(doc_id), version)
    if out.is_dir():
        out /= Path(name.replace("\\", "/")).name
    if out.is_file() and out.stat().st_size and out.read_bytes() != data:
        raise FactdeskError(f"{out} is there already: name another file.")
    out.write_bytes(data)


@commands.command()
def versions(
    context: Context,
    doc_id: DocumentId,
    restore: Annotated[int | None, Option(metavar="N", help="Bring this version back.")] = None,
    delete: Annotated[int | None, Option(metavar="N", help="Delete this version.")] = None,
    as_json: AsJson = False,
) -> None:
    """List a document's versions. A star marks the one that is evidence."""
    desk: Desk = context.obj
    doc_id = clean_text(doc_id)
    if restore is not None:
        library.bring_back(desk, doc_id, restore)
    if delete is not None:
        library.remove_version(desk, doc_id, delete, OWNER)
    standing = desk.shelf.record(doc_id)
    every = sorted([standing, *desk.shelf.versions("id", [doc_id])], key=lambda one: one.version)
    if as_json:
        print_json([one.as_json() | {"is_evidence": one is standing} for one in every])
        return
    typer.echo(plain(label(standing.source)))
    for one in every:
        when = f"{one.added_at.astimezone():%Y-%m-%d %H:%M}"
        typer.echo(f"{'*' if one is standing else ' '} {one.version}  {when}  {plain(_facts(one))}")


@commands.command()
def remove(
    context: Context,
    ids: DocumentIds,
    everywhere: Annotated[
        bool, Option("--everywhere", help="Erase their quotes in past checks too.")
    ] = False,
) -> None:
    """Remove documents, with their attachments and versions."""
    removed = library.remove_documents(
        context.obj, [*map(clean_text, ids)], OWNER, everywhere=everywhere
    )
    _say(removed.sentences)
    if removed.checks and not everywhere:
        typer.echo("To erase those too, run this again with --everywhere.")


def _facts(record: Record) -> str:
    source, mail = record.source, record.provenance.parent
    facts = (
        source.title or source.name,
        source.publisher,
        source.date,
        "" if source.trust is Trust.ORDINARY else source.trust,
        source.collection,
        mail and f"attached to {mail}",
    )
    return ", ".join(str(fact) for fact in facts if fact)


def _say(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        typer.echo(plain(sentence))
