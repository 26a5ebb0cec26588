from hypothesis import given
from hypothesis import strategies as st

from engine.text.passages import LONGEST_CHARACTERS, split_document, split_evidence
from engine.text.quotes import missing_quotations
from engine.types import Document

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
    '"',
    "x" * 950,
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=12), max_size=40).map("".join)


def passages_of(text):
    return [passage.text for passage in split_document(Document(id="d", text=text))]


@given(texts, st.sampled_from([split_document, split_evidence]))
def test_passages_are_spans_that_leave_nothing_out(text, split):
    passages = split(Document(id="d", text=text))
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
    assert missing_quotations("The mayor's and the clerks' plan failed.", said) == []
