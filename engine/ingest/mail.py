"""An e-mail's text, and every file in it, however it is nested, embedded or signed."""

import email.policy
import mimetypes
from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage, MIMEPart

from engine.domain.blocks import Block
from engine.domain.text import clean_text
from engine.ingest.content import NO_OCR, Content, OcrContext
from engine.ingest.files import File
from engine.ingest.mail_quotes import html_body, with_authors
from engine.ingest.rich_text import read_rtf
from engine.language.mail_headers import author_name

SIGNATURES = ("pgp-signature", "pkcs7-signature", "x-pkcs7-signature")
BODIES = ("text/plain", "text/html", "text/rtf")


def read_mail(file: File, _: OcrContext) -> Content:
    """Parses an e-mail."""
    return mail_content(parse_mail(file.data), file.name)


def parse_mail(data: bytes) -> EmailMessage:
    """The message in these bytes."""
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    return email.message_from_bytes(data, policy=email.policy.default)


def mail_content(mail: EmailMessage, name: str) -> Content:
    """A mail's words with their authors, and its files. With no body, its subject is its text."""
    parts = list(_parts(mail))
    bodies = [part for part in parts if _is_body(part)]
    attachments = [_as_file(part) for part in parts if not _is_body(part)]
    subject, sent = str(mail["subject"] or ""), getattr(mail["date"], "datetime", None)
    day, sender = sent.date() if sent else None, clean_text(_sender(mail))
    body = [block for part in bodies for block in _body_blocks(part, name)]
    is_plain = all(part.get_content_subtype() == "plain" for part in bodies)
    blocks = with_authors(body, sender, day, is_plain=is_plain)
    if not blocks and subject.strip():
        blocks = [Block(subject, speaker=sender)]
    elif not blocks and attachments:
        blocks = [Block(name, caveat="it is only the name of a file")]
    return Content(blocks, subject, day, str(mail["from"] or ""), attachments=attachments)


def _sender(mail: EmailMessage) -> str:
    """Exports from Exchange keep only the address in From, and the name in X-From."""
    names = [author_name(str(mail[header] or "")) for header in ("from", "x-from")]
    return next((name for name in names if name and "@" not in name), names[0])


def _body_blocks(part: MIMEPart, name: str) -> list[Block]:
    file = replace(_as_file(part), name=name)
    if part.get_content_subtype() == "rtf":
        return list(read_rtf(file, NO_OCR).blocks)
    if part.get_content_subtype() == "html":
        return html_body(file.text(is_html=True))
    return [Block(file.text())]


def _parts(part: MIMEPart) -> Iterator[MIMEPart]:
    """The pieces of the body and the files, in order.

    Of alternative bodies the last is given, which is the one that a mail program shows.
    """
    if part.get_content_type() == "multipart/alternative":
        forms = [list(_parts(form)) for form in part.iter_parts()]
        bodies = [
            [leaf for leaf in form if _is_body(leaf) and _data(leaf).strip()] for form in forms
        ]
        yield from next(filter(None, reversed(bodies)), ())
        yield from (leaf for form in forms for leaf in form if not _is_body(leaf))
    elif part.get_content_maintype() == "multipart":
        for inner in part.iter_parts():
            yield from _parts(inner)
    elif part.get_param("smime-type") == "signed-data":
        from asn1crypto.cms import ContentInfo

        signed = ContentInfo.load(_data(part))["content"]["encap_content_info"]["content"]
        yield from _parts(parse_mail(signed.native))
    elif part.get_content_subtype() not in SIGNATURES:
        yield part


def _is_body(part: MIMEPart) -> bool:
    return part.get_content_type() in BODIES and not (part.is_attachment() or part.get_filename())


def _data(part: MIMEPart) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _as_file(part: MIMEPart) -> File:
    name = clean_text(part.get_filename() or "")
    if part.get_content_type() == "message/rfc822":
        name = f"{name.removesuffix('.eml') or 'forwarded'}.eml"
        return File(name, part.get_content().as_bytes())
    if "." not in name:
        name = (name or "attachment") + (mimetypes.guess_extension(part.get_content_type()) or "")
    return File(name, _data(part), part.get_content_charset() or "")
