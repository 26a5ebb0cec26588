import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.domain.blocks import Block
from engine.domain.documents import Document
from engine.language.passages import LONGEST_CHARACTERS, split_document, split_evidence
from engine.language.quotes import missing_quotations
from engine.language.sentences import sentence_spans
from engine.language.subjects import implied_subject

PIECES = [
    "Dr. Ames",
    " said",
    " 3.5",
    ". ",
    "?",
    "\n",
    "\n\n",
    " ",
    "é",
    "😀",
    "- ",
    "³",
    "; ",
    '"',
    "x" * 950,
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=40).map("".join)


def passages_of(text):
    return [passage.text for passage in split_document(Document.plain(text, id="d"))]


@given(texts, st.sampled_from([split_document, split_evidence]))
def test_passages_are_spans_that_leave_nothing_out(text, split):
    passages = split(Document.plain(text, id="d"))
    for passage in passages:
        assert text[passage.start :].startswith(passage.text + passage.after)
        assert text[: passage.start].endswith(passage.before)
        assert 0 < len(passage.text) <= LONGEST_CHARACTERS
    assert "".join("".join(one.text for one in passages).split()) == "".join(text.split())


def test_a_wrapped_line_does_not_end_a_sentence():
    sentence = (
        "The harbour board " + "met again and " * 9 + "voted\nto " + "dredge and " * 9 + "go."
    )
    assert passages_of(sentence) == [sentence]


def test_an_answer_stays_with_its_question():
    question = "Did the board, " + "after long talks, " * 15 + "sell the pier?"
    assert passages_of(f"{question} No, it kept the pier.") == [f"{question} No, it kept the pier."]


def test_paragraphs_are_separate_passages():
    assert passages_of("One thing.\n\nAnother thing.") == ["One thing.", "Another thing."]


def test_quotations_match_whatever_their_case_and_punctuation():
    said = "It was, frankly, a total failure of planning."
    assert missing_quotations("She called it “A total failure”.", said) == []
    assert missing_quotations('She said "it was ... a total failure".', said) == []
    assert missing_quotations("She called it 'a complete failure'.", said) == ["a complete failure"]
    assert missing_quotations('She starred in "Gone to the Coast".', said) == []
    assert missing_quotations("The mayor's and the clerks' plan failed.", said) == []


@pytest.mark.parametrize(
    ("claim", "excerpt", "subject"),
    [
        ("Mia Voss owns the dock.", "She owns the dock.", "Mia Voss"),
        ("Mia Voss owns the dock.", "Since 2001, Voss has owned the dock.", "Mia Voss"),
        ("Tidewater is a silent film.", "The film has no sound.", "Tidewater"),
        ("Mia Voss owns the dock.", "Jan Voss owns the dock.", ""),
        ("Mia Voss owns the dock.", "Jan Smit is rich, and he owns the dock.", ""),
        ("Mia Voss owns the dock.", "Jan Smit owns the dock.", ""),
        ("Quarle Rovers won.", "Quarle Athletic won.", ""),
        ("Quarle's mayor resigned.", "The mayor of Ostend resigned.", ""),
        ("The Quarle ferry sank.", "It sank.", ""),
    ],
)
def test_an_excerpt_is_about_the_claims_subject_only_if_it_names_no_other(claim, excerpt, subject):
    assert implied_subject(claim, excerpt) == subject


@pytest.mark.parametrize(
    "sentences",
    [
        ["It rose to 48.³", "“It did.”⁴˒⁵", "Then it fell."],
        ["N.C. Gen. Stat. § 14-306.4 bans it.", "See Pub. L. No. 111-148, 124 Stat. 119."],
        ["Fed. R. Civ. P. 12 applies.", "It is in vol. 3, approx. 5 km away.", "No.", "It is not."],
        ["1. The dock shut.", "2. The pier opened."],
    ],
)
def test_references_and_footnote_marks_cut_no_sentence(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_a_long_quotation_is_cut_at_its_sentences_and_a_long_sentence_at_a_clause():
    quotation = f"She said: “{'The dock shut and the pier opened. ' * 40}It is so.”"
    assert all(text.endswith((".", ".”")) for text in passages_of(quotation))
    first, _ = passages_of("The board met, and it talked; " * 40 + "then it left.")
    assert first.endswith("talked;")


def test_a_passage_knows_every_heading_above_it_and_what_it_leans_on():
    blocks = (
        Block("Port", kind="heading", level=1),
        Block("Dues", kind="heading", level=2),
        Block("Cars", kind="heading", level=3),
        Block("Plans", kind="heading", level=2),
        Block("The board met. It rejected these:"),
        Block("Selling the pier", kind="list_item"),
        Block("Closing the dock", kind="list_item"),
        Block("Did you vote?", kind="turn", speaker="Host"),
        Block("No. I was away.", kind="turn", speaker="Mia Voss"),
    )
    passages = split_document(Document(id="d", blocks=blocks))
    assert [passage.headings for passage in passages[2:]] == [
        ("Port", "Dues"),
        ("Port",),
        ("Port", "Plans"),
        ("Port", "Plans", "It rejected these:"),
        ("Port", "Plans", "It rejected these:"),
        ("Port", "Plans"),
        ("Port", "Plans", "Did you vote?"),
    ]


def test_short_evidence_is_not_kept_whole_across_speakers_or_caveats():
    for other in (Block("It shut.", speaker="Mia"), Block("It shut.", caveat="it is unticked")):
        passages = split_evidence(Document(id="d", blocks=(Block("It is open."), other)))
        assert [(one.speaker, one.caveat) for one in passages] == [
            ("", ""),
            (other.speaker, other.caveat),
        ]


def test_a_title_in_capitals_ends_no_sentence():
    text = "Thank you for honouring MR. Voss. We go on."
    assert [text[start:end] for start, end in sentence_spans(text)] == [
        "Thank you for honouring MR. Voss.",
        "We go on.",
    ]
