"""The keyword index: FTS5 in SQLite, and tsvectors in PostgreSQL.

Each kind of document has a table of passages and one of whole documents, in which a document goes
under the id of its first passage. All can be made again from the documents.
"""

from collections.abc import Mapping
from functools import partial
from itertools import product
from typing import Any, Literal, get_args

from sqlalchemy import ColumnClause, Connection, column, inspect, select, table, text

from engine.domain.documents import DocumentKind
from engine.domain.evidence import Query
from engine.language.words import content_words
from storage.database import Database

Level = Literal["passages", "documents"]
TABLES = {
    (level, kind): f"keywords_{level}_{kind}"
    for level, kind in product(get_args(Level), get_args(DocumentKind))
}
DEPTH = 200
# In a large library a word in this many passages is passed over: scoring it would take longest,
# and tell least.
LARGE, COMMON = 20_000, 2500
IN_COLLECTION = (
    "IN (SELECT p.id FROM passages p JOIN documents d ON d.id = p.doc_id "
    "WHERE d.collection = :collection)"
)
TEXTS = {
    "passages": "SELECT p.id, d.title || ' ' || p.text AS body FROM passages p "
    "JOIN documents d ON d.id = p.doc_id WHERE p.id > :after AND d.kind = :kind AND p.text != ''",
    "documents": "SELECT p.id, d.title || ' ' || d.text AS body FROM passages p "
    "JOIN documents d ON d.id = p.doc_id WHERE p.id > :after AND d.kind = :kind "
    "AND p.id = (SELECT min(id) FROM passages WHERE doc_id = d.id)",
}
SQLITE = {
    "create": [
        "CREATE VIRTUAL TABLE {table} USING fts5(body, "
        "tokenize='porter unicode61 remove_diacritics 2')",
        "CREATE TRIGGER IF NOT EXISTS forget_{table} AFTER DELETE ON passages "
        "BEGIN DELETE FROM {table} WHERE rowid = old.id; END",
    ],
    "fill": ["INSERT INTO {table}(rowid, body) {texts}"],
    "purge": ["INSERT INTO {table}({table}) VALUES ('optimize')"],
    "count": ["SELECT count(*) FROM (SELECT 1 FROM {table}(:word) LIMIT :most)"],
    "best": [
        "SELECT rowid, -rank FROM {table}(:any) WHERE :collection = '' OR +rowid {within} "
        "ORDER BY rank LIMIT :most"
    ],
}
POSTGRESQL = {
    "create": [
        "CREATE TABLE {table} (id integer PRIMARY KEY REFERENCES passages ON DELETE CASCADE, "
        "body tsvector)",
        "CREATE INDEX ON {table} USING gin (body)",
    ],
    # A tsvector holds 1 MB. The passages' own table covers the rest of a longer document.
    "fill": [
        "INSERT INTO {table} SELECT id, to_tsvector('english', left(body, 200000)) FROM ({texts}) t"
    ],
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
        "WHERE :collection = '' OR id {within} GROUP BY id ORDER BY 2 DESC, id LIMIT :most"
    ],
}


class Keywords:
    """Keeps and searches the keyword tables, which it makes if any is missing."""

    def __init__(self, database: Database) -> None:
        self._database, self._sql = database, SQLITE if database.is_sqlite else POSTGRESQL
        with database.transaction() as connection:
            is_whole = set(TABLES.values()) <= set(inspect(connection).get_table_names())
        if not is_whole:
            with database.transaction(writes=True) as connection:
                self.rebuild(connection)

    def rebuild(self, connection: Connection) -> None:
        """Makes the tables again from the documents."""
        for level, kind in TABLES:
            connection.exec_driver_sql(f"DROP TABLE IF EXISTS {TABLES[level, kind]}")
            self._run(connection, "create", level, kind)
        self.fill(connection, after=0)

    def fill(self, connection: Connection, *, after: int) -> None:
        """Indexes the passages with an id above `after`, and their documents."""
        for level, kind in TABLES:
            self._run(connection, "fill", level, kind, after=after)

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
        # Quoted, and made of letters and digits alone, so no word can act as an operator.
        words = [f'"{word}"' for word in dict.fromkeys(content_words(query.text))]
        with self._database.transaction() as connection:
            if size > LARGE:
                count = partial(self._run, connection, "count", level, kind, most=COMMON)
                words = [word for word in words if count(word=word)[0][0] < COMMON]
            if not words:
                return {}
            asked = {"any": " OR ".join(words), "each": words, "collection": query.collection}
            rows = self._run(connection, "best", level, kind, **asked, size=size, most=DEPTH)
        return {key: score / rows[0][1] for key, score in rows}

    def _run(
        self, connection: Connection, task: str, level: Level, kind: DocumentKind, **values: Any
    ) -> list[Any]:
        rows: list[Any] = []
        for sql in self._sql[task]:
            filled = sql.format(table=TABLES[level, kind], texts=TEXTS[level], within=IN_COLLECTION)
            done = connection.execute(text(filled), {"kind": kind, **values})
            rows += done.all() if done.returns_rows else []
        return rows
