"""Writes a decision out as the result that a reader sees: its parts, quotes and notes."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from engine.domain.claims import Part
from engine.domain.computed import is_gap
from engine.domain.documents import Passage
from engine.domain.drawing import Drawing
from engine.domain.evidence import RetrievedEvidence
from engine.domain.pictures import ExaminedPicture
from engine.domain.protocols import OnlineSearch
from engine.domain.readings import Backing, Case, Decision, Ruling
from engine.domain.result import Finding, JudgedPart, Result
from engine.domain.verdicts import SIDES, Stance
from engine.explain.drawing import draw
from engine.explain.evidence import NO_SIDE, write_evidence
from engine.explain.gaps import write_gaps
from engine.explain.notes import write_notes
from engine.explain.pictures import as_seen, metadata_passage
from engine.language.annotations import annotate
from engine.language.words import stems


class _Quote(NamedTuple):
    """What one passage says of one part. `node` is what it was read in, alone or with others."""

    backing: Backing
    node: tuple[Passage, ...]


def write_trail(
    evidence: RetrievedEvidence,
    parts: Sequence[Part],
    case: Case,
    decision: Decision,
    online: OnlineSearch | None,
) -> Result:
    """The result of a check, from all that its steps gave."""
    claim = evidence.claim
    replaced = {case.nodes[node][0] for node in decision.replaced if len(case.nodes[node]) == 1}
    quotes = [_quotes(case, ruling, replaced) for ruling in decision.rulings]
    backings = _on_the_claim(case, decision, quotes)
    aside = {
        passage: side
        for passage, side in _set_aside(case, evidence.pictures).items()
        if passage not in backings
    }
    copies = {ranked.passage: ranked.copies for ranked in chain(*evidence.kept)}
    written = write_evidence(claim, backings, aside)
    shown = [
        item.model_copy(update={"replaced": passage in replaced, "copies": copies.get(passage, 0)})
        for passage, item in written.items()
    ]
    ids = {passage: item.id for passage, item in written.items()}
    judged = [
        _judged(parts[ruling.part], ruling, quoted, case, ids)
        for ruling, quoted in zip(decision.rulings, quotes, strict=True)
    ]
    chances = {verdict: round(chance, 4) for verdict, chance in decision.probabilities.items()}
    return Result(
        claim=claim.text,
        annotations=annotate(claim),
        verdict=decision.verdict,
        confidence=chances[decision.verdict],
        probabilities=chances,
        reasoner=decision.reasoner,
        parts=tuple(judged),
        evidence=tuple(shown),
        documents=evidence.documents,
        pictures=tuple(map(as_seen, evidence.pictures)),
        notes=(
            *write_notes(evidence, case, decision, judged, shown),
            *(online.notes if online else ()),
        ),
        gaps=write_gaps(case, decision),
        leans=decision.leans,
        veto=decision.veto,
        graph=draw(case, decision.opinion, ids) if decision.opinion else Drawing(),
        earlier_checks=evidence.earlier_checks,
        related_pictures=evidence.related_pictures,
        sent=tuple(online.sent if online else ()),
        speaker=claim.speaker,
        date=claim.date,
        searched_library=claim.searches_library,
    )


def _quotes(case: Case, ruling: Ruling, replaced: Collection[Passage]) -> dict[Passage, _Quote]:
    """Of passages that were read together, the fewest that hold the part's words are quoted."""
    quotes = {}
    for place, backing in ruling.backing.items():
        node, wanted, chosen = case.nodes[place], stems(case.statements[ruling.part]), 0
        rest = [passage for passage in node if passage not in replaced] or list(node)
        while rest:
            best = max(rest, key=lambda passage: len(wanted & stems(passage.headed_text)))
            if (chosen := chosen + 1) > 2 and not wanted & stems(best.headed_text):
                break
            quotes[rest.pop(rest.index(best))] = _Quote(backing, node)
            wanted -= stems(best.headed_text)
    return {passage: quote for passage, quote in quotes.items() if not is_gap(passage)}


def _on_the_claim(
    case: Case, decision: Decision, quotes: Sequence[Mapping[Passage, _Quote]]
) -> dict[Passage, Backing]:
    """Each passage's stance on the part that decides, else its plainest. The weightiest first."""
    deciding = next(ruling for ruling in decision.rulings if ruling.verdict is decision.verdict)
    ranked = [
        (ruling is deciding and backing.stance in SIDES[ruling.verdict], passage, backing)
        for ruling, quoted in zip(decision.rulings, quotes, strict=True)
        for passage, (backing, _) in quoted.items()
    ]
    ranked.sort(
        key=lambda row: (row[0], row[2].stance is not Stance.NEUTRAL, row[2].chance), reverse=True
    )
    backings: dict[Passage, Backing] = {}
    for _, passage, backing in ranked:
        backings.setdefault(passage, backing)
    # The rest were read for the whole claim, where its parts explain the verdict.
    for passage in chain.from_iterable(case.nodes):
        if not is_gap(passage):
            backings.setdefault(passage, NO_SIDE)
    return backings


def _set_aside(case: Case, pictures: Sequence[ExaminedPicture]) -> dict[Passage, Backing]:
    """Shown and not counted: unreliable sources, a speaker's say-so, and a picture's metadata."""
    shown = {
        reading.passages[0]: Backing(reading.stance, 0.0)
        for reading in case.readings
        if not (reading.counted or reading.stance is Stance.NEUTRAL or is_gap(reading.passages[0]))
    }
    metadata = filter(None, map(metadata_passage, pictures))
    return shown | dict.fromkeys(metadata, NO_SIDE)


def _judged(
    part: Part,
    ruling: Ruling,
    quotes: Mapping[Passage, _Quote],
    case: Case,
    ids: Mapping[Passage, str],
) -> JudgedPart:
    readings = [reading for reading in case.readings if reading.part == ruling.part]
    findings = []
    for passage in sorted(quotes, key=lambda passage: -quotes[passage].backing.chance):
        backing, node = quotes[passage]
        read = [reading for reading in readings if reading.passages == node]
        working = tuple(line for reading in read for line in reading.working.get(passage, ()))
        findings.append(
            Finding(
                evidence=ids[passage],
                stance=backing.stance,
                together=len(node) > 1,
                comparisons=working,
            )
        )
    return JudgedPart(
        question=part.question,
        statement=part.statement,
        verdict=ruling.verdict,
        evidence=tuple(found.evidence for found in findings if found.stance is not Stance.NEUTRAL),
        findings=tuple(findings),
    )
