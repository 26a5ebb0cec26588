import datetime as dt

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from engine.errors import FactdeskError
from engine.types import Claim, Document, Verdict
from storage.accounts import OWNER
from storage.history.checks import Filter, Review
from storage.tables import metadata
from ui.work import review
from ui.work.intake import add_documents

EVIDENCE = (Document(id="given-1", text="The mill opened in 1840.", date=dt.date(2020, 1, 2)),)


def test_the_migrations_build_the_tables_that_the_code_uses(store):
    options = {"include_name": lambda name, *_: not (name or "").startswith("keywords")}
    with store.database.transaction() as connection:
        assert (
            compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []
        )


def test_checks_come_back_whole_newest_first_and_by_their_words(store):
    claim = Claim(
        "The mill opened in 1840 and is 100% oak.", EVIDENCE, "Émile", dt.date(2021, 1, 1)
    )
    first, second = store.check(claim), store.check(Claim("The mill opened in 1850.", EVIDENCE))
    assert store.history.search() == [second, first]
    assert store.history.search(limit=1, skip=1) == [first]
    assert (
        store.history.search(Filter(query="ÉMILE mill"))
        == store.history.search(Filter(query="%"))
        == [first]
    )
    assert store.history.asked(first.check_id) == claim


def test_filters_and_the_queue_follow_the_flags(store):
    claims = ("The mill opened in 1840.", "The mill opened in 1850.", "The mill is large.")
    right, wrong, unknown = (store.check(Claim(text, EVIDENCE)) for text in claims)
    flagged = review.flag(
        store, wrong.check_id, OWNER, Verdict.SUPPORTED, "Rebuilt.", "Missing context"
    )
    assert (flagged.verdict, flagged.standing_verdict) == ("refuted", "supported")

    def found(**wanted):
        return [one.check_id for one in store.history.search(Filter(**wanted))]

    assert found(verdict=Verdict.SUPPORTED) == [wrong.check_id, right.check_id]
    assert found(review=Review.CORRECTED) == [wrong.check_id]
    assert found(queue=True) == [
        one.check_id for one in sorted((right, unknown), key=lambda one: one.confidence)
    ]
    assert found(until=dt.date.today() - dt.timedelta(1)) == found(most=0.2) == []
    assert len(found(since=dt.date.today())) == 3
    assert review.flag(store, wrong.check_id, OWNER, Verdict.CONFLICTING).flag.rating == ""
    assert (
        review.withdraw(store, wrong.check_id, OWNER).model_copy(update={"decisions": ()}) == wrong
    )


def test_a_claim_in_other_words_shows_its_correction_and_another_number_is_only_similar(store):
    first = store.check(Claim("The Quarle mill employs 60 people.", EVIDENCE))
    review.flag(store, first.check_id, OWNER, Verdict.REFUTED, "It employs six.")
    reworded = store.check(Claim("Sixty people work at the Quarle mill.", EVIDENCE))
    (seen,) = reworded.seen_before
    assert (seen.same, seen.flag.note) == (True, "It employs six.")
    for text in (
        "The Quarle mill employs 70 people.",
        "The Quarle mill does not employ 60 people.",
    ):
        seen = store.check(Claim(text, EVIDENCE)).seen_before
        assert (seen[0].check_id, {one.same for one in seen}) == (first.check_id, {False})
    review.delete_checks(store, [first.check_id], OWNER)
    assert store.history.get(reworded.check_id).seen_before == ()
    with pytest.raises(FactdeskError, match="no check"):
        store.history.get(first.check_id)


def test_checking_again_shows_what_changed(desk):
    first = desk.check(Claim("The mill opened in 1840."))
    add_documents(desk, [Document(id="mill", text="The mill opened in 1840.")])
    second, changes = review.check_again(desk, first.check_id, OWNER)
    assert "from Not enough evidence" in changes[0]
    assert changes[1] == "Now counts: “The mill opened in 1840.”"
    third, _ = review.check_again(desk, second.check_id, OWNER, without=["e1"])
    fourth, _ = review.check_again(desk, third.check_id, OWNER, adding="The mill opened in 1902.")
    assert [one.verdict for one in (second, third, fourth)] == [
        "supported",
        "not_enough_evidence",
        "refuted",
    ]
