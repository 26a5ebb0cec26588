"""Bytes, text and JSON lines from a file, or one sentence on why there are none."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

from bs4.dammit import EncodingDetector, UnicodeDammit

from engine.errors import FactdeskError
from engine.readers.fields import clean_text

MAX_FILE_BYTES, MAX_UNPACKED_BYTES = 500_000_000, 200_000_000


@dataclass(frozen=True)
class File:
    """From the disk, an upload, an attachment or the web. `encoding` is one that came with it."""

    name: str
    data: bytes = field(repr=False)
    encoding: str = ""

    @classmethod
    def at(cls, path: Path) -> "File":
        try:
            if not path.is_file() and path.exists():
                raise FactdeskError(f"{path} is not a file.")
            if path.stat().st_size > MAX_FILE_BYTES:
                raise FactdeskError(f"{path.name} is over the limit of 500 MB: split it up.")
            return cls(clean_text(path.name), path.read_bytes())
        except FileNotFoundError:
            raise FactdeskError(f"There is no file at {path}.") from None
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise FactdeskError(f"{path} cannot be read: {cause}.") from None

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def text(self, *, is_html: bool = False) -> str:
        """No encoding is guessed, because guessing misreads short texts with a "£"."""
        declared = is_html and EncodingDetector.find_declared_encoding(self.data, is_html=True)
        tried = [name for name in (self.encoding, "utf-8", declared, "cp1252") if name]
        text = UnicodeDammit(self.data, user_encodings=tried).unicode_markup
        if text is None or "\0" in text:
            raise FactdeskError(f"{self.name} is not a text file: save it as UTF-8 text.")
        return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")

    def archive(self) -> zipfile.ZipFile:
        """Word and Excel files are archives, and a small one can unpack to any size."""
        archive = zipfile.ZipFile(io.BytesIO(self.data))
        parts = archive.infolist()
        markup = sum(one.file_size for one in parts if "/media/" not in one.filename)
        growth = sum(one.file_size for one in parts) - len(self.data)
        if max(markup, growth) > MAX_UNPACKED_BYTES:
            raise FactdeskError(f"{self.name} unpacks to over the limit of 200 MB: split it up.")
        return archive

    @contextmanager
    def parsing(self) -> Iterator[None]:
        try:
            yield
        except FactdeskError:
            raise
        except Exception as error:  # Each parser has errors of its own for a broken file.
            raise FactdeskError(
                f"{self.name} is broken, or is not a {self.suffix} file."
            ) from error

    def lines(self) -> Iterator[tuple[int, str]]:
        lines = enumerate(self.text().split("\n"), start=1)
        return ((number, line) for number, line in lines if line.strip())

    def json_lines(self) -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in self.lines():
            yield number, parse_json_line(line, f"Line {number} of {self.name}")


def parse_json_line(line: str, where: str) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise FactdeskError(f"{where} is not a JSON object: give one {{...}} on each line.")
    return row


def read_json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    return File.at(path).json_lines()


def files_in(path: Path) -> list[Path]:
    """The file itself, or every file in the folder that is not hidden or Office's own."""
    if not path.is_dir():
        return [path]
    found = [file for file in sorted(path.rglob("*")) if file.is_file()]
    shown = [
        file
        for file in found
        if not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts)
        and file.name.lower() not in ("thumbs.db", "desktop.ini")
    ]
    if not shown:
        raise FactdeskError(f"The folder {path} has no files.")
    return shown
