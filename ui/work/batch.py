"""Checks a file of claims, a result for each line, in order."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from engine.errors import FactdeskError
from engine.progress import Report
from engine.readers.claims import claim_from_row
from engine.readers.fields import by_name
from engine.readers.files import numbered_lines, parse_json_line
from engine.types import Claim, ReasonerChoice
from ui.desk import Desk

Row = tuple[object, Claim | FactdeskError]


def read_batch(path: Path) -> list[Row]:
    """Each row's id, with its claim or the reason why it cannot be checked."""
    rows: list[Row] = []
    for number, line in numbered_lines(path):
        row_id = None
        try:
            row = parse_json_line(line, f"Line {number} of {path.name}")
            row_id = by_name(row).get("id")
            rows.append((row_id, claim_from_row(row)))
        except FactdeskError as error:
            rows.append((f"line-{number}" if row_id is None else row_id, error))
    if not rows:
        raise FactdeskError(f"{path.name} has no claims.")
    return rows


def run_batch(
    desk: Desk, rows: list[Row], choice: ReasonerChoice, report: Report, *, keep: bool = True
) -> Iterator[dict[str, Any]]:
    claims = (claim for _, claim in rows if isinstance(claim, Claim))
    results = desk.check_all(claims, choice, report, keep=keep)
    for done, (row_id, claim) in enumerate(rows, start=1):
        if isinstance(claim, Claim):
            yield next(results).as_json(row_id)
        else:
            yield {"id": row_id, "error": str(claim)}
        report("Checking claims", done, len(rows))
