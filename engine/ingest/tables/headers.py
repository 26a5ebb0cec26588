"""Finds where a table's header starts, and how many rows it has."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from engine.ingest.tables.rows import SAMPLED_ROWS, TidyRow, figure_columns, is_checklist, kind_of
from engine.language.answers import is_denial
from engine.language.layout_words import ANSWER, YES_OR_NO
from engine.language.measures import is_only_measure
from engine.language.table_words import ABOUT_THE_FILE, ATTRIBUTE, LABEL_HEADER, NOTE

PREAMBLE_ROWS, DEEPEST_HEADER = 20, 8


def header_start(rows: Sequence[TidyRow], place: int) -> int:
    """The first row of the next table from `place` on, after its titles and details of the file."""
    start = place
    while start < len(rows) and (rows[start].is_lone or (place and _is_noted(rows[start]))):
        start += 1
    if start == len(rows):
        return start
    if rows[start].is_ticked:
        # The sentences above a checklist's first tick are its rows, and not its titles.
        while start > place and rows[start - 1].first.text.endswith("."):
            start -= 1
        return start
    start += _count_details(rows[start : start + PREAMBLE_ROWS])
    corner = min(row.filled[0] for row in rows[start : start + PREAMBLE_ROWS] if not row.is_lone)
    # A lone cell above the other headers spans them, unless it starts over the labels.
    highest = max(place, start - 3)
    while start > highest and rows[start - 1].filled[0] > corner and not rows[start].follows_gap:
        start -= 1
    return start


def opening_rows(rows: Sequence[TidyRow], start: int) -> Sequence[TidyRow]:
    """A table's first rows, up to any gap after which another table could start."""
    sample, labelled, has_gap = rows[start : start + SAMPLED_ROWS], 0, False
    corner = min(row.filled[0] for row in sample)
    for place, row in enumerate(sample):
        has_gap = has_gap or row.follows_gap
        if row.is_lone:
            continue
        if has_gap and labelled and not row.has_figure:
            return sample[:place]
        has_gap = False
        labelled += place > 0 and row.filled[0] <= corner + 1 and not row.first.is_continued
    return sample


def header_depth(rows: Sequence[TidyRow]) -> int:
    """How many of a table's opening rows are its header. A list of labels and values has none."""
    wide = [row for row in rows if not row.is_lone]
    corner = min(row.filled[0] for row in wide)
    if rows[0].first.text.endswith(".") and is_checklist(rows):
        return 0
    if rows[0] is wide[0] and (len(wide) < 2 or _is_list(wide) or _is_data(wide, corner)):
        return 0
    depth = 1
    while depth < min(DEEPEST_HEADER, len(rows) - 1):
        # The corner's text may stand on a line of its own.
        is_corner = rows[depth].filled == [corner] and depth + 2 < len(rows)
        step = 1 if is_corner and not rows[depth + 1].is_lone else 0
        if not _is_tier(rows[: depth + step], rows[depth + step], rows[depth + step + 1 :], corner):
            break
        depth += 1 + step
    return depth


def is_numbering(row: TidyRow) -> bool:
    """Whether the row only numbers the columns, as "(1) (2) (3)" does."""
    numbers = [text.strip("()[]") for text, _ in groupby(row.texts)]
    counts = ([str(n) for n in range(first, first + len(numbers))] for first in (1, 2))
    return len(numbers) > 2 and numbers in counts


def is_unit_row(row: TidyRow) -> bool:
    """Whether all its cells, but for a label, are units."""
    texts = row.texts if row.filled[0] or row.is_lone else row.texts[1:]
    units = [text for text in texts if kind_of(text) != "missing"]
    if not row.filled[0] and (units == ["No."] or {text.lower() for text in units} == {"no"}):
        return False  # An answer, and not short for "number".
    is_aside = all(
        text[0] + text[-1] in ("()", "[]") and kind_of(text) == "words" for text in units
    )
    return bool(units) and (all(map(is_only_measure, units)) or (is_aside and row.filled[0] > 0))


def _is_noted(row: TidyRow) -> bool:
    return len(row.filled) == 2 and bool(NOTE.fullmatch(row.first.text)) and not row.has_figure


def _count_details(rows: Sequence[TidyRow]) -> int:
    """How many rows such as "Last updated, 2024-05-02" stand above the header."""
    narrow, are_named = max(2, max(len(row.filled) for row in rows) // 4), True
    for place, row in enumerate(rows):
        is_named = bool(ABOUT_THE_FILE.fullmatch(row.first.text))
        is_wide = len(row.filled) > narrow
        is_further_in = not row.is_lone and row.filled[0] > rows[0].filled[0]
        if place and (is_wide or is_further_in):
            above = rows[place - 1]
            is_tier = row.filled[0] > above.filled[0] or row.first.is_continued
            is_tier = is_tier or row.first.text == above.first.text
            is_tier = is_tier or any(cell.is_continued for cell in above.cells)
            is_below = (is_tier or row.has_figure) and not (row.follows_gap or above.is_lone)
            if is_below and not (are_named and is_tier):
                return place - 1 if are_named or not row.has_figure else 0
            is_short = place <= 3 and (row.follows_gap or not row.has_figure)
            return place if are_named or is_short else 0
        is_new = are_named and row.follows_gap and not (is_named or row.is_lone or row.has_figure)
        if place and is_new and len(row.filled) >= max(len(r.filled) for r in rows[place:]):
            return place
        is_run = row.filled[-1] - row.filled[0] < len(row.filled)
        if len(row.filled) == 2 and place + 1 < len(rows):  # A title, with a date far to its right.
            below = rows[place + 1]
            is_run = is_run or (below.filled[0] == row.filled[0] == 0 and not below.has_figure)
        if not row.is_lone and (is_wide or not is_run or (row.has_figure and not is_named)):
            return 0
        are_named = are_named and (is_named or row.is_lone)
    return 0


def _is_list(rows: Sequence[TidyRow]) -> bool:
    """Whether each row is a label and its value, as in an infobox."""
    if any(len(row.filled) != 2 for row in rows):
        return False
    labels = [row.first for row in rows]
    values = [row.cells[row.filled[1]] for row in rows]
    if values[0].is_header or (values[0].is_bold and not values[1].is_bold):
        return False
    is_marked = all(
        label.is_header or label.is_bold or label.text.endswith(":") for label in labels
    )
    if is_marked and not values[0].is_bold:
        return True
    if any(row.kind(row.filled[0]) != "words" for row in rows):
        return False
    if sum(bool(ATTRIBUTE.fullmatch(label.text)) for label in labels[1:]) >= max(1, len(rows) / 5):
        return True
    kinds = [row.kind(row.filled[1]) for row in rows[1:]]
    words = {value.text for value, kind in zip(values[1:], kinds, strict=True) if kind == "words"}
    words = {text for text in words if not text.islower()}  # Not "absent" or "closed".
    others = sum(kind in ("figure", "year", "period") for kind in kinds)
    return len(words) >= max(2, len(rows) / 3) and others >= len(rows) / 4


def _is_data(rows: Sequence[TidyRow], corner: int) -> bool:
    """Whether the first row is like those below it, so that the table has no header."""
    top, below = rows[0], rows[1]
    if top.is_marked_header or (top.is_bold and not below.is_bold):
        return False
    if top.filled[0] > corner and top.filled[0] > below.filled[0]:
        return False
    if any(top.kind(column) in ("words", "period") for column in figure_columns(rows[1:])):
        return False
    if any(_are_answers([row.cells[column].text for row in rows]) for column in top.filled[1:]):
        return True
    if not top.has_figure:
        dated = [column for column in top.filled if top.kind(column) in ("year", "period")]
        return bool(dated) and all(
            row.kind(column) == top.kind(column) for row in rows for column in dated
        )
    return not (top.kind(corner) == "words" and _numbers_head_columns(top, rows[1:]))


def _numbers_head_columns(top: TidyRow, below: Sequence[TidyRow]) -> bool:
    """Whether its numbers rise evenly, or rise and are round or named where those below are not."""
    if not (numbers := _rising_numbers(top)):
        return False
    steps = {second - first for first, second in pairwise(numbers)}
    if len(steps) == 1 and (len(numbers) > 2 or steps == {1}):
        return True
    if LABEL_HEADER.fullmatch(top.first.text):
        return not any(LABEL_HEADER.fullmatch(row.first.text) for row in below)
    are_round = len(numbers) > 2 and all(number % 5 == 0 for number in numbers[1:])
    return are_round and not any(map(_rising_numbers, below))


def _rising_numbers(row: TidyRow) -> list[int]:
    """The cells after its label, if they are several whole numbers in rising order."""
    numbers = [int(text) for text in row.texts[1:] if text.isdecimal() and len(text) < 10]
    is_rising = all(first < second for first, second in pairwise(numbers))
    return numbers if is_rising and len(numbers) == len(row.filled) - 1 > 1 else []


def _are_answers(texts: Sequence[str]) -> bool:
    """Whether a column opens with an answer, and not with a header such as "Met"."""
    is_answer = YES_OR_NO.fullmatch(texts[0]) or is_denial(texts[0]) or texts[0] in texts[1:]
    return bool(is_answer) and all(map(ANSWER.fullmatch, texts[:3]))


def _is_tier(above: Sequence[TidyRow], row: TidyRow, below: Sequence[TidyRow], corner: int) -> bool:
    """Whether a row belongs to the header above it."""
    body = [other for other in below if not other.is_lone]
    if not body or row.filled == [corner] or is_checklist([row, *below]):
        return False
    has_label = row.cells[corner].text not in ("", above[-1].cells[corner].text)
    if is_numbering(row) and (not has_label or row.kind(corner) == "figure"):
        return "(" in row.first.text or body[0].kind(corner) != "figure"
    used = sorted({column for other in body for column in other.filled})
    paths = [tuple(tier.cells[column].text for tier in above) for column in used[1:]]
    paths = [path for path in paths if any(path) or len(paths) > 1]
    is_open = len(set(paths)) < len(paths) or not all(map(any, paths))
    if row.is_lone and not is_open and any(other.filled == row.filled for other in below):
        return False  # The first of several rows that head sections from above the figures.
    if is_unit_row(row) or (row.is_marked_header and not body[-1].is_marked_header):
        return True
    if row.has_figure:
        is_spanned = any(cell.is_continued for cell in above[-1].cells) or above[-1].is_lone
        is_set_off = (not has_label and bool(body[0].cells[corner].text)) or (
            row.is_bold
            and not body[0].is_bold
            and not any(tier.cells[corner].text for tier in above)
        )
        return is_open and is_spanned and is_set_off
    figures = figure_columns(body) - {corner}
    kinds = [row.kind(column) for column in figures]
    if not figures:
        is_merged = any(cell.is_continued for tier in (above[-1], row) for cell in tier.cells)
        return above[-1].is_lone or (is_open and (is_merged or not has_label))
    if "words" in kinds or "period" in kinds:
        has_corner = any(tier.cells[corner].text for tier in above)
        is_bold = row.is_bold and not body[0].is_bold
        return is_open or is_bold or not (has_label and has_corner)
    return "year" in kinds and (is_open or not has_label)
