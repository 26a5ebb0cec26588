"""What a removal leaves, in the files and in past checks."""

import json

import pytest

from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.domain.verdicts import Verdict
from storage.accounts import OWNER
from storage.history.quotes import ERASED
from tests.making import holders_of, mail_with, write
from tests.ui.filling import add_path, upload
from ui.services.exports import Format

TIP = "The informant at the dock is called Zanzibar."


UNRELATED = Claim("The informant works at the dock.")


def test_erasing_leaves_no_byte_of_a_document_its_versions_or_its_quotes(any_desk, tmp_path):
    upload(any_desk, "dock.txt", "The dock has two cranes.")
    path = write(tmp_path / "zanzibar.txt", TIP.replace("informant", "spy"))
    (tip,) = add_path(any_desk, path).documents
    first = any_desk.checks.check(UNRELATED)
    add_path(any_desk, write(path, TIP))
    second, pasted = (
        any_desk.checks.check(claim)
        for claim in (UNRELATED, Claim("It is so.", (Document.plain(TIP, id="g"),)))
    )
    third, _ = any_desk.reviews.check_again(second.check_id, OWNER, without=["e1"])
    any_desk.reviews.flag(second.check_id, OWNER, Verdict.REFUTED, "He has left.")

    removed = any_desk.library.remove([tip.id], OWNER, everywhere=True)
    assert set(removed.checks) == {result.check_id for result in (first, second, third, pasted)}
    assert "with 1 earlier version" in removed.sentences[0]
    ids = [result.check_id for result in any_desk.history.search()]
    assert not any("anzibar" in any_desk.exports.export(ids, form) for form in Format)
    assert holders_of(any_desk.database.home, "zanzibar") == []
    kept = any_desk.history.get(second.check_id)
    assert (kept.verdict, kept.flag.note, kept.evidence[0].text) == (
        second.verdict,
        "He has left.",
        ERASED,
    )
    again, _ = any_desk.reviews.check_again(pasted.check_id, OWNER)
    assert (again.searched_library, again.evidence) == (False, ())


def test_a_plain_removal_says_which_checks_quote_it_and_they_can_be_erased_later(any_desk):
    (tip,) = upload(any_desk, "tip.txt", TIP).documents
    check_id = any_desk.checks.check(UNRELATED).check_id
    any_desk.checks.check(Claim("It rained.", (Document.plain("It rained.", id="given-1"),)))
    assert any_desk.library.still_quoted() == []
    assert check_id in any_desk.library.remove([tip.id], OWNER).sentences[-1]
    assert [(gone.id, gone.checks) for gone in any_desk.library.still_quoted()] == [
        (tip.id, [check_id])
    ]
    any_desk.library.remove([tip.id], OWNER, everywhere=True)
    assert (any_desk.library.still_quoted(), holders_of(any_desk.database.home, "zanzibar")) == (
        [],
        [],
    )
    with pytest.raises(FactdeskError, match="no document"):
        any_desk.library.remove([tip.id], OWNER, everywhere=True)


def test_a_removed_line_is_cut_from_every_stored_corpus(desk, tmp_path):
    tip, pears, figs = (
        json.dumps({"id": n, "text": text}) + "\n"
        for n, text in enumerate((TIP, "Pears.", "Figs."))
    )
    add_path(desk, path := write(tmp_path / "a.jsonl", tip + pears))
    add_path(desk, write(path, tip + pears.replace("Pears", "Plums")))
    upload(desk, "b.jsonl", tip + figs)
    desk.library.remove(["0"], OWNER)
    assert holders_of(desk.database.home, "zanzibar") == []
    assert [desk.documents.original(*wanted)[1].decode() for wanted in (("1", 1), ("2",))] == [
        pears,
        figs,
    ]


@pytest.mark.parametrize("everywhere", [False, True])
def test_an_attachment_leaves_its_mails_file_only_when_it_is_erased(desk, everywhere):
    mail, tip = upload(desk, "a.eml", mail_with({"tip.txt": TIP}).as_bytes()).documents
    removed = desk.library.remove([tip.id], OWNER, everywhere=everywhere)
    assert mail.id in removed.sentences[-1]
    assert (desk.documents.ids(), not holders_of(desk.database.home, "zanzibar")) == (
        [mail.id],
        everywhere,
    )
