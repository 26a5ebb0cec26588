"""ZIP archives, whose members are read in memory as attachments."""

import io
import stat
import zipfile
from contextlib import suppress
from pathlib import PurePosixPath

from engine.domain.errors import FactdeskError
from engine.domain.text import clean_text
from engine.ingest.containers import listing, require_few
from engine.ingest.content import Content, OcrContext
from engine.ingest.files import File, is_shown

HAS_PASSWORD, HAS_UTF8_NAME = 0x1, 0x800
# Python unpacks these a little at a time. It does not bound bzip2, whose stated size may be false.
METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA)
CHUNK_BYTES = 4096


def read_zip(file: File, _: OcrContext) -> Content:
    """Parses an archive. A member that cannot be unpacked is named, and keeps no other out."""
    archive = file.archive()
    paths = ((_path(part), part) for part in archive.infolist() if _is_file(part))
    members = [(path, part) for path, part in paths if is_shown(path)]
    if not members:
        raise FactdeskError(f"{file.name} has no files.")
    require_few(file, len(members))
    attachments, unread = [], []
    for path, part in members:
        try:
            attachments.append(File(path.name, _unpacked(archive, part, path)))
        except FactdeskError as error:
            unread.append(f"In {file.name}: {error}")
    names = (str(path) for path, _ in members)
    return Content(listing(names), unread=unread, attachments=attachments)


def _is_file(part: zipfile.ZipInfo) -> bool:
    return not (part.filename.endswith(("/", "\\")) or stat.S_ISLNK(part.external_attr >> 16))


def _path(part: zipfile.ZipInfo) -> PurePosixPath:
    name = part.filename
    if not part.flag_bits & HAS_UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            name = name.encode("cp437").decode()
    folders = clean_text(name).replace("\\", "/").split("/")
    return PurePosixPath(*(folder for folder in folders if folder != ".."))


def _unpacked(archive: zipfile.ZipFile, part: zipfile.ZipInfo, path: PurePosixPath) -> bytes:
    if part.flag_bits & HAS_PASSWORD:
        raise FactdeskError(f"{path} has a password: unpack it, and add it by itself.")
    if part.compress_type not in METHODS:
        raise FactdeskError(f"{path} is packed in an unusual way: unpack it, and add it by itself.")
    with File(str(path), b"").parsing(), archive.open(part) as member:
        data = io.BytesIO()
        while chunk := member.read(CHUNK_BYTES):
            data.write(chunk)
        return data.getvalue()
