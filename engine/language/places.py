"""Countries, states and regions, by any of their names. places.csv lists them."""

import csv
import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from engine.language.folding import folded
from engine.language.table_words import without_marks

LONGEST_NAME, SHORT_NAME = 6, 3
_WORD = re.compile(r"[^\W\d_]+(?:\.[^\W\d_](?!\w))*")


class Place(NamedTuple):
    """`kind` is country, territory, state or region. A state is `within` its country."""

    name: str
    kind: str
    within: str


class PlaceMention(NamedTuple):
    """Words of a text, and each place that they may name."""

    start: int
    end: int
    places: tuple[Place, ...]


def places_named(label: str) -> tuple[Place, ...]:
    """The places that go by this name."""
    return _index()[0].get(_key(without_marks(label)), ())


def places_coded(label: str) -> tuple[Place, ...]:
    """The places that have this postal or ISO code."""
    return _index()[1].get(label.strip().upper(), ())


def count_of(place: Place) -> int:
    """How many places of its kind there are: states of its country, or countries in all."""
    alike = (row for row in _rows() if row["kind"] == place.kind)
    return sum(place.kind != "state" or row["within"] == place.within for row in alike)


def find_places(text: str) -> Iterator[PlaceMention]:
    """The longest names in a text, adjectives and words for a place's people too."""
    words, at = list(_WORD.finditer(text)), 0
    while at < len(words):
        runs = (words[at : at + size] for size in range(LONGEST_NAME, 0, -1))
        found = ((run, _meant(text[run[0].start() : run[-1].end()], text)) for run in runs)
        run, places = next((pair for pair in found if pair[1]), (words[at : at + 1], ()))
        if places:
            yield PlaceMention(run[0].start(), run[-1].end(), places)
        at += len(run)


def _meant(words: str, text: str) -> tuple[Place, ...]:
    """In a text that has capitals, "us", "turkey" and "Miss" are ordinary words."""
    key, names = _key(words), _index()[0]
    places = names.get(key) or names.get(key.removesuffix("s"), ())
    if len(key) <= SHORT_NAME and words.replace(".", "") not in _short_names():
        return ()
    is_plain_word = words.islower() and not text.islower()
    return tuple(place for place in places if not is_plain_word or place.name == "World")


def _key(name: str) -> str:
    words = _WORD.findall(folded(name).replace("&", " and "))
    return " ".join(words[words[:1] == ["the"] :]).replace(".", "")


@cache
def _rows() -> list[dict[str, str]]:
    listed = (files("engine.language") / "places.csv").read_text("utf-8")
    return list(csv.DictReader(listed.splitlines()))


@cache
def _short_names() -> set[str]:
    """As they are written, and only in capitals: "VA" is no "Va.", and "Ill" no state."""
    names = (name.replace(".", "") for row in _rows() for name in row["aliases"].split("|"))
    return {name for name in names if name.isupper()}


@cache
def _index() -> tuple[dict[str, tuple[Place, ...]], dict[str, tuple[Place, ...]]]:
    names: dict[str, tuple[Place, ...]] = {}
    codes: dict[str, tuple[Place, ...]] = {}
    for row in _rows():
        place = Place(row["name"], row["kind"], row["within"])
        for key in {_key(name) for name in (place.name, *row["aliases"].split("|")) if name}:
            names[key] = (*names.get(key, ()), place)
        for code in filter(None, row["codes"].split("|")):
            codes[code] = (*codes.get(code, ()), place)
    return names, codes
