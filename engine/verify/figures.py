"""The figure verifier: code compares the numbers, dates and quoted words of what was read."""

from collections.abc import Sequence

import numpy as np

from engine.domain.documents import Passage
from engine.domain.evidence import RetrievedEvidence
from engine.domain.readings import Reading
from engine.language.cues import AFTER_AN_ARTICLE
from engine.language.pairs import make_pair
from engine.language.quantities import find_values
from engine.language.quotes import missing_quotations
from engine.language.value import Value


class FigureVerifier:
    """Compares figures. It cannot tell what one is about, so its readings ride on a text's edge."""

    def read(self, evidence: RetrievedEvidence, earlier: Sequence[Reading]) -> list[Reading]:
        """One reading for each text that was read."""
        texts = (reading for reading in earlier if reading.kind == "text" and reading.counted)
        return [
            compare_figures(evidence.statements[text.part], text.part, text.passages)
            for text in texts
        ]


def compare_figures(statement: str, part: int, passages: tuple[Passage, ...]) -> Reading:
    """Supports if every figure that was compared agrees, and refutes if any does not."""
    pair = make_pair(statement, passages)
    outcomes = {comparison.agrees for comparison in pair.comparisons}
    disagrees = False in outcomes
    agrees = True in outcomes and not disagrees
    worked = [comparison for comparison in pair.comparisons if not comparison.is_literal]
    values = [value for value in find_values(statement) if value.kind != "day"]
    dates = [value for value in values if value.kind == "date"]
    found = [value for value in find_values(pair.premise) if value.kind == "date"]
    is_other_date = any(found and not any(map(date.judge, found)) for date in dates)
    return Reading(
        kind="figures",
        part=part,
        passages=passages,
        chances=np.array([agrees, disagrees, not (agrees or disagrees)], np.float32),
        features=(
            True in outcomes,
            any(comparison.agrees for comparison in worked),
            disagrees,
            len(values) > len(pair.comparisons),
            any(date.judge(other) for date in dates for other in found),
            is_other_date,
            is_other_date and _counts_within_a_period(statement, values),
            bool(
                missing_quotations(statement, " ".join(passage.headed_text for passage in passages))
            ),
        ),
        working={
            passage: [str(line) for line in worked if line.figure in " ".join(passage.text.split())]
            for passage in passages
        },
    )


def _counts_within_a_period(statement: str, values: Sequence[Value]) -> bool:
    """As "sold 90 cars in 2021" does, and "the 90 m tower opened in 2021" does not."""
    periods = [value for value in values if value.kind == "date" and not value.is_bound]
    figures = [value for value in values if value.kind != "date"]
    return len(periods) == 1 and any(
        not AFTER_AN_ARTICLE.search(statement[: figure.start]) for figure in figures
    )
