"""Choices that are typed one to a line, with marks that could each be a bullet or a blank."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from engine.ingest.markup.flow import Item, Paragraph

CHOICE = re.compile(
    r"(?:(?P<dot>[●⚫])|(?P<ring>[○◯⚪])|(?P<tick>[✓✔✅])|(?P<cross>[✗✘❌])"
    r"|(?P<filled>_+ ?[xX✓✔√] ?_+)|(?P<blank>_{2,8}(?!_)))\ufe0f? *(?=\w)"
)
CHOSEN = ("dot", "tick", "filled")
PAIRS = ({"dot", "ring"}, {"tick", "cross"}, {"filled", "blank"})


def with_typed_choices(items: Sequence[Item]) -> Iterator[Item]:
    """The items, with ☒ and ☐ for the marks of each run of lines that has both of a pair."""
    for _, group in groupby(items, key=_has_choice):
        run = list(group)
        lines = (line for item in run for line in _lines(item))
        if not _are_choices([found for line in lines if (found := CHOICE.match(line))]):
            yield from run
            continue
        for item in run:
            text = "\n".join(map(_boxed, _lines(item)))
            yield replace(item, text=text) if isinstance(item, Paragraph) else item


def _lines(item: Item) -> list[str]:
    return item.text.split("\n") if isinstance(item, Paragraph) else []


def _has_choice(item: Item) -> bool:
    return any(map(CHOICE.match, _lines(item)))


def _are_choices(marks: Sequence[re.Match[str]]) -> bool:
    """Only one radio button is chosen. Several dots, or one that leads in, are a list's bullets."""
    dots = [mark.string for mark in marks if mark["dot"]]
    is_list = len(dots) > 1 or any(line.endswith(":") for line in dots)
    return {mark.lastgroup for mark in marks} in PAIRS and not is_list


def _boxed(line: str) -> str:
    if not (mark := CHOICE.match(line)):
        return line
    return f"{'☒' if mark.lastgroup in CHOSEN else '☐'} {line[mark.end() :]}"
