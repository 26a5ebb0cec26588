"""Works out the columns of a table that has no rules between them."""

from collections.abc import Sequence
from itertools import chain

from engine.ingest.pdf.geometry import Rect
from engine.ingest.pdf.page import Run
from engine.ingest.pdf.tables.found import Line
from engine.language import typeset


def columns_of(body: Sequence[Line], header: Line) -> list[Rect]:
    """Where the columns stand. The fullest rows say most, and the header's last line least."""
    rows = sorted((line for line in body if len(line) > 1), key=len, reverse=True)
    columns: list[Rect] = []
    for piece in chain(*rows):
        _widen(columns, piece)
    columns += [Rect(p.left, 0, p.right, 0) for p in header if not under(p, columns)]
    columns.sort(key=lambda column: column.left)
    # A cell that is aligned otherwise than its neighbours makes a column that they never share.
    lines_in = [set[int]() for _ in columns]
    for number, line in enumerate([*rows, header]):
        for piece in line:
            for index in under(piece, columns):
                lines_in[index].add(number)
    for index in range(len(columns) - 1):
        is_label = index == 0 and lines_in[1] == {len(rows)}
        if lines_in[index].isdisjoint(lines_in[index + 1]) and not is_label:
            columns[index + 1].left = columns[index].left
            lines_in[index + 1] |= lines_in[index]
            lines_in[index] = set()
    return [column for column, lines in zip(columns, lines_in, strict=True) if lines]


def _widen(columns: list[Rect], piece: Run) -> None:
    found = [column for column in columns if column.overlap(piece) > 0]
    if not found:
        columns.append(Rect(piece.left, 0, piece.right, 0))
    elif len(found) == 1:
        found[0].left = min(found[0].left, piece.left)
        found[0].right = max(found[0].right, piece.right)


def under(piece: Rect, columns: Sequence[Rect]) -> list[int]:
    """The columns that a piece overlaps."""
    return [index for index, column in enumerate(columns) if column.overlap(piece) > 0]


def nearest(piece: Rect, columns: Sequence[Rect]) -> int:
    """The column that a piece overlaps most, or else is closest to."""
    return max(range(len(columns)), key=lambda index: columns[index].overlap(piece))


def fits(lines: Sequence[Line], columns: Sequence[Rect]) -> bool:
    """Whether each piece of each row stands in a column of its own."""
    for line in (line for line in lines if len(line) > 1):
        places = [under(piece, columns) for piece in line]
        if any(len(place) != 1 for place in places) or len(set(chain(*places))) < len(line):
            return False
    return 2 * max(map(len, lines)) > len(columns)


def split_by_column(piece: Run, columns: Sequence[Rect]) -> dict[int, Run]:
    """A piece's words, by the column that each is in."""
    places = [nearest(word, columns) for word in piece.words]
    return {
        place: Run.of([w for w, at in zip(piece.words, places, strict=True) if at == place])
        for place in places
    }


def placed(line: Line, columns: Sequence[Rect]) -> dict[int, list[Run]]:
    """A body line's pieces by column. Cells that are set so close as to run together are parted."""
    cells: dict[int, list[Run]] = {}
    for piece in line:
        spanned = under(piece, columns)
        parts = {spanned[0] if spanned else nearest(piece, columns): piece}
        if len(spanned) > 1 and len(line) > 1:
            split = split_by_column(piece, columns)
            starts_cell = [
                typeset.is_value(part.text) or abs(part.left - columns[place].left) < 1
                for place, part in split.items()
            ]
            parts = split if all(starts_cell[1:]) else parts
        for place, part in parts.items():
            cells.setdefault(place, []).append(part)
    return cells
