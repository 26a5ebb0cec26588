"""What a table's columns of figures measure, and how those stand to each other."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from engine.language.table_words import BARE_TOTAL
from engine.tables.dimensions import WHOLE, Dimension
from engine.tables.matrix import FigureMatrix


class Measures:
    """Columns with the same headers, less their periods, are one measure.

    `dimension` has a code for each of the `count` measures, and the code `count` counts rows.
    """

    def __init__(self, headers: Sequence[tuple[str, ...]], matrix: FigureMatrix) -> None:
        self._paths = list(dict.fromkeys(headers))
        self.count = len(self._paths)
        self.names = [", ".join(filter(None, path)).replace("_", " ") for path in self._paths]
        totals = {
            code: WHOLE
            for code, path in enumerate(self._paths)
            if self.count > 2 and any(BARE_TOTAL.fullmatch(level.split(" (")[0]) for level in path)
        }
        codes = np.array([*map(self._paths.index, headers), self.count])
        self.dimension = Dimension("", "measure", [*self.names, ""], codes, True, totals)
        self._units = [matrix.unit_of(headers.index(path)) for path in self._paths]
        self._sizes = [matrix.sizes[codes == code].mean() for code in range(self.count)]

    @cached_property
    def usual(self) -> set[int]:
        """Those that a claim may mean without naming them: the first, the largest and the total."""
        return {0, self.largest_like(0), *list(self.dimension.totals)[:1]} if self.count else set()

    def largest_like(self, code: int) -> int:
        """The measure in this one's unit that has the largest figures, as a total has."""
        alike = (other for other, unit in enumerate(self._units) if unit == self._units[code])
        return max(alike, key=self._sizes.__getitem__)

    def siblings(self, code: int) -> frozenset[int]:
        """The measures that are like this one, as one branch's column is like another's."""
        own, is_one_group = self._paths[code], len({path[:-1] for path in self._paths}) == 1
        return frozenset(
            other
            for other, path in enumerate(self._paths)
            if len(path) == len(own)
            and (len(own) < 2 or path[-1] == own[-1] or is_one_group)
            and self._units[other] == self._units[code]
            and other not in self.dimension.totals
        )
