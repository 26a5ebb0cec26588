import pytest

from engine.articles.standalone import standing_alone
from engine.errors import FactdeskError
from engine.text.language import is_foreign
from engine.types import Claim, Document
from storage.accounts import OWNER
from ui.work.articles import check_article, read_article
from ui.work.intake import add_documents

DRAFT = """Mia Voss became harbour master in 2019. She earns £90,000 a year.
I think that is a disgrace.

Who could defend it? The Quarle dock opened in 1911. It has nine cranes."""


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("Mia Voss runs the dock.|She earns £90,000.", "Mia Voss earns £90,000."),
        (
            "Mayor Mia Voss spoke in New Quarle.|In 2019, her pay rose.",
            "In 2019, Mia Voss's pay rose.",
        ),
        ("Mia Voss runs the dock.|Voss was born in Ghent.", "Mia Voss was born in Ghent."),
        ("Mr Tom Ash met Ms Mia Voss.|She resigned.", "Mia Voss resigned."),
        ("Tom Ash met Mia Voss.|She resigned.", "She resigned."),
        ("Mia Voss left.|Tom Ash said he was sorry.", "Tom Ash said he was sorry."),
        ("The Quarle dock opened in 1911.|It has nine cranes.", "The Quarle dock has nine cranes."),
        (
            "The Quarle dock opened in 1911.|It is clear that dues rose.",
            "It is clear that dues rose.",
        ),
    ],
)
def test_a_sentence_is_made_to_stand_alone_only_where_that_is_safe(text, last):
    assert list(standing_alone(text.split("|")))[-1] == last


def test_an_articles_claims_are_checked_and_it_is_no_evidence_for_itself(desk):
    port = Document(
        id="port", text="The Quarle dock opened in 1911.\n\nThe Quarle dock has two cranes."
    )
    add_documents(desk, [port, Document(id="draft", text=DRAFT.replace("disgrace", "shame"))])
    article = read_article(desk, DRAFT, "", None)
    assert [one.kind for one in article.sentences] == [
        "claim",
        "claim",
        "opinion",
        "question",
        "claim",
        "claim",
    ]
    verdicts = [result.verdict for _, result in check_article(desk, article, OWNER)]
    assert verdicts == ["not_enough_evidence", "not_enough_evidence", "supported", "refuted"]


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        ("El puente fue construido en 1998.", True),
        ("Die Bibliothek hat zwei Millionen Bücher.", True),
        ("Мост построен в 1998 году", True),
        ("Guillermo del Toro is Mexican.", False),
        ("Ludwig van Beethoven was born in Bonn.", False),
        ("two men skateboarding", False),
    ],
)
def test_other_languages_are_told_from_english_with_foreign_names(text, foreign):
    assert is_foreign(text) == foreign


def test_another_language_gets_a_message_and_no_verdict(desk, judge):
    with pytest.raises(FactdeskError, match="English"):
        desk.check(Claim("El puente fue construido en 1998."))
    result = judge("The bridge was built in 1998.", "El puente fue construido en 1998.")
    assert result.verdict == "not_enough_evidence"
    assert "not in English" in result.notes[0]
