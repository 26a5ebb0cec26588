import json
from base64 import b64encode

import pytest

from benchmarks.screenshots import post, saved
from engine.errors import FactdeskError
from engine.types import Claim, Document, Verdict
from storage.accounts import OWNER
from storage.history.quotes import ERASED, still_quoted
from storage.library.details import Details
from tests.making import add_path, holders_of, mail_with, upload, write
from ui.work import exports, review
from ui.work.library import remove_documents

TIP = "The informant at the dock is called Zanzibar."
UNRELATED = Claim("The informant works at the dock.")


def test_erasing_leaves_no_byte_of_a_document_its_versions_or_its_quotes(store, tmp_path):
    upload(store, "dock.txt", "The dock has two cranes.")
    path = write(tmp_path / "zanzibar.txt", TIP.replace("informant", "spy"))
    (tip,) = add_path(store, path).documents
    first = store.check(UNRELATED)
    add_path(store, write(path, TIP))
    second, pasted = (
        store.check(claim)
        for claim in (UNRELATED, Claim("It is so.", (Document(id="g", text=TIP),)))
    )
    third, _ = review.check_again(store, second.check_id, OWNER, without=["e1"])
    review.flag(store, second.check_id, OWNER, Verdict.REFUTED, "He has left.")

    removed = remove_documents(store, [tip.id], OWNER, everywhere=True)
    assert set(removed.checks) == {one.check_id for one in (first, second, third, pasted)}
    assert "with 1 earlier version" in removed.sentences[0]
    ids = [one.check_id for one in store.history.search()]
    assert not any("anzibar" in exports.export(store, ids, form) for form in exports.Format)
    assert holders_of(store, "zanzibar") == []
    kept = store.history.get(second.check_id)
    assert (kept.verdict, kept.flag.note, kept.evidence[0].text) == (
        second.verdict,
        "He has left.",
        ERASED,
    )
    again, _ = review.check_again(store, pasted.check_id, OWNER)
    assert (again.searched_library, again.evidence) == (False, ())


def test_a_plain_removal_says_which_checks_quote_it_and_they_can_be_erased_later(store):
    (tip,) = upload(store, "tip.txt", TIP).documents
    check_id = store.check(UNRELATED).check_id
    store.check(Claim("It rained.", (Document(id="given-1", text="It rained."),)))
    assert still_quoted(store.database) == []
    assert check_id in remove_documents(store, [tip.id], OWNER).sentences[-1]
    assert [(one.id, one.checks) for one in still_quoted(store.database)] == [(tip.id, [check_id])]
    remove_documents(store, [tip.id], OWNER, everywhere=True)
    assert (still_quoted(store.database), holders_of(store, "zanzibar")) == ([], [])
    with pytest.raises(FactdeskError, match="no document"):
        remove_documents(store, [tip.id], OWNER, everywhere=True)


def test_a_removed_line_is_cut_from_every_stored_corpus(desk, tmp_path):
    tip, pears, figs = (
        json.dumps({"id": n, "text": text}) + "\n"
        for n, text in enumerate((TIP, "Pears.", "Figs."))
    )
    add_path(desk, path := write(tmp_path / "a.jsonl", tip + pears))
    add_path(desk, write(path, tip + pears.replace("Pears", "Plums")))
    upload(desk, "b.jsonl", tip + figs)
    remove_documents(desk, ["0"], OWNER)
    assert holders_of(desk, "zanzibar") == []
    assert [desk.shelf.original(*one)[1].decode() for one in (("1", 1), ("2",))] == [pears, figs]


@pytest.mark.parametrize("everywhere", [False, True])
def test_an_attachment_leaves_its_mails_file_only_when_it_is_erased(desk, everywhere):
    mail, tip = upload(desk, "a.eml", mail_with({"tip.txt": TIP}).as_bytes()).documents
    removed = remove_documents(desk, [tip.id], OWNER, everywhere=everywhere)
    assert mail.id in removed.sentences[-1]
    assert (desk.shelf.ids(), not holders_of(desk, "zanzibar")) == ([mail.id], everywhere)


def test_an_erased_picture_goes_from_the_checks_that_show_it(desk):
    picture = saved(post("The informant is called Zanzibar."))
    (document,) = upload(desk, picture.name, picture.data, Details("Zanzibar's post")).documents
    ids = [desk.check(Claim(UNRELATED.text, pictures=own)).check_id for own in ((), (picture,))]
    remove_documents(desk, [document.id], OWNER, everywhere=True)
    assert holders_of(desk, "zanzibar") == holders_of(desk, picture.data[200:264]) == []
    assert b64encode(b"\xff\xd8\xff").decode() not in exports.export(desk, ids, exports.Format.HTML)
