"""Runs a check for any interface, and keeps it in the history."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from engine.domain.checked import Checked
from engine.domain.claims import Claim
from engine.domain.errors import FactdeskError
from engine.domain.progress import CheckObserver, no_observer
from engine.domain.result import Result
from engine.domain.trail_evidence import Evidence
from engine.domain.verdicts import ReasonerChoice
from engine.ingest.content import OcrContext
from engine.ingest.requests import CheckRequest, build_claim
from engine.language.foreign import is_foreign
from engine.language.words import is_mostly_figures
from engine.loading import Models
from storage.accounts import OWNER, Person
from storage.embedding import StoredVectors
from storage.history.checks import History, Link
from storage.history.likeness import PastClaims
from storage.library.search import StoredLibrary
from storage.model_versions import ModelVersions
from ui.services.repeats import earlier_decision
from ui.services.sources import SourceService

if TYPE_CHECKING:
    from engine.check import Checker

PRECEDENTS_WEIGHED, PRECEDENTS_SHOWN = 5, 3


@dataclass(frozen=True)
class CheckService:
    """Gives the checker its library and sources, and stores what it finds."""

    models: Models
    versions: ModelVersions
    library: StoredLibrary
    vectors: StoredVectors
    sources: SourceService
    history: History
    past: PastClaims

    def checker(self) -> "Checker":
        """Returns the checker with the weights that are in use."""
        version = self.versions.active()
        return self.models.checker(version.folder, version.name)

    @property
    def ocr_context(self) -> OcrContext:
        """What a parser needs to read scanned pages."""
        return OcrContext(self.models.analyzer, self.models.report)

    def claim_of(self, request: CheckRequest) -> Claim:
        """Builds the claim that a request asks about, and reads its files."""
        return build_claim(request, self.ocr_context)

    def check(
        self,
        claim: Claim,
        choice: ReasonerChoice = ReasonerChoice.AUTO,
        by: Person = OWNER,
        observer: CheckObserver = no_observer,
    ) -> Result:
        """Checks a claim and stores it."""
        return self.keep(claim, self.unkept(claim, choice, observer), by)

    def unkept(
        self,
        claim: Claim,
        choice: ReasonerChoice = ReasonerChoice.AUTO,
        observer: CheckObserver = no_observer,
        left_out: Sequence[Evidence] = (),
    ) -> Checked:
        """Returns a check that is ready to store. `left_out` are the quotes that it passes over."""
        self.require_checkable(claim)
        self.load_for(claim)
        started = time.perf_counter()
        checked = self.with_precedents(self.judge(claim, choice, observer))
        checked = replace(checked, result=checked.result.without(left_out))
        return with_fields(checked, seconds=round(time.perf_counter() - started, 4))

    def require_checkable(self, claim: Claim) -> None:
        """Refuses what is no English sentence, or an unknown collection, before models load."""
        if is_foreign(claim.text):
            raise FactdeskError(
                "The claim does not seem to be in English, the only language that factdesk reads."
            )
        if is_mostly_figures(claim.text):
            raise FactdeskError(
                "The claim is mostly figures: give a sentence that says what they are."
            )
        if claim.collection and claim.collection not in self.library.store.collections():
            raise FactdeskError(f'There is no collection named "{claim.collection}".')

    def load_for(self, claim: Claim) -> None:
        """Loads what the claim needs first, so that its time is that of the check alone."""
        self.checker()
        self.vectors.bring_up_to_date()
        if claim.pictures or (claim.searches_library and self.library.has_pictures()):
            self.models.analyzer.load(reads_text=bool(claim.pictures))

    def judge(
        self, claim: Claim, choice: ReasonerChoice, observer: CheckObserver = no_observer
    ) -> Checked:
        """Checks a claim, and stores nothing."""
        online = self.sources.search_for(claim)
        return self.checker().check(claim, self.library, choice, online, observer)

    def with_precedents(self, checked: Checked) -> Checked:
        """Adds this desk's earlier checks of the same claim, and then those of similar ones."""
        near = self.history.statements(self.past.nearest(checked.case.topic)[:PRECEDENTS_WEIGHED])
        sameness = self.checker().precedents(checked.case.statements[0], near)
        shown = sorted(sameness.items(), key=lambda item: not item[1])[:PRECEDENTS_SHOWN]
        seen = self.history.seen_before(dict(shown))
        return with_fields(checked, seen_before=seen)

    def keep(
        self,
        claim: Claim,
        checked: Checked,
        by: Person,
        link: Link | None = None,
        story_id: str = "",
    ) -> Result:
        """Stores a check under its maker's name, with its `link` to a story or a sheet.

        What a person decided of the same claim on the same evidence holds for it too.
        """
        checked = with_fields(checked, made_by=by.name, story_id=story_id)
        decided = self.history.decided_on(checked.case.statements[0])
        if step := earlier_decision(checked.result, decided):
            checked = with_fields(checked, flag=step.flag, decisions=(step,))
        self.history.save(claim, checked, link)
        return checked.result


def with_fields(checked: Checked, **fields: object) -> Checked:
    """Returns the check with these fields of its result set."""
    return replace(checked, result=checked.result.model_copy(update=fields))
