import random

import pytest

from engine.language.questions import asks_about

GOOD = [
    ("The Quarle dock has nine cranes.", "How many cranes does the Quarle dock have?"),
    ("Łódź has 12 mills.", "How many mills does Łódź have?"),
    ("The mill opened in 1840.", "When did the mill open?"),
    ("In May 2019, the board scrapped the tour.", "When did the board scrap the tour?"),
    ("Mia Voss was born on June 12, 1975.", "When was Mia Voss born?"),
    ("Mia Voss lives in Ghent.", "Where does Mia Voss live?"),
    ("Mia Voss runs the dock.", "Who runs the dock?"),
    ("The trust has spent £640,000 on repairs.", "How much did the trust spend on repairs?"),
    ("The single bus fare will be £2.", "How much will the single bus fare be?"),
    ("About 600 jobs will be lost.", "How many jobs will be lost?"),
    ("About 22% of the nurses slept badly.", "What percentage of the nurses slept badly?"),
    ("The tower is 90 metres tall.", "How tall is the tower?"),
    ("The strike lasted for six weeks.", "How long did the strike last?"),
    ("The firm also owns a shipyard.", "What does the firm own?"),
    ("The pier closed because it was unsafe.", "Why did the pier close?"),
]
BAD = [
    ("The single bus fare will be £2.", "How much will the single bus fare pay?"),
    ("The mill opened in 1840.", "When did the mill opened?"),
    ("The mill opened in 1840.", "When does the mill open?"),
    ("The mill opened in 1840.", "Where did the mill open?"),
    ("The mill opened in 1840.", "When did the mill open"),
    ("The mill opened in Ghent.", "When did the mill open?"),
    ("The board scrapped the tour in 2009.", "When did the board scrape the tour?"),
    ("The firm owed the bank $4 million.", "How much did the firm ow the bank?"),
    ("The jail held 400 men.", "How much men did the jail hold?"),
    ("The dock has more cranes than ships.", "How many cranes does the dock have?"),
    ("Tom Voss has been offered a job.", "What did Tom Voss offer?"),
    ("Tom Voss is the harbour master.", "What is the harbour master?"),
    ("The council sacked an engineer.", "What did the council sack?"),
    ("The mill did not open in 1840.", "When did the mill open?"),
    ("The toys Voss recalled in 2009 were made here.", "When did the toys Voss recall?"),
    ("Fewer couples married in 2015.", "When did Fewer couples marry?"),
    ("Some 200 nurses in Leeds lost their jobs.", "How many nurses?"),
    ("The mill opened in 1840.", "What  ?"),
    ("", "When did the mill open?"),
]


@pytest.mark.parametrize(("statement", "question"), GOOD)
def test_a_rearranged_statement_is_a_good_question(statement, question):
    assert asks_about(question, statement)


@pytest.mark.parametrize(("statement", "question"), BAD)
def test_bad_english_or_another_fact_is_refused(statement, question):
    assert not asks_about(question, statement)


def test_no_question_passes_with_a_word_added_or_two_swapped():
    chance = random.Random(0)
    for statement, question in chance.choices(GOOD, k=300):
        said = question.rstrip("?").split()
        place = chance.randrange(1, len(said))
        added = [*said[:place], chance.choice(["pay", "city", "effect"]), *said[place:]]
        swapped = [*said[: place - 1], said[place], said[place - 1], *said[place + 1 :]]
        for changed in (added, swapped):
            assert not asks_about(" ".join(changed) + "?", statement), changed
