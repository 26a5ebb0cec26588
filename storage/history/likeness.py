"""Finds the past claims that are nearest to a new one.

The signs of each claim's vector stay in memory, 48 bytes a claim, and pick out a few to compare.
"""

import threading
from collections.abc import Sequence

import numpy as np
from sqlalchemy import select, update

from engine.domain.protocols import Embedder
from engine.domain.vectors import Matrix
from engine.models.embedding import embed_queries
from storage.database import Database
from storage.packing import packed, unpacked
from storage.tables import checks, state, trails

SHORTLIST = 30
# E5 gives about 0.95 to two wordings of one claim, and under 0.9 to most claims on one subject.
SIMILAR = 0.915


def sketch(vector: Matrix) -> bytes:
    """Returns the signs of a vector's numbers, eight to a byte."""
    return np.packbits(vector > 0).tobytes()


class PastClaims:
    """Searches the history by meaning."""

    def __init__(self, database: Database) -> None:
        self._database, self._lock = database, threading.Lock()
        self._library, self._numbers, self._sketches = "", list[int](), bytearray()

    def nearest(self, vector: Matrix) -> Sequence[str]:
        """Returns the ids of similar checks: flagged ones, then the nearest, then the latest."""
        wanted = select(checks.c.check_id, checks.c.flagged, trails.c.vector)
        wanted = wanted.join(trails).where(checks.c.number.in_(self._shortlist(vector)))
        rows = self._database.fetch(wanted.order_by(checks.c.number.desc()))
        ranks = {
            row.check_id: (row.flagged is None, -round(cosine, 3))
            for row in rows
            if (cosine := float(unpacked(row.vector) @ vector)) >= SIMILAR
        }
        return sorted(ranks, key=ranks.__getitem__)

    def embed_again(self, embedder: Embedder) -> None:
        """Gives every past claim a new vector."""
        rows = self._database.fetch(select(trails.c.check_number, trails.c.statement))
        vectors = embed_queries([row.statement for row in rows], embedder) if rows else ()
        with self._database.transaction(writes=True) as connection:
            for (number, _), vector in zip(rows, vectors, strict=True):
                check = update(checks).where(checks.c.number == number)
                trail = update(trails).where(trails.c.check_number == number)
                connection.execute(check.values(sketch=sketch(vector)))
                connection.execute(trail.values(vector=packed(vector)))

    def _shortlist(self, vector: Matrix) -> list[int]:
        with self._lock, self._database.transaction() as connection:
            library = connection.scalar(select(state.c.value).where(state.c.name == "library"))
            if library != self._library:  # The data was restored from a backup.
                self._library, self._numbers, self._sketches = str(library), [], bytearray()
            last = self._numbers[-1] if self._numbers else 0
            newer = select(checks.c.number, checks.c.sketch).where(checks.c.number > last)
            for number, signs in connection.execute(newer.order_by(checks.c.number)):
                self._numbers.append(number)
                self._sketches += signs
            sought = np.frombuffer(sketch(vector), np.uint64)
            past = np.frombuffer(bytes(self._sketches), np.uint64).reshape(-1, len(sought))
            distances = np.bitwise_count(past ^ sought).sum(1, dtype=np.uint16)
            order = np.argsort(distances, kind="stable")
            # A claim that is checked every day would fill the list with its oldest checks.
            ties = np.flatnonzero(distances == distances.min(initial=len(vector)))[-SHORTLIST:]
            return [self._numbers[place] for place in {*order[:SHORTLIST], *ties}]
