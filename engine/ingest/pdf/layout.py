"""Lays a page out as paragraphs and tables, in reading order."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from engine.ingest.pdf.charts import chart_labels
from engine.ingest.pdf.columns import regions
from engine.ingest.pdf.forms import with_labels
from engine.ingest.pdf.geometry import bounds, split_where
from engine.ingest.pdf.page import Page, Run, joined, lines_of
from engine.ingest.pdf.paragraphs import Paragraph, loose_text, paragraphs_of
from engine.ingest.pdf.tables.finding import with_tables
from engine.ingest.pdf.tables.found import FoundTable
from engine.ingest.pdf.tables.ruled import ruled_tables
from engine.language import typeset

Item = Paragraph | FoundTable

IN_CHART = "it is a chart's labels, which cannot be read without the chart"
IN_CONTENTS = "it is a table of contents"
FEWEST_ENTRIES = 3


def lay_out(page: Page, earlier: FoundTable | None) -> list[Item]:
    """A page's paragraphs and tables. It may open with the rest of an earlier table."""
    runs, floats = page.runs, list[Item]()
    for labels in chart_labels(runs, page.drawings):
        floats.append(loose_text(list(map(joined, lines_of(labels))), page, IN_CHART))
        runs = _without(runs, set(labels))
    for table, cells in ruled_tables(page, runs):
        floats.append(table)
        runs = _without(runs, cells)
    sideways = [run for run in runs if run.words[0].is_turned and run.length > 3]
    runs = with_labels(_without(runs, set(sideways)))
    places = {Run(*bounds([item]), base=item.middle): item for item in floats}
    items = list[Item]()
    for region in regions([*runs, *places], page.drawings.horizontals):
        for is_float, group in groupby(region, places.__contains__):
            if is_float:
                items += [places[run] for run in group]
            else:
                last = items[-1] if items else earlier
                items += _flow(_lines(group), page, last if isinstance(last, FoundTable) else None)
    return items + [loose_text([run], page, "") for run in sideways]


def _without(runs: Sequence[Run], taken: set[Run]) -> list[Run]:
    return [run for run in runs if run not in taken]


def _lines(runs: Iterable[Run]) -> list[list[Run]]:
    """Each field is a line of its own, so that an unticked box does not void its neighbours."""
    return [
        part
        for line in lines_of(runs)
        for part in split_where(line, lambda before, run: before.is_field or run.is_field)
    ]


def _flow(lines: list[list[Run]], page: Page, earlier: FoundTable | None) -> Iterator[Item]:
    start, end = _contents(lines)
    yield from _text_and_tables(lines[:start], page, earlier)
    if start < end:
        yield loose_text(list(map(joined, lines[start:end])), page, IN_CONTENTS)
    yield from _text_and_tables(lines[end:], page, None if end else earlier)


def _text_and_tables(
    lines: list[list[Run]], page: Page, earlier: FoundTable | None
) -> Iterator[Item]:
    text = list[Run]()
    for found in with_tables(lines, page, earlier):
        if isinstance(found, FoundTable):
            yield from paragraphs_of(text, page)
            yield found
            text = []
        else:
            text.append(found)
    yield from paragraphs_of(text, page)


def _contents(lines: list[list[Run]]) -> tuple[int, int]:
    """Where a table of contents starts and ends: titles that lead to rising page numbers."""
    entries = [
        number
        for number, line in enumerate(lines)
        if len(line) in (2, 3)
        and len(line[-1].text) < 6
        and typeset.PAGE_NUMBER.fullmatch(line[-1].text)
        and not typeset.is_figure(line[-2].text)
    ]
    if len(entries) < FEWEST_ENTRIES or 3 * len(entries) < entries[-1] - entries[0]:
        return 0, 0
    pages = [int(lines[n][-1].text) for n in entries if lines[n][-1].text.isdecimal()]
    rises = sum(after < before for before, after in pairwise(pages)) <= len(pages) // 8
    has_leaders = 2 * sum(lines[n][-2].words[-1].has_leader for n in entries) > len(entries)
    is_named = any(typeset.CONTENTS.fullmatch(line[0].text) for line in lines[: entries[0]])
    is_contents = pages and rises and (is_named or (has_leaders and len(entries) > 4))
    return (entries[0], entries[-1] + 1) if is_contents else (0, 0)
