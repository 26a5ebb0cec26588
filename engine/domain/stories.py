"""A story: a draft with its versions and sources, the check of each sentence, and who signed it."""

import datetime as dt
from collections import Counter
from typing import Literal

from pydantic import computed_field

from engine.domain.drafts import DraftScope, SentenceKind
from engine.domain.errors import FactdeskError
from engine.domain.frozen import Frozen
from engine.domain.text import Annotation
from engine.domain.verdicts import Verdict

WorkState = Literal["due", "stopped", "done"]
Role = Literal["source", "lookalike", "copy", "draft"]
RemarkAction = Literal["comment", "signed", "reopened"]


class Remark(Frozen):
    """A comment, a sign-off or its withdrawal. A sign-off is of one check's standing verdict."""

    action: RemarkAction
    text: str = ""
    check_id: str | None = None
    verdict: Verdict | None = None
    made_by: str
    made_at: dt.datetime


class StoryClaim(Frozen):
    """A sentence of the draft or a selection of its words, and where its check stands.

    `names` are what its words were taken to stand for, and `reading` is a person's wording in their
    place. A newer check is one that waits beside a decision, which it must not overwrite. One that
    `is_reopened` had a decision before it was changed.
    """

    id: int
    start: int
    sentence: str
    kind: Literal[SentenceKind, "selection"]
    names: tuple[Annotation, ...] = ()
    reading: str = ""
    state: WorkState = "done"
    problem: str = ""
    check_id: str | None = None
    verdict: Verdict | None = None
    standing_verdict: Verdict | None = None
    is_reviewed: bool = False
    newer_check_id: str | None = None
    newer_verdict: Verdict | None = None
    is_reopened: bool = False
    remarks: tuple[Remark, ...] = ()

    @property
    def end(self) -> int:
        """Where it ends in the draft."""
        return self.start + len(self.sentence)

    @property
    def is_claim(self) -> bool:
        """Whether it is to be checked, and not passed over."""
        return self.kind in ("claim", "selection")

    @property
    def annotations(self) -> tuple[Annotation, ...]:
        """What it is checked with: a person's reading, or else the draft's."""
        whole = Annotation(0, len(self.sentence), "reading", self.reading)
        return (whole,) if self.reading else self.names

    @property
    def comments(self) -> list[Remark]:
        """What colleagues have said of it, and of its earlier wordings."""
        return [remark for remark in self.remarks if remark.action == "comment"]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def sign_offs(self) -> list[Remark]:
        """Those that stand. One lapses when the check or its verdict changes."""
        signed: dict[str, Remark] = {}
        for remark in self.remarks:
            is_of_this = (remark.check_id, remark.verdict) == (self.check_id, self.standing_verdict)
            if remark.action == "reopened":
                signed = {}
            elif remark.action == "signed" and is_of_this:
                signed[remark.made_by] = remark
        return list(signed.values())

    @property
    def is_decided(self) -> bool:
        """Whether a person has confirmed, corrected or signed it."""
        return self.is_reviewed or bool(self.sign_offs)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def is_open(self) -> bool:
        """Whether it still needs a sign-off, or has a newer check that nobody has weighed."""
        return self.is_claim and bool(self.newer_check_id or not self.sign_offs)

    @property
    def is_problem(self) -> bool:
        """Whether it is open and not supported, once its check is no longer under way."""
        is_clear = self.standing_verdict is Verdict.SUPPORTED and not self.newer_check_id
        return self.is_open and self.state != "due" and not is_clear

    @property
    def seen(self) -> str:
        """What a sign-off sends back, to show which verdict it was made on."""
        return f"{self.check_id or ''}:{self.standing_verdict or ''}"


class DraftVersion(Frozen):
    """One saved draft. `name` is that of the file that it came from, if it did."""

    version: int
    name: str
    is_picture: bool
    original: str
    made_by: str
    saved_at: dt.datetime


class StoryDocument(Frozen):
    """A library document with a part in a story.

    A `lookalike` waits for a person to say that it is a `source` or a `copy`. A `draft` has the
    very words of the story's `version`.
    """

    id: str
    title: str
    role: Role
    version: int = 0


class Upload(Frozen):
    """A source on its way into the library, or what went wrong with it."""

    id: int
    name: str
    state: WorkState
    percent: int
    problem: str


class Progress(Frozen):
    """How many claims there are, how many are waiting, cancelled or open, and their verdicts."""

    total: int
    due: int
    stopped: int
    open: int
    verdicts: dict[Verdict, int]


class StoryDetails(Frozen):
    """What a person says of a story. With `only_sources`, nothing else is searched."""

    title: str = ""
    speaker: str = ""
    date: dt.date | None = None
    only_sources: bool = False


class Story(StoryDetails):
    """A story as it stands. `sentences` has those that are passed over, and the selections, too."""

    id: str
    made_by: str
    changed_at: dt.datetime
    draft: str
    versions: tuple[DraftVersion, ...]
    documents: tuple[StoryDocument, ...]
    uploads: tuple[Upload, ...]
    sentences: tuple[StoryClaim, ...]

    @property
    def version(self) -> int:
        """The number of the draft that stands."""
        return self.versions[-1].version

    @property
    def claims(self) -> list[StoryClaim]:
        """The sentences and selections that are checked."""
        return [sentence for sentence in self.sentences if sentence.is_claim]

    @property
    def progress(self) -> Progress:
        """The counts of its claims."""
        claims = self.claims
        states = Counter(claim.state for claim in claims)
        verdicts = Counter(claim.standing_verdict for claim in claims)
        return Progress(
            total=len(claims),
            due=states["due"],
            stopped=states["stopped"],
            open=sum(claim.is_open for claim in claims),
            verdicts={verdict: verdicts[verdict] for verdict in Verdict},
        )

    @property
    def is_running(self) -> bool:
        """Whether any source or claim is waiting or under way."""
        return "due" in self._states()

    @property
    def is_stopped(self) -> bool:
        """Whether any work was cancelled, and has not been taken up again."""
        return "stopped" in self._states()

    def _states(self) -> set[WorkState]:
        return {one.state for one in self.uploads} | {one.state for one in self.sentences}

    def claim(self, claim_id: int) -> StoryClaim:
        """The sentence or selection with this id."""
        for sentence in self.sentences:
            if sentence.id == claim_id:
                return sentence
        raise FactdeskError(f"The story's draft has no sentence {claim_id} now.", "missing")


def scope_of(documents: list[StoryDocument], *, only_sources: bool) -> DraftScope:
    """How a story's documents take part in its checks."""

    def ids(*roles: Role) -> tuple[str, ...]:
        return tuple(document.id for document in documents if document.role in roles)

    alike = () if only_sources else ids("lookalike")
    return DraftScope(ids("source"), only_sources, ids("copy", "draft"), alike)
