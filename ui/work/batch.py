"""Checks a file of claims, a result for each row, in order."""

import hashlib
import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.errors import FactdeskError
from engine.progress import Report
from engine.readers.claim_cells import claim_from_cells
from engine.readers.claim_sheets import ClaimSheet, read_claim_sheet
from engine.readers.claims import claim_from_row
from engine.readers.fields import by_name
from engine.readers.files import File, parse_json_line
from engine.readers.sheets import CSV_SUFFIXES, EXCEL_SUFFIXES
from engine.result import Result
from engine.types import Claim, ReasonerChoice
from storage.accounts import OWNER, Person
from ui.desk import Desk
from ui.work.many import Submit, check_all
from ui.work.sheets import left_out, results_sheet

SHEET_SUFFIXES = (*CSV_SUFFIXES, *EXCEL_SUFFIXES)
Row = dict[str, Any]


@dataclass(frozen=True)
class Batch:
    """The rows of a file of claims.

    `folder` is where its pictures are, and `sheet` what it was typed in, if it was.
    """

    rows: Sequence[Row | FactdeskError]
    ids: Sequence[object]
    folder: Path | None
    sheet: ClaimSheet | None = None

    def claims(self, start: int = 0) -> Iterator[Claim | FactdeskError]:
        """Each row's claim, or the reason why it has none."""
        for row in self.rows[start:]:
            try:
                if isinstance(row, FactdeskError):
                    yield row
                elif self.sheet:
                    yield claim_from_cells(row, self.sheet.headers, self.folder)
                else:
                    yield claim_from_row(row, self.folder)
            except FactdeskError as error:
                yield error


def read_batch(file: File, folder: Path | None = None) -> Batch:
    """Reads a sheet or a JSONL file of claims."""
    if file.suffix in SHEET_SUFFIXES:
        sheet = read_claim_sheet(file)
        batch = Batch(sheet.fields, [row["id"] for row in sheet.fields], folder, sheet)
    else:
        lines = {number: _parsed(number, line, file.name) for number, line in file.lines()}
        ids = [row.get("id") if isinstance(row, dict) else f"line-{n}" for n, row in lines.items()]
        batch = Batch(list(lines.values()), ids, folder)
    if not batch.rows:
        raise FactdeskError(f"{file.name} has no claims.")
    return batch


def _parsed(number: int, line: str, name: str) -> Row | FactdeskError:
    try:
        return by_name(parse_json_line(line, f"Line {number} of {name}"))
    except FactdeskError as error:
        return error


def run_batch(
    desk: Desk,
    batch: Batch,
    submit: Submit,
    choice: ReasonerChoice,
    report: Report,
    by: Person = OWNER,
    *,
    start: int = 0,
    keep: bool = True,
) -> Iterator[Row]:
    """Checks the rows from `start` on, and yields a result or an error for each."""
    results = check_all(desk, batch.claims(start), submit, choice, by, keep=keep)
    for place, result in enumerate(results, start):
        row_id = batch.ids[place]
        if isinstance(result, Result):
            yield result.as_json(row_id)
        else:
            yield {"id": f"row-{place + 1}" if row_id is None else row_id, "error": str(result)}
        report("Checking claims", place + 1, len(batch.rows))


def write_batch(
    desk: Desk, claims: Path, out: Path, submit: Submit, choice: ReasonerChoice, report: Report
) -> tuple[int, int]:
    """Checks a file into `out`, and gives how many rows there were and how many failed.

    A marker beside `out` stands until the end. While it does, the same command goes on.
    """
    batch = read_batch(file := File.at(claims), claims.parent)
    if out.exists() and out.samefile(claims):
        raise FactdeskError("--out is the file of claims itself: name another file.")
    if not out.parent.is_dir():
        raise FactdeskError(f"There is no folder at {out.parent}.")
    # Earlier results are overwritten only once the models are there.
    asked = hashlib.sha256(file.data + f"{choice}{desk.checker().version}".encode()).hexdigest()
    is_sheet, marker = (
        out.suffix.lower() in SHEET_SUFFIXES,
        out.with_name(f".{out.name}.unfinished"),
    )
    lines = out.with_name(f".{out.name}.jsonl") if is_sheet else out
    try:
        is_resumed = marker.exists() and lines.exists() and marker.read_text() == asked
        done = lines.read_bytes().rpartition(b"\n")[0].splitlines() if is_resumed else []
        failed = sum("error" in json.loads(line) for line in done)
        with lines.open("ab") as written:
            if lines.is_file():
                written.truncate(sum(len(line) + 1 for line in done))
                marker.write_text(asked)
            for result in run_batch(
                desk, batch, submit, choice, report, desk.operator(), start=len(done)
            ):
                written.write(json.dumps(result).encode() + b"\n")
                written.flush()
                failed += "error" in result
        if is_sheet:
            results = [json.loads(line) for line in lines.read_bytes().splitlines()]
            out.write_bytes(results_sheet(batch.sheet, results, out.suffix.lower()))
            lines.unlink()
            if batch.sheet and (warning := left_out(batch.sheet, out.suffix.lower())):
                print(f"{out.name} {warning}", file=sys.stderr)
        marker.unlink(missing_ok=True)
    except OSError as error:
        raise FactdeskError(f"{out} cannot be written: {error.strerror}.") from error
    return len(batch.rows), failed
