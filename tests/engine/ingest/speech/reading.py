"""Reads files that a test has made."""

from engine.ingest.documents import read_file
from engine.ingest.files import File


def read(name, data):
    return read_file(File(name, data.encode() if isinstance(data, str) else data), "id")


def said(name, data):
    """Each block's speaker and words."""
    blocks = read(name, data).documents[0].blocks
    return [(block.speaker, " ".join(block.text.split())) for block in blocks]
