"""Reads the lines of text in a picture, whichever way it is turned."""

from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from rapidocr import RapidOCR
from rapidocr.utils.process_img import get_rotate_crop_image

from engine.domain.locations import Box, Location
from engine.models.hardware import WORKERS
from engine.pictures.layout import OcrLine
from engine.pictures.opening import within

Pixels = NDArray[np.uint8]
Corners = NDArray[np.float32]

# Lines are looked for in a small copy first, and in a larger one if they are thin there.
FIRST_PIXELS, MOST_PIXELS, THINNEST, WANTED_HEIGHT = 300_000, 3_000_000, 17, 22
LEGIBLE, CLEAR = 0.6, 0.85
STRAY_MARKS = 12
THREADS = "EngineConfig.onnxruntime.intra_op_num_threads"
OPTIONS = {
    "Global.log_level": "critical",
    "Global.use_cls": False,
    "Global.use_rec": False,
    "Global.use_preprocess_img": False,
    "Global.use_vertical_padding": False,
    "Det.limit_side_len": 32,
    "Det.max_candidates": 20_000,
    "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
}


class Ocr:
    """PP-OCR, whose models come with the rapidocr package."""

    def __init__(self) -> None:
        # All the cores look for the lines, and then each reads a line at a time.
        self._detector = RapidOCR(params=OPTIONS | {THREADS: WORKERS})
        self._recognizer = RapidOCR(params=OPTIONS | {THREADS: 1})
        self._pool = ThreadPoolExecutor(WORKERS)

    def lines(self, image: Image.Image, *, keep_illegible: bool = False) -> list[OcrLine]:
        """The legible lines of text in a picture, and on request the long ones that are not."""
        if not len(found := self._find(image)):
            return []
        pixels = np.ascontiguousarray(np.asarray(image)[..., ::-1])
        widths, heights = np.ptp(found, axis=1).T
        # A crop that stands on end comes back turned a quarter, anticlockwise.
        crops = [get_rotate_crop_image(pixels, corners.copy()) for corners in found]
        turns = int(heights[heights > 1.5 * widths].sum() > widths[widths > 1.5 * heights].sum())
        crops = _levelled(crops, heights >= 1.5 * widths, turns)
        read = self._read(crops)
        if fmean(score for _, score in read) < CLEAR:
            turned = self._read([np.ascontiguousarray(crop[::-1, ::-1]) for crop in crops])
            if _legibility(turned) > _legibility(read):
                read, turns = turned, turns + 2
        return [
            OcrLine(
                " ".join(text.split()),
                Location(boxes=(_box(corners / image.size),)),
                _box(_turned(corners, turns)),
                score,
                *_course(corners, turns),
            )
            for corners, (text, score) in zip(found, read, strict=True)
            if text.strip() and (score >= LEGIBLE or (keep_illegible and len(text) > STRAY_MARKS))
        ]

    def _find(self, image: Image.Image) -> Corners:
        """[lines, 4, 2], in the picture's own pixels."""
        # A long screenshot gets more pixels, so that its width is not squeezed away.
        budget = min(MOST_PIXELS, FIRST_PIXELS * max(1, max(image.size) / min(image.size) / 2))
        found, scale = self._find_within(image, budget)
        if not len(found) or scale == 1:
            return found
        thin = float(np.percentile(np.ptp(found, axis=1).min(1), 25)) * scale
        if thin >= THINNEST:
            return found
        return self._find_within(image, min(MOST_PIXELS, budget * (WANTED_HEIGHT / thin) ** 2))[0]

    def _find_within(self, image: Image.Image, pixels: float) -> tuple[Corners, float]:
        small = within(image, pixels)
        boxes = getattr(self._detector(small), "boxes", None) if min(small.size) >= 16 else None
        scale = small.width / image.width
        return np.array([] if boxes is None else boxes / scale, np.float32), scale

    def _read(self, crops: list[Pixels]) -> list[tuple[str, float]]:
        replies = self._pool.map(lambda crop: self._recognizer.recognize_txt([crop]), crops)
        return [(reply.txts[0], float(reply.scores[0])) for reply in replies]


def _levelled(crops: list[Pixels], were_turned: NDArray[np.bool_], turns: int) -> list[Pixels]:
    """Turns short crops as the lines are. A lone digit is taller than wide, whichever way up."""
    longest = 1.6 * np.median([min(crop.shape[:2]) for crop in crops])
    return [
        np.ascontiguousarray(np.rot90(crop, turns - int(was_turned)))
        if max(crop.shape[:2]) < longest
        else crop
        for crop, was_turned in zip(crops, were_turned, strict=True)
    ]


def _legibility(read: list[tuple[str, float]]) -> float:
    return sum(len(text) * score**4 for text, score in read)


def _turned(corners: Corners, quarter_turns: int) -> Corners:
    for _ in range(quarter_turns):
        corners = np.stack([corners[:, 1], -corners[:, 0]], axis=1)
    return corners


def _course(corners: Corners, quarter_turns: int) -> tuple[float, float, float]:
    """A line's angle in degrees clockwise, its length and its thickness."""
    sides = np.diff(_turned(corners, quarter_turns)[:3], axis=0)
    along, across = sorted(sides, key=lambda side: abs(side[1]) / (abs(side[0]) + 1e-6))
    lean = np.degrees(np.arctan(along[1] / (along[0] or 1e-6)))
    return float(90 * quarter_turns + lean), float(np.hypot(*along)), float(np.hypot(*across))


def _box(corners: NDArray[np.floating]) -> Box:
    left, top, right, bottom = (round(float(at), 4) for at in (*corners.min(0), *corners.max(0)))
    return left, top, right, bottom
