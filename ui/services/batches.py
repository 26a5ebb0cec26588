"""Checks a file of claims, a result for each row, in order."""

import hashlib
import json
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.domain.errors import FactdeskError, or_error
from engine.domain.progress import Report
from engine.domain.result import Result
from engine.domain.verdicts import ReasonerChoice
from engine.ingest.claim_cells import request_from_cells
from engine.ingest.claim_sheets import ClaimSheet, read_claim_sheet
from engine.ingest.fields import by_name
from engine.ingest.files import File, parse_json_line
from engine.ingest.requests import CheckRequest, request_from_row
from engine.ingest.sheets import CSV_SUFFIXES, EXCEL_SUFFIXES
from storage.accounts import OWNER, Person
from ui.services.checks import CheckService
from ui.services.parallel import Submit, check_all
from ui.views.sheets import left_out, results_sheet

SHEET_SUFFIXES = (*CSV_SUFFIXES, *EXCEL_SUFFIXES)
Row = dict[str, Any]


@dataclass(frozen=True)
class Batch:
    """The rows of a file of claims.

    `folder` is where the files that its rows name are. An uploaded batch has none, and so reads no
    file. `sheet` is the CSV or Excel sheet that it came from, if it did.
    """

    rows: Sequence[Row | FactdeskError]
    ids: Sequence[object]
    folder: Path | None
    sheet: ClaimSheet | None = None

    def request(self, place: int) -> CheckRequest | FactdeskError:
        """Returns a row's request, or the reason why it has none."""
        if isinstance(row := self.rows[place], FactdeskError):
            return row
        if self.sheet:
            return or_error(request_from_cells, row, self.sheet.headers, self.folder)
        return or_error(request_from_row, row, self.folder)

    def result_row(self, place: int, result: Result | FactdeskError) -> Row:
        """Returns a row's result or error as JSON, under the row's own id."""
        row_id = self.ids[place]
        if isinstance(result, Result):
            return result.as_json(row_id)
        return {"id": f"row-{place + 1}" if row_id is None else row_id, "error": str(result)}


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
    return or_error(lambda: by_name(parse_json_line(line, f"Line {number} of {name}")))


@dataclass(frozen=True)
class BatchService:
    """Checks files of claims."""

    checks: CheckService

    def run(
        self,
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
        requests = map(batch.request, range(start, len(batch.rows)))
        results = check_all(self.checks, requests, submit, choice, by, keep=keep)
        for place, result in enumerate(results, start):
            yield batch.result_row(place, result)
            report("Checking claims", place + 1, len(batch.rows))

    def write(
        self,
        claims: Path,
        out: Path,
        submit: Submit,
        choice: ReasonerChoice,
        report: Report,
        by: Person = OWNER,
    ) -> tuple[int, int]:
        """Checks a file into `out`, and gives how many rows there were and how many failed.

        A marker file lies beside `out` until the end, so that a stopped run can be resumed.
        """
        batch = read_batch(file := File.at(claims), claims.parent)
        if out.exists() and out.samefile(claims):
            raise FactdeskError("--out is the file of claims itself: name another file.")
        if not out.parent.is_dir():
            raise FactdeskError(f"There is no folder at {out.parent}.")
        # Earlier results are overwritten only once the models are there.
        version = self.checks.checker().version
        job = hashlib.sha256(file.data + f"{choice}{version}".encode()).hexdigest()
        marker = out.with_name(f".{out.name}.unfinished")
        suffix = out.suffix.lower()
        lines = out.with_name(f".{out.name}.jsonl") if suffix in SHEET_SUFFIXES else out
        try:
            is_resumed = marker.exists() and lines.exists() and marker.read_text() == job
            done = lines.read_bytes().rpartition(b"\n")[0].splitlines() if is_resumed else []
            failed = sum("error" in json.loads(line) for line in done)
            with lines.open("ab") as written:
                if lines.is_file():
                    written.truncate(sum(len(line) + 1 for line in done))
                    marker.write_text(job)
                for result in self.run(batch, submit, choice, report, by, start=len(done)):
                    written.write(json.dumps(result).encode() + b"\n")
                    written.flush()
                    failed += "error" in result
            if suffix in SHEET_SUFFIXES:
                results = [json.loads(line) for line in lines.read_bytes().splitlines()]
                out.write_bytes(results_sheet(batch.sheet, results, suffix))
                lines.unlink()
                if batch.sheet and (warning := left_out(batch.sheet, suffix)):
                    print(f"{out.name} {warning}", file=sys.stderr)
            marker.unlink(missing_ok=True)
        except OSError as error:
            raise FactdeskError(f"{out} cannot be written: {error.strerror}.") from error
        return len(batch.rows), failed
