"""Says roughly what sort of picture it is and what it shows, from the nearest stock phrases."""

import tomllib
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from safetensors.numpy import load_file, save_file

from engine.domain.pictures import Sort
from engine.domain.vectors import Matrix
from engine.models.cache import ConvertedModelCache

if TYPE_CHECKING:
    from engine.models.vit import Vit

SORTS: tuple[Sort, ...] = ("photo", "text", "chart")
# A picture with this many words is read as text, whatever else is in it.
TEXT_WORDS = {"photo": 25, "chart": 150, "text": 0}


def prompt(phrase: str) -> str:
    """A phrase in the form that the ViT was trained on."""
    return f"a photo of {phrase}"


class StockPhrases:
    """The stock phrases with their vectors, which are made once and kept in the cache."""

    def __init__(self, vit: "Vit", model_cache: ConvertedModelCache) -> None:
        stock = tomllib.loads((files("engine.pictures") / "phrases.toml").read_text("utf-8"))
        self._phrases: dict[str, list[str]] = stock["sorts"] | stock["phrases"]

        def prepare(folder: Path) -> None:
            vectors = {
                name: vit.embed(phrases if name in SORTS else [*map(prompt, phrases)])
                for name, phrases in self._phrases.items()
            }
            save_file(vectors, folder / "phrases.safetensors")

        folder = model_cache.prepared("picture phrases", [vit.folder], prepare, str(self._phrases))
        self._vectors = load_file(folder / "phrases.safetensors")

    def sort(self, picture: Matrix, words: int) -> Sort:
        """Whether a picture is a photo, text or a chart, from its vector and its count of words."""
        nearest = max(SORTS, key=lambda sort: float((self._vectors[sort] @ picture).max()))
        return "text" if words >= TEXT_WORDS[nearest] else nearest

    def describe(self, picture: Matrix) -> str:
        """A sentence made of the stock phrases that are nearest to a picture's vector."""
        who, where, setting = (self._ranked(picture, key)[0] for key in ("who", "where", "setting"))
        doing = " or ".join(self._ranked(picture, "doing")[:2])
        things = ", ".join(self._ranked(picture, "things")[:3])
        return f"{who.capitalize()} {doing} {where}, {setting}, with {things}."

    def best_likeness(self, picture: Matrix) -> float:
        """The mean cosine of the nearest phrases for who is shown and what they are doing."""
        return float(np.mean([(self._vectors[slot] @ picture).max() for slot in ("who", "doing")]))

    def _ranked(self, picture: Matrix, slot: str) -> list[str]:
        order = np.argsort(-(self._vectors[slot] @ picture))
        return [self._phrases[slot][place] for place in order]
