"""The whole check: claim → parts → kept evidence → readings → graph → verdict → trail."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from engine.decompose.decomposer import Decomposer
from engine.domain.checked import Checked
from engine.domain.claims import Claim
from engine.domain.progress import CheckObserver, no_observer
from engine.domain.protocols import CaseReasoner, Library, OnlineSearch, Verifier
from engine.domain.readings import Case
from engine.domain.verdicts import ReasonerChoice
from engine.explain.trail import write_trail
from engine.language.annotations import statement_of
from engine.pictures.analyzer import PictureAnalyzer
from engine.pictures.examining import examine, has_only_photos
from engine.retrieve.retriever import Retriever
from engine.verify.lookalikes import only_against
from engine.verify.same_claim import is_same_claim
from engine.verify.verifiers import verify, with_second_reading


@dataclass(frozen=True)
class Checker:
    """The steps of a check, with one version of the weights. engine.loading builds it."""

    analyzer: PictureAnalyzer
    decomposer: Decomposer
    retriever: Retriever
    verifiers: Sequence[Verifier]
    reasoner: CaseReasoner
    version: str = ""

    def check(
        self,
        claim: Claim,
        library: Library | None = None,
        choice: ReasonerChoice = ReasonerChoice.AUTO,
        online: OnlineSearch | None = None,
        observer: CheckObserver = no_observer,
    ) -> Checked:
        """Checks one claim. It stores nothing, and sends nothing except through `online`."""
        pictures = examine(claim, self.analyzer, library)
        may_split = not has_only_photos(claim, pictures)
        written = self.decomposer.start(statement_of(claim), observer, may_split=may_split)
        evidence = self.retriever.retrieve(claim, written.statements, pictures, library, online)
        observer(evidence.statements, evidence.passages)
        readings = verify(self.verifiers, evidence)
        if further := self.retriever.search_again(evidence, readings, library, online):
            readings = with_second_reading(readings, verify(self.verifiers, further))
        if library and claim.draft and (alike := claim.draft.lookalikes):
            apart = self.retriever.retrieve_again(claim, evidence.statements, library, alike)
            readings += only_against(verify(self.verifiers, apart))
        case = Case(evidence.statements, readings, evidence.topic, claim.date, bool(claim.draft))
        decision = self.reasoner.judge(case, choice, has_pictures=bool(pictures))
        result = write_trail(evidence, written.parts.result(), case, decision, online)
        result = result.model_copy(update={"model_version": self.version})
        previews = [picture.analysis.preview for picture in pictures]
        return Checked(result, case, previews)

    def documents_read(self, claim: Claim, statements: Sequence[str], library: Library) -> set[str]:
        """The ids of the documents whose words a check of a draft's sentence would weigh."""
        alike = claim.draft.lookalikes if claim.draft else ()
        found = self.retriever.retrieve_again(claim, statements, library)
        unreliable = (ranked.passage for ranked in found.unreliable)
        quoted = (passage.source.id for passage in (*found.passages, *unreliable))
        return {*alike, *quoted, *(table.source.id for table in found.tables)}

    def precedents(self, statement: str, earlier: Mapping[str, str]) -> dict[str, bool]:
        """For the id of each earlier statement, whether that makes the same claim."""
        encoder = self.decomposer.encoder
        same = {text: is_same_claim(statement, text, encoder) for text in set(earlier.values())}
        return {check_id: same[text] for check_id, text in earlier.items()}
