import datetime as dt
from email.message import EmailMessage

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import pkcs7

from engine.ingest.documents import read_file
from engine.ingest.files import File
from tests.making import mail_with

NOTE = "The dock has two cranes."


def with_content_id():
    (mail := mail_with({})).add_attachment(NOTE, filename="note.txt", cid="<f_1>")
    return mail.as_bytes()


def inside_an_alternative():
    (mail := mail_with({})).add_alternative("<p>See the notes.</p>", subtype="html")
    mail.get_payload(1).add_attachment(NOTE, filename="note.txt", disposition="inline")
    return mail.as_bytes()


def nested():
    (mail := EmailMessage()).make_mixed()
    mail.attach(mail_with({"note.txt": NOTE}))
    return mail.as_bytes()


def signed(*options, encoding=serialization.Encoding.SMIME):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=Port")
    days = dt.datetime(2024, 1, 1), dt.datetime(2034, 1, 1)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, *days)
    builder = pkcs7.PKCS7SignatureBuilder(mail_with({"note.txt": NOTE}).as_bytes())
    builder = builder.add_signer(certificate.sign(key, hashes.SHA256()), key, hashes.SHA256())
    return builder.sign(encoding, options)


def signed_opaquely():
    data, kind = signed(encoding=serialization.Encoding.DER), {"smime-type": "signed-data"}
    (mail := EmailMessage()).set_content(data, "application", "pkcs7-mime", params=kind)
    return mail.as_bytes()


@pytest.mark.parametrize(
    "mail",
    [
        with_content_id,
        inside_an_alternative,
        nested,
        lambda: signed(pkcs7.PKCS7Options.DetachedSignature),
        signed_opaquely,
    ],
)
def test_an_attachment_is_found_wherever_the_mail_holds_it(mail):
    read = read_file(File("a.eml", mail()), "id")
    assert ([document.text for document in read.documents], read.problems) == (
        ["See the notes.", NOTE],
        [],
    )


def test_a_broken_picture_in_a_mail_is_named_and_keeps_nothing_out():
    (mail := mail_with({})).add_attachment(b"no picture", "image", "png", cid="<logo>")
    read = read_file(File("a.eml", mail.as_bytes()), "id")
    assert (len(read.documents), read.problems[0][:34]) == (1, "In a.eml: attachment.png is broken")


def test_a_mail_gives_its_headers_and_its_attachments_know_it():
    mail = EmailMessage()
    mail["Subject"], mail["From"], mail["Date"] = (
        "Dues",
        "a@port.example",
        "14 Mar 2024 09:00 +0000",
    )
    mail.set_content("Dues are £3.", charset="latin-1")
    mail.add_attachment(NOTE, filename="note.txt")
    mail.add_attachment(b"\0", "application", "zip", filename="more.zip")
    read = read_file(file := File("a.eml", mail.as_bytes()), "id")
    body, note = read.documents
    assert (body.title, body.date, body.text) == ("Dues", dt.date(2024, 3, 14), "Dues are £3.")
    assert (body.parent, body.original, body.blocks[0].speaker) == (
        "",
        file.digest,
        "a@port.example",
    )
    assert (note.parent, note.name, note.text, note.blocks[0].speaker) == (
        "id",
        "note.txt",
        NOTE,
        "",
    )
    assert note.original == read.attachments[0].file.digest != file.digest
    assert "more.zip" in read.problems[0]


def test_the_body_that_a_mail_program_shows_is_the_one_read():
    mail = mail_with({}, "The dock has nine two cranes.")
    mail.add_alternative("<p>The dock has <del>nine </del>two cranes.</p>", subtype="html")
    assert read_file(File("a.eml", mail.as_bytes()), "id").documents[0].text == NOTE
