"""Whether a claim is one that was checked before, or only like it."""

from engine.ports import Encoder
from engine.reasoning.case import chances_of
from engine.text.words import is_negated, name_stems, stems, words
from engine.values.quantities import find_values

ENTAILS = 0.5


def is_same_claim(one: str, other: str, encoder: Encoder) -> bool:
    """The same figures, dates, names and negation, and each follows from the other."""
    if words(one) == words(other) and _values(one) == _values(other):
        return True
    if is_negated(one) != is_negated(other) or _values(one) != _values(other):
        return False
    if not (_names(one) <= stems(other) and _names(other) <= stems(one)):
        return False
    rows = encoder.read([(one, other), (other, one)])
    return all(chances_of(row[:3])[0] >= ENTAILS for row in rows)


def _values(text: str) -> list[tuple[str, float, bool]]:
    return sorted(
        (value.text if value.kind == "day" else value.kind, value.number, value.is_bound)
        for value in find_values(text)
    )


def _names(text: str) -> set[str]:
    return {name for name in name_stems(text.partition(" ")[2]) if name.isalpha()}
