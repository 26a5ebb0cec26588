"""The parser for each kind of file. A new format needs its file, and a line here."""

from collections.abc import Callable

from engine.domain.errors import FactdeskError
from engine.ingest.archives import read_zip
from engine.ingest.claim_review import read_reviews
from engine.ingest.content import Content, OcrContext
from engine.ingest.corpus import CORPUS_SUFFIXES, read_corpus
from engine.ingest.files import File
from engine.ingest.html import read_page
from engine.ingest.mail import read_mail
from engine.ingest.mailbox import read_mbox
from engine.ingest.open_document import read_odt
from engine.ingest.outlook import read_msg
from engine.ingest.pdf.document import read_pdf
from engine.ingest.plain import read_text
from engine.ingest.rich_text import read_rtf
from engine.ingest.slides import read_slides
from engine.ingest.spreadsheets import SHEET_SUFFIXES, read_tables
from engine.ingest.subtitles import read_subtitles
from engine.ingest.word import read_word

# Raise this when a parser reads a file better, so that stored files are read again.
PARSER_VERSION = 2
PARSERS: dict[tuple[str, ...], Callable[[File, OcrContext], Content]] = {
    (".txt", ".text", ".md", ".markdown", ""): read_text,
    CORPUS_SUFFIXES: read_corpus,
    (".json", ".jsonld"): read_reviews,
    (".pdf",): read_pdf,
    (".docx",): read_word,
    (".odt",): read_odt,
    (".rtf",): read_rtf,
    (".pptx",): read_slides,
    (".html", ".htm", ".xhtml"): read_page,
    (".eml",): read_mail,
    (".msg",): read_msg,
    (".mbox",): read_mbox,
    (".zip",): read_zip,
    (".srt", ".vtt", ".ass", ".ssa"): read_subtitles,
    SHEET_SUFFIXES: read_tables,
}
SAVE_AS = {".doc": ".docx", ".pages": ".docx", ".numbers": ".xlsx", ".ppt": ".pptx"}


def parse(file: File, ocr_context: OcrContext) -> Content:
    """The file's content, or an error that says why it has none."""
    for suffixes, parser in PARSERS.items():
        if file.suffix in suffixes:
            with file.parsing():
                return parser(file, ocr_context)
    other = SAVE_AS.get(file.suffix)
    advice = f"save it as {other}" if other else "see the list of formats"
    raise FactdeskError(f"{file.name} is not of a kind that factdesk reads: {advice}.")
