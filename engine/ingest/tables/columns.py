"""Gives each column its headers, and joins the columns that only space a table out."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from engine.ingest.tables.grid import BLANK, GridCell
from engine.ingest.tables.headers import is_numbering
from engine.ingest.tables.rows import SAMPLED_ROWS, TidyRow, kind_of
from engine.language.measures import header_measure, is_only_measure
from engine.language.table_words import BARE_TOTAL, PERIOD_LEAD, YEAR_HEADER

Headers = list[tuple[str, ...]]


def without_spacers(
    header: list[TidyRow], body: list[TidyRow]
) -> tuple[list[TidyRow], list[TidyRow], list[list[int]]]:
    """Joins neighbouring columns that have one header, and never two cells in a row.

    After the header and the body come the columns that each new one was made of.
    """
    header = [row for place, row in enumerate(header) if not (place and is_numbering(row))]
    groups = [[0]]
    names = _names(header, 0)
    taken = {place for place, row in enumerate(body) if row.cells[0].text}
    for column in range(1, len(body[0].cells)):
        own = _names(header, column)
        is_empty = not any(not body[place].is_lone for place in taken) if names < own else False
        places = {place for place, row in enumerate(body) if column in row.filled}
        if (own <= names or is_empty) and taken.isdisjoint(places):
            groups[-1].append(column)
            names, taken = names | own, taken | places
        else:
            groups.append([column])
            names, taken = own, places
    if len(groups) == len(body[0].cells):
        return header, body, groups
    return [_joined(row, groups) for row in header], [_joined(row, groups) for row in body], groups


def column_headers(header: Sequence[TidyRow]) -> tuple[Headers, list[str]]:
    """Each column's headers from the top down, and any words there on all figures' unit."""
    if not header:
        return [], []
    tiers = [[_plain(cell.text) for cell in row.cells] for row in header]
    width, measures, edges = len(tiers[0]), list[str](), set[int]()
    is_dated = [any(kind_of(tier[c]) in ("year", "period") for tier in tiers) for c in range(width)]
    for level, (row, tier) in enumerate(zip(header, tiers, strict=True)):
        named = [column for column in row.filled if column and tier[column]]
        below = [next(filter(None, column), "") for column in zip(*tiers[level + 1 :], strict=True)]
        is_merged = any(c and tier[c] and c not in row.filled for c in range(width))
        if len(named) == 1 and not is_merged and _is_about_all(tier[named[0]], is_dated):
            measures.append(tier[named[0]])
            tier[named[0]] = ""
        elif below and named and not is_merged:
            _spread(tier, named, below, edges)
        edges |= {column for column in range(1, width) if tier[column] != tier[column - 1]}
    headers = [tuple(dict.fromkeys(filter(None, column))) for column in zip(*tiers, strict=True)]
    corner = " ".join(headers[0])
    is_lead = PERIOD_LEAD.fullmatch(corner) or (corner.lower() == "year" and all(is_dated[1:]))
    if is_lead and any(is_dated[1:]):
        lead = (corner.replace(":", ","),)
        return [(), *(lead + h if is_dated[c] else h for c, h in enumerate(headers) if c)], measures
    if corner and is_only_measure(corner) and any(header_measure(corner)[:2]):
        return [(), *headers[1:]], [corner, *measures]
    return headers, measures


def count_labels(body: Sequence[TidyRow], headers: Headers) -> int:
    """How many columns from the left say what a row is about: those before its figures."""
    sample = [row for row in body[: 4 * SAMPLED_ROWS] if not row.is_lone]
    width = len(body[0].cells)
    for column in range(1, width):
        kinds = [row.kind(column) for row in sample]
        named = kinds.count("words") + kinds.count("period")
        is_dated = headers and column < width - 1 and YEAR_HEADER.search(" ".join(headers[column]))
        named += kinds.count("year") if is_dated else 0
        if kinds.count("figure") + kinds.count("missing") >= named:
            return column
    return 1


def with_labels_repeated(body: list[TidyRow], label_columns: int) -> list[TidyRow]:
    """Fills in a label that is written once, beside the first of the rows that it holds for."""
    rows = [row for row in body if not row.is_lone]
    grouping = 0
    while grouping < label_columns - 1 and rows:
        cells = [row.cells[grouping] for row in rows]
        repeats = any(
            a.text and a.text == b.text and not b.is_continued for a, b in pairwise(cells)
        )
        if repeats or not cells[0].text or sum(not cell.text for cell in cells) < len(cells) / 5:
            break
        grouping += 1
    if not grouping:
        return body
    totals = [row for row in rows if BARE_TOTAL.fullmatch(row.first.text)]
    filled, above = [], [BLANK] * grouping
    for row in body:
        blank = min(row.filled[0], grouping)
        is_grand_total = row is body[-1] and len(totals) == 1 and row is totals[0]
        if blank and not is_grand_total:
            row = replace(row, cells=[*above[:blank], *row.cells[blank:]])
        above = [BLANK] * grouping if row.is_lone else list(row.cells[:grouping])
        filled.append(row)
    return filled


def _names(header: Sequence[TidyRow], column: int) -> set[tuple[int, str]]:
    texts = enumerate(row.cells[column].text for row in header)
    return {(level, text) for level, text in texts if text}


def _joined(row: TidyRow, groups: list[list[int]]) -> TidyRow:
    cells = list[GridCell]()
    for group in groups:
        own = [column for column in group if column in row.filled]
        column = next((c for c in own or group if row.cells[c].text), group[0])
        cell = row.cells[column]
        # A label that starts a column further in is indented.
        steps = column - group[0] if not cells else 0
        cells.append(replace(cell, indent=cell.indent + steps) if steps else cell)
    return replace(row, cells=cells)


def _plain(header: str) -> str:
    return header.replace("_", " ").strip() if header.strip("-–—") else ""


def _is_about_all(text: str, is_dated: list[bool]) -> bool:
    """Whether a lone unit in the header, such as "(in millions)", is that of every column."""
    if not (is_only_measure(text) and header_measure(text).scale) or len(is_dated) < 3:
        return False
    return all(is_dated[1:]) or "in " in text.lower()


def _spread(tier: list[str], named: list[int], below: list[str], edges: set[int]) -> None:
    """Repeats a header over the columns that it spans without being merged."""
    width = len(tier)
    starts = [column for column in range(1, width) if below[column] == below[1]]
    groups = list(pairwise([*starts, width]))
    if len(groups) == len(named) > 1 and all(
        a <= c < b for c, (a, b) in zip(named, groups, strict=True)
    ):
        for column, (start, end) in zip(named, groups, strict=True):
            tier[start:end] = [tier[column]] * (end - start)
        return
    for column in named:
        text = tier[column]
        if not below[column]:
            continue
        for right in range(column + 1, width):
            # "Total" above "employed" is one header on two lines.
            is_wrapped = below[column].islower() and below[right][:1].isupper()
            if tier[right] or right in edges or not below[right] or is_wrapped:
                break
            tier[right] = text
        if len(named) == 1:
            for left in range(column - 1, 0, -1):
                if left + 1 in edges or kind_of(below[left]) not in ("year", "period"):
                    break
                tier[left] = text
