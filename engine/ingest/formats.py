"""The parser for each kind of file. A new format needs its file, and a line here."""

from collections.abc import Callable

from engine.domain.errors import FactdeskError
from engine.ingest.claim_review import read_reviews
from engine.ingest.content import Content, OcrContext
from engine.ingest.corpus import CORPUS_SUFFIXES, read_corpus
from engine.ingest.files import File
from engine.ingest.html import read_page
from engine.ingest.mail import read_mail
from engine.ingest.pdf import read_pdf
from engine.ingest.plain import read_text
from engine.ingest.sheets import CSV_SUFFIXES, EXCEL_SUFFIXES
from engine.ingest.spreadsheets import read_tables
from engine.ingest.subtitles import read_subtitles
from engine.ingest.word import read_word

PARSERS: dict[tuple[str, ...], Callable[[File, OcrContext], Content]] = {
    (".txt", ".text", ".md", ".markdown", ""): read_text,
    CORPUS_SUFFIXES: read_corpus,
    (".json", ".jsonld"): read_reviews,
    (".pdf",): read_pdf,
    (".docx",): read_word,
    (".html", ".htm", ".xhtml"): read_page,
    (".eml",): read_mail,
    (".srt", ".vtt", ".ass", ".ssa"): read_subtitles,
    (*CSV_SUFFIXES, *EXCEL_SUFFIXES): read_tables,
}
SAVE_AS = {
    ".doc": ".docx", ".odt": ".docx", ".rtf": ".docx", ".pages": ".docx", ".xls": ".xlsx",
    ".ods": ".xlsx", ".numbers": ".xlsx", ".msg": ".eml", ".pptx": ".pdf", ".ppt": ".pdf",
}  # fmt: skip


def parse(file: File, ocr_context: OcrContext) -> Content:
    """The file's content, or an error that says why it has none."""
    for suffixes, parser in PARSERS.items():
        if file.suffix in suffixes:
            with file.parsing():
                return parser(file, ocr_context)
    other = SAVE_AS.get(file.suffix)
    advice = f"save it as {other}" if other else "see the list of formats"
    raise FactdeskError(f"{file.name} is not of a kind that factdesk reads: {advice}.")
