"""Tables with a row for each year, and a column for each month or quarter."""

from collections.abc import Sequence

import numpy as np

from engine.language.periods import find_periods
from engine.tables.dimensions import Dimension
from engine.tables.timing import grain_of, time_dimension

LEAST_PARTS = 4


def parts_of_a_year(names: Sequence[str], years: Dimension | None) -> list[int]:
    """The places of the headers that are only a month or a quarter, if the rows are years."""
    if not years or grain_of(years.periods) != "year" or years.periods[0].is_season:
        return []
    found = ([*find_periods(f"{name} 2000")] for name in names)
    parts = [
        place
        for place, mentions in enumerate(found)
        if len(mentions) == 1 and not mentions[0].start and mentions[0].period.days < 100
    ]
    return parts if len(parts) >= LEAST_PARTS else []


def time_of_cells(names: Sequence[str], years: Dimension) -> Dimension:
    """The dimension of time in which each cell has its own code. The column of ones has none."""
    periods = [
        next(find_periods(f"{name} {year}")).period for year in years.labels for name in names
    ]
    codes = years.codes[:, None] * len(names) + np.arange(len(names) + 1)
    codes[:, -1] = len(periods)
    return time_dimension("", periods, codes.clip(max=len(periods)))
