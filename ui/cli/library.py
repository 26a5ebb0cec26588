"""The commands that keep the library."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Context, Option

from engine.domain.documents import Trust
from engine.domain.errors import FactdeskError
from engine.domain.text import clean_text
from storage.accounts import OWNER
from storage.library.details import Details
from storage.library.documents import Listing
from storage.library.outcomes import counted
from storage.library.records import Record, label
from ui.cli.options import AsJson
from ui.cli.program import program_of, read_library_again, services_of
from ui.cli.terminal import excerpt_line, local_time, plain, print_json, print_lines
from ui.services.cluster import on_cluster

commands = typer.Typer()

DocumentId = Annotated[str, Argument(metavar="ID", help="An id, as `documents` lists it.")]
DocumentIds = Annotated[list[str], Argument(help="Ids, as `documents` lists them.")]
Title = Annotated[
    str | None, Option("--caption", "--title", help="A title, or a picture's caption.")
]
Date = Annotated[str | None, Option(help="When it was published, as YYYY-MM-DD.")]
Publisher = Annotated[str | None, Option(help="Who published it.")]
Speaker = Annotated[str | None, Option(help="Who gave it, if it is a speech.")]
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
    speaker: Speaker = None,
    replaces: Annotated[str, Option(metavar="ID", help="It is a new version of this.")] = "",
) -> None:
    """Add documents and pictures to the library."""
    program, services = program_of(context), services_of(context)
    details = Details(
        caption or None, date or None, source or None, trust, collection, speaker or None
    )
    files, replaces = services.library.gather(paths), clean_text(replaces)
    with on_cluster(program.settings, services, program.build) as cluster:
        index = cluster.index if cluster else None
        added = services.library.add_files(files, details, program.models.report, replaces, index)
    print_lines(map(plain, added.sentences()))
    if added.documents:
        read_library_again(context)
    if added.problems:
        raise FactdeskError("\n".join(map(plain, added.problems)))


@commands.command()
def documents(
    context: Context,
    query: Annotated[str, Argument(help='Words or a "phrase" in a text or its details.')] = "",
    collection: Annotated[str, Option(help="List this collection alone.")] = "",
    removed: Annotated[
        bool, Option("--removed", help="List removed documents that past checks still quote.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """List the library's documents, newest first."""
    services = services_of(context)
    if removed:
        quoted = services.library.still_quoted()
        rows = [asdict(document) for document in quoted]
        lines = [
            plain(f"{doc.id}: {doc.title}, in {counted(len(doc.checks), 'check')}")
            for doc in quoted
        ]
    else:
        listings = services.documents.listings(clean_text(query), clean_text(collection))
        rows = [*map(_as_json, listings)]
        lines = [line for listing in listings for line in _lines(listing)]
    if as_json:
        print_json(rows)
    else:
        print_lines(lines or ["No documents found."])


@commands.command()
def edit(
    context: Context,
    ids: DocumentIds,
    title: Title = None,
    date: Date = None,
    source: Publisher = None,
    trust: Trusted = None,
    collection: Collection = None,
    speaker: Speaker = None,
) -> None:
    """Change what is known of documents. An empty value clears a field."""
    details = Details(title, date, source, trust, collection, speaker)
    for doc_id in ids:
        services_of(context).library.edit(clean_text(doc_id), details)


@commands.command()
def original(
    context: Context,
    doc_id: DocumentId,
    out: Annotated[Path, Option(help="The file to make.")],
    version: Annotated[int | None, Option(help="A replaced version's number.")] = None,
) -> None:
    """Save a document's file, byte for byte."""
    name, data = services_of(context).documents.original(clean_text(doc_id), version)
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
    services = services_of(context)
    doc_id = clean_text(doc_id)
    if restore is not None:
        services.library.bring_back(doc_id, restore)
    if delete is not None:
        services.library.remove_version(doc_id, delete, OWNER)
    standing = services.documents.record(doc_id)
    replaced = services.documents.versions("id", [doc_id])
    records = sorted([standing, *replaced], key=lambda record: record.version)
    if as_json:
        print_json([record.as_json() | {"is_evidence": record is standing} for record in records])
        return
    typer.echo(plain(label(standing.source)))
    for record in records:
        mark, when = "*" if record is standing else " ", local_time(record.added_at)
        typer.echo(f"{mark} {record.version}  {when}  {plain(_facts(record))}")


@commands.command()
def remove(
    context: Context,
    ids: DocumentIds,
    everywhere: Annotated[
        bool, Option("--everywhere", help="Erase their quotes in past checks too.")
    ] = False,
) -> None:
    """Remove documents, with their attachments and versions."""
    ids = [*map(clean_text, ids)]
    removed = services_of(context).library.remove(ids, OWNER, everywhere=everywhere)
    print_lines(map(plain, removed.sentences))
    if removed.checks and not everywhere:
        typer.echo("To erase those too, run this again with --everywhere.")


def _as_json(listing: Listing) -> dict[str, Any]:
    found = {"excerpt": asdict(listing.excerpt)} if listing.excerpt else {}
    return listing.record.as_json() | {"passages": listing.passages} | found


def _lines(listing: Listing) -> Iterator[str]:
    record = listing.record
    inside = f", {listing.relation} {record.provenance.parent}" if listing.mail else ""
    yield plain(f"{record.id}: {_facts(record)}{inside}")
    if listing.excerpt:
        yield excerpt_line(listing.excerpt)
    yield from (f"    Note: {plain(note)}" for note in record.notes)


def _facts(record: Record) -> str:
    source = record.source
    facts = (
        source.title,
        source.name,
        source.speaker and f"spoken by {source.speaker}",
        source.publisher,
        source.period,
        "" if source.trust is Trust.ORDINARY else source.trust,
        source.collection,
    )
    return ", ".join(str(fact) for fact in facts if fact)
