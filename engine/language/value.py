"""A figure or date in a text, as the stretch of values that it stands for."""

from dataclasses import dataclass

Interval = tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Value:
    """A figure or date.

    `means` is what the words allow. Beyond `tolerates` they are plainly wrong. `number` is in
    the base unit of its kind, `unit` is as written, and `hedge` is the sense of any hedge.
    """

    text: str
    start: int
    end: int
    kind: str
    number: float
    means: Interval
    tolerates: Interval
    is_bound: bool = False
    counted: frozenset[str] = frozenset()
    unit: str = ""
    hedge: str = ""

    def admits(self, number: float) -> bool | None:
        """Whether an exact number bears this value out. None where it could be either."""
        if self.means[0] <= number <= self.means[1]:
            return True
        return None if self.tolerates[0] <= number <= self.tolerates[1] else False

    def judge(self, found: "Value") -> bool | None:
        """Whether the found value bears this one out. None where it could be either."""
        spread = found.is_bound or found.kind == "date"
        low, high = found.means if spread else (found.number, found.number)
        if self.means[0] <= low and high <= self.means[1]:
            return True
        # A rounded figure in the evidence cannot refute a precise one that rounds to it.
        is_exact = found.number == self.number or found.means[1] - found.means[0] <= 1
        if not (self.is_bound and is_exact):
            low, high = found.means
        if high < self.tolerates[0] or low > self.tolerates[1]:
            return False
        return None
