"""The keyword index: FTS5 in SQLite, and tsvectors in PostgreSQL.

Each kind of document has a table of passages and one of whole documents, in which a document goes
under the id of its first passage. A third has the words of big tables' rows that are no passages,
under the id of the passage before them. Both back ends are given the same keywords, so that neither
splits a word its own way. All can be made again from the documents.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any, Literal, NamedTuple, get_args

from sqlalchemy import ColumnClause, Connection, column, func, inspect, select, table, text

from engine.domain.documents import DocumentKind
from engine.domain.evidence import Query
from engine.domain.locations import BLOCK_GAP
from engine.language.folding import FOLDING_VERSION, content_keywords, keywords
from storage.database import Database, set_value
from storage.library import words
from storage.tables import documents, passages, state

Level = Literal["passages", "documents", "rows"]
TABLES = {
    (level, kind): f"keywords_{level}_{kind}"
    for level, kind in product(get_args(Level), get_args(DocumentKind))
}
ALL_TABLES = (*TABLES.values(), words.library_words.name)
STATE_NAME = "keywords"
DEPTH, PASSAGES_A_STEP, DOCUMENTS_A_STEP = 200, 2000, 100
# In a large library a word in this many passages is passed over: scoring it would take longest,
# and tell least.
LARGE, COMMON = 20_000, 2500
IN_SCOPE = (
    "IN (SELECT p.id FROM passages p JOIN documents d ON d.id = p.doc_id "
    "WHERE (:collection = '' OR d.collection = :collection) AND (:all OR d.id IN ({listed})))"
)
SQLITE = {
    "listed": ["SELECT value FROM json_each(:documents)"],
    "create": [
        "CREATE VIRTUAL TABLE {table} USING fts5(body, "
        "tokenize=\"porter unicode61 tokenchars '.'\")",
        "CREATE TRIGGER IF NOT EXISTS forget_{table} AFTER DELETE ON passages "
        "BEGIN DELETE FROM {table} WHERE rowid = old.id; END",
    ],
    "fill": ["INSERT INTO {table}(rowid, body) VALUES (:id, :body)"],
    "purge": ["INSERT INTO {table}({table}) VALUES ('optimize')"],
    "count": ["SELECT count(*) FROM (SELECT 1 FROM {table}(:word) LIMIT :most)"],
    "best": [
        "SELECT rowid, -rank FROM {table}(:any) WHERE :everywhere OR +rowid {within} "
        "ORDER BY rank LIMIT :most"
    ],
}
POSTGRESQL = {
    "listed": ["SELECT json_array_elements_text(CAST(:documents AS json))"],
    "create": [
        "CREATE TABLE {table} (id integer PRIMARY KEY REFERENCES passages ON DELETE CASCADE, "
        "body tsvector)",
        "CREATE INDEX ON {table} USING gin (body)",
    ],
    # A tsvector holds 1 MB. The passages' own table covers the rest of a longer document.
    "fill": ["INSERT INTO {table} VALUES (:id, to_tsvector('english', left(:body, 200000)))"],
    "purge": [],
    "count": [
        "SELECT count(*) FROM (SELECT 1 FROM {table} "
        "WHERE body @@ plainto_tsquery('english', :word) LIMIT :most) t"
    ],
    # PostgreSQL's own ranks take no account of how rare a word is.
    "best": [
        "WITH hits AS (SELECT id, count(*) OVER (PARTITION BY word) AS holders "
        "FROM unnest(CAST(:each AS text[])) word "
        "JOIN {table} ON body @@ plainto_tsquery('english', word)) "
        "SELECT id, sum(ln(1 + CAST(:size AS float) / holders)) FROM hits "
        "WHERE :everywhere OR id {within} GROUP BY id ORDER BY 2 DESC, id LIMIT :most"
    ],
}


class Gap(NamedTuple):
    """A span of a document's text that no passage holds, after the passage with this id."""

    number: int
    start: int
    end: int


class Entry(NamedTuple):
    """A text to be found under a passage's id."""

    number: int
    kind: DocumentKind
    text: str


class Keywords:
    """Keeps and searches the keyword tables, which it makes if any is missing or outdated."""

    def __init__(self, database: Database) -> None:
        self._database, self._sql = database, SQLITE if database.is_sqlite else POSTGRESQL
        with database.transaction() as connection:
            if _is_current(connection):
                return
        with database.transaction(writes=True) as connection:
            if not _is_current(connection):  # Another process may just have made them.
                self.rebuild(connection)

    def rebuild(self, connection: Connection) -> None:
        """Makes the tables again from the documents."""
        for level, kind in TABLES:
            connection.exec_driver_sql(f"DROP TABLE IF EXISTS {TABLES[level, kind]}")
            self._run(connection, "create", level, kind)
        words.library_words.drop(connection, checkfirst=True)
        words.library_words.create(connection)
        self.fill(connection, after=0)
        set_value(connection, STATE_NAME, FOLDING_VERSION)

    def fill(self, connection: Connection, *, after: int) -> None:
        """Indexes the passages with an id above `after`, and their documents."""
        speakers, gaps = defaultdict[str, set[str]](set), defaultdict[str, list[Gap]](list)
        is_new, heading = passages.c.id > after, documents.c["id", "kind", "title"]
        own = select(passages.c.id.label("number"), *passages.c["start", "text", "context"])
        own = own.add_columns(*heading).join_from(passages, documents).where(is_new)
        own, last = own.order_by(passages.c.id), None
        found = connection.execute(own.execution_options(yield_per=PASSAGES_A_STEP))
        for rows in found.partitions():
            self._insert(connection, "passages", (_passage(row) for row in rows if row.text))
            for row in rows:
                if speaker := row.context.get("speaker"):
                    speakers[row.id].add(speaker)
                if last and last.id == row.id:
                    gap = Gap(last.number, last.start + len(last.text), row.start)
                    if gap.end - gap.start > len(BLOCK_GAP):
                        gaps[row.id].append(gap)
                last = row
        firsts = select(func.min(passages.c.id).label("number"), passages.c.doc_id).where(is_new)
        first = firsts.group_by(passages.c.doc_id).subquery()
        whole = select(first.c.number, *documents.c["id", "kind", "text", *words.DETAILS])
        whole = whole.join_from(first, documents, first.c.doc_id == documents.c.id)
        found = connection.execute(whole.execution_options(yield_per=DOCUMENTS_A_STEP))
        for rows in found.partitions():
            wholes = (_document(row, gaps[row.id]) for row in rows if row.text)
            self._insert(connection, "documents", wholes)
            skipped = (entry for row in rows for entry in _skipped_rows(row, gaps[row.id]))
            self._insert(connection, "rows", skipped)
            words.put(connection, rows, speakers)

    def purge(self, connection: Connection) -> None:
        """Wipes deleted rows' words, which FTS5 keeps until its segments are merged."""
        for level, kind in TABLES:
            self._run(connection, "purge", level, kind)

    def ids(self, kind: DocumentKind) -> set[int]:
        """Returns the ids of the indexed passages of a kind."""
        key: ColumnClause[int] = column("rowid" if self._database.is_sqlite else "id")
        return set(self._database.scalars(select(key).select_from(table(TABLES["passages", kind]))))

    def scores(
        self, query: Query, level: Level, kind: DocumentKind, size: int
    ) -> Mapping[int, float]:
        """Returns the best passages or documents, each score as a share of the first."""
        # Quoted, and made of letters, digits and points alone, so none can act as an operator.
        sought = [f'"{word}"' for word in content_keywords(query.text)]
        with self._database.transaction() as connection:
            if size > LARGE:
                count = partial(self._run, connection, "count", level, kind, most=COMMON)
                sought = [word for word in sought if count(word=word)[0][0] < COMMON]
            if not sought:
                return {}
            asked = {"any": " OR ".join(sought), "each": sought, **_scope(query)}
            rows = self._run(connection, "best", level, kind, **asked, size=size, most=DEPTH)
        return {key: score / rows[0][1] for key, score in rows}

    def _insert(self, connection: Connection, level: Level, entries: Iterable[Entry]) -> None:
        (sql,), bodies = self._sql["fill"], defaultdict[DocumentKind, list[dict[str, Any]]](list)
        for entry in entries:
            bodies[entry.kind].append({"id": entry.number, "body": " ".join(keywords(entry.text))})
        for kind, rows in bodies.items():
            connection.execute(text(sql.format(table=TABLES[level, kind])), rows)

    def _run(
        self, connection: Connection, task: str, level: Level, kind: DocumentKind, **values: Any
    ) -> list[Any]:
        rows: list[Any] = []
        within = IN_SCOPE.format(listed=self._sql["listed"][0])
        for sql in self._sql[task]:
            filled = sql.format(table=TABLES[level, kind], within=within)
            done = connection.execute(text(filled), values)
            rows += done.all() if done.returns_rows else []
        return rows


def _scope(query: Query) -> dict[str, object]:
    return {
        "everywhere": not (query.collection or query.documents),
        "collection": query.collection,
        "all": not query.documents,
        "documents": json.dumps(query.documents),
    }


def _is_current(connection: Connection) -> bool:
    version = connection.scalar(select(state.c.value).where(state.c.name == STATE_NAME))
    is_whole = set(ALL_TABLES) <= set(inspect(connection).get_table_names())
    return is_whole and version == FOLDING_VERSION


def _passage(row: Any) -> Entry:
    """A passage is found by its speaker too, whose label is no part of its text."""
    return Entry(row.number, row.kind, f"{row.title} {row.context.get('speaker', '')} {row.text}")


def _document(row: Any, gaps: Sequence[Gap]) -> Entry:
    starts, ends = [0, *(gap.end for gap in gaps)], [*(gap.start for gap in gaps), len(row.text)]
    held = (row.text[start:end] for start, end in zip(starts, ends, strict=True))
    return Entry(row.number, row.kind, " ".join([row.title, *held]))


def _skipped_rows(row: Any, gaps: Sequence[Gap]) -> Iterator[Entry]:
    """Each word once, and figures last, since PostgreSQL takes only the start of a long text."""
    for number, start, end in gaps:
        if said := sorted(set(row.text[start:end].split()), reverse=True):
            yield Entry(number, row.kind, " ".join(said))
