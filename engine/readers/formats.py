"""One reader for each kind of file. Libraries are imported only for the kinds that come."""

import io
import re
from collections.abc import Callable

from bs4 import BeautifulSoup

from engine.errors import FactdeskError
from engine.readers.blocks import Block, Content
from engine.readers.claim_review import reviews_in
from engine.readers.corpus import CORPUS_SUFFIXES, read_corpus
from engine.readers.dating import stated_date
from engine.readers.fields import parse_date
from engine.readers.files import File
from engine.readers.html import html_blocks, read_html
from engine.readers.mail import read_mail
from engine.readers.sheets import CSV_SUFFIXES, EXCEL_SUFFIXES, read_sheets
from engine.readers.spellings import with_plain_dates, with_plain_numbers
from engine.readers.tables import table_blocks

FRONT_MATTER = re.compile(r"\A\s*--- *\n((?:[\w-]+:.*\n(?:(?: |- ).*\n)*)+)--- *\n")
HEADING = re.compile(r"\A\s*# +(.+?)[ #]*\n")
PAUSE_MILLISECONDS = 4000


def read_text(file: File) -> Content:
    text, fields = file.text(), {}
    if front := FRONT_MATTER.match(text):
        pairs = re.findall(r"^([\w-]+):(.*)", front[1], re.M)
        fields = {key.lower(): value.strip(" \"'") for key, value in pairs}
        text = text[front.end() :]
    title = fields.get("title", "")
    if not title and (heading := HEADING.match(text)) and text[heading.end() :].strip():
        title, text = heading[1], text[heading.end() :]
    date, publisher = parse_date(fields.get("date")), fields.get("source", "")
    return Content([Block(text)], title, date, publisher, fields.get("url", ""))


def read_word(file: File) -> Content:
    import mammoth

    archive = file.archive()
    markup = mammoth.convert_to_html(
        io.BytesIO(file.data), style_map="p[style-name='Title'] => h1", convert_image=lambda _: []
    ).value
    core = archive.read("docProps/core.xml") if "docProps/core.xml" in archive.namelist() else b""
    about = {tag.name: tag.get_text() for tag in BeautifulSoup(core, "xml").find_all()}
    blocks = html_blocks(markup)
    return Content(
        blocks,
        title=about.get("title") or (blocks[0].text if markup.startswith("<h1") and blocks else ""),
        date=stated_date(about.get("created", "")),
        publisher=about.get("creator", ""),
    )


def read_subtitles(file: File) -> Content:
    """A sentence runs on from cue to cue, and is cited by the cue in which it starts."""
    import pysubs2

    blocks, shown, ended = list[Block](), list[str](), 0
    for cue in pysubs2.SSAFile.from_string(file.text()).get_text_events():
        lines = [line.strip() for line in cue.plaintext.split("\n")]
        fresh = " ".join(line for line in lines if line not in shown)  # Rolling captions repeat.
        minutes, seconds = divmod(cue.start // 1000, 60)
        place = f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        has_ended = bool(shown) and shown[-1].endswith((".", "!"))
        is_apart = cue.start - ended > PAUSE_MILLISECONDS or has_ended
        blocks.append(Block(fresh, place, gap="\n\n" if is_apart else " "))
        shown, ended = lines, cue.end
    return Content(blocks)


def read_tables(file: File) -> Content:
    blocks, unread, sheets = list[Block](), list[str](), read_sheets(file)
    for sheet in sheets:
        dated, unclear = with_plain_dates(sheet)
        plain = with_plain_numbers(dated, file.name)
        blocks += table_blocks(plain, is_one_of_many=len(sheets) > 1)
        unread += [
            f'The date "{cell}" in row {number} of {file.name} can be read two ways, and was kept '
            "as text: write the dates as YYYY-MM-DD."
            for number, cell in unclear[:1]
        ]
    is_titled = len(sheets) == 1 and len(blocks) > 1 and not blocks[0].is_row
    return Content(blocks, blocks[0].text if is_titled else "", unread=unread)


def read_reviews(file: File) -> Content:
    if not (reviews := reviews_in(file.text())):
        raise FactdeskError(f"{file.name} holds no ClaimReview: give a corpus as .jsonl.")
    return Content(documents=reviews)


def read_page(file: File, url: str = "") -> Content:
    return read_html(file.text(is_html=True), url)


_READERS: dict[tuple[str, ...], Callable[[File], Content]] = {
    (".txt", ".text", ".md", ".markdown", ""): read_text,
    CORPUS_SUFFIXES: read_corpus,
    (".json", ".jsonld"): read_reviews,
    (".docx",): read_word,
    (".html", ".htm", ".xhtml"): read_page,
    (".eml",): read_mail,
    (".srt", ".vtt", ".ass", ".ssa"): read_subtitles,
    (*CSV_SUFFIXES, *EXCEL_SUFFIXES): read_tables,
}
READERS = {suffix: reader for suffixes, reader in _READERS.items() for suffix in suffixes}
