"""What the search boxes and keyword retrieval find, on each back end."""

from dataclasses import replace

import pytest
import sqlalchemy as sa

from engine.domain.blocks import Block
from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.evidence import Query
from engine.domain.flags import Flag, ReviewStep
from storage.history.checks import Filter
from storage.history.words import excerpt_of
from storage.library.details import Details

pytestmark = pytest.mark.usefixtures("without_chroma")

TEXTS = {
    "cafe": "Anne’s café was\nsold in May.",
    "plain": "In May they sold Anne's cafe, as it was.",
    "long": "The harbour is wide. " * 12_000 + "The last word is ZEBRA.",
}
CODES = {
    "The M25 is shut.": ["m25"],
    "CO₂ fell.": ["CO2", "CO₂"],
    "5G masts went up.": ["5G"],
    "COVID-19 spread.": ["covid-19", "COVID 19", "Covid19"],
    "It cost £350bn.": ["£350bn", "£350 billion"],
    "There were 48³ wards.": ["48"],
    "Prices rose 3.5% to 1,500.": ["3.5", "1500"],
    "It is 25 m by 2 m, or 5 g by 483, with 3 more.": ["483"],
}


def marks_in(text):
    return [piece for piece, is_marked in text.pieces() if is_marked]


def found(stores, query):
    listings = stores.documents.listings(query)
    assert stores.documents.count(query) == len(listings)
    return {listing.record.id: marks_in(listing.excerpt) for listing in listings}


def best(stores, words):
    scores = stores.documents.keywords.scores(Query(None, words), "passages", "text", 10)
    rows = stores.library.rows.passages(scores)
    return [rows[number].passage.text for number in scores]


def test_the_library_finds_words_and_phrases_however_they_are_written(any_stores):
    any_stores.add_documents([Document.plain(text, id=key) for key, text in TEXTS.items()])
    both = {"cafe": ["Anne’s", "café"], "plain": ["Anne's", "cafe"]}
    assert found(any_stores, "ANNE'S cafe") == found(any_stores, "Anne’s CAFÉ") == both
    assert found(any_stores, '"was sold"') == {"cafe": ["was sold"]}
    assert found(any_stores, '"word is zebra"') == {"long": ["word is ZEBRA"]}
    for query in ('"was sol"', "%", "_", "\\", '"', "zebra anne"):
        assert found(any_stores, query) == {}


def test_the_library_finds_speakers_as_they_are_edited(any_stores):
    turns = (Block("We will build.", kind="turn", speaker="Zoë Tarn"),)
    any_stores.add_documents([Document(id="debate", blocks=turns), Document.plain("No.", id="no")])
    any_stores.edit("no", Details(speaker="Mia Voss"))
    assert found(any_stores, '"zoe tarn" build') == {"debate": ["Zoë Tarn", "build"]}
    assert found(any_stores, "voss") == {"no": ["Voss"]}
    any_stores.edit("no", Details(speaker=""))
    assert found(any_stores, "voss") == {}


def test_the_history_finds_phrases_speakers_and_the_note_that_stands(any_stores):
    evidence, history = (Document.plain("It was sold.", id="given-1"),), any_stores.history
    result = any_stores.check(Claim(TEXTS["cafe"], evidence, "Zoë Tarn"))
    any_stores.check(Claim("It was May when they sold it.", evidence))

    def marks(query):
        return [marks_in(excerpt_of(hit, query)) for hit in history.search(Filter(query=query))]

    assert marks('"anne\'s cafe was sold" zoe') == [["Anne’s café was sold", "Zoë"]]
    step = ReviewStep(action="flagged", flag=Flag(verdict="refuted", note="It’s let."), made_by="")
    history.decide(result.check_id, step, 0)
    assert marks('"it\'s let"') == [["It’s let"]]
    history.decide(result.check_id, ReviewStep(action="withdrawn", flag=None, made_by=""), 1)
    assert marks("let") == []


def test_keywords_find_codes_and_amounts(any_stores):
    any_stores.add_documents([Document.plain(text, id=str(n)) for n, text in enumerate(CODES)])
    for text, queries in CODES.items():
        assert [best(any_stores, query) for query in queries] == [[text]] * len(queries)


def test_older_data_is_indexed_again_once(open_old, open_stores, back_end):
    old, _ = open_old("0003-tables")
    assert old.history.count(Filter(query='"anne\'s cafe" miscounted')) == 1
    assert list(found(old, '"nine cranes"').values()) == [["nine cranes"]]
    with old.database.transaction(writes=True) as connection:
        connection.execute(sa.text("DELETE FROM keywords_passages_text"))
    assert best(open_stores("old", **back_end), "cranes") == []
    old.database.set_value("keywords", "0")
    assert best(open_stores("old", **back_end), "cranes") == ["The Quarle dock has nine cranes."]


def test_a_speaker_reaches_the_quotes_and_the_next_version(any_stores):
    claim = Claim("The dock has nine cranes.")
    (speech,) = any_stores.upload("a.txt", claim.text, Details(speaker="Mia Voss")).documents
    assert any_stores.check(claim).evidence[0].speaker == "Mia Voss"
    any_stores.upload("b.txt", "The dock has two cranes.", replaces=speech.id)
    claim = replace(claim, text="The dock has two cranes.")
    assert any_stores.check(claim).evidence[0].speaker == "Mia Voss"
