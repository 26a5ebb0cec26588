"""Writes a decision out as the parts and quotes that a reader sees."""

from collections.abc import Mapping

from engine.reasoning.case import Case
from engine.reasoning.decide import SIDES, Backing, Decision, Ruling
from engine.result import Evidence, Finding, JudgedPart
from engine.types import Passage, Stance


def write_trail(
    case: Case, decision: Decision, copies: Mapping[Passage, int]
) -> tuple[tuple[JudgedPart, ...], tuple[Evidence, ...]]:
    """A passage's stance on the claim is the one that it takes on the part that decides."""
    strongest: dict[Passage, tuple[tuple[bool, bool, float], Backing]] = {}
    replaced = case.replaced()
    deciding = next(one for one in decision.rulings if one.verdict is decision.verdict)
    for ruling in decision.rulings:
        for passage, backing in ruling.backing.items():
            takes_side = backing.stance is not Stance.NEUTRAL
            decides = ruling is deciding and backing.stance in SIDES[ruling.verdict]
            rank = (decides, takes_side, backing.chance)
            if passage not in strongest or rank > strongest[passage][0]:
                strongest[passage] = (rank, backing)
    ordered = sorted(strongest, key=lambda passage: strongest[passage][0], reverse=True)
    ids = {passage: f"e{number}" for number, passage in enumerate(ordered, start=1)}
    evidence = tuple(
        Evidence(
            id=ids[passage],
            doc_id=passage.document.id,
            title=passage.document.title,
            text=passage.text,
            stance=strongest[passage][1].stance,
            weight=round(strongest[passage][1].chance, 3),
            question=passage.document.question,
            url=passage.document.url,
            source=passage.document.publisher,
            date=passage.document.date,
            sample=passage.document.sample,
            before=passage.before,
            after=passage.after,
            replaced=passage in replaced,
            copies=copies.get(passage, 0),
        )
        for passage in ordered
    )
    return tuple(_judged(case, ruling, ids) for ruling in decision.rulings), evidence


def _judged(case: Case, ruling: Ruling, ids: Mapping[Passage, str]) -> JudgedPart:
    findings = []
    for passage, backing in sorted(ruling.backing.items(), key=lambda item: -item[1].chance):
        comparisons = [
            str(comparison)
            for reading in case.readings
            if reading.part == ruling.part
            and passage in reading.passages
            and reading.is_joint == backing.together
            for comparison in reading.pair.comparisons
            if not comparison.is_literal and comparison.figure in " ".join(passage.text.split())
        ]
        findings.append(
            Finding(
                evidence=ids[passage],
                stance=backing.stance,
                together=backing.together,
                comparisons=tuple(comparisons),
            )
        )
    part = case.parts[ruling.part]
    return JudgedPart(
        question=part.question,
        statement=part.statement,
        verdict=ruling.verdict,
        evidence=tuple(one.evidence for one in findings if one.stance is not Stance.NEUTRAL),
        findings=tuple(findings),
    )
