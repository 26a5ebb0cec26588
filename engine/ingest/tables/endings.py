"""Finds where a table ends: at its notes, or at the header of the next."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from engine.ingest.tables.headers import is_unit_row
from engine.ingest.tables.rows import TidyRow, is_checklist
from engine.language.layout_words import ANSWER
from engine.language.table_words import LABEL_HEADER, NOTE, QUANTITY_HEADER

LONGEST_LABEL = 200


def is_note(row: TidyRow) -> bool:
    """Whether the row is a note. Its mark or "Source:" may have a cell of its own."""
    if row.is_lone:
        return bool(NOTE.match(row.first.text)) or len(row.first.text) > LONGEST_LABEL
    is_pair = len(row.filled) == 2 and row.kind(row.filled[1]) == "words"
    return is_pair and len(row.cells) > 2 and bool(NOTE.fullmatch(row.first.text))


def body_end(rows: list[TidyRow], start: int, header: list[TidyRow], figures: set[int]) -> int:
    """The place after a table's last row. Lone rows at its end are notes, or the next's titles."""
    corner = min(row.filled[0] for row in rows[start - len(header) : start + 5])
    names = {row.cells[corner].text for row in header} - {""}
    figures, last, has_gap = figures - {corner}, None, False
    for place in range(start, len(rows)):
        row = rows[place]
        has_gap = has_gap or row.follows_gap
        if row.is_lone or is_note(row):
            if row.is_lone and row.filled[0] > corner and row.kind(row.filled[0]) == "figure":
                last = place
            continue
        label = row.cells[corner].text
        if last is not None:
            if (
                label in names
                and not row.cells[corner].is_continued
                and (has_gap or not row.has_figure)
            ):
                break
            is_titled = place > last + 1 and not header
            if is_titled and (has_gap or label == rows[start].first.text):
                break  # With no header, a title is all that names a table.
            is_set_off = has_gap or place > last + 1
            is_worded = len(figures) > 1 and all(row.cells[c].text[:1].isupper() for c in figures)
            is_set_off = is_set_off or _names_columns(rows, start, place, figures)
            if is_set_off or is_worded or not label or row.first.is_header or row.first.is_bold:
                following = [other for other in rows[place + 1 : place + 5] if not other.is_lone]
                if following and _is_header(row, rows[last], following[0], figures, is_set_off):
                    break
        last, has_gap = place, False
    if last is None:
        return start
    has_choices = header and sum(bool(ANSWER.fullmatch(text)) for text in header[-1].texts) > 1
    if has_choices or is_checklist(rows[start : last + 1]):
        # In a form, a statement that nobody answered is still a row.
        unanswered = takewhile(lambda row: not (row.follows_gap or is_note(row)), rows[last + 1 :])
        return last + 1 + sum(1 for _ in takewhile(lambda row: row.is_lone, unanswered))
    return len(rows) if last + 2 == len(rows) and _is_bare_label(rows[-1], rows[last]) else last + 1


def _names_columns(rows: Sequence[TidyRow], start: int, place: int, figures: set[int]) -> bool:
    """Whether a row of words among figures is "Village, Dentists", and not "Corn, Closed".

    It is if it names a kind of thing or a quantity, or if the first labels come again below it.
    """
    row, below = rows[place], rows[place + 1 : place + 3]
    is_worded = bool(figures) and all(row.kind(column) == "words" for column in figures)
    if not (is_worded and below and below[0].has_figure):
        return False
    again = [other.first.text for other in below]
    is_repeated = again == [other.first.text for other in rows[start : start + 2]]
    is_named = is_repeated or bool(QUANTITY_HEADER.fullmatch(row.texts[-1]))
    return bool(LABEL_HEADER.fullmatch(row.first.text)) or (
        is_named and row.first.text not in again and len(row.filled) == 2
    )


def _is_bare_label(row: TidyRow, above: TidyRow) -> bool:
    """A last row without values is still a row."""
    is_short = len(row.first.text.split()) <= 3 and not row.first.text.endswith(".")
    return is_short and row.filled == above.filled[:1] and not (row.follows_gap or is_note(row))


def _is_header(
    row: TidyRow, above: TidyRow, below: TidyRow, figures: set[int], is_set_off: bool
) -> bool:
    """Whether a row that stands out from those above heads a new table."""
    if row.is_marked_header and not (above.is_marked_header or row.has_figure):
        return True
    if row.has_figure:
        return False
    if is_unit_row(row) and figures:
        return True
    valued = [column for column in row.filled if column in figures]
    kinds, names = {row.kind(c) for c in valued}, {row.cells[c].text for c in valued}
    is_bold = row.is_bold and not (above.is_bold or below.is_bold)
    if "missing" in kinds:
        return False
    if kinds == {"year"}:
        years = [int(name[:4]) for name in names]
        is_run = len(years) > 1 and max(years) - min(years) < 2 * len(years)
        return is_run or (is_set_off and is_bold)
    if valued:
        is_named = is_bold or len(names) > 1 or (is_set_off and not min(names).islower())
        return row.follows_gap or (is_named and (is_set_off or below.has_figure))
    return is_set_off and (is_bold or any(_new_figures(row, above, below)))


def _new_figures(row: TidyRow, above: TidyRow, below: TidyRow) -> Iterator[bool]:
    for column in row.filled[1:]:
        is_named = row.kind(column) != "missing" and above.kind(column) in ("words", "blank")
        yield is_named and below.kind(column) == "figure"
