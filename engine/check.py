"""The check: claim → parts → candidates → kept evidence → graph → verdict with its trail."""

import time
from dataclasses import dataclass, field

from engine.decompose import decompose
from engine.method import Method
from engine.ports import Embedder, Encoder, Library, Writer
from engine.reasoning.case import Case, read_evidence
from engine.reasoning.decide import decide, without_evidence
from engine.reasoning.features import build_graph
from engine.reasoning.notes import write_notes
from engine.reasoning.panel import Panel
from engine.reasoning.trail import write_trail
from engine.result import Result
from engine.retrieval.documents import earlier_checks, rank_documents
from engine.retrieval.search import Found, find_evidence
from engine.text.pairs import standalone
from engine.text.reference import with_subject
from engine.types import Claim, ReasonerChoice


@dataclass(frozen=True)
class Researcher:
    """Everything before the reasoner. Training builds its graphs with this too."""

    writer: Writer
    embedder: Embedder
    encoder: Encoder
    method: Method = field(default_factory=Method)

    def research(self, claim: Claim, library: Library | None) -> tuple[Case, Found]:
        library = library if claim.searches_library else None
        parts = decompose(standalone(claim), self.writer, self.encoder, self.method)
        found = find_evidence(with_subject(claim), parts, self.embedder, library, self.method)
        together = self.method.kept_of_given if claim.evidence else self.method.read_together
        readings = read_evidence(parts, found.kept, self.encoder, together)
        return Case(parts, readings, claim.date), found


@dataclass(frozen=True)
class Checker:
    researcher: Researcher
    panel: Panel
    version: str

    def check(
        self, claim: Claim, library: Library | None, choice: ReasonerChoice = ReasonerChoice.AUTO
    ) -> Result:
        started = time.perf_counter()
        reasoner = self.panel.best if choice is ReasonerChoice.AUTO else choice.value
        case, found = self.researcher.research(claim, library)
        if case.readings:
            decision = decide(case, self.panel.opinion(build_graph(case), reasoner))
        else:
            decision = without_evidence(case)
        copies = {one.passage: one.copies for own in found.kept for one in own}
        parts, evidence = write_trail(case, decision, copies)
        chances = {verdict: round(chance, 4) for verdict, chance in decision.probabilities.items()}
        return Result(
            claim=claim.text,
            verdict=decision.verdict,
            confidence=chances[decision.verdict],
            probabilities=chances,
            reasoner=reasoner,
            model_version=self.version,
            parts=parts,
            evidence=evidence,
            documents=tuple(rank_documents(found)),
            notes=tuple(write_notes(claim, case, decision, parts, evidence)),
            leans=decision.leans,
            veto=decision.veto,
            earlier_checks=earlier_checks(found),
            speaker=claim.speaker,
            date=claim.date,
            searched_library=claim.searches_library,
            seconds=round(time.perf_counter() - started, 4),
        )
