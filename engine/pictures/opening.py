"""Opens a picture the right way up, in RGB, or says why it cannot be."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from pi_heif import register_heif_opener
from PIL import Image, ImageOps, ImageStat

from engine.domain.errors import FactdeskError
from engine.domain.pictures import Picture

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF")
MAX_BYTES, MAX_PIXELS, MAX_PAGES = 100_000_000, 120_000_000, 500
WORKING_PIXELS, PREVIEW_PIXELS = 12_000_000, 1_200_000
LONGEST_JPEG_SIDE = 65_000

register_heif_opener()
Image.MAX_IMAGE_PIXELS = MAX_PIXELS


@contextmanager
def opened(picture: Picture) -> Iterator[Image.Image]:
    """Opens a picture, reading only its headers, so that one over a limit costs nothing."""
    too_large = FactdeskError(f"{picture.name} is over the limit of 120 million pixels.")
    if len(picture.data) > MAX_BYTES:
        raise FactdeskError(f"{picture.name} is over the limit of 100 MB for a picture.")
    try:
        with Image.open(io.BytesIO(picture.data), formats=FORMATS) as image:
            if (count := _page_count(image)) > MAX_PAGES:
                raise FactdeskError(f"{picture.name} is over the limit of {MAX_PAGES} pages.")
            for number in reversed(range(count)):
                if count > 1:
                    image.seek(number)
                if image.width * image.height > MAX_PIXELS:
                    raise too_large
            yield image
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise FactdeskError(
            f"{picture.name} is broken, or is not a JPEG, PNG, WebP, GIF, BMP, TIFF, AVIF or HEIC "
            "picture."
        ) from error


def pages(picture: Picture) -> Iterator[tuple[int, Image.Image]]:
    """The pages of a scanned TIFF after its first, with their numbers."""
    with opened(picture) as image:
        for number in range(1, _page_count(image)):
            image.seek(number)
            yield number + 1, upright(image)


def _page_count(image: Image.Image) -> int:
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def upright(image: Image.Image) -> Image.Image:
    """The picture the right way up, in RGB, and no larger than the models need."""
    return within(_in_rgb(ImageOps.exif_transpose(image)), WORKING_PIXELS)


def within(image: Image.Image, pixels: float) -> Image.Image:
    """The picture scaled down to about this many pixels, if it has more."""
    scale = min((pixels / image.width / image.height) ** 0.5, LONGEST_JPEG_SIDE / max(image.size))
    if scale >= 1:
        return image
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    return image.resize(size, Image.Resampling.BICUBIC, reducing_gap=2)


def preview(image: Image.Image) -> bytes:
    """A JPEG of the pixels alone, so that no metadata goes with it."""
    small, saved = within(image, PREVIEW_PIXELS), io.BytesIO()
    Image.frombytes("RGB", small.size, small.tobytes()).save(saved, "JPEG", quality=85)
    return saved.getvalue()


def _in_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # Pillow would clip these to white.
        levels = np.asarray(image, dtype=np.float32)
        image = Image.fromarray((levels.clip(0) * (255 / (levels.max() or 1))).astype(np.uint8))
    if not image.has_transparency_data:
        return image.convert("RGB")
    image = image.convert("RGBA")
    ink = ImageStat.Stat(image.convert("L"), image.getchannel("A"))
    is_light_ink = ink.count[0] and ink.extrema[0][0] > 180
    paper = Image.new("RGBA", image.size, "black" if is_light_ink else "white")
    return Image.alpha_composite(paper, image).convert("RGB")
