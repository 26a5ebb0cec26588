import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.domain.computed import Chart, ChartPoint
from ui.views.chart_layout import lay_out_ranking, lay_out_trend


def chart_of(kind, values, marked=()):
    points = (ChartPoint(str(at), value, f"{value}", at in marked) for at, value in values.items())
    return Chart(kind, "Fines", tuple(points))


def test_bars_are_in_proportion_from_zero_on_either_side():
    bars = lay_out_ranking(chart_of("ranking", {"a": 30, "b": 15, "c": 0, "d": -10}))
    assert [(bar.left, bar.width) for bar in bars] == [(25, 75), (25, 37.5), (25, 0), (0, 25)]


def test_a_long_ranking_keeps_its_leaders_and_the_marked_member():
    bars = lay_out_ranking(chart_of("ranking", {n: 100 - n for n in range(50)}, marked=[36]))
    assert [bar.point.label for bar in bars] == [*"012345678", "36"]
    assert [bar.follows_others for bar in bars] == [False] * 9 + [True]


@pytest.mark.parametrize(
    ("labels", "across"),
    [((2000, 2001, 2010), [0, 10, 100]), (("May", "June", "July"), [0, 50, 100])],
)
def test_years_keep_their_distances(labels, across):
    line = lay_out_trend(chart_of("trend", dict(zip(labels, (3, -1, 1), strict=True))))
    assert [dot.x for dot in line.dots] == across
    assert ([dot.y for dot in line.dots], line.zero) == ([0, 100, 50], 75)
    assert (line.highest.value, line.lowest.value) == (3, -1)


def test_of_many_marked_periods_the_first_and_last_are_named():
    line = lay_out_trend(chart_of("trend", dict.fromkeys(range(10), 5), marked=range(2, 9)))
    assert [(dot.point.label, dot.y) for dot in line.named] == [("2", 50), ("8", 50)]


@given(st.lists(st.floats(-1e15, 1e15), min_size=2, max_size=300))
def test_everything_is_drawn_inside_the_chart(values):
    chart = chart_of("trend", dict(enumerate(values)))
    assert all(0 <= dot.x <= 100 and 0 <= dot.y <= 100 for dot in lay_out_trend(chart).dots)
    assert all(0 <= bar.left <= bar.left + bar.width < 100.01 for bar in lay_out_ranking(chart))
