"""Removes documents with their attachments and versions, and if asked their quotes in checks."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, RowMapping, Table, delete, select, update

from engine.domain.errors import FactdeskError, or_error
from engine.ingest.corpus import CORPUS_SUFFIXES, without_lines
from engine.ingest.files import File
from storage import files
from storage.database import renew
from storage.history import quotes
from storage.library import containers
from storage.library.documents import DocumentStore, attachments_of, version_rows
from storage.library.outcomes import counted, listed
from storage.library.records import SOURCE_COLUMNS, content_digest, label, source_of
from storage.queries import where_in
from storage.stories.documents import follow_removal
from storage.tables import documents, drafts, replaced, stories
from storage.tables import files as stored_files


@dataclass(frozen=True)
class Removed:
    """What a removal did. `checks` quote the documents, or did until their quotes were erased."""

    ids: tuple[str, ...]
    sentences: tuple[str, ...]
    checks: tuple[str, ...]


def remove(store: DocumentStore, ids: Collection[str], *, everywhere: bool = False) -> Removed:
    """Removes documents with their attachments and versions.

    `everywhere` erases their quotes too, and takes the ids of documents that are gone already.
    """
    with store.database.transaction(writes=True) as connection:
        all_ids = dict.fromkeys([*ids, *(record.id for record in attachments_of(connection, ids))])
        standing = _deleted(connection, documents, "id", all_ids)
        versions = _deleted(connection, replaced, "version_of", all_ids)
        versions += _deleted(connection, replaced, "id", all_ids)
        if everywhere:
            versions += _deleted_from_other_versions(connection, standing)
        rows = [*standing, *versions]
        follow_removal(connection, all_ids)
        traces = _traces(connection, all_ids, rows)
        quoted = quotes.erase(connection, traces) if everywhere else quotes.find(connection, traces)
        known = {row["id"] for row in standing}.union(*(quoted.values() if everywhere else ()))
        if unknown := [doc_id for doc_id in ids if doc_id not in known]:
            raise FactdeskError(f'There is no document with the id "{unknown[0]}".', "missing")
        sentences = [*_summary(standing, versions)]
        sentences += _release_files(connection, store, rows, everywhere=everywhere)
        containers.note_removals(connection, rows)
        store.keywords.purge(connection)
        renew(connection, "removals")
    if everywhere and (error := or_error(store.database.rewrite)):
        sentences.append(f"Traces may remain in the file until the next erasure. {error}")
    store.database.forget_deleted()
    if checks := tuple(quoted):
        state = "Quotes were erased from" if everywhere else "Quotes remain in"
        sentences.append(f"{state} {counted(len(checks), 'check')}: {listed(checks)}.")
    return Removed(tuple(all_ids), tuple(sentences), checks)


def remove_version(store: DocumentStore, doc_id: str, version: int) -> None:
    """Deletes one replaced version, with its attachments."""
    with store.database.transaction(writes=True) as connection:
        rows = version_rows(connection, doc_id, version)
        connection.execute(delete(replaced).filter_by(version_of=doc_id, version=version))
        _release_files(connection, store, rows, everywhere=False)
        store.keywords.purge(connection)
    store.database.forget_deleted()


def _deleted(
    connection: Connection, table: Table, column: str, ids: Collection[str]
) -> list[RowMapping]:
    return where_in(connection, delete(table).returning(table), table.c[column], ids)


def _deleted_from_other_versions(
    connection: Connection, standing: Sequence[RowMapping]
) -> list[RowMapping]:
    """An earlier version of a mail may have the same attachment under another number."""
    attached = [row for row in standing if row["parent"] and _has_own_file(row)]
    same = replaced.c.file_id.in_({row["file_id"] for row in attached}) & (replaced.c.parent != "")
    statement = delete(replaced).where(same).returning(replaced)
    return where_in(
        connection, statement, replaced.c.original, {row["original"] for row in attached}
    )


def _has_own_file(row: RowMapping) -> bool:
    is_line = row["part"] or _is_corpus(row["name"])
    return bool(row["original"]) and not is_line


def _traces(
    connection: Connection, ids: Collection[str], rows: Sequence[RowMapping]
) -> quotes.Traces:
    """A picture that the library still has under another caption is that document's to keep."""
    pictures = {row["picture"] for row in rows} - {""}
    kept = where_in(connection, select(documents.c.picture), documents.c.picture, pictures)
    pictures -= {row["picture"] for row in kept}
    all_ids = {*ids, *(row["id"] for row in rows)}
    texts = [" ".join(row["text"].split()) for row in rows]
    originals = {row["original"] for row in rows if _has_own_file(row)}
    titles = {row["title"] or row["name"] for row in rows}
    return quotes.Traces(all_ids, texts, pictures, originals, titles)


def _summary(standing: Sequence[RowMapping], versions: Sequence[RowMapping]) -> Iterator[str]:
    if standing:
        earlier = sum(row["version_of"] == row["id"] for row in versions)
        also = f", with {counted(earlier, 'earlier version')}" if earlier else ""
        labels = [label(source_of(row)) for row in standing]
        yield f"{counted(len(standing), 'document')} removed{also}: {listed(labels)}."


def _release_files(
    connection: Connection, store: DocumentStore, rows: Sequence[RowMapping], *, everywhere: bool
) -> list[str]:
    """Deletes the rows' files, and says which files of other documents hold their words.

    A corpus loses just these lines. A mail cannot be cut and still be the mail that was sent.
    """
    files.release(connection, {row["original"] for row in rows})
    if lines := {row["digest"] for row in rows if row["part"] and _is_corpus(row["name"])}:
        _cut_from_corpora(connection, lines - _digests_in_use(connection, lines))
    sentences = []
    parts = [row for row in rows if row["parent"] or (row["part"] and not _is_corpus(row["name"]))]
    for file_id in dict.fromkeys(row["file_id"] for row in parts):
        own = [row for row in parts if row["file_id"] == file_id]
        sentences += containers.release(connection, store, own, everywhere=everywhere)
    originals = {row["original"] for row in rows if not row["part"]} - {""}
    copies = select(*SOURCE_COLUMNS).where(documents.c.original.in_(originals))
    if labels := [label(source_of(row)) for row in connection.execute(copies).mappings()]:
        sentences.append(f"The same file is still in the library as {listed(labels)}.")
    drafted = select(stories.c.title).join(drafts).where(drafts.c.original.in_(originals))
    for title in connection.scalars(drafted.distinct()):
        sentences.append(f"The same file is a draft of the story “{title}”, which keeps it.")
    return sentences


def _is_corpus(name: str) -> bool:
    return name.lower().endswith(CORPUS_SUFFIXES)


def _digests_in_use(connection: Connection, digests: Collection[str]) -> set[str]:
    return {
        row["digest"]
        for table in (documents, replaced)
        for row in where_in(connection, select(table.c.digest), table.c.digest, digests)
    }


def _cut_from_corpora(connection: Connection, lines: Collection[str]) -> None:
    """From every stored corpus, since a line that two of them share is one document."""
    names = {
        original: name
        for table in (documents, replaced)
        for original, name in connection.execute(
            select(table.c.original, table.c.name).where(table.c.part != "").distinct()
        )
    }
    for digest in (digest for digest, name in names.items() if digest and _is_corpus(name)):
        data = connection.scalar(select(stored_files.c.original).filter_by(digest=digest))
        file = File(names[digest], data or b"")
        if (rest := without_lines(file, lambda line: content_digest(line) in lines)) is not None:
            files.keep(connection, (cut := File(file.name, rest)).digest, rest)
            for table in (documents, replaced):
                lines_left = update(table).filter_by(original=digest)
                connection.execute(lines_left.values(original=cut.digest))
            files.release(connection, [digest])
