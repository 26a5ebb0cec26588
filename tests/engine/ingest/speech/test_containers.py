import io
import zipfile

import pytest

from engine.ingest.files import File
from engine.ingest.requests import CheckRequest, build_claim
from tests.engine.ingest.speech.reading import read
from tests.making import mail_with

NOTE = "The dock has two cranes."
MAILBOX = """From a@port.example Thu Mar 14 09:00:00 2024
From: Mia Voss <a@port.example>
Subject: Re: Dues/fares

Dues rose.
>From May they fall.

From here on they are fixed.
Note: for good.

From - Fri Mar 15 09:00:00 2024
From: Ivo Brandt <b@port.example>

Fares fell.
"""


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as made:
        for name, content in members.items():
            made.writestr(name, content)
    return data.getvalue()


def test_an_archives_members_are_its_attachments_and_their_list_decides_nothing():
    members = {
        "port/note.txt": NOTE,
        "port/": "",
        "__MACOSX/port/._note.txt": "x",
        ".DS_Store": "x",
    }
    got = read("a.zip", zipped(members | {"more.zip": zipped({"../b.txt": "Dues rose."})}))
    archive, note, inner, deepest = got.documents
    assert (archive.text, got.problems) == ("port/note.txt\nmore.zip", [])
    assert all(block.caveat for block in (*archive.blocks, *inner.blocks))
    assert (note.name, note.parent, note.text) == ("note.txt", "id", NOTE)
    assert (deepest.name, deepest.parent) == ("b.txt", inner.id)


def test_a_locked_or_damaged_member_is_named_and_the_rest_go_in():
    data = bytearray(
        zipped({"locked.txt": "x", "damaged.txt": "y" * 99, "a.doc": "z", "b.txt": NOTE})
    )
    data[data.index(b"PK\x01\x02") + 8] |= 1
    data[data.index(b"damaged.txt") + 13] ^= 0xFF
    got = read("a.zip", bytes(data))
    assert got.documents[1].text == NOTE
    assert [" ".join(problem.split()[:6]) for problem in got.documents[0].notes] == [
        "In a.zip: locked.txt has a password:",
        "In a.zip: damaged.txt is broken, or",
        "In a.zip: a.doc is not of",
    ]


def test_the_unpacked_size_is_counted_over_all_levels():
    inner = zipped({"zeros.bin": bytes(101_000_000)})
    got = read("a.zip", zipped({"one.zip": inner, "two.zip": inner, "note.txt": NOTE}))
    assert "two.zip unpacks to over the limit of 200 MB" in got.problems[0]
    assert [document.name for document in got.documents] == ["a.zip", "one.zip", "note.txt"]


def test_the_files_are_counted_over_all_levels():
    inner = zipped({f"{number}.bin": "" for number in range(5001)})
    got = read("a.zip", zipped({"one.zip": inner, "two.zip": inner}))
    assert "two.zip goes over the limit of 10,000 files" in got.problems[0]


def test_nesting_has_a_limit():
    data = zipped({"note.txt": NOTE})
    for _ in range(5):
        data = zipped({"inner.zip": data})
    assert read("a.zip", data).problems == [
        "In inner.zip: note.txt is attached too deep: the limit is 5 levels."
    ]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_mail_of_a_mailbox_is_a_document(newline):
    box, first, second = read("a.mbox", MAILBOX.replace("\n", newline)).documents
    assert (box.text, bool(box.blocks[0].caveat)) == ("Re Dues fares (1).eml\nmail (2).eml", True)
    assert (first.title, first.parent) == ("Re: Dues/fares", "id")
    assert " ".join(first.text.split()) == (
        "Dues rose. From May they fall. From here on they are fixed. Note: for good."
    )
    assert (second.blocks[0].speaker, second.text) == ("Ivo Brandt", "Fares fell.")


def test_a_claim_has_the_file_of_each_document():
    file = File("a.eml", mail_with({"note.txt": NOTE}).as_bytes())
    claim = build_claim(CheckRequest("Is it", ["It is."], [file]))
    _, mail, note = claim.evidence
    assert claim.originals == {mail.original: file.data, note.original: f"{NOTE}\n".encode()}
