"""The text and tables of a web page, without its menus."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from bs4 import BeautifulSoup, Tag
from bs4.element import PageElement, PreformattedString

from engine.readers.blocks import Block, Content
from engine.readers.claim_review import reviews_in
from engine.readers.dating import stated_date
from engine.readers.tables import Sheet, table_blocks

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


def read_html(markup: str, url: str = "") -> Content:
    """A fact-check quotes the claim that it debunks, so it is never kept as evidence."""
    from trafilatura import extract_metadata

    scripts = BeautifulSoup(markup, "lxml").select('script[type="application/ld+json" i]')
    if reviews := [one for script in scripts for one in reviews_in(script.get_text(), url)]:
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
    page = BeautifulSoup(markup, "lxml")
    hidden = page.find_all(style=HIDDEN_STYLE)
    for tag in [*page.select(", ".join(filter(None, (UNSEEN, without)))), *hidden]:
        tag.extract()
    blocks, words, tables = list[Block](), list[str](), 0
    waiting: list[PageElement | None] = [None, page]  # None ends a block.
    while waiting:
        if (node := waiting.pop()) is None:
            if text := "\n".join(
                " ".join(one.split()) for one in "".join(words).split("\v")
            ).strip():
                blocks.append(Block(text))
            words.clear()
        elif not isinstance(node, Tag):
            words.append("" if isinstance(node, PreformattedString) else str(node))
        elif node.name == "br":
            words.append("\v")
        elif node.name == "table" and (rows := _rows(node)):
            tables += 1
            blocks += [replace(one, place=f"table {tables}, {one.place}") for one in rows]
            waiting += [None, node.caption, None]
        else:
            edge = [None] * (node.name in BLOCKS)
            waiting += [*edge, *reversed(node.contents), *edge]
    return blocks


def _rows(table: Tag) -> list[Block]:
    """Nothing, for a table that only lays the page out."""
    rows = [row.find_all(["th", "td"]) for row in table.find_all("tr")]
    if table.find("table") or len(rows) < 2 or max(map(len, rows)) < 2:
        return []
    if all(len(row) < 2 or [cell.name for cell in row] == ["th", "td"] for row in rows):
        return [
            Block(text, f"row {number}", is_row=len(text) < 900)
            for number, row in enumerate(rows, start=1)
            if (text := ": ".join(filter(None, map(_text, row))))
        ]
    grid = [(number, cells) for number, cells in enumerate(_grid(rows), start=1) if any(cells)]
    return list(table_blocks(Sheet("", grid)))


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
