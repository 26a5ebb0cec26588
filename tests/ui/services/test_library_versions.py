"""Which version of a document, and which of a mail's attachments, is evidence."""

import pytest

from engine.domain.claims import Claim
from engine.domain.documents import Trust
from engine.domain.errors import FactdeskError
from engine.ingest.files import File
from storage.accounts import OWNER, Person
from storage.library.details import Details
from tests.making import mail_with, write
from tests.storage.stores import use_no_chroma
from tests.ui.filling import add_path, upload


@pytest.fixture(autouse=True)
def without_chroma(monkeypatch):
    use_no_chroma(monkeypatch)


def test_a_replaced_version_is_no_evidence_until_it_is_brought_back(any_desk, tmp_path):
    claim, path = Claim("The dock has nine cranes."), tmp_path / "dock.txt"
    (document,) = add_path(any_desk, write(path, claim.text)).documents
    add_path(any_desk, write(path, "The dock has two cranes."))
    assert [quote.text for quote in any_desk.checks.check(claim).evidence] == [
        "The dock has two cranes."
    ]
    any_desk.library.edit(document.id, Details(trust=Trust.PRIMARY))

    any_desk.library.bring_back(document.id, 1)
    assert add_path(any_desk, path).unchanged == 1  # The file on the disk does not undo that.
    assert [(quote.text, quote.trust) for quote in any_desk.checks.check(claim).evidence] == [
        (claim.text, "primary")
    ]
    with pytest.raises(FactdeskError, match="Only an admin"):
        any_desk.library.remove_version(document.id, 2, Person("tom", is_admin=False))
    assert [record.version for record in any_desk.documents.versions("id", [document.id])] == [2]
    any_desk.library.remove_version(document.id, 2, OWNER)
    assert any_desk.documents.versions("id", [document.id]) == []


def test_an_attachment_follows_its_mail(any_desk, tmp_path):
    claim, path = Claim("The ferry carries 80 cars."), tmp_path / "a.eml"
    inner = mail_with({"ferry.txt": claim.text}, body="")
    path.write_bytes(mail_with({"inner.eml": inner, "fake.txt": "It flies."}).as_bytes())
    mail, _, ferry, fake = add_path(any_desk, path).documents
    assert any_desk.documents.original(ferry.id) == ("ferry.txt", f"{claim.text}\n".encode())
    any_desk.library.edit(fake.id, Details(trust=Trust.UNRELIABLE))
    for trust, verdict in (("unreliable", "not_enough_evidence"), ("primary", "supported")):
        any_desk.library.edit(mail.id, Details(trust=Trust(trust)))
        assert any_desk.checks.check(claim).verdict == verdict
    assert [any_desk.documents.get(attached.id).trust for attached in (ferry, fake)] == [
        "primary",
        "unreliable",
    ]

    path.write_bytes(mail_with({"fake.txt": "It swims."}).as_bytes())
    _, fake = add_path(any_desk, path).documents
    assert (any_desk.documents.count(), any_desk.documents.get(fake.id).trust) == (2, "unreliable")
    any_desk.library.bring_back(mail.id, 1)
    assert any_desk.checks.check(claim).verdict == "supported"
    any_desk.library.remove([mail.id], OWNER)
    assert any_desk.documents.count() == 0


def test_a_new_version_is_one_file(desk):
    (document,) = upload(desk, "a.txt", "Sold.").documents
    with pytest.raises(FactdeskError, match="one file"):
        desk.library.add_files([File("a.txt", b"Let.")] * 2, replaces=document.id)
