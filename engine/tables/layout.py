"""Which of a table's columns hold figures, which periods, and which labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from engine.domain.frames import TableFrame
from engine.language.table_words import ASIDE, without_marks
from engine.tables.dimensions import Dimension, coded
from engine.tables.labels import label_dimension, without_codes
from engine.tables.month_columns import parts_of_a_year, time_of_cells
from engine.tables.timing import are_year_and_month, row_time, split_header, time_dimension, widened

SECTION_DEPTH, SMALL_TABLE = 3, 200


@dataclass(frozen=True)
class Layout:
    """`columns` hold figures, under `headers` that name no period. `dated` hold the rows' periods.

    `names` are the headers of all the columns, each in one line.
    """

    names: Sequence[str]
    columns: Sequence[int]
    headers: Sequence[tuple[str, ...]]
    time: Dimension | None
    dated: Sequence[int]


def find_layout(frame: TableFrame, dated_by: int | None) -> Layout:
    """Periods run across the headers, down the rows, or both ways, as years and months may."""
    paths = [*frame.outline.headers, *[()] * frame.width][: frame.width]
    names = [without_marks(" ".join(path)).replace("_", " ") for path in paths]
    time, dated = row_time(frame, names, dated_by) or (None, ())
    columns = [n for n in range(frame.width) if _is_figures(frame.rows, n) and n not in dated]
    layout = Layout(
        names, columns, [(*map(without_marks, paths[n]),) for n in columns], time, dated
    )
    are_months = are_year_and_month([level for path in paths for level in path])
    split = [split_header(paths[n], are_months=are_months) for n in columns]
    periods = [period for period, _ in split]
    lengths = [period.days for period in periods if period]
    if 2 * sum(days > 300 for days in lengths) > len(lengths):
        # A census day among yearly estimates is of its year.
        periods = [
            widened(found, "year") if found and found.days == 1 else found for found in periods
        ]
    if len(set(periods) - {None}) > bool(time):
        across = time_dimension("", periods, np.arange(len(periods) + 1), on_columns=True)
        return replace(layout, headers=[(*rest,) for _, rest in split], time=across, dated=())
    if time and (parts := parts_of_a_year([names[n] for n in columns], time)):
        months = [columns[place] for place in parts]
        both_ways = time_of_cells([names[n] for n in months], time)
        return Layout(names, months, [()] * len(months), both_ways, (*dated, *columns))
    return layout


def row_dimensions(frame: TableFrame, layout: Layout) -> list[Dimension]:
    """The labels and sections of the rows. In a small table a figure may name a row too."""
    return without_codes(list(_row_dimensions(frame.rows, layout)))


def _row_dimensions(rows: pl.DataFrame, layout: Layout) -> Iterator[Dimension]:
    used = {*layout.columns, *layout.dated}
    texts = [(name, rows[f"text_{n}"]) for n, name in enumerate(layout.names) if n not in used]
    texts = [("", rows["label"]), *(pair for pair in texts if not ASIDE.search(pair[0]))]
    for number, (name, column) in enumerate(pair for pair in texts if (pair[1] != "").any()):
        yield label_dimension(name, column, None if number else rows["is_total"].to_numpy())
    for depth in range(SECTION_DEPTH):
        sections = rows["sections"].list.get(depth, null_on_oob=True)
        if sections.count():
            yield Dimension("", "section", *coded(sections))
    for n in layout.columns if len(rows) <= SMALL_TABLE else ():
        yield Dimension(layout.names[n], "number", *coded(rows[f"text_{n}"]))


def _is_figures(rows: pl.DataFrame, column: int) -> bool:
    figures = rows[f"amount_{column}"].count()
    worded = rows[f"text_{column}"].str.contains(r"\w\w\w").sum()
    return figures > 0 and 2 * figures >= int(worded)
