"""To be written."""

from engine.ingest.content import Content, OcrContext
from engine.ingest.files import File


def read_slides(file: File, _: OcrContext) -> Content:
    """To be written."""
    raise NotImplementedError
