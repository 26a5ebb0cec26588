"""Archives and mailboxes in the library: one document, with hundreds inside it."""

import io
import zipfile

import pytest

from engine.domain.claims import Claim
from engine.domain.documents import Trust
from engine.ingest.files import File
from engine.ingest.requests import CheckRequest
from storage.accounts import OWNER
from storage.library.details import Details
from tests.making import holders_of, mail_with
from tests.storage.stores import use_no_chroma
from tests.ui.filling import upload

TEXTS = [f"Berth {number} is let." for number in range(299)] + ["The informant is Zanzibar."]


@pytest.fixture(autouse=True)
def without_chroma(monkeypatch):
    use_no_chroma(monkeypatch)


def zipped(texts):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for text in texts:
            archive.writestr(f"berths/{text}txt", text)
    return data.getvalue()


def mailbox(texts):
    opening = b"From clerk@example.org Thu May  2 10:00:00 2024\n"
    return b"".join(opening + f"Subject: {text}\n\n{text}\n\n".encode() for text in texts)


@pytest.mark.parametrize(("name", "make"), [("all.zip", zipped), ("all.mbox", mailbox)])
def test_hundreds_of_members_are_added_listed_erased_and_removed(any_desk, name, make):
    desk, store = any_desk, any_desk.documents
    added = upload(desk, name, make(TEXTS), Details(trust=Trust.PRIMARY))
    whole, first, *_, tip = added.documents
    assert (added.new, added.problems) == (301, ())
    assert "and 271 more" in next(added.sentences())
    top, member = store.listings(limit=2)
    assert (top.record.id, member.relation, member.mail) == (whole.id, "in", name)
    assert {record.source.trust for record in store.records()} == {"primary"}
    assert "e-mail or archive" in upload(desk, "a.txt", "Let.", replaces=tip.id).problems[0]

    assert desk.checks.check(Claim(TEXTS[-1])).verdict == "supported"
    desk.reviews.delete([result.check_id for result in desk.history.search()], OWNER)
    given = CheckRequest("A berth is let.", files=[File(name, make(TEXTS[-2:]))])
    check_id = desk.checks.check(desk.checks.claim_of(given)).check_id
    desk.library.remove([tip.id], OWNER, everywhere=True)
    assert (store.count("zanzibar"), holders_of(desk.database.home, "zanzibar")) == (0, [])
    assert TEXTS[0].encode() in store.original(first.id)[1]
    assert len(desk.history.held_files(check_id)) == 1
    desk.reviews.delete([check_id], OWNER)
    assert len(desk.library.remove([whole.id], OWNER).ids) == 300
    assert (store.count(), holders_of(desk.database.home, "berth")) == (0, [])


def test_an_archives_speaker_is_its_members_but_a_mails_is_not(desk):
    said = Details(speaker="Mia Voss")
    _, speech = upload(desk, "a.zip", zipped(["We build."]), said).documents
    _, report = upload(desk, "a.eml", mail_with({"r.txt": "Figs."}).as_bytes(), said).documents
    assert [desk.documents.get(one.id).speaker for one in (speech, report)] == ["Mia Voss", ""]


def test_an_attachment_is_erased_from_an_earlier_version_that_numbered_it_otherwise(desk):
    first, _ = upload(desk, "a.eml", mail_with({"t.txt": TEXTS[-1]}).as_bytes()).documents
    data = mail_with({"f.txt": "Figs.", "t.txt": TEXTS[-1]}).as_bytes()
    *_, tip = upload(desk, "a.eml", data, replaces=first.id).documents
    desk.library.remove([tip.id], OWNER, everywhere=True)
    assert holders_of(desk.database.home, "zanzibar") == []


def test_a_member_in_another_language_is_named(desk):
    french = "Le port est fermé depuis le mois de mai et les bateaux ne partent pas."
    (problem,) = upload(desk, "a.zip", zipped([TEXTS[0], french])).problems
    assert problem.startswith(f"{french}txt does not seem to be in English")
