"""The table verifier: it links a claim to a table, computes, and has a model check the link."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.domain.evidence import RetrievedEvidence
from engine.domain.protocols import Embedder, Encoder
from engine.domain.readings import DECIDES, Context, Reading
from engine.language.words import coverage
from engine.models.table_reader import TableReader


@dataclass(frozen=True)
class TableVerifier:
    """Reads before the text verifier, which passes over the rows of a table that has answered."""

    reader: TableReader
    word_vectors: Embedder
    verifier: Encoder

    def read(self, evidence: RetrievedEvidence, earlier: Sequence[Reading]) -> list[Reading]:
        """A reading of the whole claim, and of each part where that leaves the claim open."""
        if not evidence.tables:
            return []
        readings = self._read(evidence, 0)
        if not any(reading.decides >= DECIDES for reading in readings):
            for part in range(1, len(evidence.statements)):
                readings += self._read(evidence, part)
        return readings

    def _read(self, evidence: RetrievedEvidence, part: int) -> list[Reading]:
        # Polars takes a fifth of a second to load, which a desk without tables is spared.
        from engine.tables.answers import find_answer

        models = self.reader, self.word_vectors, self.verifier
        if not (answer := find_answer(evidence.statements[part], evidence.tables, *models)):
            return []
        sides, is_gap = [answer.supports, answer.refutes], answer.working.is_gap
        rows = [*filter(answer.frame.holds, evidence.passages)] if answer.is_meant else []
        if max(sides) < DECIDES:
            # A cell may hold the very words of the claim, which no sum would find.
            rows = [row for row in rows if coverage(evidence.statements[part], row.text) < 1]
        reading = Reading(
            kind="computed",
            part=part,
            passages=(answer.working,),
            chances=np.array([*sides, 1 - sum(sides)], np.float32),
            context=Context(
                is_verified=answer.is_meant, is_row=True, is_arithmetic=True, is_gap=is_gap
            ),
            supersedes=frozenset(rows),
        )
        return [reading]
