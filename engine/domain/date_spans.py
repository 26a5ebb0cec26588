"""A date that may be known only to its month or year."""

import calendar
import datetime as dt
from typing import Literal, NamedTuple

DatePrecision = Literal["day", "month", "year"]


class DateSpan(NamedTuple):
    """A day, a month or a year, by its first day."""

    first: dt.date
    precision: DatePrecision = "day"

    @property
    def last(self) -> dt.date:
        """Its last day."""
        if self.precision == "day":
            return self.first
        year, month = self.first.year, self.first.month if self.precision == "month" else 12
        return dt.date(year, month, calendar.monthrange(year, month)[1])

    def __str__(self) -> str:
        """As ISO 8601 writes it: "2019-06-03", "2019-06" or "2019"."""
        length = {"day": len("YYYY-MM-DD"), "month": len("YYYY-MM"), "year": len("YYYY")}
        return self.first.isoformat()[: length[self.precision]]
