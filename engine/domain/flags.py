"""People's decisions on a check."""

import datetime as dt
from collections.abc import Mapping
from typing import Literal

from pydantic import Field

from engine.domain.frozen import Frozen, now
from engine.domain.verdicts import Verdict

PassageMark = Literal["irrelevant", "misread"]


class Flag(Frozen):
    """A person's verdict. One that equals the model's confirms it.

    `note_by` names a colleague who wrote the note, where it was not the flag's own maker.
    """

    verdict: Verdict
    note: str = ""
    note_by: str = ""
    rating: str = ""
    passages: Mapping[str, PassageMark] = {}
    made_by: str = ""
    flagged_at: dt.datetime = Field(default_factory=now)


class ReviewStep(Frozen):
    """One decision on a check. `flag` is the one that stood after it.

    With `from_check`, it was made on that check, which this one repeats on the same evidence.
    """

    action: Literal["flagged", "withdrawn", "restored"]
    flag: Flag | None
    made_by: str
    made_at: dt.datetime = Field(default_factory=now)
    from_check: str = ""
