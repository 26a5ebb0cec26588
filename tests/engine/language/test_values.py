import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.language.compare import compare, with_remarks


@pytest.mark.parametrize(
    ("claimed", "found", "agrees"),
    [
        ("over 70 boats", "82 boats", True),
        ("over 70 boats", "70 boats", False),
        ("at least 70 boats", "seventy boats", True),
        ("fewer than 70 boats", "more than 200 boats", False),
        ("between 2 and 3 million people", "2,400,000 people", True),
        ("10-15% of pupils", "19 per cent of pupils", False),
        ("£7.5bn", "£7.5 million", False),
        ("£7.5m", "7,500,000 pounds", True),
        ("7.5 million voters", "7,512,044 voters", True),
        ("about 600 homes", "588 homes", True),
        ("about 600 homes", "900 homes", False),
        ("245 boats", "two hundred and forty-five boats", True),
        ("200 boats", "two hundred and forty-five boats", False),
        ("1,200 boats", "one thousand two hundred boats", True),
        ("£320m", "three hundred and twenty million pounds", True),
        ("between two hundred and three hundred boats", "250 boats", True),
        ("2 tonnes", "2,000 kg", True),
        ("half a kilogram", "500 grams", True),
        ("a quarter of an hour", "15 minutes", True),
        ("26 miles", "42 km", True),
        ("a quarter of the seats", "30 of the 120 seats", True),
        ("most of the seats", "Of 120 seats, 30 were filled", False),
        ("one in five adults", "20% of adults", True),
        ("a low of -4", "a low of 4", False),
        ("an income of $4.2 million", "Income: -$4.2 million", False),
        ("built before 1900", "built on 3 May 1912", False),
        ("built in the 1910s", "built in 1912", True),
        ("built in the 20th century", "built in 1912", True),
        ("built in May 1912", "built on 1912-05-03", True),
        ("Fines fell from 2019 to 2021", "Fines were 90 in 2019 and 120 in 2021.", False),
        ("Fines doubled", "Fines were 180 in 2021, against 90 in 2019.", True),
        ("Fines rose by 50%", "Fines went from 80 to 120.", True),
        ("Children under 16 travel free", "Children under 11 travel free", False),
        ("Children under 8 travel free", "Children under 11 travel free", True),
        ("Anyone aged over 60 is eligible", "People over 75 are eligible", False),
        ("Homes worth more than £1m are taxed", "Homes worth more than £2m are taxed", False),
        ("Fines of up to £1,000", "Fines of up to £500", False),
        ("Fines of up to £500", "Fines of up to 500 pounds", True),
        ("The port has under 16 boats", "The port has fewer than 11 boats", True),
        ("Fines rose by 80%", "Fines went from 80 to 120.", False),
    ],
)
def test_values_are_compared_as_values(claimed, found, agrees):
    assert [one.agrees for one in compare(claimed, found) if not one.is_literal] == [agrees]


@pytest.mark.parametrize(
    ("claimed", "found"),
    [
        ("$5 million", "€9 million"),
        ("over 70 boats", "more than 50 boats"),
        ("2,412,000 people", "2.4 million people"),
        ("12 km", "12 kg"),
        ("in 2019", "in 2014"),
        ("COVID-19 spread", "SARS-CoV-2 spread"),
    ],
)
def test_values_that_settle_nothing_get_no_remark(claimed, found):
    assert compare(claimed, found) == []


def test_each_figure_meets_its_own_counterpart():
    passage = "There were 4,321 cases and 168 deaths."
    remarked = with_remarks(passage, compare("over 4,000 cases and under 100 deaths", passage))
    assert remarked == "There were 4,321 (so over 4,000) cases and 168 (not under 100) deaths."


@given(st.integers(2100, 10**9), st.integers(2100, 10**9))
def test_a_bound_agrees_with_arithmetic(bound, number):
    (comparison,) = compare(f"more than {bound:,} votes", f"{number} votes")
    assert comparison.agrees == (number > bound)


WORDS = (
    "between and of in rose by from to 0 1 2019 0th century 31 February 1.5 $ % half a - million m "
    "two twenty zero hundred thousand"
)


@given(*[st.lists(st.sampled_from([*WORDS.split(), "9" * 400]), max_size=12).map(" ".join)] * 2)
def test_remarks_only_add_to_a_passage(claimed, found):
    remarked = iter(with_remarks(found, compare(claimed, found)))
    assert all(character in remarked for character in found)
