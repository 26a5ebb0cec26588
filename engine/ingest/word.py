"""Word files."""

import io

from bs4 import BeautifulSoup

from engine.ingest.content import Content, OcrContext, from_properties
from engine.ingest.files import File
from engine.ingest.html import html_blocks


def read_word(file: File, _: OcrContext) -> Content:
    """Parses a Word file by way of HTML, with details from its properties."""
    import mammoth

    archive = file.archive()
    markup = mammoth.convert_to_html(
        io.BytesIO(file.data), style_map="p[style-name='Title'] => h1", convert_image=lambda _: []
    ).value
    core = archive.read("docProps/core.xml") if "docProps/core.xml" in archive.namelist() else b""
    about = {tag.name: tag.get_text() for tag in BeautifulSoup(core, "xml").find_all()}
    blocks = html_blocks(markup)
    title = about.get("title") or (blocks[0].text if markup.startswith("<h1") and blocks else "")
    return from_properties(blocks, title, about.get("created", ""), about.get("creator", ""))
