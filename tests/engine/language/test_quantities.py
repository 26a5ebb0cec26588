import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.language.multiples import find_multiples
from engine.language.quantities import find_values

HOUR, DAY = 3600, 86_400


@pytest.mark.parametrize(
    ("text", "kind", "number"),
    [
        ("two hundred and fifty people", "count", 250),
        ("two and a half million voters", "count", 2.5e6),
        ("a million and a half voters", "count", 1.5e6),
        ("one and a half tonnes", "mass", 1500),
        ("2½ hours", "time", 2.5 * HOUR),
        ("a day and a half", "time", 1.5 * DAY),
        ("less than a week", "time", 7 * DAY),
        ("two hours and 41 minutes", "time", 2 * HOUR + 41 * 60),
        ("a half-hour wait", "time", HOUR / 2),
        ("by a point and a half", "points", 1.5),
        ("rose by a point", "points", 1),
        ("half a percentage point", "points", 0.5),
        ("six percentage points", "points", 6),
        ("a seven-point lead", "points", 7),
        ("1.5 points", "points", 1.5),
        ("50 basis points", "points", 0.5),
        ("a dozen states", "count", 12),
        ("half a dozen states", "count", 6),
        ("half a million", "count", 5e5),
        ("a quarter of a million dollars", "dollars", 2.5e5),
        ("half of one percent", "share", 0.5),
        ("nine cents of every dollar", "share", 9),
        ("40p in the pound", "share", 40),
        ("$1 in every $5", "share", 20),
        ("four in five", "share", 80),
        ("three of every four homes", "share", 75),
        ("a sixth of the vote", "share", 100 / 6),
        ("An eighth were women", "share", 12.5),
        ("It fell by half.", "share", 50),
        ("It grew by a tenth last year", "share", 10),
        ("It grew, and a tenth of it was tax", "share", 10),
        ("5% more than a year earlier", "share", 5),
        ("a third less water", "share", 100 / 3),
        ("Turnout was two-thirds.", "share", 200 / 3),
        ("£4.2m", "pounds", 4.2e6),
        ("4.2m people", "count", 4.2e6),
        ("4.2m high", "length", 4.2),
        ("up 40p", "pounds", 0.4),
        ("the top five", "count", 5),
        ("50 states", "count", 50),
        ("at 5 p.m.", "count", 5),
    ],
)
def test_a_figure_is_read_whole(text, kind, number):
    (value,) = find_values(text)
    assert (value.kind, value.number) == (kind, pytest.approx(number))


@pytest.mark.parametrize(
    "text",
    [
        "in Q1",
        "for a third straight year",
        "hacked by a third party",
        "in the second half of the match",
        "at half-time",
        "At one point she made a point of it",
        "paid once a quarter.",
    ],
)
def test_words_that_only_look_like_figures_are_none(text):
    assert find_values(text) == ()


def test_a_count_within_a_time_is_no_share():
    assert [value.kind for value in find_values("five in 10 minutes")] == ["count", "time"]


@pytest.mark.parametrize(
    ("text", "right", "unsure", "wrong"),
    [
        ("3 million", [3.005e6, 2.9e6], [3.4e6], [3.6e6]),
        ("60 percent", [59.6, 61], [62.5], [64, 55]),
        ("90 percent", [90.5], [], [85]),
        ("19 percent", [19.3], [], [20, 18]),
        ("344", [344], [], [343, 345]),
        ("1,107.7 million", [1107.72e6], [], [1107.8e6]),
        ("a dozen", [12], [], [11, 14]),
        ("nearly $10 billion", [9.7e9], [10.1e9], [7e9, 11.5e9]),
        ("close to 800,000", [792_239, 810_000], [], [600_000]),
        ("nearly a third", [31], [34], [25, 38]),
        ("a quarter of them", [24, 26], [], [20, 33]),
        ("about a point", [1.1], [], [2]),
        ("about 177", [177.4, 180], [], [160]),
        ("about 66,000", [65_757], [], [53_624]),
        ("more than 11 million", [11.27e6], [], [11e6]),
        ("by more than half", [56.6], [], [50]),
        ("well over half", [58], [50.5], [49]),
        ("just under 500", [490], [], [501, 350]),
        ("a shade under 500", [499], [], [505]),
        ("just over $9,000", [9054], [], [8990, 12_000]),
        ("barely 40%", [40.2], [], [60]),
        ("topped 500", [501], [], [499]),
        ("surpassed 500", [900], [], [500]),
        ("north of $2m", [2.1e6], [], [1.9e6]),
        ("short of 500", [480], [], [500]),
        ("18 percent or more", [18, 19.7], [], [17.9]),
        ("20 or fewer", [20, 3], [], [21]),
        ("500-plus", [500, 560], [], [499]),
        ("500+ homes", [560], [], [499]),
    ],
)
def test_rounding_follows_precision_and_hedge(text, right, unsure, wrong):
    (value,) = find_values(text)
    expected = [True] * len(right) + [None] * len(unsure) + [False] * len(wrong)
    assert [value.admits(number) for number in right + unsure + wrong] == expected


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("Fines doubled", [1.95, 2.2], [1.33, 3]),
        ("Fines are set to double by 2030", [2], [1.5]),
        ("Fines more than tripled", [3.1, 5], [3, 2.9]),
        ("nearly double women's", [1.9], [1.03, 2.5]),
        ("twice as many", [2.07], [1.5]),
        ("half as many", [0.5, 0.47], [0.7, 2]),
        ("less than half as many", [0.4], [0.6]),
        ("half the size of Texas", [0.51], [0.25]),
        ("half as much again", [1.5], [0.5]),
        ("three times the rate", [3.01], [2, 4]),
        ("over two and a half times as much", [2.67], [2.4]),
        ("2.4 times higher", [2.43], [2.6]),
        ("about 15 times as much", [15.26], [10]),
        ("rose fivefold", [5.2], [4, 6]),
        ("a 16-fold rise", [16], [12]),
        ("Fines halved", [0.5, 0.46], [0.75, 2]),
        ("Fines more than halved", [0.43], [0.5, 0.6]),
        ("Fines almost halved", [0.53], [0.4, 0.8]),
    ],
)
def test_multiples_are_values(text, right, wrong):
    (multiple,) = find_multiples(text)
    assert multiple.kind == "times"
    assert [multiple.admits(n) for n in right + wrong] == [True] * len(right) + [False] * len(wrong)


@pytest.mark.parametrize(
    "text",
    [
        "She was arrested three times after the march",
        "He voted twice.",
        "twice a week",
        "a double murder",
        "double-digit growth",
        "He doubled down",
        "the women's doubles final",
    ],
)
def test_occasions_and_idioms_are_no_multiples(text):
    assert find_multiples(text) == ()


WORDS = (
    "a an one two twenty hundred million dozen and half third quarter of in every point hours "
    "minutes times fold doubled as the nearly over or more 0 7 2.5 40p $ % - + ½ between"
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=10).map(" ".join))
def test_a_value_is_its_own_words_and_tolerates_all_that_it_means(text):
    for value in (*find_values(text), *find_multiples(text)):
        assert text[value.start : value.end] == value.text
        assert value.tolerates[0] <= value.means[0] <= value.means[1] <= value.tolerates[1]
