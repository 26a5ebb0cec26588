"""Paragraphs and tables as a parser finds them, in one form for every format."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from engine.domain.blocks import BlockKind
from engine.domain.superscripts import raised
from engine.ingest.markup.symbols import shown
from engine.language.layout_words import (
    CONTENTS_STYLE,
    HEADING_STYLE,
    LIST_STYLE,
    OWN_HEADING_STYLE,
)
from engine.language.page_parts import STORY_AGE

LONGEST_RAISED, LONGEST_OUTLINED = 16, 160
WHITE, BLACK, BLACK_BAR = "FFFFFF", "000000", "███"
ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
# With these goes a character that is struck through by a combining stroke.
UNPRINTED = re.compile(".[\u0335\u0336]|[\x01-\x08\x0e-\x1b\u00ad\u200b\u2060\ufeff]")
RULE = re.compile(r"[-_=*~. ]{4,}")


class Look(NamedTuple):
    """How a run of text is set. A style can switch each of these without the others.

    `ink` is its colour and `paper` that behind it, as RRGGBB, where they are known.
    """

    is_struck: bool = False
    is_double_struck: bool = False
    is_deleted: bool = False
    is_hidden: bool = False
    is_raised: bool = False
    is_bold: bool = False
    is_link: bool = False
    font: str = ""
    ink: str = ""
    paper: str = ""

    @property
    def is_void(self) -> bool:
        """Whether text with this look asserts nothing."""
        is_unseen = self.is_hidden or (self.ink == self.paper and self.ink not in ("", BLACK))
        return self.is_struck or self.is_double_struck or self.is_deleted or is_unseen


PLAIN = Look()


@dataclass(frozen=True, slots=True)
class Paragraph:
    """A paragraph's visible text. `is_question` marks one that the next tick boxes answer."""

    text: str
    kind: BlockKind = "paragraph"
    level: int = 0
    is_bold: bool = False
    is_link: bool = False
    is_question: bool = False
    caveat: str = ""


@dataclass(slots=True)
class FlowCell:
    """A cell and what it spans. `joins_above` marks the lower part of a merged cell."""

    items: Sequence["Item"] = ()
    columns: int = 1
    rows: int = 1
    is_header: bool = False
    joins_above: bool = False


@dataclass
class FlowTable:
    """Rows of cells, which may hold data or only lay the page out."""

    rows: list[list[FlowCell]] = field(default_factory=list)
    caption: str = ""
    is_layout: bool = False


Item = Paragraph | FlowTable


class Flow:
    """Gathers runs of text into paragraphs, leaving out what is struck or hidden.

    `floating` holds the text boxes of the open paragraph, which are read after it.
    """

    def __init__(self) -> None:
        self.items: list[Item] = []
        self.floating: list[Item] = []
        self.has_field = False
        self._runs: list[tuple[str, Look]] = []

    def add(self, text: str, look: Look = PLAIN) -> None:
        """Adds a run to the open paragraph. A line feed in it breaks the line."""
        if look.ink == look.paper == BLACK:
            text = re.sub(r"\S(?:.*\S)?", BLACK_BAR, text)
        if text and not look.is_void:
            self._runs.append((shown(text, look.font), look))

    def take_text(self) -> str:
        """Empties the open paragraph, and gives its text with its spacing as it is."""
        runs, self._runs, pieces = self._runs, [], []
        for is_raised, group in groupby(runs, key=lambda run: run[1].is_raised):
            text = "".join(text for text, _ in group)
            if is_raised:
                text = raised(text) if len(text.strip()) <= LONGEST_RAISED else f" {text} "
            pieces.append(text)
        return UNPRINTED.sub("", "".join(pieces))

    def end(self, kind: BlockKind = "paragraph", level: int = 0) -> None:
        """Closes the open paragraph. An empty line in it starts another."""
        if kind == "paragraph" and (cut := self._bold_opening()):
            self._runs, rest = self._runs[:cut], self._runs[cut:]
            self.items.append(Paragraph(" ".join(self.take_text().split()), is_bold=True))
            self._runs = rest
        if self._runs:
            looks = [look for text, look in self._runs if any(map(str.isalnum, text))]
            is_bold = bool(looks) and all(look.is_bold for look in looks)
            is_link = self._is_link()
            kind = "form_field" if self.has_field and kind == "paragraph" else kind
            lines = (" ".join(line.split()) for line in self.take_text().split("\n"))
            text = "\n".join(line for line in lines if not RULE.fullmatch(line))
            parts = filter(None, map(str.strip, text.split("\n\n")))
            self.items += (Paragraph(part, kind, level, is_bold, is_link) for part in parts)
        self.items += self.floating
        self.floating, self.has_field = [], False

    def _is_link(self) -> bool:
        """Whether all its words are a link's, but for a story's age."""
        plain = "".join(text for text, look in self._runs if not look.is_link)
        has_link = any(look.is_link and any(map(str.isalnum, text)) for text, look in self._runs)
        return has_link and (not any(map(str.isalnum, plain)) or bool(STORY_AGE.fullmatch(plain)))

    def _bold_opening(self) -> int:
        """How many runs make a bold line that heads a paragraph of prose, or 0."""
        cut = next((n for n, (text, _) in enumerate(self._runs) if "\n" in text), 0)
        above = [(text, look) for text, look in self._runs[:cut] if text.strip()]
        below = sum(len(text) for text, look in self._runs[cut:] if not look.is_bold)
        is_bold = all(look.is_bold and not look.is_link and ":" not in text for text, look in above)
        is_line = cut and not self._runs[cut][0].partition("\n")[0].strip()
        return cut if above and is_bold and is_line and below > LONGEST_OUTLINED else 0

    def end_styled(self, style: str, level: int, is_listed: bool) -> None:
        """Closes a word processor's paragraph, by its style's name and its level in the outline."""
        text = "".join(text for text, _ in self._runs).strip()
        if CONTENTS_STYLE.fullmatch(style):
            self._runs.clear()
        is_listed = is_listed or bool(LIST_STYLE.match(style))
        if HEADING_STYLE.fullmatch(style):
            self.end("heading", level or int(re.sub(r"\D", "", style) or 1))
            return
        if own := OWN_HEADING_STYLE.search(style):
            level = max(level, 2 if own["sub"] else 1)
        # Templates often put body text in the outline too, so it must also look like a heading.
        stands_out = all(look.is_bold for text, look in self._runs if text.strip())
        is_bare = not is_listed and not text.endswith((".", ",", ";", ":"))
        if level and len(text) <= LONGEST_OUTLINED and (stands_out or is_bare):
            self.end("heading", level)
        else:
            self.end("list_item" if is_listed else "paragraph")


def paragraphs_in(items: Sequence[Item]) -> Iterator[Paragraph]:
    """Every paragraph in reading order, those in tables too."""
    for item in items:
        if isinstance(item, Paragraph):
            yield item
        else:
            yield from paragraphs_in([i for row in item.rows for cell in row for i in cell.items])


def text_in(items: Sequence[Item]) -> str:
    """Their text on one line."""
    return " ".join(paragraph.text for paragraph in paragraphs_in(items)).replace("\n", " ")


class Notes:
    """A document's footnotes and endnotes, in the order of their marks."""

    def __init__(self) -> None:
        self.items: list[Item] = []
        self._counts = Counter[bool]()

    def add(self, items: Sequence[Item], is_endnote: bool = False, mark: str | None = None) -> str:
        """Keeps a note and gives its mark: its own, or else 1, 2, 3 or an endnote's i, ii, iii."""
        if mark is None:
            self._counts[is_endnote] += 1
            tens, units = divmod(number := self._counts[is_endnote], 10)
            mark = "x" * tens + ROMAN_UNITS[units] if is_endnote and tens < 4 else str(number)
        for place, paragraph in enumerate(paragraphs_in(items)):
            text = paragraph.text if place else f"{raised(mark)} {paragraph.text}".lstrip()
            self.items.append(Paragraph(text, "footnote"))
        return mark
