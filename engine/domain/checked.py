"""All that a check gives."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.domain.readings import Case
from engine.domain.result import Result


@dataclass(frozen=True)
class Checked:
    """A result, with the case behind it and a preview of each picture given."""

    result: Result
    case: Case
    previews: Sequence[bytes] = ()
