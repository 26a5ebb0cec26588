"""What the letters of symbol fonts show. In Wingdings, "þ" is a ticked box."""

PRIVATE_START = 0xF000
BOXES = "☐☒"
_PICTURES = {
    "wingdings": dict(
        zip(b"op\xa8qrx\xfd\xfe\xfb\xfc\xa1\xa4ln\xe0\xe8", "☐☐☐❑❑☒☒☒✗✓○◉●■→→", strict=True)
    ),
    "wingdings 2": dict(zip(b"*0\xa3QRSTOP\x98\x99\xa2", "☐☐☐☒☒☒☒✗✓●○■", strict=True)),
    "wingdings 3": {},
    "webdings": dict(zip(b"cagr", "☐✓■✗", strict=True)),
}
_SYMBOL = dict(
    zip(
        b"-\xa3\xb3\xb4\xb7\xb8\xb9\xbb\xae\xad\xafabgdemlpscDSW",
        "−≤≥×•÷≠≈→↑↓αβγδεμλπσχΔΣΩ",
        strict=True,
    )
)
# These keep their place in the private range when a file loses the name of their font.
_PRIVATE = {0xF0A8: "☐", 0xF06F: "☐", 0xF078: "☒", 0xF0FD: "☒", 0xF0FE: "☒", 0xF0B7: "•"}


def shown(text: str, font: str) -> str:
    """The characters that a reader sees. An ornament becomes a space."""
    font = font.lower()
    if font != "symbol" and font not in _PICTURES:
        return text if text.isascii() else text.translate(_PRIVATE)
    return "".join(_character(letter, font) for letter in text)


def _character(letter: str, font: str) -> str:
    code = ord(letter) - PRIVATE_START if "\uf000" <= letter <= "\uf0ff" else ord(letter)
    if code > 0xFF or letter.isspace():
        return letter
    return _SYMBOL.get(code, chr(code)) if font == "symbol" else _PICTURES[font].get(code, " ")


def bullet_box(bullet: str, font: str) -> str:
    """The box that a checklist has for its bullet, with a space after it, or ""."""
    mark = shown(bullet, font).strip().replace("☑", "☒")
    return f"{mark} " if mark and mark in BOXES else ""


def box(is_ticked: bool) -> str:
    """A tick box, set apart from the words around it."""
    return " ☒ " if is_ticked else " ☐ "
