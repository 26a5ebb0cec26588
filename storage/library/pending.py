"""Turns a file that has been read into the documents that the library stores."""

from collections.abc import Iterator
from dataclasses import replace

from engine.domain.documents import Document
from engine.domain.pictures import Picture
from engine.ingest.content import OcrContext
from engine.ingest.documents import ParsedFile
from engine.pictures.examining import readable
from storage.library.records import PendingDocument, Provenance


def pending_documents(
    read: ParsedFile, provenance: Provenance, ocr_context: OcrContext
) -> Iterator[PendingDocument]:
    """Yields the file's own document, and then its attachments. A picture's name is no caption."""
    file = read.file
    provenance = replace(provenance, original=file.digest)
    if read.is_picture and ocr_context.analyzer:
        seen = ocr_context.analyzer.analyze(Picture(file.name, file.data))
        document = Document(id=read.id, name=file.name, picture=seen.digest, blocks=readable(seen))
        yield PendingDocument(
            document, provenance, file.data, picture_vector=seen.vector, preview=seen.preview
        )
    elif read.text:
        yield PendingDocument(read.text, provenance, file.data)
    for line in read.lines:
        yield PendingDocument(replace(line, id=f"{read.id}/{line.id}"), provenance, file.data)
    inside = replace(provenance, origin="", parent=read.id)
    for attached in read.attachments:
        yield from pending_documents(attached, inside, ocr_context)
