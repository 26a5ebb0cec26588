"""Finds the library's copies of a picture: resized, recompressed, cropped or mirrored.

The ViT proposes pictures that look alike. One is a copy only if its fine detail lines up.
"""

import re
from collections.abc import Iterator
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from engine.domain.blocks import text_of
from engine.domain.pictures import Copy, PictureAnalysis
from engine.domain.protocols import Library
from engine.language.words import coverage

Grey = NDArray[np.uint8]
Fit = NDArray[np.float64]

# Tuned on crops of 40 photos of e-snli-ve's train split. To the ViT, a tight crop is often
# less like its own photo than other photos of the same subject are.
CANDIDATES, LEAST_LIKENESS, LEAST_UNCROPPED_LIKENESS = 32, 0.55, 0.72
SIDE = 256
LEAST_AGREEMENT, LEAST_POINTS = 0.75, 8
# The shares of the wider view and of the closer view that the two must have in common.
LEAST_OF_WIDER, LEAST_OF_CLOSER = 0.1, 0.35
# Detail stronger than this many grey levels counts no more, or one bold banner on two photos
# would outweigh the photos.
FULL_CONTRAST = 3


class _Pixels:
    """A picture in grey at the working size. Its key points are found once, when first needed."""

    def __init__(self, grey: Grey) -> None:
        self.grey = grey

    @cached_property
    def key_points(self) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """The places of its SIFT points, and their descriptors."""
        finder = cv2.SIFT.create(nfeatures=500, contrastThreshold=0.02)
        points, descriptors = finder.detectAndCompute(self.grey, None)
        return np.array([point.pt for point in points], np.float32), np.asarray(descriptors)


def find_copies(analysis: PictureAnalysis, library: Library) -> Iterator[Copy]:
    """Yields the library's pictures that are this one, or an altered copy of it."""
    ours = _Pixels(_grey(analysis.preview))
    flipped = _Pixels(ours.grey[:, ::-1].copy())
    for other in library.pictures_like(analysis.vector, CANDIDATES, ""):
        if other.source.picture == analysis.digest:
            yield Copy(other.source, False)
        elif other.likeness >= LEAST_LIKENESS:
            theirs = _Pixels(_grey(other.preview))
            straight = _best_agreement(ours, theirs, other.likeness)
            mirrored = _best_agreement(flipped, theirs, other.likeness)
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


def _best_agreement(image: _Pixels, other: _Pixels, likeness: float) -> float:
    fits = _fits(image, other, likeness)
    return max((_agreement(image.grey, other.grey, fit) for fit in fits), default=0.0)


def _fits(image: _Pixels, other: _Pixels, likeness: float) -> Iterator[Fit]:
    """Ways to lay the image over the other: edge to edge, then by their matching points."""
    if likeness >= LEAST_UNCROPPED_LIKENESS:
        down, across = np.divide(other.grey.shape, image.grey.shape)
        yield np.array([[across, 0, 0], [0, down, 0]])
    (points, descriptors), (targets, target_descriptors) = image.key_points, other.key_points
    if min(len(points), len(targets)) < LEAST_POINTS:
        return
    pairs = cv2.BFMatcher().knnMatch(descriptors, target_descriptors, k=2)
    matches = [best for best, second in pairs if best.distance < 0.8 * second.distance]
    if len(matches) >= LEAST_POINTS:
        start = points[[match.queryIdx for match in matches]]
        end = targets[[match.trainIdx for match in matches]]
        fit, agreeing = cv2.estimateAffine2D(start, end, ransacReprojThreshold=2)
        if fit is not None and agreeing.sum() >= LEAST_POINTS and np.linalg.det(fit[:, :2]) > 0:
            yield np.asarray(fit, np.float64)


def _agreement(image: Grey, other: Grey, fit: Fit) -> float:
    """The correlation of the detail where they overlap. Light and colour do not count."""
    # The closer view is shrunk onto the wider, so that it does not matter which is the crop.
    if np.linalg.det(fit[:, :2]) > 1:
        image, other, fit = other, image, np.asarray(cv2.invertAffineTransform(fit), np.float64)
    size, laid_area = other.shape[::-1], image.size * np.linalg.det(fit[:, :2])
    shared = cv2.warpAffine(np.ones_like(image), fit, size) > 0
    if shared.sum() < max(LEAST_OF_WIDER * other.size, LEAST_OF_CLOSER * laid_area):
        return 0.0
    laid = np.asarray(cv2.warpAffine(image, fit, size, borderMode=cv2.BORDER_REPLICATE), np.uint8)
    first, second = _detail(laid)[shared], _detail(other)[shared]
    return float(first @ second / (np.linalg.norm(first) * np.linalg.norm(second) + 1))


def _detail(image: Grey) -> NDArray[np.float32]:
    """How much lighter each place is than its surroundings, from -1 to 1."""
    levels = image.astype(np.float32)
    near, far = (cv2.GaussianBlur(levels, (0, 0), radius) for radius in (1.5, 4.5))
    return np.asarray(np.tanh((near - far) / FULL_CONTRAST), np.float32)
