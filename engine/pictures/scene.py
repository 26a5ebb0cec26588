"""Says roughly what sort of picture it is and what it shows, from the nearest stock phrases."""

import tomllib
from collections.abc import Callable, Sequence
from importlib.resources import files

import numpy as np

from engine.pictures.picture import Sort
from engine.ports import Matrix

# A picture with this many words is read as text, whatever else is in it.
TEXT_WORDS = {"photo": 25, "chart": 150, "text": 0}


def stock_phrases() -> dict[str, list[str]]:
    stock = tomllib.loads((files("engine.pictures") / "scenes.toml").read_text(encoding="utf-8"))
    return dict(stock["sorts"] | stock["phrases"])


def prompt(phrase: str) -> str:
    return f"a photo of {phrase}"


def stock_vectors(embed: Callable[[Sequence[str]], Matrix]) -> dict[str, Matrix]:
    return {
        name: embed(phrases if name in ("photo", "text", "chart") else [*map(prompt, phrases)])
        for name, phrases in stock_phrases().items()
    }


class Scenes:
    def __init__(self, vectors: dict[str, Matrix]) -> None:
        self._phrases, self._vectors = stock_phrases(), vectors

    def sort(self, picture: Matrix, words: int) -> Sort:
        sorts: tuple[Sort, ...] = ("photo", "text", "chart")
        nearest = max(sorts, key=lambda sort: float((self._vectors[sort] @ picture).max()))
        return "text" if words >= TEXT_WORDS[nearest] else nearest

    def describe(self, picture: Matrix) -> str:
        (who,), (where,), (setting,) = (
            self._nearest(picture, slot, 1) for slot in ("who", "where", "setting")
        )
        doing, things = self._nearest(picture, "doing", 2), self._nearest(picture, "things", 3)
        return (
            f"{who.capitalize()} {' or '.join(doing)} {where}, {setting}, with {', '.join(things)}."
        )

    def best_likeness(self, picture: Matrix) -> float:
        return float(np.mean([(self._vectors[slot] @ picture).max() for slot in ("who", "doing")]))

    def _nearest(self, picture: Matrix, slot: str, count: int) -> list[str]:
        order = np.argsort(-(self._vectors[slot] @ picture))
        return [self._phrases[slot][place] for place in order[:count]]
