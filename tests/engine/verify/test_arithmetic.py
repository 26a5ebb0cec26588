import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.domain.claims import Claim
from engine.domain.documents import Passage, Source
from engine.domain.evidence import RankedPassage, RetrievedEvidence
from engine.domain.locations import Location
from engine.domain.protocols import Entailment
from engine.domain.readings import Reading
from engine.domain.verdicts import Stance
from engine.verify.arithmetic import ArithmeticVerifier

FERRY = "Passenger numbers on the ferry rose from 610 to 915."
CRASHES = "The first crash killed 189 people. The second crash killed 157 people."
VOTE = "The council voted 7-4 to sell the depot."
SHOPS = "The chain is to shut 32 of its 128 shops."
TICKETS = "The festival sold 42,000 tickets this year, 6,000 more than last year."
PROFIT = "Profit rose 25% to $150 million."
BRIDGE = "The bridge costs $62 million. The state pays $40 million and the city pays the rest."
FUNDS = "Briggs has raised $85,000, and Patel has raised $340,000."
POLL = "Support for the tram stands at 54%, down from 63%."
LIFE = "Weiss was born on 14 August 1941. He died on 3 March 2023."
FIRM = "The firm was founded in 1998 and floated in 2012."
FIRE = "The fire broke out on March 3 and was put out on March 24."
FARMS = "Skerry makes 720MW, compared with 450MW at Gannet and 300MW at Marram."


class Model:
    """Takes every working for the one that is meant, or none, and keeps what it was asked."""

    def __init__(self, side=0):
        self.logits, self.pairs = 6 * np.eye(3)[side], []

    def read(self, pairs):
        self.pairs += pairs
        return [Entailment(self.logits, np.zeros(8)) for _ in pairs]


def passage(text, start=0, **details):
    return Passage(Source(id="report"), start, text, **details)


def read(model, claim, *passages):
    passages = [passage(one) if isinstance(one, str) else one for one in passages]
    kept = [[RankedPassage(one, 0.9) for one in passages]]
    evidence = RetrievedEvidence(Claim(text=claim), [claim], np.zeros(1), kept, ())
    neutral = np.array([0, 0, 1], np.float32)
    texts = [Reading(kind="text", part=0, passages=(one,), chances=neutral) for one in passages]
    return ArithmeticVerifier(model).read(evidence, texts)


@pytest.mark.parametrize(
    ("text", "claim", "working"),
    [
        (FERRY, "Passenger numbers rose by half.", "From 610 to 915 is a rise of 50%."),
        (CRASHES, "The crashes killed 346 people in all.", "189 and 157 make 346."),
        (VOTE, "Eleven members voted on the depot.", "A vote of 7-4 is 11 votes in all."),
        (VOTE, "The depot sale passed by three votes.", "7-4 is a margin of 3."),
        (SHOPS, "The chain will be left with 96 shops.", "128 less 32 leaves 96."),
        (SHOPS, "The chain is to shut a quarter of its shops.", "32 of 128 is 25%."),
        (
            PROFIT,
            "Profit was $120 million before.",
            "Before a rise of 25% to $150 million, it was $120 million.",
        ),
        (BRIDGE, "The city pays $22 million.", "$62 million less $40 million leaves $22 million."),
        (FUNDS, "Patel has raised four times as much as Briggs.", "$340,000 is 4 times $85,000."),
        (POLL, "Support fell nine points.", "From 63% to 54% is a fall of 9 points."),
        (
            LIFE,
            "Weiss was 81 when he died.",
            "Someone born on 14 August 1941 was 81 on 3 March 2023.",
        ),
        (FIRM, "It floated 14 years after it was founded.", "From 1998 to 2012 is 14 years."),
        (FIRM, "The firm was founded before it floated.", "1998 is before 2012."),
        ("It has laid 45 of 300 miles.", "It has laid 15%.", "45 miles of 300 miles is 15%."),
        (FIRE, "The fire burned for three weeks.", "From March 3 to March 24 is 3 weeks."),
        (
            "It bought 14 buggies at £6,500 each.",
            "The buggies cost £91,000.",
            "14 at £6,500 each make £91,000.",
        ),
        (
            "Rent goes from $1,400 a month to $1,540.",
            "Rent will be $1,680 more a year.",
            "From $1,400 to $1,540 is a rise of $140. $140 a month is $1,680 a year.",
        ),
    ],
)
def test_a_right_figure_is_supported_by_its_working(text, claim, working):
    (reading,) = read(Model(), claim, text)
    (computed,) = reading.passages
    assert (reading.kind, reading.stance, computed.text) == ("computed", Stance.SUPPORTS, working)
    assert (computed.inputs, computed.correction) == ((passage(text),), "")


@pytest.mark.parametrize(
    ("text", "claim", "correction"),
    [
        (FERRY, "Passenger numbers rose by a third.", "a rise of 50%"),
        (FERRY, "Passenger numbers fell by half.", "a rise of 50%"),
        (FERRY, "Passenger numbers more than doubled.", "a rise of 50%"),
        (CRASHES, "The crashes killed 364 people in all.", "346"),
        (SHOPS, "The chain is to shut half of its shops.", "25%"),
        (BRIDGE, "The city pays $32 million.", "$22 million"),
        (FUNDS, "Patel has raised twice as much as Briggs.", "4 times"),
        (POLL, "Support fell by 14 percentage points.", "a fall of 9 points"),
        (LIFE, "Weiss died at the age of 82.", "81"),
        (FIRM, "The firm was founded after it floated.", "before"),
        (FIRE, "The fire was put out within a week.", "3 weeks"),
        (FARMS, "Skerry makes more than Gannet and Marram combined.", "720 MW against 750 MW"),
    ],
)
def test_a_wrong_figure_is_refuted_and_corrected(text, claim, correction):
    (reading,) = read(Model(), claim, text)
    assert (reading.stance, reading.passages[0].correction) == (Stance.REFUTES, correction)
    assert reading.chances.sum() == pytest.approx(1)


def test_figures_are_added_across_passages():
    first, second = passage("Java's crash killed 189."), passage("Ethiopia's killed 157.", 900)
    (reading,) = read(Model(), "The crashes in Java and Ethiopia killed 346 in all.", second, first)
    assert (reading.stance, reading.passages[0].inputs) == (Stance.SUPPORTS, (first, second))


def test_the_model_is_asked_the_same_whether_the_figure_is_right_or_wrong():
    right, wrong = Model(), Model()
    read(right, "Passenger numbers rose by 50%.", FERRY)
    read(wrong, "Passenger numbers rose by 70%.", FERRY)
    noted = "Passenger numbers on the ferry rose from 610 to 915 (a rise of 50%)."
    assert right.pairs == wrong.pairs == [(noted, "Passenger numbers rose by 50%.")]


@pytest.mark.parametrize("side", [1, 2])
def test_a_working_that_is_not_meant_gives_no_reading(side):
    model = Model(side)
    assert read(model, "Passenger fares rose by half.", FERRY) == []
    assert len(model.pairs) == 1


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        ("The ferry is popular.", FERRY),
        ("The ferry had 915 passengers.", FERRY),
        ("The ferry cost $4 million.", FERRY),
        ("It floated 15 years after it was founded.", FIRM),
        ("Passenger numbers rose by half and fares by 10%.", FERRY),
        ("Passenger numbers rose by half.", passage(FERRY, speaker="Ann Lee")),
        ("Passenger numbers rose by half.", passage(FERRY, location=Location(range="2:2"))),
    ],
)
def test_with_nothing_to_settle_the_model_is_not_asked(claim, evidence):
    model = Model()
    assert (read(model, claim, evidence), model.pairs) == ([], [])


@settings(derandomize=True, deadline=None)
@given(st.integers(2100, 9000), st.integers(21, 900), st.integers(-3, 3))
def test_a_difference_agrees_with_arithmetic(old, rise, error):
    claimed = rise + error
    text = f"Visits rose from {old} to {old + rise}."
    (reading,) = read(Model(), f"Visits rose by {claimed}.0.", text)
    assert reading.stance is (Stance.REFUTES if error else Stance.SUPPORTS)


WORDS = (
    "sales rose fell by from to of the rest than more half twice doubled 0 3 40 0% 100% 250% $5 "
    "-8 7-4 voted born 1990 2001 May years each combined after in all average {} , ."
)
TEXTS = st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=14).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(TEXTS, TEXTS)
def test_any_words_cost_at_most_three_pairs(claim, text):
    model = Model()
    assert len(read(model, f"Sales {claim}", f"Sales {text}")) <= 1
    assert len(model.pairs) <= 3


REPORT = (
    "Burglaries fell to 1,840 this year from 2,300, while shoplifting rose from 3,200 offences to "
    "4,000. The force has 900 officers, 225 of them women."
)


@pytest.mark.parametrize(
    ("claim", "stances"),
    [
        ("Burglaries dropped by a fifth.", [Stance.SUPPORTS]),
        ("Shoplifting is up 20%.", [Stance.REFUTES]),
        ("A third of the force's officers are women.", [Stance.REFUTES]),
        ("Arson dropped by a fifth this year.", []),
        ("Burglaries dropped by a fifth because of night patrols.", []),
    ],
)
def test_the_real_model_tells_which_figures_are_meant(models, claim, stances):
    readings = read(models.verifier(models.settings.weights), claim, REPORT)
    assert [reading.stance for reading in readings] == stances
