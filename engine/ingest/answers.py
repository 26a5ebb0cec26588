"""Sets aside each statement that a table or a form answers with anything but yes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from engine.domain.blocks import Block
from engine.domain.excerpts import excerpt
from engine.domain.tables import Row, Table
from engine.language.answers import (
    ANSWER_HEADER,
    CHOSEN,
    CLAUSE,
    is_denial,
    is_plainly_answered,
    is_statement,
)
from engine.language.layout_words import ANSWER, ANSWER_AT_END

NOT_ANSWERED_YES = "the answer that is given for it is not yes"
WRITTEN_KINDS = ("paragraph", "list_item", "form_field")
LONGEST_LINE = 400


def with_denials(blocks: Sequence[Block]) -> Iterator[Block]:
    """The blocks, with each such row or line in a block that decides nothing."""
    for block, following in pairwise([*blocks, Block("")]):
        if block.caveat:
            yield block
        elif block.table:
            yield from _table_blocks(block, block.table)
        elif block.kind not in WRITTEN_KINDS:
            yield block
        elif following.kind == "form_field" and _denies(block.text, following.text):
            yield replace(block, caveat=NOT_ANSWERED_YES)
        else:
            yield from _line_blocks(block)


def _denies(statement: str, answer: str) -> bool:
    is_short = len(statement) <= LONGEST_LINE
    is_denied = is_short and is_denial(answer) and not is_plainly_answered(statement, answer)
    return is_denied and is_statement(statement)


def _line_blocks(block: Block) -> Iterator[Block]:
    position = 0
    for line in re.finditer(".+", block.text):
        if _is_denied_line(line[0].strip(), is_field=block.kind == "form_field"):
            if (above := excerpt(block, position, line.start())).text:
                yield above
            yield replace(excerpt(block, *line.span()), caveat=NOT_ANSWERED_YES)
            position = line.end()
    if (rest := excerpt(block, position, len(block.text)) if position else block).text:
        yield rest


def _is_denied_line(line: str, *, is_field: bool) -> bool:
    """Outside a form, only one clause with its answer after a colon or a dash counts."""
    if len(line) > LONGEST_LINE or not (answer := ANSWER_AT_END.search(line)):
        return False
    statement = line[: answer.start()].rstrip()
    is_set_off = statement.endswith((":", "-", "–", "—")) and ". " not in statement[5:]
    is_answered = is_field or (is_set_off and bool(CLAUSE.search(statement)))
    return is_answered and _denies(statement, answer[0])


def _table_blocks(block: Block, table: Table) -> Iterator[Block]:
    """The table without its denied rows, and then a table of those."""
    names = [header[-1] if header else "" for header in table.headers]
    choices = [column for column, name in enumerate(names) if ANSWER.fullmatch(name)]
    kept, denied = list[Row](), list[Row]()
    is_checklist = all(len(_texts(row)) == 1 or _is_ticked(row) for row in table.rows)
    is_checklist = is_checklist and any(map(_is_ticked, table.rows))
    for row in table.rows:
        is_unticked = is_checklist and not _is_ticked(row)
        (denied if is_unticked or _is_denied_row(row, names, choices) else kept).append(row)
    if not denied:
        yield block
        return
    for rows, caveat in ((kept, ""), (denied, NOT_ANSWERED_YES)):
        if rows:
            part = Block.of_table(replace(table, rows=tuple(rows)))
            yield replace(part, speaker=block.speaker, date=block.date, caveat=caveat)


def _texts(row: Row) -> list[str]:
    return [text for text in (row.label, *(cell.text for cell in row.cells)) if text]


def _is_ticked(row: Row) -> bool:
    return len(texts := _texts(row)) == 2 and any(map(CHOSEN.fullmatch, texts))


def _is_denied_row(row: Row, names: Sequence[str], choices: Sequence[int]) -> bool:
    """A row with a quantity is a record, which holds whatever it answers. The first may number it.

    `choices` are the columns headed "Yes", "No" and the like, in which a mark chooses the answer.
    """
    if any(cell.value is not None for cell in row.cells[1:]):
        return False
    texts = [cell.text for cell in row.cells]
    if len(choices) > 1 and all(not texts[c] or CHOSEN.fullmatch(texts[c]) for c in choices):
        answers = [names[column] for column in choices if texts[column]] or ["unknown"]
        statement = max([row.label, *texts[: choices[0]]], key=len)
        return all(_denies(statement, answer) for answer in answers)
    for column, (statement, answer) in enumerate(pairwise([row.label, *texts])):
        if _denies(statement, answer):
            # Under a header such as "Repaired", the "No" answers the header.
            return not names or bool(ANSWER_HEADER.fullmatch(names[column]))
    return False
