"""The trail's copy of each passage and working, with the quotes that a working stands on."""

import math
from collections.abc import Mapping
from dataclasses import replace

from engine.domain.claims import Claim
from engine.domain.computed import Chart, Computed
from engine.domain.documents import Passage
from engine.domain.locations import Location
from engine.domain.readings import Backing
from engine.domain.trail_evidence import Evidence
from engine.domain.verdicts import Stance

NO_SIDE = Backing(Stance.NEUTRAL, 0.0)


def write_evidence(
    claim: Claim, counted: Mapping[Passage, Backing], aside: Mapping[Passage, Backing]
) -> dict[Passage, Evidence]:
    """Numbers the evidence: what the reasoner saw, what was set aside, and then the other inputs.

    An input that was also read on its own is listed once, with the stance that it had there.
    """
    backings = {**counted, **aside}
    workings = [passage for passage in backings if isinstance(passage, Computed)]
    listed = {_place(passage): passage for passage in backings}
    inputs = {
        working: [listed.setdefault(_place(passage), passage) for passage in working.inputs]
        for working in workings
    }
    used = dict.fromkeys(passage for passages in inputs.values() for passage in passages)
    shown = {
        passage: _quoted(claim, f"e{number}", passage, backings.get(passage, NO_SIDE)).model_copy(
            update={"counted": passage in counted, "is_input": passage in used}
        )
        for number, passage in enumerate(backings | used, start=1)
    }
    for working, passages in inputs.items():
        quotes = [shown[passage] for passage in dict.fromkeys(passages)]
        shown[working] = _worked_out(shown[working], working, quotes)
    return shown


def _place(passage: Passage) -> tuple[str, int, str, Location]:
    """What makes two passages one quote, whatever context each was read with."""
    return passage.source.id, passage.start, passage.text, passage.location


def _quoted(claim: Claim, evidence_id: str, passage: Passage, backing: Backing) -> Evidence:
    source = passage.source
    item = Evidence(
        id=evidence_id,
        kind=passage.kind,
        doc_id=source.id,
        title=source.title or source.name,
        text=passage.text,
        stance=backing.stance,
        weight=round(backing.chance, 3),
        name=source.name,
        url=source.url,
        source=source.publisher,
        date=passage.said_on,
        date_precision=passage.said_in.precision if passage.said_in else "day",
        trust=source.trust,
        sample=source.sample,
        later=claim.precedes(source),
        fetched_at=source.fetched_at,
    )
    if item.is_computed:  # Nobody said it, and it stands nowhere in the document.
        return item
    where = {
        "question": source.question,
        "place": str(passage.location),
        "location": passage.location,
        "speaker": passage.said_by,
        "before": passage.before,
        "after": passage.after,
        "picture": source.picture,
        "boxes": passage.location.boxes if source.picture else (),
    }
    return item.model_copy(update=where)


def _worked_out(item: Evidence, working: Computed, inputs: list[Evidence]) -> Evidence:
    """One that settles nothing has no chart or correction, which would pass for a finding."""
    settles = item.counted and item.stance is not Stance.NEUTRAL
    return item.model_copy(
        update={
            "inputs": tuple(quote.id for quote in inputs),
            "input_doc_ids": tuple(dict.fromkeys(quote.doc_id for quote in inputs)),
            "chart": _finite(working.chart) if settles and working.chart else None,
            "correction": working.correction if settles and item.stance is Stance.REFUTES else "",
            "difference": working.difference if settles else None,
            "later": any(quote.later for quote in (item, *inputs)),
            "sample": any(quote.sample for quote in (item, *inputs)),
        }
    )


def _finite(chart: Chart) -> Chart | None:
    """JSON has no infinity, so a trail with one would not open again. One point is no chart."""
    points = tuple(point for point in chart.points if math.isfinite(point.value))
    return replace(chart, points=points) if len(points) > 1 else None
