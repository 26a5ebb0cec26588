"""A verdict with its trail, as it is shown and stored."""

import datetime as dt
import uuid
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from engine.types import Stance, Verdict


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Evidence(Frozen):
    """The trail's own copy of a passage. `weight` is how strongly it bears on the claim."""

    id: str
    kind: Literal["text"] = "text"
    doc_id: str
    title: str
    text: str
    stance: Stance
    weight: float
    question: str = ""
    url: str = ""
    source: str = ""
    date: dt.date | None = None
    sample: bool = False
    before: str = ""
    after: str = ""
    replaced: bool = False
    copies: int = 0


class Finding(Frozen):
    """What one passage says of one part. `together` marks one that decides only with others."""

    evidence: str
    stance: Stance
    together: bool = False
    comparisons: tuple[str, ...] = ()


class JudgedPart(Frozen):
    """`evidence` names the passages that bear on the part, and `findings` all that were read."""

    question: str
    statement: str
    verdict: Verdict
    evidence: tuple[str, ...]
    findings: tuple[Finding, ...]

    @property
    def has_own_question(self) -> bool:
        """Where no good question was written, the one given only repeats the statement."""
        return self.statement.rstrip(".?! ") not in self.question and self.question.count("?") == 1


class EarlierCheck(Frozen):
    doc_id: str
    title: str
    text: str
    url: str = ""


class Result(Frozen):
    check_id: str = Field(default_factory=lambda: uuid.uuid4().hex[:12])
    claim: str
    verdict: Verdict
    confidence: float
    probabilities: dict[Verdict, float]
    reasoner: str
    model_version: str
    parts: tuple[JudgedPart, ...]
    evidence: tuple[Evidence, ...]
    documents: tuple[str, ...]
    notes: tuple[str, ...]
    seconds: float
    leans: Verdict | None = None
    veto: str | None = None
    earlier_checks: tuple[EarlierCheck, ...] = ()
    speaker: str = ""
    date: dt.date | None = None
    searched_library: bool
    checked_at: dt.datetime = Field(default_factory=lambda: dt.datetime.now(dt.UTC))

    def as_json(self, row_id: object = None) -> dict[str, Any]:
        own_id = self.check_id if row_id is None else row_id
        return {"id": own_id, **self.model_dump(mode="json"), "pictures": []}
