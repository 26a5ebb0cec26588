import pytest

from engine.language.queries import is_question

QUESTIONS = [
    "Who runs the dock?",
    "what is the population of ohio",
    "What is the capital of Peru.",
    "what's the tallest building in asia",
    "what county is dayton in",
    "what year did the war end",
    "how many people were killed in the blitz",
    "how long does it take to boil rice",
    "how to boil an egg",
    "who invented the telephone",
    "what causes hiccups",
    "can dogs eat grapes",
    "define lupus",
]
PHRASES = ["average cost of solar panels", "lupus symptoms", "Side effects of ibuprofen"]
CLAIMS = [
    "Smoking causes cancer.",
    "Mayor resigns over fraud",
    "Crime up 20% in Leeds",
    "Bridge to close in May",
    "A dog on a beach",
    "Cost of bridge doubles",
    "Cost of living up",
    "Cause of fire unknown",
    "Symptoms of flu include fever.",
    "Masks reduce symptoms.",
    "Council cuts fees",
    "When the dam broke, 40 people died.",
    "When children are vaccinated deaths fall.",
    "What the mayor did was illegal.",
    "What Voss did last week shocked the town.",
    "What doctors do saves lives.",
    "What matters is the cost.",
    "What is clear is that crime rose.",
    "What is true of Leeds applies to York.",
    "What critics call a tax is a fee.",
    "How much was spent remains secret.",
    "How the mayor stole £2m",
    "How to Train Your Dragon won an award.",
    "WHO declares pandemic",
    "WHO is funded by its members.",
    "Will Smith hit a comedian.",
    "Was born in Leeds.",
]


@pytest.mark.parametrize("text", QUESTIONS)
def test_a_question_needs_no_question_mark(text):
    assert is_question(text, of_a_picture=False)
    assert is_question(text, of_a_picture=True)


@pytest.mark.parametrize("text", PHRASES)
def test_a_bare_phrase_is_a_search_unless_it_may_be_a_caption(text):
    assert is_question(text, of_a_picture=False)
    assert not is_question(text, of_a_picture=True)


@pytest.mark.parametrize("text", CLAIMS)
def test_a_claim_is_no_question_however_it_is_typed(text):
    for typed in (text, text.rstrip("."), text.lower(), text.lower().rstrip("."), text.upper()):
        assert not is_question(typed, of_a_picture=False), typed
