"""Places in a file, and text that knows its place."""

from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as shares of the upright picture or page."""
BLOCK_GAP = "\n\n"


@dataclass(frozen=True, kw_only=True)
class Location:
    """A place in a file: a page with boxes, cells of a sheet or table, or a span of time.

    `range` is as Excel writes it, such as "B4:F4" or "4:4". `is_ocr` marks a scanned page.
    """

    page: int | None = None
    boxes: tuple[Box, ...] = ()
    sheet: str = ""
    table: int | None = None
    range: str = ""
    start_s: float | None = None
    end_s: float | None = None
    is_ocr: bool = False

    def __str__(self) -> str:
        """As a quote cites it, such as "sheet Fines, row 4"."""
        if self.start_s is not None:
            minutes, seconds = divmod(int(self.start_s), 60)
            return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        row = self.range.partition(":")[0].lstrip(ascii_uppercase)
        named = {"page": self.page, "sheet": self.sheet, "table": self.table, "row": row}
        return ", ".join(f"{name} {value}" for name, value in named.items() if value)


NOWHERE = Location()


class Line(NamedTuple):
    """Text with one location, and the `gap` that comes before it in its block."""

    text: str
    location: Location = NOWHERE
    gap: str = "\n"
