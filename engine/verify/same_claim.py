"""Whether a claim is one that was checked before, or only like it."""

from engine.domain.protocols import Encoder
from engine.domain.readings import DECIDES
from engine.language.quantities import find_values
from engine.language.words import is_negated, name_stems, stems, words


def is_same_claim(first: str, second: str, encoder: Encoder) -> bool:
    """Whether two have the same figures, dates, names and negation, and each entails the other."""
    if words(first) == words(second) and _values(first) == _values(second):
        return True
    if is_negated(first) != is_negated(second) or _values(first) != _values(second):
        return False
    if not (_names(first) <= stems(second) and _names(second) <= stems(first)):
        return False
    return all(
        read.chances[0] >= DECIDES for read in encoder.read([(first, second), (second, first)])
    )


def _values(text: str) -> list[tuple[str, float, bool]]:
    return sorted(
        (value.text if value.kind == "day" else value.kind, value.number, value.is_bound)
        for value in find_values(text)
    )


def _names(text: str) -> set[str]:
    return {name for name in name_stems(text.partition(" ")[2]) if name.isalpha()}
