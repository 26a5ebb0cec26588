"""Plain text and Markdown."""

import re

from engine.domain.blocks import Block
from engine.ingest.content import Content, OcrContext, own_date
from engine.ingest.files import File
from engine.ingest.html import html_blocks
from engine.ingest.markup.blocks import blocks_of
from engine.ingest.markup.markdown import markdown_html
from engine.ingest.markup.plain_text import text_items
from engine.language.fact_checks import names_a_fact_check
from engine.language.layout_words import can_end_paragraph
from engine.language.titles import is_section_name, is_title
from engine.language.written_dates import dateline, parse_date, published_date

# Not read as YAML, which refuses "title: Dues: a guide" and cuts "title: Item #4" short.
FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+) *\n((?:[\w-]+(?::| ?=).*\n(?:(?:[ #[]|- ).*\n|\n)*+)+)\1 *\n"
)
PUBLISHED_KEYS = ("published", "pubdate", "publishdate", "published_at", "date_published")
HEADING = re.compile(r"\A\s*# +(.+)\n")
MARKDOWN_SUFFIXES = (".md", ".markdown")
LONGEST_DATELINE = 40


def read_text(file: File, _: OcrContext) -> Content:
    """Parses text, with details from its front matter and a title from its first heading."""
    text, fields = file.text(), {}
    if front := FRONT_MATTER.match(text):
        pairs = re.findall(r"^([\w-]+)(?::| ?=)(.*)", front[2], re.M)
        fields = {key.lower(): value.strip(" \"'") for key, value in pairs}
        text = text[front.end() :]
    heading = HEADING.match(text)
    if file.suffix in MARKDOWN_SUFFIXES:
        blocks = html_blocks(markdown_html(text))
    elif heading:
        opening = Block(heading[1].rstrip(" #"), kind="heading", level=1)
        blocks = [opening, *text_blocks(text[heading.end() :])]
    else:
        blocks = text_blocks(text)
    published = next(filter(None, map(fields.get, PUBLISHED_KEYS)), "")
    date = parse_date(fields.get("date")) or published_date(published) or own_date(blocks)
    title, source, url = (fields.get(key, "") for key in ("title", "source", "url"))
    if not title and len(blocks) > 1:
        if heading and blocks[0].kind == "heading":
            title = blocks.pop(0).text
        elif _is_headline(*blocks[:2]):
            title = blocks[0].text
    is_fact_check, speaker = names_a_fact_check(title, [source], url), fields.get("speaker", "")
    stated = fields.get("date", ""), published
    return Content(
        blocks, title, date, source, url, is_fact_check, speaker=speaker, stated_dates=stated
    )


def text_blocks(text: str) -> list[Block]:
    """The blocks of text that has no markup, with its wrapped lines joined."""
    return blocks_of(text_items(text))


def _is_headline(first: Block, second: Block) -> bool:
    """An opening heading is the title, and so is a line above the dateline."""
    is_dated = len(second.text) < LONGEST_DATELINE and dateline(second.text) is not None
    is_line = "\n" not in first.text and not can_end_paragraph(first.text) and not first.caveat
    is_name = is_title(first.text) and not is_section_name(first.text)
    return is_name and (first.level == 1 or (is_line and is_dated))
