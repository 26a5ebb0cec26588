"""The text and tables of a web page, without its menus."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bs4 import BeautifulSoup, Tag
from bs4.element import PageElement, PreformattedString

from engine.domain.blocks import Block, BlockKind
from engine.domain.locations import Location
from engine.ingest.claim_review import reviews_in
from engine.ingest.content import Content, OcrContext
from engine.ingest.files import File
from engine.ingest.tables.blocks import grid_blocks
from engine.ingest.tables.grid import GridCell, GridRow
from engine.language.written_dates import stated_date

UNSEEN = "head, script, style, template, noscript, svg, del, [hidden], [aria-hidden=true]"
FURNITURE = (
    "nav, aside, button, select, dialog, body > header, footer, [role=navigation], #comments, "
    ".comments, .cookie-banner"
)
BLOCKS = frozenset(
    """address article blockquote caption dd div dt figcaption h1 h2 h3 h4 h5 h6 header hr li main p
    pre section td th title tr""".split()  # noqa: SIM905
)
HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
FACT_CHECK = re.compile(
    r"^\W*fact.?check\b|[|:–-] *[\w ]*(?:fact.?check(?:ing)?|snopes)[\w. ]*$", re.I
)
MOST_SPANNED = 100
KINDS: dict[str, BlockKind] = {"li": "list_item"}
KINDS |= {f"h{level}": "heading" for level in range(1, 7)}


class _Edge(NamedTuple):
    """Ends a block, and starts one of this kind."""

    kind: BlockKind = "paragraph"


def read_page(file: File, _: OcrContext) -> Content:
    """Parses a web page. A fact-check quotes the claim that it debunks, so it is no evidence."""
    from trafilatura import extract_metadata

    markup, url = file.text(is_html=True), file.url
    scripts = BeautifulSoup(markup, "lxml").select('script[type="application/ld+json" i]')
    if reviews := [review for tag in scripts for review in reviews_in(tag.get_text(), url)]:
        return Content(documents=reviews)
    about = extract_metadata(
        markup, url or None, {"original_date": True, "extensive_search": False}
    )
    title = about.title or ""
    return Content(
        html_blocks(markup, without=FURNITURE),
        title=title,
        date=stated_date(about.date or ""),
        publisher=about.sitename or "",
        url=url or about.url or "",
        is_fact_check=bool(FACT_CHECK.search(title) or "schema.org/ClaimReview" in markup),
    )


def html_blocks(markup: str, without: str = "") -> list[Block]:
    """The blocks that a reader sees, less the elements that the CSS selector `without` names."""
    page = BeautifulSoup(markup, "lxml")
    hidden = page.find_all(style=HIDDEN_STYLE)
    for tag in [*page.select(", ".join(filter(None, (UNSEEN, without)))), *hidden]:
        tag.extract()
    blocks, words, tables = list[Block](), list[str](), 0
    kind: BlockKind = "paragraph"
    waiting: list[PageElement | _Edge] = [_Edge(), page]
    while waiting:
        if isinstance(node := waiting.pop(), _Edge):
            lines = (" ".join(line.split()) for line in "".join(words).split("\v"))
            if text := "\n".join(lines).strip():
                blocks.append(Block(text, kind=kind))
            words, kind = [], node.kind
        elif not isinstance(node, Tag):
            words.append("" if isinstance(node, PreformattedString) else str(node))
        elif node.name == "br":
            words.append("\v")
        elif node.name == "table" and (table := _table(node, tables + 1)):
            blocks += table
            tables += 1
            waiting += [_Edge(), node.caption or _Edge(), _Edge()]
        elif node.name in BLOCKS:
            waiting += [_Edge(), *reversed(node.contents), _Edge(KINDS.get(node.name, "paragraph"))]
        else:
            waiting += reversed(node.contents)
    return blocks


def _table(table: Tag, number: int) -> list[Block]:
    """A table's blocks, or none if it only lays the page out."""
    rows = [row.find_all(["th", "td"]) for row in table.find_all("tr")]
    if table.find("table") or len(rows) < 2 or max(map(len, rows)) < 2:
        return []
    grid = [
        GridRow([GridCell(text) for text in cells], Location(table=number, range=f"{row}:{row}"))
        for row, cells in enumerate(_grid(rows), start=1)
    ]
    return grid_blocks(grid)


def _text(cell: Tag) -> str:
    for edge in cell.find_all(["br", "p", "li", "div"]):
        edge.insert_after(" ")
    return " ".join(cell.get_text().split())


def _grid(rows: Sequence[Sequence[Tag]]) -> Iterator[list[str]]:
    """A cell that spans several is repeated in each."""
    above: dict[int, tuple[str, int]] = {}
    for row in rows:
        cells = {column: held for column, held in above.items() if held[1] > 0}
        column = 0
        for cell in row:
            text = _text(cell)
            for _ in range(_span(cell, "colspan")):
                while column in cells:
                    column += 1
                cells[column] = text, _span(cell, "rowspan")
        above = {column: (text, left - 1) for column, (text, left) in cells.items()}
        yield [cells.get(column, ("", 0))[0] for column in range(max(cells, default=0) + 1)]


def _span(cell: Tag, name: str) -> int:
    written = str(cell.get(name, "1")).strip()
    return min(MOST_SPANNED, max(1, int(written[:4]))) if written.isdecimal() else 1
