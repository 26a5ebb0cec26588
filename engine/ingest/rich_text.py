"""Rich Text Format."""

from dataclasses import replace

from engine.domain.errors import FactdeskError
from engine.ingest.content import Content, OcrContext, from_properties
from engine.ingest.files import File
from engine.ingest.markup.blocks import blocks_of
from engine.ingest.markup.rtf_reader import RtfReader


def read_rtf(file: File, _: OcrContext) -> Content:
    """Parses an RTF file as it reads with its tracked changes accepted."""
    data = file.data.removeprefix(b"\xef\xbb\xbf").lstrip()
    if not data.startswith(b"{\\rtf"):
        raise FactdeskError(f"{file.name} is broken, or is not a .rtf file.")
    reader = RtfReader(data)
    title, author = reader.noted["title", 0], reader.noted["author", 0]
    unread = [f"{file.name} is cut short, so its end is missing."] if reader.is_cut else []
    return replace(from_properties(blocks_of(reader.items), title, author), unread=unread)
