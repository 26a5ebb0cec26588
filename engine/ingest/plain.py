"""Plain text and Markdown."""

import re

from engine.domain.blocks import Block
from engine.ingest.content import Content, OcrContext
from engine.ingest.files import File
from engine.language.written_dates import parse_date

# Not read as YAML, which refuses "title: Dues: a guide" and cuts "title: Item #4" short.
FRONT_MATTER = re.compile(r"\A\s*--- *\n((?:[\w-]+:.*\n(?:(?: |- ).*\n)*)+)--- *\n")
HEADING = re.compile(r"\A\s*# +(.+?)[ #]*\n")


def read_text(file: File, _: OcrContext) -> Content:
    """Parses text, with details from its front matter and a title from its first heading."""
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
