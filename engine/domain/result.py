"""A verdict with its trail, as it is shown and stored."""

import datetime as dt
import uuid
from collections.abc import Sequence
from typing import Any

from pydantic import Field

from engine.domain.documents import Source
from engine.domain.drawing import Drawing
from engine.domain.flags import Flag, ReviewStep
from engine.domain.frozen import Frozen, now
from engine.domain.pictures import Origin, Sort
from engine.domain.text import Annotation
from engine.domain.trail_evidence import Evidence, Gap
from engine.domain.verdicts import Stance, Verdict


class Finding(Frozen):
    """What one passage says of one part. `together` marks one that decides only with others."""

    evidence: str
    stance: Stance
    together: bool = False
    comparisons: tuple[str, ...] = ()


class JudgedPart(Frozen):
    """A part with its verdict. `evidence` names the passages that bear on it.

    `findings` has all that were read.
    """

    question: str
    statement: str
    verdict: Verdict
    evidence: tuple[str, ...]
    findings: tuple[Finding, ...]

    @property
    def has_own_question(self) -> bool:
        """Whether a question was written for it, and not one that only repeats the statement."""
        return self.statement.rstrip(".?! ") not in self.question and self.question.count("?") == 1


class EarlierCheck(Frozen):
    """Someone else's fact-check of a claim like this one."""

    doc_id: str
    title: str
    text: str
    url: str = ""
    source: str = ""
    rating: str = ""
    date: dt.date | None = None


class LibraryPicture(Frozen):
    """A picture of the library that a result shows."""

    doc_id: str
    name: str
    digest: str
    caption: str = ""
    source: str = ""
    date: dt.date | None = None
    mirrored: bool = False

    @classmethod
    def of(cls, source: Source, mirrored: bool = False) -> "LibraryPicture":
        """The picture with these details, as a result shows it."""
        return cls(
            doc_id=source.id,
            name=source.name,
            digest=source.picture,
            caption=source.title,
            source=source.publisher,
            date=source.date,
            mirrored=mirrored,
        )


class SeenPicture(Frozen):
    """One of the claim's pictures, with all that was read from it."""

    name: str
    digest: str
    sort: Sort
    text: str
    origin: Origin
    copies: tuple[LibraryPicture, ...]


class Sent(Frozen):
    """One request to another computer."""

    source: str
    address: str
    query: str
    outcome: str
    at: dt.datetime = Field(default_factory=now)


class SeenBefore(Frozen):
    """An earlier check on this desk, as it stands now."""

    check_id: str
    same: bool
    claim: str
    annotations: tuple[Annotation, ...] = ()
    verdict: Verdict
    checked_at: dt.datetime
    flag: Flag | None = None
    has_left_out: bool = False


class Result(Frozen):
    """A check's verdict, its trail, and the decisions that people have made on it since."""

    flag: Flag | None = None
    check_id: str = Field(default_factory=lambda: uuid.uuid4().hex[:12])
    claim: str
    annotations: tuple[Annotation, ...] = ()
    verdict: Verdict
    confidence: float
    probabilities: dict[Verdict, float]
    reasoner: str
    model_version: str = ""
    parts: tuple[JudgedPart, ...]
    evidence: tuple[Evidence, ...]
    left_out: tuple[Evidence, ...] = ()
    documents: tuple[str, ...]
    pictures: tuple[SeenPicture, ...] = ()
    notes: tuple[str, ...]
    gaps: tuple[Gap, ...] = ()
    seconds: float = 0.0
    leans: Verdict | None = None
    veto: str | None = None
    graph: Drawing = Drawing()
    earlier_checks: tuple[EarlierCheck, ...] = ()
    seen_before: tuple[SeenBefore, ...] = ()
    related_pictures: tuple[LibraryPicture, ...] = ()
    sent: tuple[Sent, ...] = ()
    speaker: str = ""
    date: dt.date | None = None
    searched_library: bool
    story_id: str = ""
    made_by: str = ""
    checked_at: dt.datetime = Field(default_factory=now)
    decisions: tuple[ReviewStep, ...] = ()

    @property
    def standing_verdict(self) -> Verdict:
        """The verdict that stands: a person's, where there is one."""
        return self.flag.verdict if self.flag else self.verdict

    @property
    def decided_in(self) -> str:
        """The id of the earlier check whose decision holds for this one, if any does."""
        return self.decisions[-1].from_check if self.decisions else ""

    @property
    def picture_digests(self) -> set[str]:
        """Every picture that the trail shows."""
        copies = [copy for picture in self.pictures for copy in picture.copies]
        shown = {picture.digest for picture in self.pictures}
        shown |= {picture.digest for picture in (*copies, *self.related_pictures)}
        return shown | {quote.picture for quote in self.evidence if quote.picture}

    def inputs_of(self, working: Evidence) -> list[Evidence]:
        """The quotes that hold a working's figures, in its own order."""
        by_id = {quote.id: quote for quote in self.evidence}
        return [by_id[quote_id] for quote_id in working.inputs]

    def without(self, quotes: Sequence[Evidence]) -> "Result":
        """This result, saying that a person left these quotes of an earlier check out of it."""
        set_aside = {"counted": False, "picture": "", "boxes": ()}
        # A working's inputs have their ids in the earlier check, and none in this one.
        set_aside |= {"inputs": (), "chart": None, "correction": "", "difference": None}
        left_out = tuple(
            quote.model_copy(update=set_aside | {"id": f"x{number}"})
            for number, quote in enumerate(quotes, start=1)
        )
        notes = (*self.notes, *(quote.left_out_note for quote in left_out))
        return self.model_copy(update={"left_out": left_out, "notes": notes})

    def as_json(self, row_id: object = None) -> dict[str, Any]:
        """The result as the command line and the API give it. `id` is a batch row's, if given."""
        own_id = self.check_id if row_id is None else row_id
        leading = {"id": own_id, "standing_verdict": self.standing_verdict.value}
        return leading | self.model_dump(mode="json")
