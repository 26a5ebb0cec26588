"""Looks at a picture once, for all that a check or the library needs of it."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from cachetools import LRUCache

from engine.pictures.picture import Origin, Picture, Sort
from engine.ports import Matrix
from engine.readers.blocks import Block

if TYPE_CHECKING:
    from PIL.Image import Image

    from engine.models.vit import Vit
    from engine.pictures.ocr import Ocr

REMEMBERED = 64


@dataclass(frozen=True)
class Look:
    """`frames` counts those of an animation, of which the first alone is looked at."""

    digest: str
    sort: Sort
    blocks: tuple[Block, ...]
    origin: Origin
    frames: int
    vector: Matrix = field(repr=False)
    preview: bytes = field(repr=False)


class Eyes:
    """Loads OCR and the ViT on first use, so that a desk without pictures pays for neither."""

    def __init__(self, load_vit: Callable[[], "Vit"]) -> None:
        self._load_vit, self._lock = load_vit, threading.Lock()
        self._vit: Vit | None = None
        self._ocr: Ocr | None = None
        self._looks = LRUCache[str, Look](REMEMBERED)

    @property
    def vit(self) -> "Vit":
        with self._lock:
            self._vit = self._vit or self._load_vit()
            return self._vit

    @property
    def ocr(self) -> "Ocr":
        from engine.pictures.ocr import Ocr

        with self._lock:
            self._ocr = self._ocr or Ocr()
            return self._ocr

    def read_page(self, page: "Image") -> list[Block]:
        from engine.pictures.layout import laid_out

        return laid_out(self.ocr.lines(page))

    def look(self, picture: Picture) -> Look:
        with self._lock:
            known = self._looks.get(picture.digest)
        look = known or self._look(picture)
        with self._lock:
            self._looks[picture.digest] = look
        return look

    def forget(self) -> None:
        with self._lock:
            self._looks.clear()

    def _look(self, picture: Picture) -> Look:
        from engine.pictures.layout import laid_out
        from engine.pictures.opening import opened, pages, preview, upright
        from engine.pictures.origin import read_origin

        with opened(picture) as original:
            origin, image = read_origin(original, picture.data), upright(original)
            is_animated = original.format not in ("TIFF", "MPO", "HEIF")
            frames = getattr(original, "n_frames", 1) if is_animated else 1
        with ThreadPoolExecutor(1) as beside:
            seen = beside.submit(lambda: (self.vit.see(image), preview(image)))
            lines, (vector, small) = self.ocr.lines(image), seen.result()
        sort = self.vit.scenes.sort(
            vector, sum(word.isalpha() for line in lines for word in line.text.split())
        )
        blocks = laid_out(lines, join_cells=sort != "chart")
        for number, page in pages(picture):
            blocks += (
                Block(one.text, f"page {number}", gap=one.gap) for one in self.read_page(page)
            )
        return Look(picture.digest, sort, tuple(blocks), origin, frames, vector, small)
