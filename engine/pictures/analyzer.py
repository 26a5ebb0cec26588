"""Analyses a picture once, for all that a check or the library needs of it."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from cachetools import LRUCache

from engine.domain.locations import Location
from engine.domain.pictures import Picture, PictureAnalysis
from engine.models.cache import ConvertedModelCache
from engine.pictures.layout import OcrLine, laid_out
from engine.pictures.phrases import StockPhrases

if TYPE_CHECKING:
    from PIL.Image import Image

    from engine.models.vit import Vit
    from engine.pictures.ocr import Ocr

CACHED_ANALYSES = 64


class PictureAnalyzer:
    """Runs OCR and the ViT on pictures. Each is loaded only when it is first needed."""

    def __init__(self, load_vit: Callable[[], "Vit"], model_cache: ConvertedModelCache) -> None:
        self._load_vit, self._model_cache, self._lock = load_vit, model_cache, threading.Lock()
        self._vit: Vit | None = None
        self._ocr: Ocr | None = None
        self._analyses = LRUCache[str, PictureAnalysis](CACHED_ANALYSES)

    @property
    def vit(self) -> "Vit":
        """The model that embeds pictures and phrases."""
        with self._lock:
            self._vit = self._vit or self._load_vit()
            return self._vit

    @cached_property
    def phrases(self) -> StockPhrases:
        """The stock phrases that pictures are compared with."""
        return StockPhrases(self.vit, self._model_cache)

    @property
    def ocr(self) -> "Ocr":
        """The model that reads text in pictures."""
        from engine.pictures.ocr import Ocr

        with self._lock:
            self._ocr = self._ocr or Ocr()
            return self._ocr

    def load(self, *, reads_text: bool) -> None:
        """Loads the ViT now, and OCR too where text is to be read."""
        _ = self.vit
        if reads_text:
            _ = self.phrases, self.ocr

    def read_page(self, page: "Image", number: int) -> list[OcrLine]:
        """The lines of a scanned page, each with its place there and how sure OCR is of it."""
        return [
            replace(line, location=replace(line.location, page=number, is_ocr=True))
            for line in self.ocr.lines(page, keep_illegible=True)
        ]

    def analyze(self, picture: Picture) -> PictureAnalysis:
        """A picture's sort, text, origin, vector and preview. Recent results are cached."""
        with self._lock:
            known = self._analyses.get(picture.digest)
        analysis = known or self._analyze(picture)
        with self._lock:
            self._analyses[picture.digest] = analysis
        return analysis

    def forget(self) -> None:
        """Empties the cache of analyses."""
        with self._lock:
            self._analyses.clear()

    def _analyze(self, picture: Picture) -> PictureAnalysis:
        from engine.pictures.opening import opened, pages, preview, upright
        from engine.pictures.origin import read_origin

        with opened(picture) as original:
            origin, image = read_origin(original, picture.data), upright(original)
            is_animated = original.format not in ("TIFF", "MPO", "HEIF")
            frames = getattr(original, "n_frames", 1) if is_animated else 1
        with ThreadPoolExecutor(1) as pool:
            embedded = pool.submit(lambda: (self.vit.see(image), preview(image)))
            lines = self.ocr.lines(image)
            vector, small = embedded.result()
        words = sum(word.isalpha() for line in lines for word in line.text.split())
        sort = self.phrases.sort(vector, words)
        blocks = laid_out(lines, join_cells=sort != "chart")
        for number, page in pages(picture):
            where = ((0, Location(page=number)),)
            blocks += [replace(block, locations=where) for block in laid_out(self.ocr.lines(page))]
        return PictureAnalysis(picture.digest, sort, tuple(blocks), origin, frames, vector, small)
