"""Small documents of each format, and what their parsers make of them."""

import io
import zipfile

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from engine.ingest.documents import read_file
from engine.ingest.files import File

ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "text", "style", "table", "draw", "form", "fo", "dc", "field")
)


def read(name, data, url=""):
    file = File(name, data.encode() if isinstance(data, str) else data, url=url)
    (document,) = read_file(file, "id").documents
    return document


def asserted(document):
    """The texts of the blocks that can decide a claim."""
    return [block.text for block in document.blocks if not block.caveat]


def set_aside(document):
    return [block.text for block in document.blocks if block.caveat]


def outline(document):
    return [(block.kind, block.level, block.text) for block in document.blocks]


def saved(save):
    save(data := io.BytesIO())
    return data.getvalue()


def zipped(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def word(body, styles=""):
    """A Word file with this XML in its body, and these styles beside the usual ones."""
    document, spaces = docx.Document(), nsdecls("w", "w14", "m")
    spaces += ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
    document.element.body[:0] = parse_xml(f"<w:body {spaces}>{body}</w:body>")
    document.styles.element.extend(parse_xml(f"<w:styles {spaces}>{styles}</w:styles>"))
    return saved(document.save)


def odt(body, styles=""):
    content = (
        f"<office:document-content {ODF}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body><office:text>{body}</office:text></office:body>"
        "</office:document-content>"
    )
    return zipped({"content.xml": content})


def rtf(body):
    return (
        r"{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset2 Wingdings;}"
        r"{\f2\fcharset204 Arial;}}{\stylesheet{\s0 Normal;}{\s2\outlinelevel1 heading 2;}}"
        f"{body}}}"
    )
