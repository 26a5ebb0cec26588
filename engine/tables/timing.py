"""Finds which period each of a table's cells is of."""

import datetime as dt
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from engine.domain.frames import TableFrame
from engine.language.periods import Period, find_periods
from engine.language.table_labels import PERIOD_PART
from engine.language.table_words import PERIOD_LEAD, without_marks
from engine.tables.dimensions import Codes, Dimension, coded

MOSTLY, SAMPLED = 0.7, 30
# The words that may stand beside a period in a label, such as "(est.)" or "Year ended".
SPARE_CHARACTERS = 14
YEAR_AND_MONTH = re.compile(r"\d{4}-(?:0\d|1[0-2])")
# Databases write 0001-01-01 and 9999-12-31 for no date.
REAL_YEARS = 1500, 2200
GRAINS = {"year": 12, "quarter": 3, "month": 1}
DAYS_IN = {grain: 30.44 * months for grain, months in GRAINS.items()} | {"day": 1.0}


class RowTime(NamedTuple):
    """The rows' periods, and the columns that give them."""

    dimension: Dimension
    columns: tuple[int, ...]


def time_dimension(
    name: str, periods: Sequence[Period | None], codes: Codes, *, on_columns: bool = False
) -> Dimension:
    """The dimension in which each code stands for its period, or for none."""
    ordered = sorted(set(filter(None, periods)))
    places: dict[Period | None, int] = {period: n for n, period in enumerate(ordered)}
    renumbered = np.array([places.get(period, len(ordered)) for period in (*periods, None)])
    grain = grain_of(ordered)
    names = [str(widened(period, grain)) for period in ordered]
    return Dimension(name, "time", names, renumbered[codes], on_columns, periods=ordered)


def grain_of(periods: Sequence[Period]) -> str:
    """Whether they are years, quarters, months or days. A year is often dated 1 January."""
    shortest = min((period.days for period in periods), default=365)
    if shortest > 1:
        return "year" if shortest > 300 else "quarter" if shortest > 80 else "month"
    days = [dt.date.fromordinal(period.first) for period in periods if period.days == 1]
    if len(days) > 1 and len({(day.month, day.day) for day in days}) == 1:
        return "year"
    if not all(1 in (day.day, (day + dt.timedelta(1)).day) for day in days):
        return "day"
    return "quarter" if len(days) > 3 and len({day.month % 3 for day in days}) == 1 else "month"


def by_grain(time: Dimension, grain: str, *, is_unbroken: bool) -> Dimension:
    """The same cells by year, quarter or month. An unbroken one has the periods between too."""
    periods = [widened(period, grain) for period in time.periods]
    between, last = list[Period](), periods[-1]
    while is_unbroken and (last := last.earlier(GRAINS[grain])) > periods[0]:
        between.append(last)
    return time_dimension(grain, [*periods, None, *between], time.codes, on_columns=time.on_columns)


def widened(period: Period, grain: str) -> Period:
    """The year, quarter or month that a shorter period starts in."""
    if period.days >= 28 * (months := GRAINS.get(grain, 0)):
        return period
    day = dt.date.fromordinal(period.first)
    return Period.of_months(day.year, (day.month - 1) // months * months + 1, months)


def split_header(path: Sequence[str], *, are_months: bool) -> tuple[Period | None, list[str]]:
    """A column's period, and its headers without it. One that names two periods has neither."""
    levels = [without_marks(level).replace("_", " ") for level in path if level]
    text = " ".join(levels)
    found = [item for item in find_periods(text, are_months=are_months) if item.has_year]
    if len({item.period for item in found}) != 1 or found[0].period.days > 366:
        return None, levels
    marked = "\n".join(levels)
    for item in reversed(found):
        marked = marked[: item.start] + marked[item.end :]
    rest = (re.sub(r"[(\[]\W*[)\]]", "", level).strip(" ,:-–") for level in marked.split("\n"))
    kept = (level for level in rest if not PERIOD_LEAD.fullmatch(level))
    return found[0].period, [level for level in kept if level.lower() not in ("", "year", "fiscal")]


def are_year_and_month(labels: Sequence[str]) -> bool:
    """Whether labels such as "2011-12" are months, and not school years."""
    alike = [label for label in labels if YEAR_AND_MONTH.fullmatch(label)]
    return any(int(label[5:]) != (int(label[:4]) + 1) % 100 for label in alike)


def dated_columns(frame: TableFrame, kinds: Sequence[str] = ("date", "year")) -> list[int]:
    """The columns that are mostly dates or years."""
    least = MOSTLY * len(frame.rows)
    columns = range(frame.width)
    return [n for n in columns if any(frame.rows[f"{kind}_{n}"].count() >= least for kind in kinds)]


def row_time(frame: TableFrame, names: Sequence[str], only: int | None) -> RowTime | None:
    """The period of each row: from a column of dates, of years and months, or of labels."""
    rows, columns = frame.rows, range(frame.width)
    dates, years = (
        [n for n in dated_columns(frame, [kind]) if only in (None, n)] for kind in ("date", "year")
    )
    for n in dates:
        days = rows[f"date_{n}"]
        days = pl.select(pl.when(days.dt.year().is_between(*REAL_YEARS)).then(days)).to_series()
        is_stray = years and years[0] < n and (days.dt.year() == rows[f"year_{years[0]}"]).sum() < 1
        if days.count() and not is_stray:
            labels, codes = coded(days.cast(pl.String))
            periods = [Period(*[dt.date.fromisoformat(day).toordinal()] * 2) for day in labels]
            return RowTime(time_dimension(names[n], periods, codes), (n, *years[:1]))
    for n in years[:1]:
        texts = rows[f"year_{n}"].cast(pl.String)
        for part in (part for part in columns if PERIOD_PART.fullmatch(names[part])):
            prefix = "Q" if names[part][0] in "qQ" else "M"
            own = rows[f"text_{part}"].str.replace(r"^[QM]?(\d\d?)$", f"{prefix}${{1}}")
            gap = own.str.contains(r"\d").replace_strict({True: "", False: " "})
            if found := _from_labels(names[part], texts + gap + own):
                return RowTime(found, (n, part))
        found = _from_labels(names[n], rows[f"text_{n}"]) or _from_labels(names[n], texts)
        return RowTime(found, (n,)) if found else None
    section = rows["sections"].list.first().fill_null("")
    for n in columns:
        texts = rows[f"text_{n}"]
        if rows[f"amount_{n}"].count() < len(rows) / 2 or "date" in names[n].lower():
            found = _from_labels(names[n], texts) or _from_labels(names[n], texts + " " + section)
            if found:
                return RowTime(found, (n,))
    found = _from_labels("", rows["label"]) or _from_labels("", section)
    return RowTime(found, ()) if found else None


def _from_labels(name: str, texts: pl.Series) -> Dimension | None:
    sample = [text for text in texts.gather_every(max(1, len(texts) // SAMPLED)) if text]
    if sum(bool(_period_of(text, False)) for text in sample) < MOSTLY * max(1, len(sample)):
        return None
    labels, codes = coded(texts)
    are_months = are_year_and_month(labels)
    return time_dimension(name, [_period_of(label, are_months) for label in labels], codes)


def _period_of(label: str, are_months: bool) -> Period | None:
    found = list(find_periods(label, are_months=are_months))
    spare = len(label) - sum(item.end - item.start for item in found)
    if not found or (spare > SPARE_CHARACTERS and not PERIOD_LEAD.match(label)):
        return None
    return found[0].period if len({item.period for item in found}) == 1 else None
