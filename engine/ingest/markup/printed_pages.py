"""Takes the line numbers, running headers and page numbers out of text that was set in pages."""

import re
from collections import Counter

from engine.ingest.markup.flow import UNPRINTED
from engine.ingest.numbered_lines import PAGE_NUMBER, numbering_of

GPO_PAGE = re.compile(r"\s*\[\[Page [\w ]+\]\]\s*")
FEWEST_PAGES, EDGE_LINES = 3, 2


def printed_lines(text: str) -> list[str]:
    """The text's own lines."""
    # Text taken from a PDF has a soft hyphen for the last hyphen of a line.
    text = UNPRINTED.sub("", text.replace("-\u00ad", "--").replace("\u00ad\n", "-\n"))
    pages = [page.split("\n") for page in text.split("\f")]
    lines = [line.rstrip() for line in _without_margins(pages) if not GPO_PAGE.fullmatch(line)]
    return _without_numbers(lines)


def _without_margins(pages: list[list[str]]) -> list[str]:
    """A line that opens or closes most pages is a running header or footer."""
    if len(pages) < FEWEST_PAGES:
        return [line for page in pages for line in page]
    edges = []
    for page in pages:
        filled = [number for number, line in enumerate(page) if line.strip()]
        edges.append({n: _margin(page[n]) for n in filled[:EDGE_LINES] + filled[-EDGE_LINES:]})
    counts = Counter(margin for edge in edges for margin in set(edge.values()))
    running = {line for line, count in counts.items() if count >= max(FEWEST_PAGES, len(pages) / 2)}
    return [
        line
        for page, edge in zip(pages, edges, strict=True)
        for number, line in enumerate(page)
        if edge.get(number) not in running
    ]


def _margin(line: str) -> str:
    """The line less its page number. Other figures stay, as they tell a table's rows apart."""
    line = " ".join(line.split())
    return "0" if PAGE_NUMBER.fullmatch(line) else re.sub(r"(?i)\bpage \d+", "page", line)


def _without_numbers(lines: list[str]) -> list[str]:
    """A court's transcript numbers each line of a page. Unlike a list's, they cut sentences."""
    if not (numbering := numbering_of(lines)):
        return lines
    ends, margins = numbering
    cut = sum(lines[at][end:].lstrip()[:1].islower() for at, end in ends.items())
    if len(ends) < sum(map(bool, lines)) / 3 or cut < len(ends) / 5:
        return lines
    return [
        (" " * ends[at] + line[ends[at] :]).rstrip() if at in ends else line
        for at, line in enumerate(lines)
        if at not in margins
    ]
