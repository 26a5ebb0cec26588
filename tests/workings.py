"""Workings made by hand, with the tables that they come from, and results that hold them."""

from dataclasses import replace

import numpy as np

from engine.domain.claims import Claim, Part
from engine.domain.computed import Chart, ChartPoint, Computed
from engine.domain.documents import Passage, Source
from engine.domain.evidence import RetrievedEvidence
from engine.domain.locations import Location
from engine.domain.readings import Backing, Case, Decision, Opinion, Reading, Ruling
from engine.domain.verdicts import STANCES, VERDICTS, Stance, Verdict
from engine.explain.trail import write_trail

CLAIM = "Fines in Quarle doubled between 2019 and 2021."
WORKING = "Fines, Quarle: 60 in 2019 and 90 in 2021. That is a rise of 50%."
LACK = "The table has no figures for 2023. It runs from 2019 to 2021."
FINES = Source(id="fines", title="Parking fines", name="fines.csv")
ROWS = tuple(
    Passage(FINES, 40 * n, f"Town: Quarle; Year: {year}; Fines: {fines}", location=location)
    for n, (year, fines) in enumerate([(2019, 60), (2021, 90)])
    for location in [Location(range=f"A{n + 2}:C{n + 2}")]
)
YEARS = (("2019", 60, "60", True), ("2020", 45, "45"), ("2021", 90, "90", True))
TREND = Chart("trend", "Fines, Quarle", tuple(ChartPoint(*point) for point in YEARS))
RISE = Computed(FINES, 0, WORKING, inputs=ROWS, chart=TREND, correction="a rise of 50%")
GAP = Computed(FINES, 0, LACK, is_gap=True)


def read(passage, stance, part=0, **details):
    """A plain reading of one passage or working."""
    chances = np.array([0.9 if side == stance else 0.05 for side in STANCES], np.float32)
    kind = "computed" if isinstance(passage, Computed) else "text"
    return Reading(kind=kind, part=part, passages=(passage,), chances=chances, **details)


def result_of(verdict, *readings, parts=None, claim=None):
    """The result of a reasoner that takes each reading at its word. `parts` have their verdicts."""
    claim, parts = claim or Claim(CLAIM), parts or {}
    case = Case([claim.text, *parts], readings, np.zeros(4, np.float32))
    verdicts = dict(enumerate(parts.values(), start=1)) or {0: verdict}
    rulings = [
        Ruling(part, Verdict(ruled), _backing(case, part)) for part, ruled in verdicts.items()
    ]
    chances = {other: 0.97 if other == verdict else 0.01 for other in VERDICTS}
    decision = Decision(Verdict(verdict), chances, rulings, opinion=_opinion(case), reasoner="gat")
    found = RetrievedEvidence(claim, case.statements, case.topic, [], [])
    return write_trail(found, [Part("", text) for text in case.statements], case, decision, None)


def _backing(case, part):
    return {
        case.nodes.index(reading.passages): Backing(reading.stance, reading.decides)
        for reading in case.edges
        if reading.part == part
    }


def _opinion(case):
    if not case.edges:
        return None
    stances, count = np.stack([reading.chances for reading in case.edges]), len(case.nodes)
    return Opinion(None, None, stances, np.ones(len(stances)), np.zeros(count * (count - 1)))


class RowVerifier:
    """Refutes any claim by `working`, from all the kept rows that are about Quarle."""

    def __init__(self, working=RISE, stance=Stance.REFUTES):
        self.working, self.stance = working, stance

    def read(self, evidence, earlier):
        rows = [passage for passage in evidence.passages if "Quarle" in passage.text]
        rows.sort(key=lambda row: row.text)
        if not rows or any(row.text in evidence.claim.left_out for row in rows):
            return []
        return [read(replace(self.working, source=rows[0].source, inputs=(*rows,)), self.stance)]
