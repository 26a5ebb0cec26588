"""An e-mail's text, and every file in it, however it is nested, embedded or signed."""

import email.policy
import mimetypes
from collections.abc import Iterator
from email.message import EmailMessage, MIMEPart

from engine.domain.blocks import Block
from engine.domain.text import clean_text
from engine.ingest.content import Content, OcrContext
from engine.ingest.files import File
from engine.ingest.html import html_blocks

SIGNATURES = ("pgp-signature", "pkcs7-signature", "x-pkcs7-signature")


def read_mail(file: File, _: OcrContext) -> Content:
    """Parses an e-mail. One with only attachments takes its subject for its text."""
    mail, blocks, attachments = _parsed(file.data), list[Block](), list[File]()
    for part in _parts(mail):
        if not _is_body(part):
            attachments.append(_as_file(part))
        elif part.get_content_subtype() == "html":
            blocks += html_blocks(_as_file(part).text())
        else:
            blocks.append(Block(_as_file(part).text()))
    subject, sent = str(mail["subject"] or ""), getattr(mail["date"], "datetime", None)
    if attachments and not any(block.text.strip() for block in blocks):
        blocks = [Block(subject.strip() or file.name)]
    sender = str(mail["from"] or "")
    return Content(blocks, subject, sent.date() if sent else None, sender, attachments=attachments)


def _parsed(data: bytes) -> EmailMessage:
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    return email.message_from_bytes(data, policy=email.policy.default)


def _parts(part: MIMEPart) -> Iterator[MIMEPart]:
    """The pieces of the body and the files, in order. Of alternative bodies, one is given."""
    if part.get_content_type() == "multipart/alternative":
        forms = [list(_parts(form)) for form in part.iter_parts()]
        bodies = [
            [leaf for leaf in form if _is_body(leaf) and _data(leaf).strip()] for form in forms
        ]
        yield from next(filter(None, bodies), ())
        yield from (leaf for form in forms for leaf in form if not _is_body(leaf))
    elif part.get_content_maintype() == "multipart":
        for inner in part.iter_parts():
            yield from _parts(inner)
    elif part.get_param("smime-type") == "signed-data":
        from asn1crypto.cms import ContentInfo

        signed = ContentInfo.load(_data(part))["content"]["encap_content_info"]["content"]
        yield from _parts(_parsed(signed.native))
    elif part.get_content_subtype() not in SIGNATURES:
        yield part


def _is_body(part: MIMEPart) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    return is_text and not (part.is_attachment() or part.get_filename())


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
