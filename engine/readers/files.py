"""Text and JSON lines from a file, or one sentence on why there are none."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4.dammit import UnicodeDammit

from engine.errors import FactdeskError

MAX_FILE_BYTES = 500_000_000
# Tried in turn where there is no byte order mark. Guessing misreads short texts with a "£".
ENCODINGS = ["utf-8", "cp1252"]


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise FactdeskError(f"{path.name} is over the limit of 500 MB: split it up.")
        data = path.read_bytes()
    except FileNotFoundError:
        raise FactdeskError(f"There is no file at {path}.") from None
    except OSError as error:
        raise FactdeskError(f"{path} cannot be read: {error.strerror}.") from None
    text = UnicodeDammit(data, user_encodings=ENCODINGS).unicode_markup
    if text is None or "\0" in text:
        raise FactdeskError(f"{path.name} is not a text file: save it as UTF-8 text.")
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    lines = enumerate(read_text(path).split("\n"), start=1)
    return ((number, line) for number, line in lines if line.strip())


def parse_json_line(line: str, where: str) -> dict[str, Any]:
    try:
        row = json.loads(line)
    except (ValueError, RecursionError):
        row = None
    if not isinstance(row, dict):
        raise FactdeskError(f"{where} is not a JSON object: give one {{...}} on each line.")
    return row


def read_json_lines(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in numbered_lines(path):
        yield number, parse_json_line(line, f"Line {number} of {path.name}")
