"""Finds the library's copies of a picture: resized, recompressed, cropped or mirrored.

The ViT proposes pictures that look alike. One is a copy only if its fine detail lines up.
"""

import re
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.domain.blocks import text_of
from engine.domain.pictures import Copy, PictureAnalysis
from engine.domain.protocols import Library
from engine.language.words import coverage

Grey = NDArray[np.uint8]

CANDIDATES, LEAST_LIKENESS = 8, 0.72
SIDE = 384
LEAST_OVERLAP, LEAST_AGREEMENT, LEAST_POINTS = 0.35, 0.7, 8


def find_copies(analysis: PictureAnalysis, library: Library) -> Iterator[Copy]:
    """Yields the library's pictures that are this one, or an altered copy of it."""
    ours = _grey(analysis.preview)
    for other in library.pictures_like(analysis.vector, CANDIDATES, ""):
        if other.source.picture == analysis.digest:
            yield Copy(other.source, False)
        elif other.likeness >= LEAST_LIKENESS:
            theirs = _grey(other.preview)
            straight = _best_agreement(ours, theirs)
            mirrored = _best_agreement(ours[:, ::-1].copy(), theirs)
            is_legible = analysis.sort != "photo" and straight >= mirrored
            if max(straight, mirrored) >= LEAST_AGREEMENT and (
                not is_legible or _says_the_same(text_of(analysis.blocks), other.text)
            ):
                yield Copy(other.source, mirrored > straight)


def _says_the_same(text: str, other: str) -> bool:
    """Two posts on one site, or two charts in one style, differ only in their words."""
    figures, others = set(re.findall(r"\d+", text)), set(re.findall(r"\d+", other))
    is_alike = max(coverage(text, other), coverage(other, text)) >= 0.8
    return is_alike and (figures <= others or others <= figures)


def _grey(jpeg: bytes) -> Grey:
    image = np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE))
    scale = SIDE / max(image.shape)
    size = [max(8, round(side * scale)) for side in image.shape[::-1]]
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)


def _best_agreement(image: Grey, other: Grey) -> float:
    return max(_agreement(image, other, fit) for fit in _fits(image, other))


def _fits(image: Grey, other: Grey) -> Iterator[NDArray[np.float64]]:
    """Ways to lay the image over the other: edge to edge, then by their matching points."""
    yield np.array(
        [[other.shape[1] / image.shape[1], 0, 0], [0, other.shape[0] / image.shape[0], 0]]
    )
    finder = cv2.SIFT.create(nfeatures=500, contrastThreshold=0.02)
    points, descriptors = finder.detectAndCompute(image, None)
    targets, target_descriptors = finder.detectAndCompute(other, None)
    if min(len(points), len(targets)) < LEAST_POINTS:
        return
    pairs = cv2.BFMatcher().knnMatch(descriptors, target_descriptors, k=2)
    matches = [best for best, second in pairs if best.distance < 0.8 * second.distance]
    if len(matches) >= LEAST_POINTS:
        start = np.array([points[match.queryIdx].pt for match in matches])
        end = np.array([targets[match.trainIdx].pt for match in matches])
        fit, agreeing = cv2.estimateAffine2D(start, end, ransacReprojThreshold=2)
        if fit is not None and agreeing.sum() >= LEAST_POINTS and np.linalg.det(fit[:, :2]) > 0:
            yield np.asarray(fit, np.float64)


def _agreement(image: Grey, other: Grey, fit: NDArray[np.float64]) -> float:
    """The correlation of the detail where they overlap. Light and colour do not count."""
    size = other.shape[::-1]
    laid = cv2.warpAffine(image, fit, size, borderMode=cv2.BORDER_REPLICATE)
    shared = cv2.warpAffine(np.ones_like(image), fit, size) > 0
    if shared.mean() < LEAST_OVERLAP:
        return 0.0
    first, second = (
        (cv2.GaussianBlur(levels, (0, 0), 2) - cv2.GaussianBlur(levels, (0, 0), 6))[shared]
        for levels in (laid.astype(np.float32), other.astype(np.float32))
    )
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) + 1))
