"""Takes the line numbers, running headers and page numbers out of text that was set in pages."""

import re
from collections import Counter
from itertools import pairwise

from engine.ingest.markup.flow import UNPRINTED

LINE_NUMBER = re.compile(r" {0,20}(\d\d?)(?= |$)")
PAGE_NUMBER = re.compile(r"[\W_]*(?:page )?\d+(?: of \d+)?[\W_]*", re.I)
GPO_PAGE = re.compile(r"\s*\[\[Page [\w ]+\]\]\s*")
FEWEST_NUMBERED, FEWEST_PAGES, EDGE_LINES = 20, 3, 2


def printed_lines(text: str) -> list[str]:
    """The text's own lines."""
    # Text taken from a PDF has a soft hyphen for the last hyphen of a line.
    text = UNPRINTED.sub("", text.replace("-\u00ad", "--").replace("\u00ad\n", "-\n"))
    pages = [page.split("\n") for page in text.split("\f")]
    lines = [line.rstrip() for line in _without_margins(pages) if not GPO_PAGE.fullmatch(line)]
    return _without_numbers(lines)


def _pattern(line: str) -> str:
    return re.sub(r"\d+", "0", " ".join(line.split()))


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
    found = {n: match for n, line in enumerate(lines) if (match := LINE_NUMBER.match(line))}
    numbered = set[int]()
    for above, below in pairwise(found):
        if int(found[below][1]) == int(found[above][1]) + 1 and below - above <= 3:
            numbered |= {above, below}
    cut = sum(lines[n][found[n].end() :].lstrip()[:1].islower() for n in numbered)
    filled = sum(map(bool, lines))
    if len(numbered) < max(FEWEST_NUMBERED, filled / 3) or cut < len(numbered) / 5:
        return lines
    others = Counter(_pattern(line) for n, line in enumerate(lines) if n not in numbered)
    kept = []
    for n, line in enumerate(lines):
        if n in numbered:
            kept.append((" " * found[n].end() + line[found[n].end() :]).rstrip())
        elif line and others[_pattern(line)] < FEWEST_PAGES and not PAGE_NUMBER.fullmatch(line):
            kept.append(line)
    return kept
