"""Sentences for the reader: what is missing, what to do next, and what to be wary of."""

from collections.abc import Collection, Iterator, Sequence

from engine.reasoning.case import Case
from engine.reasoning.decide import Decision
from engine.result import Evidence, JudgedPart
from engine.types import Claim, Stance, Trust, Verdict
from engine.values.dates import RELATIVE


def write_notes(
    claim: Claim,
    case: Case,
    decision: Decision,
    parts: Sequence[JudgedPart],
    evidence: Sequence[Evidence],
    foreign: Collection[str],
) -> Iterator[str]:
    yield from (*decision.notes, *claim.unread)
    for title in sorted(foreign):
        yield f"A passage of “{title}” is not in English, so it was not read."
    if any(one.trust is Trust.UNRELIABLE for one in evidence):
        yield "A source marked as unreliable speaks to this. It is shown, and was not counted."
    if decision.verdict is Verdict.NOT_ENOUGH_EVIDENCE and decision.veto != "question":
        if not (case.readings or evidence or foreign or claim.pictures):
            empty = "The library has no documents" if claim.searches_library else "There is no text"
            yield f"{empty} to check this against."
        if decision.leans:
            yield f"The evidence leans towards {decision.leans}, but not far enough to say so."
        for part in parts:
            if part.verdict is Verdict.NOT_ENOUGH_EVIDENCE:
                lacking = f"Nothing settles “{part.statement.rstrip('. ')}”."
                asks = f"answers: {part.question}" if part.has_own_question else "speaks to it."
                yield f"{lacking} Look for a source that {asks}"
        search = "" if claim.searches_library else " or search the library too,"
        yield f"Add that source to the library or paste it as evidence,{search} then check again."
    if case.parts[0].statement != " ".join(claim.text.split()):
        yield f"From its speaker and date, the claim was read as “{case.parts[0].statement}”"
    elif relative := RELATIVE.search(claim.text):
        yield f"Give the claim's date, so that “{relative[0]}” can be compared with the evidence."
    implied = {one.document.about for reading in case.readings for one in reading.passages}
    for subject in implied - {""}:
        yield f"Your evidence does not name “{subject}” in full, and was taken to be about that."
    if any(one.replaced for one in evidence):
        yield "An earlier source says otherwise, and a later one replaces it."
    if any(one.later and one.stance is not Stance.NEUTRAL for one in evidence):
        yield "Some of the evidence was published after the claim was made."
    if any(one.sample and one.stance is not Stance.NEUTRAL for one in evidence):
        yield "This rests on sample documents, which are invented."
