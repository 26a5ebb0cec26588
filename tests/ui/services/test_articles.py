import datetime as dt

import pytest

from engine.domain.errors import FactdeskError
from engine.ingest.files import File
from storage.accounts import Person
from tests.workbooks import png

SENTENCES = ["Mia Voss took office in 2019.", "She earns £90,000 a year.", "Is that fair?"]
DRAFT = " ".join(SENTENCES)
MARIA = Person("maria", is_admin=False)


@pytest.fixture(autouse=True)
def every_statement_is_worth_checking(monkeypatch):
    """The classifier that ships was fitted to the real embedder's vectors."""
    fitted = {"weight": [0.0] * 392, "bias": 1.0}
    monkeypatch.setattr("engine.decompose.articles.load_file", lambda _: fitted)


def test_each_claim_is_checked_in_its_own_words_with_its_pronouns_explained(desk):
    desk.library.add_files([File("pay.txt", "Mia Voss earns £90,000 a year.".encode())])
    article = desk.articles.read(DRAFT, " Tom Berg ", "2 May 2024")
    assert [sentence.kind for sentence in article.sentences] == ["claim", "claim", "question"]
    (_, office), (sentence, pay) = desk.articles.check(article, MARIA)
    assert (sentence.text, pay.claim, pay.verdict) == (SENTENCES[1], SENTENCES[1], "supported")
    assert [annotation.meaning for annotation in pay.annotations] == ["Mia Voss"]
    for result in (office, pay):
        assert (result.speaker, result.date) == ("Tom Berg", dt.date(2024, 5, 2))
        assert desk.history.get(result.check_id).made_by == "maria"


def test_an_article_is_no_evidence_for_itself(desk):
    desk.library.add_files([draft := File("draft.txt", DRAFT.encode())])
    results = desk.articles.check(desk.articles.read(draft, "", ""), MARIA)
    assert [result.verdict for _, result in results] == ["not_enough_evidence"] * 2


def test_a_files_own_date_is_taken_unless_one_is_given(desk):
    mail = File(
        "draft.eml", b"Date: Thu, 2 May 2024 10:00:00 +0000\nSubject: Pay\n\nPay rose by 5%."
    )
    dates = [desk.articles.read(mail, "", given).date for given in ("", "2023-01-09")]
    assert dates == ["2024-05-02", "2023-01-09"]


@pytest.mark.parametrize(
    ("given", "cause"), [(" \n", "is empty"), (File("draft.png", png()), "is a picture")]
)
def test_an_article_without_text_is_refused(desk, given, cause):
    with pytest.raises(FactdeskError, match=cause):
        desk.articles.read(given, "", "")
