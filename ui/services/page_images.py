"""The pages of a PDF or a picture as plain pixels, so that nothing in the file can run."""

import io
from typing import TYPE_CHECKING, Literal

from engine.domain.errors import FactdeskError
from engine.ingest.files import File
from engine.ingest.pdf.rendering import page_count, page_image

if TYPE_CHECKING:
    from PIL.Image import Image

ImageKind = Literal["pdf", "picture"]
# About 1,700 across a letter page, at which a footnote can be read.
PDF_PIXELS = 3_800_000


def count_pages(file: File, kind: ImageKind) -> int:
    """Returns how many pages a file has. Among pictures, only a TIFF has more than one."""
    if kind == "pdf":
        with file.parsing():
            return page_count(file.data)
    from engine.pictures.opening import opened

    with opened(file.as_picture()) as image:
        return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def page_as_jpeg(file: File, kind: ImageKind, number: int) -> bytes:
    """Returns a page, counted from 1, upright and without metadata."""
    if not 1 <= number <= count_pages(file, kind):
        raise FactdeskError(f"{file.name} has no page {number}.", "missing")
    image, saved = _drawn(file, kind, number), io.BytesIO()
    image.info.clear()
    image.save(saved, "JPEG", quality=90)
    return saved.getvalue()


def _drawn(file: File, kind: ImageKind, number: int) -> "Image":
    from engine.pictures.opening import opened, upright, within

    if kind == "pdf":
        with file.parsing():
            return within(page_image(file.data, number, PDF_PIXELS), PDF_PIXELS * 2)
    with opened(file.as_picture()) as image:
        if number > 1:
            image.seek(number - 1)
        return upright(image)
