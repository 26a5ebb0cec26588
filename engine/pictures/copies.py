"""Finds the library's copies of a picture: resized, recompressed, cropped or mirrored.

The ViT proposes pictures that look alike. One is a copy only if its fine detail lines up.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.pictures.eyes import Look
from engine.ports import Library
from engine.readers.blocks import joined
from engine.text.words import coverage
from engine.types import Source

Grey = NDArray[np.uint8]

CANDIDATES, LEAST_LIKENESS = 8, 0.72
SIDE = 384
LEAST_OVERLAP, LEAST_AGREEMENT, LEAST_POINTS = 0.35, 0.7, 8


@dataclass(frozen=True)
class Copy:
    source: Source
    mirrored: bool


def find_copies(look: Look, library: Library) -> Iterator[Copy]:
    own = _grey(look.preview)
    for other in library.pictures_like(look.vector, CANDIDATES, ""):
        if other.source.picture == look.digest:
            yield Copy(other.source, False)
        elif other.likeness >= LEAST_LIKENESS:
            theirs = _grey(other.preview)
            straight, mirrored = (
                _best_agreement(one, theirs) for one in (own, own[:, ::-1].copy())
            )
            is_legible = look.sort != "photo" and straight >= mirrored
            if max(straight, mirrored) >= LEAST_AGREEMENT and (
                not is_legible or _says_the_same(joined(look.blocks)[0], other.text)
            ):
                yield Copy(other.source, mirrored > straight)


def _says_the_same(text: str, other: str) -> bool:
    """Two posts on one site, or two charts in one style, differ only in their words."""
    figures, others = (set(re.findall(r"\d+", one)) for one in (text, other))
    is_alike = max(coverage(text, other), coverage(other, text)) >= 0.8
    return is_alike and (figures <= others or others <= figures)


def _grey(jpeg: bytes) -> Grey:
    image = np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE))
    scale = SIDE / max(image.shape)
    size = [max(8, round(side * scale)) for side in image.shape[::-1]]
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)


def _best_agreement(one: Grey, other: Grey) -> float:
    return max(_agreement(one, other, fit) for fit in _fits(one, other))


def _fits(one: Grey, other: Grey) -> Iterator[NDArray[np.float64]]:
    """Ways to lay one over the other: edge to edge, then by their matching points."""
    yield np.array([[other.shape[1] / one.shape[1], 0, 0], [0, other.shape[0] / one.shape[0], 0]])
    finder = cv2.SIFT.create(nfeatures=500, contrastThreshold=0.02)
    (points, marks), (targets, others) = (finder.detectAndCompute(x, None) for x in (one, other))
    if min(len(points), len(targets)) < LEAST_POINTS:
        return
    pairs = cv2.BFMatcher().knnMatch(marks, others, k=2)
    matches = [best for best, second in pairs if best.distance < 0.8 * second.distance]
    if len(matches) >= LEAST_POINTS:
        start = np.array([points[match.queryIdx].pt for match in matches])
        end = np.array([targets[match.trainIdx].pt for match in matches])
        fit, agreeing = cv2.estimateAffine2D(start, end, ransacReprojThreshold=2)
        if fit is not None and agreeing.sum() >= LEAST_POINTS and np.linalg.det(fit[:, :2]) > 0:
            yield np.asarray(fit, np.float64)


def _agreement(one: Grey, other: Grey, fit: NDArray[np.float64]) -> float:
    """The correlation of the detail where they overlap. Light and colour do not count."""
    size = other.shape[::-1]
    laid = cv2.warpAffine(one, fit, size, borderMode=cv2.BORDER_REPLICATE)
    shared = cv2.warpAffine(np.ones_like(one), fit, size) > 0
    if shared.mean() < LEAST_OVERLAP:
        return 0.0
    first, second = (
        (cv2.GaussianBlur(levels, (0, 0), 2) - cv2.GaussianBlur(levels, (0, 0), 6))[shared]
        for levels in (laid.astype(np.float32), other.astype(np.float32))
    )
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) + 1))
