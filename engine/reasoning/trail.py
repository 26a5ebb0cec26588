"""Writes a decision out as the parts and quotes that a reader sees."""

from collections.abc import Mapping, Sequence

from engine.pictures.evidence import Examined, metadata_passage
from engine.reasoning.case import Case, Reading
from engine.reasoning.decide import SIDES, Backing, Decision, Ruling
from engine.result import Evidence, Finding, JudgedPart
from engine.retrieval.admission import is_later
from engine.types import STANCES, Claim, Passage, Stance


def write_trail(
    claim: Claim, case: Case, decision: Decision, copies: Mapping[Passage, int]
) -> tuple[tuple[JudgedPart, ...], tuple[Evidence, ...], dict[Passage, str]]:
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
    # The rest were read for the whole claim, where its parts explain the verdict.
    backings = {passage: strongest[passage][1] for passage in ordered}
    for passage in (passage for node in case.nodes for passage in node):
        backings.setdefault(passage, Backing(Stance.NEUTRAL, 0.0))
    ids = {passage: f"e{number}" for number, passage in enumerate(backings, start=1)}
    evidence = tuple(
        _quoted(claim, ids[passage], passage, backing).model_copy(
            update={"replaced": passage in replaced, "copies": copies.get(passage, 0)}
        )
        for passage, backing in backings.items()
    )
    return tuple(_judged(case, ruling, ids) for ruling in decision.rulings), evidence, ids


def set_aside(
    claim: Claim, unreliable: Sequence[Reading], pictures: Sequence[Examined], counted: int
) -> tuple[Evidence, ...]:
    """Shown and not counted: what unreliable sources say, and metadata, which anyone can edit."""
    stances = {one.passages[0]: STANCES[one.chances.argmax()] for one in unreliable}
    shown: dict[Passage, Stance] = {
        passage: stance for passage, stance in stances.items() if stance is not Stance.NEUTRAL
    }
    shown |= dict.fromkeys(filter(None, map(metadata_passage, pictures)), Stance.NEUTRAL)
    return tuple(
        _quoted(claim, f"e{number}", passage, Backing(stance, 0.0), counted=False)
        for number, (passage, stance) in enumerate(shown.items(), start=counted + 1)
    )


def _quoted(
    claim: Claim, evidence_id: str, passage: Passage, backing: Backing, *, counted: bool = True
) -> Evidence:
    source = passage.document
    return Evidence(
        id=evidence_id,
        kind=passage.kind,
        doc_id=source.id,
        title=source.title or source.name,
        text=passage.text,
        stance=backing.stance,
        weight=round(backing.chance, 3),
        question=source.question,
        url=source.url,
        source=source.publisher,
        date=source.date,
        place=passage.place,
        trust=source.trust,
        sample=source.sample,
        before=passage.before,
        after=passage.after,
        later=is_later(source, claim),
        counted=counted,
        picture=source.picture,
        boxes=passage.boxes,
        fetched_at=source.fetched_at,
    )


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
