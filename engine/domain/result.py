"""A verdict with its trail, as it is shown and stored."""

import datetime as dt
import uuid
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_serializer

from engine.domain.computed import Chart
from engine.domain.date_spans import DatePrecision, DateSpan
from engine.domain.documents import EvidenceKind, Source, Trust
from engine.domain.locations import NOWHERE, Box, Location
from engine.domain.pictures import Origin, Sort
from engine.domain.text import Annotation, Difference
from engine.domain.verdicts import Stance, Verdict

PassageMark = Literal["irrelevant", "misread"]


def now() -> dt.datetime:
    """The present time in UTC."""
    return dt.datetime.now(dt.UTC)


class Frozen(BaseModel):
    """A stored value that cannot be changed."""

    model_config = ConfigDict(frozen=True)


class Evidence(Frozen):
    """The trail's own copy of a passage. `weight` is how strongly it bears on the claim.

    One that is not `counted` is shown to the reader and kept from the reasoner. One that is
    `erased` has lost its words and source, because its document was removed everywhere. `name` is
    its file's.

    A `computed` one is no quote. Its `text` is the working, on the figures of the quotes whose ids
    are its `inputs`, from the documents in `input_doc_ids`. Such a quote `is_input`, and takes no
    side and is not counted unless it was also read on its own.
    """

    id: str
    kind: EvidenceKind = "text"
    doc_id: str
    title: str
    text: str
    stance: Stance
    weight: float
    name: str = ""
    question: str = ""
    url: str = ""
    source: str = ""
    date: dt.date | None = None
    date_precision: DatePrecision = "day"
    place: str = ""
    location: Location = NOWHERE
    speaker: str = ""
    trust: Trust = Trust.ORDINARY
    sample: bool = False
    before: str = ""
    after: str = ""
    replaced: bool = False
    later: bool = False
    counted: bool = True
    copies: int = 0
    picture: str = ""
    boxes: tuple[Box, ...] = ()
    fetched_at: dt.datetime | None = None
    erased: bool = False
    inputs: tuple[str, ...] = ()
    input_doc_ids: tuple[str, ...] = ()
    chart: Chart | None = None
    correction: str = ""
    difference: Difference | None = None
    is_input: bool = False

    @field_serializer("location")
    def _what_applies(self, location: Location) -> dict[str, Any]:
        return {
            name: value
            for name, value in vars(location).items()
            if value not in (None, "", ()) and value is not False
        }

    @property
    def period(self) -> DateSpan | None:
        """The day, month or year in which it was said or published."""
        return DateSpan(self.date, self.date_precision) if self.date else None

    @property
    def is_computed(self) -> bool:
        """Whether its text is factdesk's own working, which must never be shown as a quote."""
        return self.kind == "computed"

    @property
    def is_only_input(self) -> bool:
        """Whether it does no more than give figures to a working."""
        return self.is_input and self.stance is Stance.NEUTRAL

    @property
    def left_out_note(self) -> str:
        """The sentence that tells a reader that this evidence was left out."""
        if self.is_only_input:
            return f"A person left out a passage that gave figures to a working ({self.id})."
        did = {Stance.SUPPORTS: "supported", Stance.REFUTES: "refuted"}
        said = did.get(self.stance, "did not decide")
        what = "a working" if self.is_computed else "a passage"
        return f"A person left out {what} that {said} the claim ({self.id})."


class Gap(Frozen):
    """What a document lacks that the claim needs, such as a year. It is no evidence."""

    doc_id: str
    title: str
    text: str

    @property
    def note(self) -> str:
        """The text, after the title that tells a reader which table is meant."""
        return self.text if self.title in self.text else f"“{self.title}”: {self.text}"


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


class Edge(Frozen):
    """One reading: a part, by its place in `statements`, beside a node, by its place in `nodes`."""

    part: int
    node: int
    stance: Stance
    weight: float


class Link(Frozen):
    """How much the reasoner let two pieces of evidence bear on each other."""

    nodes: tuple[int, int]
    weight: float


class Drawing(Frozen):
    """The graph that the reasoner used. A node holds the ids of the evidence read in it.

    The node of a gap holds none.
    """

    statements: tuple[str, ...] = ()
    nodes: tuple[tuple[str, ...], ...] = ()
    edges: tuple[Edge, ...] = ()
    links: tuple[Link, ...] = ()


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
