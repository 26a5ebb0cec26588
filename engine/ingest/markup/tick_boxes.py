"""Gives each tick box a paragraph of its own, with its label and the question that it answers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from engine.ingest.markup.flow import Item, Paragraph
from engine.language.answers import is_plainly_answered
from engine.language.layout_words import (
    ANSWER,
    ANSWER_AT_END,
    ANSWER_THEN_QUESTION,
    NOT_A_YES,
    can_end_paragraph,
)

UNTICKED = "its box is not ticked"
NOT_AFFIRMED = "the box that is ticked for it does not say yes"
LONGEST_QUESTION, SHORT_LABEL_WORDS = 800, 6

BOX = re.compile("([☐☒])\ufe0f?")
_DRAWN = str.maketrans(dict.fromkeys("□▢◻⬜❏❐❑❒🔲", "☐") | dict.fromkeys("☑⊠⌧🗹🗷🗵", "☒"))
_TYPED_EMPTY = re.compile(r"(?<!\S)(?:\[[ _]{1,3}\]|\( \)|^\[\])(?![^\s\w])")
_TYPED_TICK = re.compile(r"(?<!\S)\[ ?[xX✓✔√] ?\](?![^\s\w])")
# These are bullets or list marks too, so they count only beside an empty box or before an answer.
_FILLED = re.compile(r"(?<!\S)(?:[■◼▣⬛✓✔✅✗✘●◉⦿🔘]\ufe0f?|\([xX*•]\))")
_RING = re.compile(r"(?<!\S)[○◯⚪]")
_DOTTED_RING = re.compile("[◉⦿🔘]")
_ANY_MARK = re.compile(r"[\[(\u2300-\u2bff\U0001f500-\U0001f5ff]")


class Option(NamedTuple):
    """A box with its label, and the question on its line."""

    question: str
    mark: str
    label: str


def has_radio_buttons(text: str) -> bool:
    """Whether the text has a chosen radio button, so that its rings are not bullets."""
    return bool(_DOTTED_RING.search(text))


def with_plain_boxes(text: str, rings_are_boxes: bool = False) -> str:
    """The text with every sort of tick box written as ☐ or ☒."""
    if not _ANY_MARK.search(text):
        return text
    return "\n".join(_plain_line(line, rings_are_boxes) for line in text.split("\n"))


def _plain_line(line: str, rings_are_boxes: bool) -> str:
    line = line.translate(_DRAWN)
    typed = _TYPED_TICK.sub("☒", _TYPED_EMPTY.sub("☐", line))
    # Within a sentence, "[ ]" marks where a quotation was cut.
    lead, *rest = BOX.split(typed)
    opens = not lead.strip("-*• ") or lead.rstrip().endswith((":", "?")) or len(lead) < 6
    if rest and (opens or not rest[-1] or {"☐", "☒"} <= set(rest) or _is_answer(rest[1])):
        line = typed
    is_answer = _is_answer(line.partition(" ")[2])
    if rings_are_boxes or is_answer or (_RING.search(line) and _FILLED.search(line)):
        line = _DOTTED_RING.sub("☒", _RING.sub("☐", line))
    return _FILLED.sub("☒", line) if "☐" in line or is_answer else line


def _is_answer(label: str) -> bool:
    return bool(ANSWER.fullmatch(label.strip()))


def options_in(line: str) -> list[Option]:
    """The boxes on a line. Labels come after their boxes, unless the line ends with a box."""
    lead, *rest = (part.strip() for part in BOX.split(line))
    marks, labels, options = rest[::2], rest[1::2], []
    question = lead = lead.lstrip("-*• ")
    has_first_label = lead and (len(marks) == 1 or not lead.endswith(("?", ":")))
    if marks and has_first_label and not labels[-1].strip(".;,"):
        question = ""
        for mark, text in zip(marks, [lead, *labels], strict=False):
            asked, label = _question_and_label(text) if len(marks) > 1 else ("", text)
            question = asked or question
            options.append(Option(question, mark, label))
        return options
    for place, (mark, label) in enumerate(zip(marks, labels, strict=True), start=1):
        both = ANSWER_THEN_QUESTION.fullmatch(label) if 1 < place < len(marks) - 1 else None
        options.append(Option(question, mark, both[1] if both else label))
        question = both[2] if both else question
    return options


def _question_and_label(text: str) -> tuple[str, str]:
    answer = ANSWER_AT_END.search(text)
    cut = answer.start() if answer else max(text.rfind("? "), text.rfind(": ")) + 1
    return text[:cut].strip(), text[cut:].strip()


def with_options(items: Sequence[Item]) -> list[Item]:
    """The items, with a paragraph for each box. Those of unticked boxes decide nothing.

    A question goes with each of its boxes and never stands alone, as it may be a statement that
    the ticked box denies.
    """
    done, asked = list[Item](), ""
    for item in _box_lines(items):
        if not isinstance(item, Paragraph) or not (options := options_in(item.text)):
            done.append(item)
            asked = ""
            continue
        lead = options[0].question
        are_short = all(_is_short(option.label) for option in options)
        if (lead.endswith(".") and not are_short) or len(lead) > LONGEST_QUESTION:
            done.append(replace(item, text=lead))
            options, asked = [option._replace(question="") for option in options], ""
        elif lead:
            asked = ""
        elif done and isinstance(last := done[-1], Paragraph) and _asks(last, options):
            asked = last.text
            if last.kind != "heading":
                done.pop()
        elif not are_short:
            asked = ""
        for question, mark, label in options:
            option = Option(question or asked, mark, label)
            text, caveat = " ".join(filter(None, option)), item.caveat or _caveat(option)
            done.append(Paragraph(text, "form_field", caveat=caveat))
    return done


def _caveat(option: Option) -> str:
    if option.mark == "☐":
        return UNTICKED
    is_denied = option.question and NOT_A_YES.match(option.label)
    is_clear = is_plainly_answered(option.question, option.label)
    return NOT_AFFIRMED if is_denied and not is_clear else ""


def _is_short(label: str) -> bool:
    return _is_answer(label) or (len(label.split()) <= SHORT_LABEL_WORDS and label[-1:] != ".")


def _asks(paragraph: Paragraph, options: Sequence[Option]) -> bool:
    if BOX.search(paragraph.text) or len(paragraph.text) > LONGEST_QUESTION:
        return False
    if paragraph.is_question or all(_is_answer(option.label) for option in options):
        return True
    is_asking = paragraph.text.endswith(("?", ":")) or len(options) > 1
    return is_asking and paragraph.kind != "heading" and all(_is_short(o.label) for o in options)


def _unwrapped(text: str) -> list[str]:
    """The lines, with the rest of a label that ran on kept beside its box."""
    lines, above = list[list[str]](), ""
    for line in text.split("\n"):
        is_open = not (_is_short(BOX.split(above)[-1]) or can_end_paragraph(above))
        if lines and not BOX.search(line) and (line[:1].islower() or is_open):
            lines[-1].append(line)
        else:
            lines.append([line])
        above = line
    return [" ".join(pieces) for pieces in lines]


def _box_lines(items: Sequence[Item]) -> Iterator[Item]:
    """Each line of a paragraph that has boxes. A box that stands alone takes the next text."""
    alone = ""
    for item in items:
        if not isinstance(item, Paragraph) or not (alone or BOX.search(item.text)):
            yield item
            alone = ""
            continue
        for line in _unwrapped(item.text):
            if BOX.fullmatch(line):
                alone = f"{line} "
            else:
                yield replace(item, text=line if BOX.search(line) else alone + line)
                alone = ""
