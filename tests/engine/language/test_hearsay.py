import pytest

from engine.domain.documents import Passage, Source
from engine.language.hearsay import Standing, standing_of

RECORD, OWN_ACT, ANOTHER_SPEAKER, HEARSAY = Standing


@pytest.mark.parametrize(
    ("said", "claim", "standing"),
    [
        ("I voted for the pier.", "Mia Voss backed the pier.", OWN_ACT),
        ("We will not close the pier.", "The pier is to stay open.", OWN_ACT),
        ("I never took the money.", "Mia Voss took the money.", HEARSAY),
        ("We have the safest port in the country.", "Quarle's port is the safest.", HEARSAY),
        ("He took the money. I was shocked.", "Jan Smit took the money.", HEARSAY),
        ("I know that he took the money.", "Jan Smit took the money.", HEARSAY),
        ("Fish stocks have halved.", "Fish stocks in the United States have halved.", HEARSAY),
        ("Fish stocks have halved.", "Voss said fish stocks have halved.", RECORD),
        ("Fish stocks have halved.", "Officials said fish stocks have halved.", RECORD),
        ("Fish stocks have halved.", "Jan Smit said fish stocks have halved.", ANOTHER_SPEAKER),
        ("Mr Smit is absent tonight.", "Jan Smit missed the debate.", RECORD),
    ],
)
def test_what_a_speakers_words_can_show(said, claim, standing):
    passage = Passage(Source(id="d", title="Voss and Smit"), 0, said, speaker="Mia Voss")
    assert standing_of(passage, claim) is standing


def test_a_speech_is_known_by_its_title_and_a_report_on_one_is_no_speech():
    source, claim = Source(id="d", title="The mayor's budget speech"), "Crime has halved."
    spoken = Passage(source, 0, "Crime has halved.", after=" I thank our officers.")
    reported = Passage(source, 0, "Crime has halved.", after=' "I thank our officers," she said.')
    assert (standing_of(spoken, claim), standing_of(reported, claim)) == (HEARSAY, RECORD)


def test_a_mail_speaks_for_the_body_that_sent_it():
    source = Source(id="d", publisher="Mia Voss <mia@quarle-port.example>")
    passage = Passage(source, 0, "Twelve posts will go.", speaker="Mia Voss")
    assert standing_of(passage, "Quarle Port will cut 12 posts.") is OWN_ACT
    assert standing_of(passage, "Ostby Ferries will cut 12 posts.") is HEARSAY
