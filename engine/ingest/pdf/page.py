"""What stands on a page: words, runs of words, and drawings."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from engine.domain.locations import Location
from engine.ingest.pdf.geometry import Rect, bounds

# How far letters reach above and below their baseline, in font sizes.
ASCENT, DESCENT = 0.8, 0.2
TICKED, UNTICKED = "☒", "☐"
UNSURE_SCAN = "the scan could not be read with confidence"
UNSURE_TABLE = "the table's rows and columns could not be made out with confidence"


@dataclass(slots=True, eq=False)
class Word(Rect):
    """Letters in one style, placed as a reader sees them with the page turned by `angle`.

    `base` is the baseline, and `order` its turn in the drawing of the page. A struck word keeps its
    place and has no text. `is_turned` marks one that runs across the page's other text, and
    `is_marginal` one that may be a header's or a footer's.
    """

    text: str
    base: float
    size: float
    angle: float = 0
    order: int = 0
    lightness: float = 0
    is_invisible: bool = False
    is_bold: bool = False
    is_italic: bool = False
    follows_space: bool = False
    has_leader: bool = False
    is_field: bool = False
    is_turned: bool = False
    is_ocr: bool = False
    is_unsure: bool = False
    is_marginal: bool = False

    @classmethod
    def at(cls, text: str, left: float, right: float, base: float, size: float) -> "Word":
        """A word on a baseline."""
        return cls(left, base - ASCENT * size, right, base + DESCENT * size, text, base, size)

    def set_on(self, base: float, size: float) -> None:
        """Moves it to another baseline and font size."""
        self.base, self.size = base, size
        self.top, self.bottom = base - ASCENT * size, base + DESCENT * size

    @property
    def shown(self) -> Rect:
        """Its place on the page as that is displayed."""
        return self.rotated(-self.angle)


@dataclass(slots=True, eq=False)
class Run(Rect):
    """Words that follow each other on a line: a line of prose, or of a table's cell."""

    words: Sequence[Word] = ()
    text: str = ""
    base: float = 0
    size: float = 0
    is_bold: bool = False
    is_field: bool = False

    @classmethod
    def of(cls, words: Sequence[Word]) -> "Run":
        """The run of these words, in the style that most of their letters have."""
        size = usual_size(words)
        base = next(word.base for word in words if word.size == size)
        is_bold = all(word.is_bold for word in words if word.size >= size and len(word.text) > 1)
        is_bold = is_bold and any(word.is_bold for word in words)
        is_field = any(word.is_field for word in words)
        return cls(*bounds(words), words, text_of(words), base, size, is_bold, is_field)

    @property
    def length(self) -> int:
        """How many words it has. A script without spaces counts a word for two characters."""
        return self.text.count(" ") + 1 if self.text[:1] < "\u2e80" else len(self.text) // 2


@dataclass(slots=True, eq=False)
class Shape(Rect):
    """A filled rectangle or a curve, with its turn in the drawing of the page."""

    order: int = 0


@dataclass
class Drawings:
    """A page's ruled lines and shapes. `dots` may be bullets, and `squares` tick boxes."""

    horizontals: list[Rect] = field(default_factory=list)
    verticals: list[Rect] = field(default_factory=list)
    fills: list[Shape] = field(default_factory=list)
    curves: list[Shape] = field(default_factory=list)
    pictures: list[Shape] = field(default_factory=list)
    dots: list[Shape] = field(default_factory=list)
    squares: list[Shape] = field(default_factory=list)


@dataclass
class Page:
    """The text of a page that runs one way, turned by `angle` so that it reads across.

    `shown` is the page as it is displayed.
    """

    number: int
    shown: Rect
    angle: float
    runs: list[Run]
    drawings: Drawings

    def locate(self, words: Sequence[Word]) -> Location:
        """Where the words stand, in shares of the page as it is displayed."""
        box, page = Rect(*bounds(words)).rotated(-self.angle), self.shown
        shares = (box.left / page.width, box.top / page.height)
        shares_end = (box.right / page.width, box.bottom / page.height)
        left, top, right, bottom = (round(min(1, max(0, at)), 4) for at in (*shares, *shares_end))
        is_ocr = any(word.is_ocr for word in words)
        return Location(page=self.number, boxes=((left, top, right, bottom),), is_ocr=is_ocr)


Text = TypeVar("Text", Word, Run)


def text_of(words: Iterable[Word]) -> str:
    """The words with the spaces between them."""
    spaced = (" " + word.text if word.follows_space else word.text for word in words)
    return " ".join("".join(spaced).split())


def usual_size(texts: Iterable[Text]) -> float:
    """The font size that most of the letters have."""
    letters = Counter[float]()
    for text in texts:
        letters[text.size] += len(text.text)
    return max(letters, key=lambda size: (letters[size], size), default=0)


def lines_of(texts: Iterable[Text]) -> list[list[Text]]:
    """Words or runs by their baselines from the top, and each line from the left."""
    lines: list[list[Text]] = []
    for text in sorted(texts, key=lambda text: text.base):
        if lines and text.base - lines[-1][0].base <= 0.35 * min(text.size, lines[-1][0].size):
            lines[-1].append(text)
        else:
            lines.append([text])
    return [sorted(line, key=lambda text: text.left) for line in lines]


def joined(runs: Sequence[Run]) -> Run:
    """The runs of a line as one."""
    return runs[0] if len(runs) == 1 else Run.of([word for run in runs for word in run.words])
