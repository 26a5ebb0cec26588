"""Bytes, text and JSON lines from a file, or one sentence on why there are none."""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

from bs4.dammit import EncodingDetector, UnicodeDammit

from engine.domain.errors import FactdeskError
from engine.domain.pictures import Picture
from engine.domain.text import clean_text

MAX_FILE_BYTES, MAX_UNPACKED_BYTES = 500_000_000, 200_000_000


@dataclass(frozen=True)
class File:
    """A file from the disk, an upload, an attachment or the web.

    `encoding` is one that came with it, and `origin` its path or address. `url` is where a fetched
    one was found in the end.
    """

    name: str
    data: bytes = field(repr=False)
    encoding: str = ""
    origin: str = ""
    url: str = ""
    path: Path | None = None

    @classmethod
    def at(cls, path: Path) -> "File":
        """Reads the file at a path, or says why it cannot be read."""
        try:
            if not path.is_file() and path.exists():
                raise FactdeskError(f"{path} is not a file.")
            if path.stat().st_size > MAX_FILE_BYTES:
                raise FactdeskError(f"{path.name} is over the limit of 500 MB: split it up.")
            origin = clean_text(str(path.resolve()))
            return cls(clean_text(path.name), path.read_bytes(), origin=origin, path=path)
        except FileNotFoundError:
            raise FactdeskError(f"There is no file at {path}.") from None
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise FactdeskError(f"{path} cannot be read: {cause}.") from None

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of its bytes."""
        return hashlib.sha256(self.data).hexdigest()

    @property
    def id(self) -> str:
        """The id of its document, unless the library has another with that id."""
        return file_id(self.name, self.origin.encode() or self.data)

    @property
    def suffix(self) -> str:
        """The ending of its name in lower case, such as ".pdf"."""
        return PurePath(self.name).suffix.lower()

    def as_picture(self) -> Picture:
        """The same bytes as a picture, whatever the name."""
        return Picture(self.name, self.data)

    def text(self, *, is_html: bool = False) -> str:
        """Its text, with plain line ends. No encoding is guessed: that misreads a lone "£"."""
        declared = is_html and EncodingDetector.find_declared_encoding(self.data, is_html=True)
        tried = [name for name in (self.encoding, "utf-8", declared, "cp1252") if name]
        text = UnicodeDammit(self.data, user_encodings=tried).unicode_markup
        if text is None or "\0" in text:
            raise FactdeskError(f"{self.name} is not a text file: save it as UTF-8 text.")
        return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    def archive(self) -> zipfile.ZipFile:
        """Opens it as a ZIP archive, as Office's files are, unless it unpacks to a huge size."""
        archive = zipfile.ZipFile(io.BytesIO(self.data))
        parts = archive.infolist()
        markup = sum(part.file_size for part in parts if "/media/" not in part.filename)
        growth = sum(part.file_size for part in parts) - len(self.data)
        if max(markup, growth) > MAX_UNPACKED_BYTES:
            raise FactdeskError(f"{self.name} unpacks to over the limit of 200 MB: split it up.")
        return archive

    @contextmanager
    def parsing(self) -> Iterator[None]:
        """Turns a parser's own errors into one sentence that names the file."""
        try:
            yield
        except FactdeskError:
            raise
        except Exception as error:  # Each parser has errors of its own for a broken file.
            problem = f"{self.name} is broken, or is not a {self.suffix} file."
            raise FactdeskError(problem) from error

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line that is not blank, with its number from 1."""
        lines = enumerate(self.text().split("\n"), start=1)
        return ((number, line) for number, line in lines if line.strip())

    def json_lines(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each line's JSON object, with the line's number."""
        for number, line in self.lines():
            yield number, parse_json_line(line, f"Line {number} of {self.name}")


def file_id(name: str, origin: bytes) -> str:
    """An id that shows the file's name, and differs from a namesake's by its place or content."""
    return f"{PurePath(name).stem[:80]}-{hashlib.sha256(origin).hexdigest()[:10]}"


def parse_json_line(line: str, where: str) -> dict[str, Any]:
    """The JSON object on a line. `where` names the line in the error if it has none."""
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise FactdeskError(f"{where} is not a JSON object: give one {{...}} on each line.")
    return row


def read_json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each JSON object in the file at a path, with the number of its line."""
    return File.at(path).json_lines()


def is_shown(path: PurePath) -> bool:
    """Whether a file in a folder or an archive is one that a person put there."""
    is_hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    return not is_hidden and path.name.lower() not in ("", "thumbs.db", "desktop.ini")


def files_in(path: Path) -> list[Path]:
    """The file itself, or every file in the folder that is not hidden or Office's own."""
    if not os.path.isdir(path):  # noqa: PTH112  Path.is_dir raises on a name that is too long.
        return [path]
    found = [file for file in sorted(path.rglob("*")) if file.is_file()]
    shown = [file for file in found if is_shown(file.relative_to(path))]
    if not shown:
        raise FactdeskError(f"The folder {path} has no files.")
    return shown
