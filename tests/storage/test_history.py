"""Past checks, as they are stored and found."""

import datetime as dt

import pytest

from engine.domain.claims import Claim
from engine.domain.documents import Document
from storage.history.checks import Filter

pytestmark = pytest.mark.usefixtures("without_chroma")

EVIDENCE = (Document.plain("The mill opened in 1840.", id="given-1", date=dt.date(2020, 1, 2)),)


def test_checks_come_back_whole_newest_first_and_by_their_words(any_stores):
    claim = Claim(
        "The mill opened in 1840 and is 100% oak.", EVIDENCE, "Émile", dt.date(2021, 1, 1)
    )
    first, second = (
        any_stores.check(claim),
        any_stores.check(Claim("The mill opened in 1850.", EVIDENCE)),
    )
    assert any_stores.history.search() == [second, first]
    assert any_stores.history.search(limit=1, skip=1) == [first]
    assert (
        any_stores.history.search(Filter(query="ÉMILE mill"))
        == any_stores.history.search(Filter(query="%"))
        == [first]
    )
    assert any_stores.history.asked(first.check_id) == claim
