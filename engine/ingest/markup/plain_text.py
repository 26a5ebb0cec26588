"""Finds the paragraphs, headings, list items and tables of text that has no markup."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from engine.ingest.markup.flow import RULE, FlowCell, FlowTable, Item, Paragraph
from engine.ingest.markup.printed_pages import printed_lines
from engine.ingest.markup.tick_boxes import BOX, with_plain_boxes
from engine.ingest.markup.typed_choices import CHOICE
from engine.language.layout_words import LINE_LABEL, LIST_MARK, UNFINISHED, can_end_paragraph

UNREAD_COLUMNS = "it stands in columns that could not be read as a table"
NARROWEST, WIDEST, FULL_SHARE = 30, 135, 0.8
LONGEST_HEADING, CENTRED_INDENT, FEWEST_ROWS = 200, 8, 3
COLUMN_GAP = re.compile(r" *+\| *|\.{3,} *| {2,}")
WIDE_GAP = re.compile(r"[^\s.?!:](?: {3}|\t)")
FIGURE = re.compile(r"[-+(]?[$€£]?\d[\d,.]*%?\)?")
BULLET = re.compile(r"[-*+•◦▪‣] +(?=[^\d -])")
NUMBERED = re.compile(r"\(?(?:\d{1,3}|[a-z])[.)] ")
UNDERLINE = re.compile(r"={3,}|-{3,}")
JOINING_END = re.compile(r"\w(?:-|--|—)$")


@dataclass(frozen=True)
class Wrapping:
    """The `width` at which a text's lines were broken, or 0, and its left `margin`."""

    width: int
    margin: int

    @classmethod
    def of(cls, lines: Sequence[str]) -> "Wrapping":
        """A text is wrapped if many of its longest lines stop where a sentence goes on."""
        filled = [line for line in lines if line]
        lengths = sorted(len(_squeezed(line)) for line in filled)
        width = lengths[len(lengths) * 9 // 10] if lengths else 0
        after = [b for a, b in pairwise(filled) if len(_squeezed(a)) >= FULL_SHARE * width]
        indents = Counter(_indent(line) for line in after if line.lstrip()[0].islower())
        if NARROWEST <= width <= WIDEST and indents.total() > len(after) / 4:
            return cls(width, indents.most_common(1)[0][0])
        return cls(0, 0)

    def is_full(self, line: str, following: str) -> bool:
        """Whether the line may have ended only because the next word did not fit."""
        length = len(_squeezed(line)) + 1 + len(following.split(maxsplit=1)[0])
        indent = min(max(0, _indent(line) - self.margin), self.width // 4)
        return bool(self.width) and length + indent >= FULL_SHARE * self.width


def text_items(text: str) -> list[Item]:
    """The text's structure. Lines that were only wrapped are joined again."""
    lines = printed_lines(text)
    wrapping, items = Wrapping.of(lines), list[Item]()
    for chunk in _chunks(lines, wrapping):
        if table := _table(chunk):
            items.append(table)
        elif len(chunk) > FEWEST_ROWS and (table := _table(chunk[1:])):
            items += [*_paragraphs(chunk[:1], wrapping), table]
        else:
            items += _around_columns(chunk, wrapping)
    return items


def _squeezed(line: str) -> str:
    return " ".join(line.split())


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs())


def _chunks(lines: Sequence[str], wrapping: Wrapping) -> list[list[str]]:
    """The runs of lines between gaps. A page break or double spacing leaves gaps in a sentence."""
    runs = [list(run) for is_filled, run in groupby(lines, key=bool) if is_filled]
    is_double_spaced = len(runs) > 0.9 * sum(map(len, runs))
    chunks = runs[:1]
    for above, run in pairwise(runs):
        is_cut = wrapping.is_full(above[-1], run[0]) and not can_end_paragraph(above[-1])
        if is_cut and (is_double_spaced or run[0].lstrip()[0].islower()):
            chunks[-1] += run
        else:
            chunks.append(run)
    return chunks


def _table(lines: Sequence[str]) -> FlowTable | None:
    """Lines in columns, with figures under a header whose first cell may be empty."""
    rows = list[list[str]]()
    for line in lines:
        if line.strip("-=_+|: \t"):
            rows.append(
                COLUMN_GAP.split(line.strip(" |")) if "\t" not in line else line.split("\t")
            )
            if len(rows[-1]) < 2:
                return None
    if len(rows) < FEWEST_ROWS:
        return None
    header, *body = rows
    header = ["", *header] if len(header) == len(body[0]) - 1 else header
    if not all(len(row) == len(header) and any(map(FIGURE.fullmatch, row[1:])) for row in body):
        return None
    return FlowTable([[_cell(_squeezed(text)) for text in row] for row in (header, *body)])


def _cell(text: str) -> FlowCell:
    return FlowCell([Paragraph(text)] if text else [])


def _around_columns(lines: Sequence[str], wrapping: Wrapping) -> Iterator[Item]:
    """The paragraphs between runs of lines in columns. Without their headers, those say nothing."""
    prose = list[str]()
    for is_in_columns, group in groupby(lines, key=_is_in_columns):
        run = list(group)
        if is_in_columns and len(run) >= FEWEST_ROWS:
            yield from _paragraphs(prose, wrapping)
            yield Paragraph("\n".join(map(_squeezed, run)), caveat=UNREAD_COLUMNS)
            prose = []
        else:
            prose += run
    yield from _paragraphs(prose, wrapping)


def _is_in_columns(line: str) -> bool:
    return len(WIDE_GAP.findall(line)) > 1 and any(map(str.isdigit, line)) and not BOX.search(line)


def _paragraphs(lines: Sequence[str], wrapping: Wrapping) -> Iterator[Paragraph]:
    if len(lines) > 1 and UNDERLINE.fullmatch(under := lines[1].strip()):
        title = _squeezed(lines[0])
        if abs(len(title) - len(under)) <= len(title) / 2 and not can_end_paragraph(title):
            yield Paragraph(title, "heading", 1 if under[0] == "=" else 2)
            lines = lines[2:]
    for is_rule, run in groupby(lines, key=lambda line: bool(RULE.fullmatch(line))):
        if is_rule:
            continue
        first, *rest = run
        pieces, indent, above = [_squeezed(first)], _indent(first), first
        for line in rest:
            if (gap := _gap(above, line, wrapping)) is None:
                yield _paragraph("".join(pieces), indent)
                pieces, indent = [], _indent(line)
            pieces.append((gap or "") + _squeezed(line))
            indent, above = max(indent, _indent(line)), line
        yield _paragraph("".join(pieces), indent)


def _gap(above: str, line: str, wrapping: Wrapping) -> str | None:
    """What stands between two lines of one paragraph, or None if a new one starts."""
    text, has_ended = line.lstrip(), can_end_paragraph(above)
    is_full = wrapping.is_full(above, line) and not (
        CHOICE.match(text) or BOX.match(with_plain_boxes(text))
    )
    joint = "" if JOINING_END.search(above[-3:]) else " "
    is_cut = is_full and not has_ended and not above.endswith((";", "; and", "; or"))
    if LIST_MARK.match(text) and not (is_cut and not BULLET.match(text)):
        return None
    if all(WIDE_GAP.search(row) and FIGURE.fullmatch(row.split()[-1]) for row in (above, line)):
        return None
    if text[0].islower() and (is_full or (not has_ended and len(above) >= NARROWEST)):
        return joint
    is_indented = bool(wrapping.width) and _indent(line) >= wrapping.margin + 2
    if has_ended and (is_indented or (wrapping.width and not is_full) or len(above) > WIDEST):
        return None
    if LINE_LABEL.match(text) and (not is_cut or not any(map(str.islower, text.partition(":")[0]))):
        return None if has_ended else "\n"
    if is_full and not (is_indented and _indent(above) >= wrapping.margin + 2 * CENTRED_INDENT):
        return joint
    return None if is_indented and _indent(line) != _indent(above) and not above.isupper() else "\n"


def _paragraph(text: str, indent: int) -> Paragraph:
    """A bullet goes, as in every format. A centred line of capitals is a heading."""
    if bullet := BULLET.match(text):
        return Paragraph(text[bullet.end() :], "list_item")
    is_title = (
        text.isupper()
        and len(text) <= LONGEST_HEADING
        and not BOX.search(text)
        and indent >= CENTRED_INDENT
    )
    if is_title and not (
        can_end_paragraph(text) or LINE_LABEL.match(text) or UNFINISHED.search(text)
    ):
        return Paragraph(text.replace("\n", " "), "heading", 2)
    return Paragraph(text, "list_item" if NUMBERED.match(text) else "paragraph")
