"""Mailboxes in the mbox format, whose mails are read as attachments."""

import email.policy
import re
from email.parser import BytesHeaderParser

from engine.domain.errors import FactdeskError
from engine.domain.text import clean_text
from engine.ingest.containers import listing, require_few
from engine.ingest.content import Content, OcrContext
from engine.ingest.files import File

# Python's own mailbox module reads only from a path. A body's "From here on" has no time after it.
SEPARATOR = re.compile(rb"^From (?:[^\r\n]{0,300}\d:\d\d[^\r\n]{0,40}|\S* ?)\r?\n(?=[\w-]+:)", re.M)
ESCAPED = re.compile(rb"^>(>*From )", re.M)
NAME_CHARACTERS = 80


def read_mbox(file: File, _: OcrContext) -> Content:
    """Parses a mailbox. Each mail is named after its subject and its place in the file."""
    before, *mails = SEPARATOR.split(file.data.removeprefix(b"\xef\xbb\xbf"))
    if before.strip() or not mails:
        raise FactdeskError(f"{file.name} is not a mailbox: it does not open with a mail.")
    require_few(file, len(mails))
    attachments = [
        File(f"{_subject(mail)} ({number}).eml", ESCAPED.sub(rb"\1", mail))
        for number, mail in enumerate(mails, start=1)
    ]
    return Content(listing(mail.name for mail in attachments), attachments=attachments)


def _subject(mail: bytes) -> str:
    subject = BytesHeaderParser(policy=email.policy.default).parsebytes(mail)["subject"]
    plain = " ".join(re.sub(r'[\\/:*?"<>|]', " ", clean_text(str(subject or ""))).split())
    return plain[:NAME_CHARACTERS] or "mail"
