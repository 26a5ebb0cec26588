"""Works out which columns each text in an unruled table's header stands over."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, product

from engine.ingest.pdf.geometry import Rect, around, split_where
from engine.ingest.pdf.page import Page, Run
from engine.ingest.pdf.tables.columns import nearest, split_by_column, under
from engine.ingest.pdf.tables.found import Line
from engine.language import typeset

WIDEST_SET = 12


@dataclass(eq=False)
class Header:
    """A header's lines, and the columns that it names."""

    runs: list[Run]
    span: range


def spans_of(
    line: Line, columns: Sequence[Rect], stacks: list[list[Header]], page: Page
) -> Iterator[tuple[Run, range]]:
    """Each text of a line with its columns. Texts that share a rule share the columns over it."""
    ruled = [(run, _ruled_span(run, columns, stacks, page)) for run in line]
    for group in split_where(ruled, lambda one, other: one[1] != other[1]):
        runs, span = [run for run, _ in group], group[0][1]
        if span and len(runs) == 1:
            yield runs[0], span
            continue
        if nearest(runs[0], columns) == 0 and len(under(runs[0], columns)) < 2 and not span:
            yield runs.pop(0), range(1)
        free = span or range(1, len(columns))
        even = _even_shares(runs, free, columns, stacks, is_ruled=bool(span))
        for is_even, neighbours in groupby(runs, even.__contains__):
            if is_even:
                yield from ((run, even[run]) for run in neighbours)
                continue
            parts = [part for run in neighbours for part in _parted(run, columns, stacks)]
            place = nearest(parts[0], columns)
            start = max([free.start, *(share.stop for share in even.values() if share[0] < place)])
            stop = min([free.stop, *(share.start for share in even.values() if share[0] > place)])
            yield from _shared(parts, range(start, stop), columns, stacks, bool(span))


def _even_shares(
    runs: list[Run],
    span: range,
    columns: Sequence[Rect],
    stacks: list[list[Header]],
    *,
    is_ruled: bool,
) -> dict[Run, range]:
    """Where the headers below repeat in sets, and each set has one text over it, those sets."""
    below = [stacks[n][0].runs[-1].text if stacks[n] else str(n) for n in span]
    spanning = [run for run in runs if not _is_first_line(run, stacks[nearest(run, columns)])]
    places = {run: nearest(run, columns) for run in spanning}
    best = dict[Run, range]()
    for size, start in product(range(2, min(WIDEST_SET, len(span) // 2) + 1), range(WIDEST_SET)):
        names, shares = below[start : start + size], dict[Run, range]()
        for first in range(start, len(span), size) if len(set(names)) > 1 else ():
            share = span[first : first + size]
            over = [run for run in spanning if places[run] in share]
            if below[first : first + size] != names or len(over) != 1:
                break
            shares[over[0]] = share
        # The first lines of wrapped headers repeat too, but spanning ones differ.
        if len(shares) > max(1, len(best)) and (is_ruled or len({run.text for run in shares}) > 1):
            best = shares
    return best


def _ruled_span(
    run: Run, columns: Sequence[Rect], stacks: list[list[Header]], page: Page
) -> range | None:
    """The columns of the rule that parts a text from the headers below, or of the box it is in."""
    below = stacks[nearest(run, columns)]
    lowest = below[0].runs[0].middle if below else run.base
    rules = [
        rule
        for rule in page.drawings.horizontals
        if run.base < rule.top < min(lowest, run.base + 1.6 * run.size)
        and rule.left < run.centre < rule.right
    ]
    if not rules:
        return None
    sides = [rule.left for rule in page.drawings.verticals if rule.top < run.middle < rule.bottom]
    left = max([rules[0].left, *(x for x in sides if x < run.centre)])
    right = min([rules[0].right, *(x for x in sides if x > run.centre)])
    inside = [n for n, column in enumerate(columns) if left < column.centre < right]
    if nearest(run, columns) == 0 and len(under(run, columns)) < 2:
        return None
    inside = [n for n in inside if n or run.left < columns[0].right]
    return range(inside[0], inside[-1] + 1) if inside else None


def _parted(run: Run, columns: Sequence[Rect], stacks: list[list[Header]]) -> list[Run]:
    """The headers of narrow columns may stand no further apart than words."""
    parts = split_by_column(run, columns)
    if len(parts) == 1 or len(under(run, columns)) < 2:
        return [run]
    if any(len(header.span) > 1 for place in parts for header in stacks[place][:1]):
        return [run]
    for place, part in parts.items():
        marks = [columns[place], *(header.runs[0] for header in stacks[place][:1])]
        offsets = [
            offset
            for mark in marks
            for offset in (
                part.left - mark.left,
                part.centre - mark.centre,
                part.right - mark.right,
            )
        ]
        is_lowest = not any(stacks)
        is_aligned = min(map(abs, offsets)) <= (1.2 if is_lowest else 0.6) * run.size
        if not (is_aligned or all(typeset.is_figure(other.text) for other in parts.values())):
            return [run]
    return list(parts.values())


def _shared(
    runs: list[Run],
    span: range,
    columns: Sequence[Rect],
    stacks: list[list[Header]],
    is_ruled: bool,
) -> Iterator[tuple[Run, range]]:
    """Shares columns out among texts, by where their middles are."""
    own = [nearest(run, columns) for run in runs]
    free = span.start
    for index, run in enumerate(runs):
        covered = under(run, columns) or [own[index]]
        following = runs[index + 1 : index + 2]
        stop = min([span.stop, *((under(r, columns) or [own[index + 1]])[0] for r in following)])
        share = range(own[index], own[index] + 1)
        if is_ruled or _stands_over_several(run, columns, stacks):
            share = _centred(run, range(free, stop), covered, columns, stacks) or share
        free = share.stop
        yield run, share


def _is_first_line(run: Run, stack: list[Header]) -> bool:
    below = stack[0].runs[0] if stack and len(stack[0].span) == 1 else None
    is_tight = below and below.base - run.base < 1.3 * run.size
    return bool(below and is_tight and typeset.starts_lower(below.text) and below.length < 4)


def _stands_over_several(run: Run, columns: Sequence[Rect], stacks: list[list[Header]]) -> bool:
    """Not the first line of one column's header, which is aligned with the line below it."""
    stack = stacks[nearest(run, columns)]
    if not stack:
        return sum(columns[n].overlap(run) > run.size for n in under(run, columns)) > 1
    line = stack[0].runs[0]
    offsets = (run.left - line.left, run.centre - line.centre, run.right - line.right)
    return min(map(abs, offsets)) > 0.6 * run.size or len(stack[0].span) > 1


def _centred(
    run: Run, free: range, covered: list[int], columns: Sequence[Rect], stacks: list[list[Header]]
) -> range | None:
    """The widest set of columns that a text is centred over, or else those that it covers."""
    stack = stacks[nearest(run, columns)]
    if stack and len(stack[0].span) > 1:
        below = stack[0].runs[0]
        if abs(below.centre - run.centre) < run.size and below.base - run.base < 1.4 * run.size:
            return stack[0].span
    extents = [
        around([column, *(h.runs[-1] for h in stack[-1:] if len(h.span) == 1)])
        for column, stack in zip(columns, stacks, strict=True)
    ]
    options = [
        (abs((extents[first].left + extents[last].right) / 2 - run.centre), range(first, last + 1))
        for first in range(free.start, covered[0] + 1)
        for last in range(covered[-1], free.stop)
    ]
    close = [span for offset, span in options if offset < 1.2 * run.size]
    return max(close, key=len) if close else min(options, key=lambda o: o[0], default=(0, None))[1]
