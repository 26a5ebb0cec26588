"""One source replaces another only if it is later for certain."""

import datetime as dt

import numpy as np
import pytest

from engine.domain.documents import Passage, Source
from engine.domain.readings import Case, Reading
from engine.language.document_dates import date_fields
from engine.reason.replacement import replacements

CLAIM = "The dock has nine cranes."


def reading(text, date, chances):
    passage = Passage(Source(id=text, title="Port news", **date_fields(date)), 0, text)
    return Reading(kind="text", part=0, passages=(passage,), chances=np.float32(chances))


@pytest.mark.parametrize(
    ("first", "second", "claimed", "is_replaced"),
    [
        ("1 June 2019", "10 June 2019", None, True),
        ("June 2019", "10 June 2019", None, False),
        ("June 2019", "July 2019", None, True),
        ("2019", "July 2019", None, False),
        ("June 2019", "2020", dt.date(2020, 3, 1), False),
        ("June 2019", "2020", dt.date(2021, 3, 1), True),
    ],
)
def test_months_and_years_that_overlap_replace_nothing(first, second, claimed, is_replaced):
    readings = [
        reading(CLAIM, first, [1, 0, 0]),
        reading("The dock now has ten cranes.", second, [0, 1, 0]),
    ]
    case = Case([CLAIM], readings, np.zeros(3, np.float32), claimed)
    assert bool(list(replacements(case))) == is_replaced
