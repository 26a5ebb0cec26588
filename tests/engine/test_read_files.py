"""The shipped weights, on speech, mail and text that must decide nothing."""

import pytest

from engine.domain.blocks import Block
from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.ingest.files import File
from engine.ingest.requests import CheckRequest, build_claim

DEBATE = """HOST: What will you do about the pier?

MIA VOSS: I will sell the pier.

JAN SMIT: I will cut the harbour dues."""
MAIL = """From: Mia Voss <mia@quarle-dock.example>
Date: 4 Mar 2025 10:00 +0000

We run two cranes at the Quarle dock.

On 3 March 2024, Jan Smit wrote:
> The Quarle ferry sank last year.
"""


@pytest.fixture
def check(checker):
    def check(claim, name, text):
        return checker.check(
            build_claim(CheckRequest(claim, files=[File(name, text.encode())]))
        ).result

    return check


def test_words_are_credited_only_to_whoever_said_them(check):
    result = check("Mia Voss said she will sell the pier.", "debate.txt", DEBATE)
    assert (result.verdict, result.evidence[0].speaker) == ("supported", "Mia Voss")
    assert (
        check("Jan Smit said he will sell the pier.", "debate.txt", DEBATE).verdict != "supported"
    )


def test_a_quoted_message_has_its_own_author_and_year(check):
    assert check("The Quarle dock has two cranes.", "a.eml", MAIL).verdict == "supported"
    assert (
        check("Jan Smit said the Quarle ferry sank in 2023.", "a.eml", MAIL).verdict == "supported"
    )
    assert check("Mia Voss said the Quarle ferry sank.", "a.eml", MAIL).verdict != "supported"


def test_a_footnote_mark_is_no_digit(judge):
    evidence = "The number of boats moored at Quarle is 48³."
    assert judge("The number of boats moored at Quarle is 48.", evidence).verdict == "supported"
    assert judge("The number of boats moored at Quarle is 483.", evidence).verdict == "refuted"


def test_another_language_is_quoted_and_not_read(judge):
    evidence = "The Quarle museum opened in 2011. 这座博物馆只有40名员工。"
    result = judge("The Quarle museum has 300 staff.", evidence)
    assert (result.verdict, result.evidence[0].text) == ("not_enough_evidence", evidence)
    assert "not in English" in result.notes[0]


def test_a_passage_with_a_caveat_is_named_and_takes_no_others_place(checker):
    doubtful = [
        Block(f"The Quarle dock has {n} cranes.", caveat="the scan is faint") for n in range(9)
    ]
    blocks = (*doubtful, Block("Twelve cranes stand on the dock at Quarle."))
    for shown, verdict in ((blocks, "supported"), (blocks[:-1], "not_enough_evidence")):
        document = Document(id="d", title="Survey", blocks=shown)
        result = checker.check(Claim("The Quarle dock has 12 cranes.", (document,))).result
        assert (result.verdict, len(result.evidence)) == (verdict, len(shown) - len(doubtful))
        assert result.notes[0].endswith("It was not used, because the scan is faint.")


def test_words_that_a_reply_denies_show_only_what_their_author_wrote(check):
    denied = MAIL.replace("We run two cranes at the Quarle dock.", "That is untrue.")
    result = check("The Quarle ferry sank in 2023.", "a.eml", denied)
    assert (result.verdict, "a reply disputes it" in result.notes[0]) == (
        "not_enough_evidence",
        True,
    )
    assert (
        check("Jan Smit wrote that the Quarle ferry sank.", "a.eml", denied).verdict == "supported"
    )
