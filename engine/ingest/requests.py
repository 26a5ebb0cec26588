"""What every interface asks for, and the one function that makes a claim of it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.domain.text import clean_text
from engine.ingest.content import NO_OCR, OcrContext
from engine.ingest.documents import ParsedFile, read_file, require_picture
from engine.ingest.fields import by_name, text_field
from engine.ingest.files import File, files_in
from engine.ingest.spreadsheets import SHEET_SUFFIXES
from engine.ingest.turns import with_turns
from engine.language.document_dates import date_fields
from engine.language.written_dates import parse_date


@dataclass(frozen=True)
class CheckRequest:
    """A claim as a person or a program gave it.

    Each piece of `evidence` is a text, or its fields as a batch row has them. `files` are judged as
    evidence, and `pictures` as pictures whatever their names. The rest are a Claim's own fields.
    """

    claim: str
    evidence: Sequence[object] = ()
    files: Sequence[File] = ()
    pictures: Sequence[File] = ()
    speaker: str = ""
    date: str = ""
    library: bool = False
    collection: str = ""
    only_earlier: bool = False
    unread: Sequence[str] = ()
    stays_offline: bool = False


def build_claim(request: CheckRequest, ocr_context: OcrContext = NO_OCR) -> Claim:
    """Reads the request's files, and gives the claim with all that it is to be judged on."""
    date, collection = parse_date(request.date), clean_text(request.collection)
    for file in request.pictures:
        require_picture(file)
    parsed = [
        read_sheet(file) if file.suffix in SHEET_SUFFIXES else read_file(file, file.id, ocr_context)
        for file in request.files
    ]
    attached = [picture for file in parsed for picture in file.pictures]
    pasted = [given_evidence(number, item) for number, item in enumerate(request.evidence, start=1)]
    return Claim(
        text=clean_text(request.claim).strip(),
        evidence=(*pasted, *(document for file in parsed for document in file.documents)),
        speaker=clean_text(request.speaker).strip(),
        date=date,
        use_library=request.library or bool(collection),
        pictures=(*attached, *map(File.as_picture, request.pictures)),
        collection=collection,
        only_earlier=request.only_earlier,
        unread=(*request.unread, *(problem for file in parsed for problem in file.problems)),
        stays_offline=request.stays_offline,
        originals={digest: data for file in parsed for digest, data in file.originals.items()},
    )


@lru_cache(maxsize=2)
def read_sheet(file: File) -> ParsedFile:
    """Reads a sheet once for all the claims in a row that come with it."""
    return read_file(file, file.id)


def request_from_row(row: Mapping[str, Any], folder: Path | None = None) -> CheckRequest:
    """The request in a row of a batch. No field is read that could be a label.

    `folder` is where its files are. An uploaded row has none, and so names no file.
    """
    row = by_name(row)
    if "claim" not in row:
        raise FactdeskError('The row has no "claim" field.')

    def listed(name: str) -> list[Any]:
        items = row.get(name) or []
        return items if isinstance(items, list) else [items]

    def files(name: str) -> Iterator[File]:
        for path in listed(name):
            if folder is None or not isinstance(path, str):
                raise FactdeskError(
                    f'"{name}" must list files, and only the command line reads them.'
                )
            yield from map(File.at, files_in(folder / path))

    claim, speaker, date = (text_field(row, name) for name in ("claim", "speaker", "date"))
    return CheckRequest(
        claim, listed("evidence"), [*files("files")], [*files("images")], speaker, date
    )


def given_evidence(number: int, item: object) -> Document:
    """A piece of pasted evidence: a text, or its fields."""
    fields = by_name(item) if isinstance(item, dict) else {"text": item}
    if "text" not in fields:
        raise FactdeskError(f'Evidence item {number} has no "text" field.')
    pasted = Document.plain(
        text_field(fields, "text"),
        id=f"given-{number}",
        title=text_field(fields, "title"),
        question=text_field(fields, "question"),
        url=text_field(fields, "url"),
        **date_fields(text_field(fields, "date")),
    )
    return with_turns(pasted)
