"""A trail's evidence: its quotes and workings, and what a document lacks."""

import datetime as dt
from typing import Any

from pydantic import field_serializer

from engine.domain.computed import Chart
from engine.domain.date_spans import DatePrecision, DateSpan
from engine.domain.documents import EvidenceKind, Trust
from engine.domain.frozen import Frozen
from engine.domain.locations import NOWHERE, Box, Location
from engine.domain.text import Difference
from engine.domain.verdicts import Stance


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
