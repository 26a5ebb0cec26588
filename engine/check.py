"""The check: claim → parts → candidates → kept evidence → graph → verdict with its trail."""

import time
from dataclasses import dataclass, replace

from engine.pictures.evidence import library_picture
from engine.pictures.likeness import is_a_scene
from engine.pictures.nodes import picture_readings
from engine.pictures.notes import picture_notes
from engine.ports import Inquiry, Library
from engine.progress import Watch, unwatched
from engine.reasoning.decide import decide, without_evidence
from engine.reasoning.drawing import draw
from engine.reasoning.features import build_graph
from engine.reasoning.notes import write_notes
from engine.reasoning.packing import pack
from engine.reasoning.panel import Panel
from engine.reasoning.trail import set_aside, write_trail
from engine.research import Dossier, Researcher
from engine.result import Checked, Drawing, LibraryPicture, Result
from engine.retrieval.admission import admits
from engine.retrieval.documents import MOST_DOCUMENTS, earlier_checks, rank_documents
from engine.types import Claim, ReasonerChoice

# CLIP's cosine between a photo and its own description is about 0.3, and another's about 0.15.
RELATED_PICTURES, RELATED = 3, 0.26


@dataclass(frozen=True)
class Checker:
    researcher: Researcher
    panel: Panel
    version: str
    features: str = ""

    def check(
        self,
        claim: Claim,
        library: Library | None,
        choice: ReasonerChoice = ReasonerChoice.AUTO,
        online: Inquiry | None = None,
        watch: Watch = unwatched,
    ) -> Checked:
        started, models = time.perf_counter(), self.researcher
        dossier = models.research(claim, library, online, watch)
        case, pictures = dossier.case, dossier.pictures
        statement = case.parts[0].statement
        is_scene = bool(pictures) and is_a_scene(statement, models.eyes.vit)
        seen = picture_readings(
            case, pictures, is_scene, models.eyes, models.encoder, self.panel.photos
        )
        case = replace(
            case,
            readings=[*(one for one in seen if admits(claim, one.passages[0])), *case.readings],
        )
        reasoner = self._reasoner(claim, choice)
        graph = build_graph(case, self.panel.summaries) if case.readings else None
        opinion = self.panel.opinion(graph, reasoner) if graph else None
        decision = decide(case, opinion) if opinion else without_evidence(case)
        parts, evidence, ids = write_trail(claim, case, decision, dossier.copies)
        evidence += set_aside(claim, dossier.aside, pictures, len(evidence))
        notes = [
            note for one in pictures for note in picture_notes(one, statement, claim, is_scene)
        ]
        notes += write_notes(claim, case, decision, parts, evidence, dossier.search.foreign)
        chances = {verdict: round(chance, 4) for verdict, chance in decision.probabilities.items()}
        related = self._related_pictures(dossier)
        fetched = [*claim.evidence, *(online.documents if online else ())]
        result = Result(
            claim=claim.text,
            verdict=decision.verdict,
            confidence=chances[decision.verdict],
            probabilities=chances,
            reasoner=reasoner,
            model_version=self.version,
            parts=parts,
            evidence=evidence,
            documents=self._documents(dossier, related),
            pictures=tuple(one.as_seen() for one in pictures),
            notes=(*notes, *(online.notes if online else ())),
            leans=decision.leans,
            veto=decision.veto,
            graph=draw(case, opinion, ids) if opinion else Drawing(),
            earlier_checks=earlier_checks(
                dossier.search.candidates, fetched, dossier.query, models.method
            ),
            related_pictures=related,
            sent=tuple(online.sent if online else ()),
            speaker=claim.speaker,
            date=claim.date,
            searched_library=claim.searches_library,
            seconds=round(time.perf_counter() - started, 4),
        )
        previews = [one.look.preview for one in pictures]
        return Checked(result, case.topic, pack([graph]) if graph else b"", self.features, previews)

    def _reasoner(self, claim: Claim, choice: ReasonerChoice) -> str:
        if choice is not ReasonerChoice.AUTO:
            return choice.value
        return ReasonerChoice.VIB.value if claim.pictures else self.panel.best

    def _related_pictures(self, dossier: Dossier) -> tuple[LibraryPicture, ...]:
        """Library pictures that look like the claim's words. They are shown, and decide nothing."""
        library, query = dossier.search.library, dossier.query
        if not (library and library.has_pictures()):
            return ()
        (vector,) = self.researcher.eyes.vit.embed([query.text])
        near = library.pictures_like(vector, RELATED_PICTURES, query.collection)
        return tuple(library_picture(one.source) for one in near if one.likeness >= RELATED)

    def _documents(self, dossier: Dossier, related: tuple[LibraryPicture, ...]) -> tuple[str, ...]:
        search, query = dossier.search, dossier.query
        if not search.library:
            return ()
        ranked = rank_documents(
            search.candidates, query, query.vector, search.library, search.method
        )
        merged = [*ranked[:2], *(one.doc_id for one in related), *ranked[2:]]
        return tuple(dict.fromkeys(merged))[:MOST_DOCUMENTS]
