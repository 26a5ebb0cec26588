"""The groups, control words and text of an RTF file."""

import codecs
import re
from collections.abc import Iterator

TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|([{}])|((?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)|\\(.)",
    re.S,
)
ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n\0]")
CHARSETS = {
    2: "latin-1", 77: "mac-roman", 128: "cp932", 129: "cp949", 134: "cp936", 136: "cp950",
    161: "cp1253", 162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257",
    204: "cp1251", 222: "cp874", 238: "cp1250",
}  # fmt: skip
CHARACTERS = {
    "tab": " ", "line": "\n", "emdash": "—", "endash": "–", "emspace": " ", "enspace": " ",
    "qmspace": " ", "bullet": "•", "lquote": "‘", "rquote": "’", "ldblquote": "“",
    "rdblquote": "”", "~": " ", "_": "-",
}  # fmt: skip


def tokens(data: bytes) -> Iterator[tuple[str, int | None] | bytes]:
    """Each brace or control word with its number, and each run of text as its bytes."""
    position = 0
    while found := TOKEN.search(data, position):
        word, number, brace, text, symbol = found.groups()
        position = found.end()
        if word == b"bin":
            position += max(0, int(number or 0))
        elif text:
            yield ESCAPE.sub(lambda e: bytes.fromhex(e[1].decode()) if e[1] else e[2] or b"", text)
        else:
            name = (
                "par" if symbol in (b"\n", b"\r") else (word or brace or symbol).decode("latin-1")
            )
            yield name, int(number) if number else None


def code_page(number: int) -> str:
    """Python's name for a Windows code page. RTF's own default stands in for one that it lacks."""
    try:
        return codecs.lookup("mac-roman" if number == 10000 else f"cp{number}").name
    except LookupError:
        return "cp1252"
