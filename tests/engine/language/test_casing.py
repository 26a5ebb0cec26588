import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.language.casing import in_ordinary_case


@pytest.mark.parametrize(
    ("written", "beside", "read"),
    [
        (
            "THE DOCK HAS 12 CRANES. IT OPENED IN 1911.",
            "",
            "The dock has 12 cranes. It opened in 1911.",
        ),
        (
            "MAYOR BROWN MOVED TO SELL THE PIER",
            "It was Mayor Brown's idea",
            "Mayor Brown moved to sell the pier",
        ),
        ("THE NHS WILL CLOSE QUARLE HOSPITAL", "", "The NHS will close Quarle hospital"),
        ("I DON'T KNOW WHAT I SIGNED", "", "I don't know what I signed"),
        ("Sales in the UK, US, EU rose.", "", "Sales in the UK, US, EU rose."),
        ("The WHO and NATO met.", "", "The WHO and NATO met."),
    ],
)
def test_capitals_are_read_as_ordinary_text_and_initials_stay(written, beside, read):
    assert in_ordinary_case(written, beside) == read


@given(st.text("ABTHE abdeh.,'1\n", max_size=40), st.text("ABTHE abdeh", max_size=20))
def test_only_the_case_ever_changes(text, beside):
    assert in_ordinary_case(text, beside).lower() == text.lower()
