import pytest

from engine.language.changes import reports_a_change

STATE, EVENT = "The pier is closed.", "The pier cost £2m in 2019."


@pytest.mark.parametrize(
    ("text", "statement", "reports", "plainly"),
    [
        ("The pier has reopened.", STATE, True, True),
        ("The pier is no longer closed.", STATE, True, True),
        ("The pier is now open.", STATE, True, False),
        ("Now, the pier is open.", STATE, False, False),
        ("The pier has been open since the war.", STATE, False, False),
        ("The pier is open. Ferries no longer run.", STATE, False, False),
        ("The pier, which has reopened, cost £3m.", EVENT, False, False),
        ("The pier's cost was revised to £3m.", EVENT, True, True),
    ],
)
def test_a_change_must_be_one_in_that_fact(text, statement, reports, plainly):
    assert reports_a_change(text, statement) is reports
    assert reports_a_change(text, statement, plainly=True) is plainly
