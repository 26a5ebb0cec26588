"""Outlook's .msg files, which are read as the e-mails that they hold.

Such a file is a tree of folders and streams. Each property has a number, and a stream of its own
unless its size is fixed. Microsoft's [MS-OXMSG] gives the layout.
"""

import datetime as dt
import io
import struct
from dataclasses import dataclass, replace
from email.message import EmailMessage
from email.utils import quote
from functools import cached_property
from typing import Any

from engine.ingest.content import Content, OcrContext
from engine.ingest.files import File
from engine.ingest.mail import mail_content, parse_mail

SUBJECT, HEADERS, SUBMITTED, DELIVERED = 0x0037, 0x007D, 0x0039, 0x0E06
AUTHOR_NAMES, AUTHOR_ADDRESSES = (0x0042, 0x0C1A), (0x5D02, 0x0065, 0x5D01, 0x0C1F)
PLAIN_BODY, RTF_BODY, HTML_BODY = 0x1000, 0x1009, 0x1013
TEXT_CODE_PAGE, BODY_CODE_PAGE = 0x3FFD, 0x3FDE
FILE_DATA, FILE_NAMES, FILE_TYPE = 0x3701, (0x3707, 0x3704, 0x3001), 0x370E
UNICODE, EIGHT_BIT, BINARY, FOLDER = "001F", "001E", "0102", "000D"
# The bytes before the fixed properties of a file's own message, and of an attached one.
TOP_HEADER, ATTACHED_HEADER = 32, 24
EPOCH = dt.datetime(1601, 1, 1, tzinfo=dt.UTC)
CODE_PAGES = {20127: "ascii", 20866: "koi8-r", 50220: "iso-2022-jp", 65001: "utf-8"}
CODE_PAGES |= {28590 + number: f"iso-8859-{number}" for number in (*range(1, 10), 13, 15)}


@dataclass(frozen=True)
class _Folder:
    """A message or an attachment in the file."""

    file: Any
    entry: Any
    path: tuple[str, ...] = ()
    header: int = TOP_HEADER
    encoding: str = "cp1252"

    @cached_property
    def numbers(self) -> dict[int, int]:
        data = self._stream("__properties_version1.0")[self.header :]
        rows = struct.iter_unpack("<2xH4xQ", data[: len(data) // 16 * 16])
        return dict(rows)

    def code_page(self, key: int) -> str:
        number = self.numbers.get(key, 0) & 0xFFFF
        return CODE_PAGES.get(number, f"cp{number}") if number else self.encoding

    def data(self, key: int, kind: str = BINARY) -> bytes:
        return self._stream(f"__substg1.0_{key:04X}{kind}")

    def text(self, *keys: int) -> str:
        """The first of these properties that has any text."""
        for key in keys:
            wide = self.data(key, UNICODE).decode("utf-16-le", "replace")
            if text := (wide or self.data(key, EIGHT_BIT).decode(self.encoding, "replace")):
                return text.rstrip("\0")
        return ""

    def folders(self, prefix: str, header: int = 0) -> list["_Folder"]:
        inside = (entry for entry in self.entry.kids if entry.name.startswith(prefix))
        return [
            replace(self, entry=entry, path=(*self.path, entry.name), header=header)
            for entry in inside
        ]

    def _stream(self, name: str) -> bytes:
        if name.lower() not in self.entry.kids_dict:
            return b""
        return bytes(self.file.openstream([*self.path, name]).read())


def read_msg(file: File, _: OcrContext) -> Content:
    """Parses an Outlook message, with its attachments."""
    from olefile import OleFileIO

    with OleFileIO(io.BytesIO(file.data)) as opened:
        message = _Folder(opened, opened.root)
        if not message.numbers:
            raise ValueError("It has no properties.")
        return mail_content(_as_mail(message), file.name)


def _as_mail(message: _Folder) -> EmailMessage:
    message = replace(message, encoding=message.code_page(TEXT_CODE_PAGE))
    mail, received = EmailMessage(), parse_mail(message.text(HEADERS).encode())
    mail["Subject"] = _one_line(message.text(SUBJECT))
    mail["From"] = str(received["from"] or "") or _author(message)
    # The header has the sender's own day, and the properties only UTC.
    ticks = message.numbers.get(SUBMITTED) or message.numbers.get(DELIVERED)
    if sent := getattr(received["date"], "datetime", None):
        mail["Date"] = sent
    elif ticks:
        mail["Date"] = EPOCH + dt.timedelta(microseconds=ticks // 10)
    _set_body(mail, message)
    for attachment in message.folders("__attach_version1.0_"):
        _attach(mail, attachment)
    if mail.is_multipart():  # A random boundary would make a new file of it at each reading.
        mail.set_boundary(f"=_factdesk_{len(message.path)}_=")
    return mail


def _author(message: _Folder) -> str:
    name = _one_line(message.text(*AUTHOR_NAMES))
    addresses = (_one_line(message.text(key)) for key in AUTHOR_ADDRESSES)
    address = next((address for address in addresses if "@" in address), "")
    shown = f'"{quote(name)}"' if name else ""
    return f"{shown} <{address}>".strip() if address else shown


def _set_body(mail: EmailMessage, message: _Folder) -> None:
    if markup := message.data(HTML_BODY):
        charset = {"charset": message.code_page(BODY_CODE_PAGE)}
        mail.set_content(markup, "text", "html", params=charset)
    elif text := message.text(HTML_BODY):
        mail.set_content(text, subtype="html")
    elif (text := message.text(PLAIN_BODY)).strip() or not message.data(RTF_BODY):
        mail.set_content(text)
    else:
        from compressed_rtf import decompress

        mail.set_content(decompress(message.data(RTF_BODY)).rstrip(b"\0"), "text", "rtf")


def _attach(mail: EmailMessage, attachment: _Folder) -> None:
    name, data = _one_line(attachment.text(*FILE_NAMES)), attachment.data(FILE_DATA)
    inner = attachment.folders(f"__substg1.0_{FILE_DATA:04X}{FOLDER}", ATTACHED_HEADER)
    if inner and inner[0].numbers:
        mail.add_attachment(_as_mail(inner[0]), filename=name.removesuffix(".msg") or "forwarded")
    elif attachment.text(FILE_TYPE) == "multipart/signed":  # The whole signed mail is in it.
        if not mail.is_multipart():
            mail.make_mixed()
        mail.attach(parse_mail(data))
    else:
        mail.add_attachment(data, "application", "octet-stream", filename=name or "attachment")


def _one_line(text: str) -> str:
    return " ".join(text.split())
