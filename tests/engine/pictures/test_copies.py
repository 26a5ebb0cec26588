"""Lining a picture up with the library's candidates, whatever the ViT made of them."""

import io
import random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont, ImageOps

from engine.domain.documents import Source
from engine.domain.pictures import Origin, PictureAnalysis, StoredPicture
from engine.pictures.copies import find_copies
from engine.pictures.opening import preview


class Candidates:
    """A library that offers these images in order, each with this likeness."""

    def __init__(self, images, likeness):
        self.pictures = [
            StoredPicture(Source(id=str(place), picture=str(place)), likeness, "", preview(image))
            for place, image in enumerate(images)
        ]

    def pictures_like(self, vector, count, collection):
        return self.pictures[:count]


def copies_of(image, held, likeness=0.9):
    """The place of each copy among the held images, and whether it is mirrored."""
    analysis = PictureAnalysis("asked", "photo", (), Origin(), 1, np.zeros(1), preview(image))
    found = find_copies(analysis, Candidates(held, likeness))
    return [(int(copy.source.id), copy.mirrored) for copy in found]


def scene(seed):
    """A 16:9 picture of overlapping grey shapes."""
    chooser, image = random.Random(seed), Image.new("RGB", (960, 540), "grey")
    draw = ImageDraw.Draw(image)
    for _ in range(900):
        left, top = chooser.randint(-40, 960), chooser.randint(-40, 540)
        box = left, top, left + chooser.randint(10, 70), top + chooser.randint(10, 70)
        chooser.choice([draw.ellipse, draw.rectangle])(box, (chooser.randint(70, 180),) * 3)
    return image


@pytest.mark.parametrize("seed", range(8))
def test_a_crop_anywhere_is_found_both_ways_round(seed):
    chooser, whole = random.Random(seed), scene(seed)
    width, height = chooser.randint(480, 900), chooser.randint(270, 500)
    left, top = chooser.randint(0, 960 - width), chooser.randint(0, 540 - height)
    crop = whole.crop((left, top, left + width, top + height))
    crop, is_mirrored = ImageOps.scale(crop, chooser.uniform(0.4, 1.5)), seed % 2 == 1
    crop = ImageOps.mirror(crop) if is_mirrored else crop
    crop.save(saved := io.BytesIO(), "JPEG", quality=chooser.randint(25, 85))
    crop, other = Image.open(saved), scene(seed + 100)
    assert copies_of(crop, [other, whole]) == [(1, is_mirrored)]
    assert copies_of(whole, [other, crop]) == [(1, is_mirrored)]


def test_a_crop_is_found_behind_many_pictures_that_look_more_alike():
    held = [scene(seed) for seed in range(20)]
    assert copies_of(held[19].crop((328, 0, 632, 540)), held, likeness=0.6) == [(19, False)]


def test_two_photos_under_one_banner_are_no_copies():
    first, second = scene(1), scene(2)
    for image in (first, second):
        draw = ImageDraw.Draw(image)
        draw.rectangle((0, 420, 960, 540), "black")
        draw.text((20, 420), "BREAKING NEWS", "white", ImageFont.load_default(110), stroke_width=4)
    assert copies_of(first, [second]) == []


def test_two_views_that_share_only_an_edge_are_no_copies():
    whole = scene(1)
    assert copies_of(whole.crop((0, 0, 540, 540)), [whole.crop((420, 0, 960, 540))]) == []


def test_a_blank_picture_is_a_copy_of_nothing():
    blank = Image.new("RGB", (400, 300), "white")
    assert copies_of(blank, [scene(1), blank.resize((200, 1))]) == []
    assert copies_of(scene(1), [blank]) == []
