"""A claim from one row of a sheet, where people also type links and remarks to each other."""

import datetime as dt
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from engine.domain.errors import FactdeskError
from engine.ingest.documents import require_picture
from engine.ingest.files import File
from engine.ingest.requests import CheckRequest
from engine.language.remarks import LINK, CellKind, sort_evidence_cell
from engine.language.written_dates import parse_date

QUOTED_CHARACTERS = 80
# Two digits are a year only in "3 Mar 99" or "Mar-99". A bare 45 would be read as 2045.
HAS_YEAR = re.compile(r"\d{4}|\d\w*\W+\w+\W+\d|[a-z]-\d\d$", re.I)
NOT_EVIDENCE = {
    CellKind.POINTER: "Links and files named there are not opened, so paste the words themselves.",
    CellKind.REMARK: "It reads as a remark, not as a source's own words about the claim.",
}


def request_from_cells(
    cells: Mapping[str, str], headers: Mapping[str, str], folder: Path | None
) -> CheckRequest:
    """Builds a row's request. A date, picture or evidence cell that is of no use counts as empty.

    Its `unread` names each such cell by its header, and says why. `folder` is where the pictures
    are, and an uploaded sheet has none.
    """
    request = CheckRequest(cells["claim"], speaker=cells["speaker"])
    notes = []

    def note_unused(field: str, text: str, reason: object) -> None:
        shown = text if len(text) <= QUOTED_CHARACTERS else f"{text[:QUOTED_CHARACTERS]}…"
        notes.append(f"“{shown}” in the column “{headers[field]}” was not used. {reason}")

    try:
        request = replace(request, date=str(_date(cells["date"]) or ""))
    except FactdeskError as error:
        note_unused("date", cells["date"], error)

    pictures = []
    for name in filter(None, map(str.strip, cells["images"].split(";"))):
        try:
            pictures.append(_picture(name, folder))
        except FactdeskError as error:
            note_unused("images", name, error)

    if text := cells["evidence"]:
        kind = sort_evidence_cell(text, request.claim)
        if kind in NOT_EVIDENCE:
            note_unused("evidence", text, NOT_EVIDENCE[kind])
        else:
            request = replace(request, evidence=[text])
        if kind is CellKind.DOUBTFUL:
            request = replace(request, library=True)
            notes.append(
                f"The text in the column “{headers['evidence']}” may not be about the claim, so "
                "the library was searched too."
            )
    # Whoever gave evidence did not ask for the claim to be sent anywhere.
    has_evidence = bool(cells["evidence"] or cells["images"])
    return replace(request, pictures=pictures, unread=notes, stays_offline=has_evidence)


def _date(text: str) -> dt.date | None:
    if text and not HAS_YEAR.search(text):
        raise FactdeskError("It is not a date with a year: write it as YYYY-MM-DD.")
    return parse_date(text)


def _picture(name: str, folder: Path | None) -> File:
    if LINK.match(name):
        raise FactdeskError("Links are not opened, so save the picture and give its file.")
    if folder is None:
        raise FactdeskError("Only the command line reads a sheet's pictures.")
    file = File.at(folder / name)
    require_picture(file)
    return file
