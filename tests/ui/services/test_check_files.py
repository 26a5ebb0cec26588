"""The files that are given with a check stay with it, and go with it."""

import io

import pytest
import sqlalchemy as sa
from PIL import Image

from engine.domain.errors import FactdeskError
from engine.ingest.files import File
from engine.ingest.requests import CheckRequest
from storage.accounts import OWNER
from storage.tables import files
from tests.making import holders_of, mail_with
from tests.storage.stores import use_no_chroma

CLAIM = "The informant works at the dock."
TIP = File("tip.txt", b"The informant at the dock is called Zanzibar.\n")
DOCK = File("dock.txt", b"The dock has two cranes.\n")
MAIL = File("m.eml", mail_with({file.name: file.text() for file in (TIP, DOCK)}).as_bytes())


@pytest.fixture(autouse=True)
def without_chroma(monkeypatch):
    use_no_chroma(monkeypatch)


def check(desk, *given):
    return desk.checks.check(desk.checks.claim_of(CheckRequest(CLAIM, files=given))).check_id


def stored(desk):
    return desk.database.scalars(sa.select(files.c.digest))


def test_a_file_is_stored_once_for_as_long_as_a_check_has_it(any_desk):
    desk = any_desk
    first, second, other = check(desk, TIP), check(desk, TIP), check(desk, DOCK)
    again, _ = desk.reviews.check_again(first, OWNER)
    assert sorted(stored(desk)) == sorted([TIP.digest, DOCK.digest])
    with pytest.raises(FactdeskError, match="no such file") as refusal:
        desk.history.original(other, TIP.digest)
    assert refusal.value.cause == "missing"
    desk.reviews.delete([first, second], OWNER)
    assert desk.history.original(again.check_id, TIP.digest) == TIP.data
    desk.reviews.delete([again.check_id], OWNER)
    assert (stored(desk), holders_of(desk.database.home, "zanzibar")) == ([DOCK.digest], [])


def test_erasing_takes_a_file_and_the_mail_around_it_from_every_check(any_desk):
    desk = any_desk
    (tip,) = desk.library.add_files([TIP]).documents
    saved_again = File("copy.txt", TIP.data.replace(b"\n", b"\r\n"))
    ids = [check(desk, TIP, DOCK), check(desk, MAIL), check(desk, saved_again)]
    desk.library.remove([tip.id], OWNER, everywhere=True)
    assert (stored(desk), holders_of(desk.database.home, "zanzibar")) == ([DOCK.digest], [])
    again, _ = desk.reviews.check_again(ids[1], OWNER)
    assert desk.history.held_files(again.check_id) == {DOCK.digest}


def test_erasing_a_picture_takes_the_mail_that_it_came_in(desk):
    Image.linear_gradient("L").save(saved := io.BytesIO(), "PNG")
    (mail := mail_with({})).add_attachment(saved.getvalue(), "image", "png", filename="p.png")
    (picture,) = desk.library.add_files([File("p.png", saved.getvalue())]).documents
    check(desk, File("m.eml", mail.as_bytes()), DOCK)
    desk.library.remove([picture.id], OWNER, everywhere=True)
    assert stored(desk) == [DOCK.digest]


def test_a_plain_removal_leaves_a_checks_own_file(desk):
    (tip,), check_id = desk.library.add_files([TIP]).documents, check(desk, TIP)
    desk.library.remove([tip.id], OWNER)
    assert desk.history.original(check_id, TIP.digest) == TIP.data
