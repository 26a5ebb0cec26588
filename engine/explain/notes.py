"""Sentences for the reader: what is missing, what to do next, and what to be wary of."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from engine.domain.claims import Claim
from engine.domain.documents import Trust
from engine.domain.evidence import RetrievedEvidence
from engine.domain.readings import Case, Decision
from engine.domain.result import JudgedPart
from engine.domain.trail_evidence import Evidence
from engine.domain.verdicts import Stance, Verdict
from engine.explain.gaps import explained_parts, write_gaps
from engine.explain.pictures import picture_notes
from engine.explain.speech import speech_notes
from engine.language.dates import RELATIVE
from engine.language.queries import is_question
from engine.language.quotes import unfound_quotations

VETOES = {
    "question": "This is a question or a search: state the answer that you want checked.",
    "sources disagree": "One source plainly says the opposite of another.",
    "part unsupported": "Not every part is supported by a quote.",
    "no quote": "No passage is plain enough to quote for a verdict.",
}


def write_notes(
    found: RetrievedEvidence,
    case: Case,
    decision: Decision,
    parts: Sequence[JudgedPart],
    evidence: Sequence[Evidence],
) -> Iterator[str]:
    """The notes of a result, in the order in which they are shown."""
    claim, statement = found.claim, case.statements[0]
    for picture in found.pictures:
        yield from picture_notes(picture, statement, claim)
    veto, is_open = decision.veto, decision.verdict is Verdict.NOT_ENOUGH_EVIDENCE
    # Where the reasoner finds no verdict, there is nothing to veto, but the advice is the same.
    if is_open and is_question(statement, of_a_picture=bool(claim.pictures)):
        veto = "question"
    if veto == "quotation":
        quotation = unfound_quotations(statement, case.nodes)[0]
        yield f"The exact words “{quotation}” are not in the evidence."
    elif veto:
        yield VETOES[veto]
    yield from claim.unread
    for title in found.foreign:
        yield f"Some text of “{title}” is not in English, so it was not read."
    for unused in found.passed_over:
        reason = f"It was not used, because {unused.caveat.rstrip('.')}."
        yield f"A passage of “{unused.title}” may bear on this. {reason}"
    if any(quote.trust is Trust.UNRELIABLE for quote in evidence):
        yield "A source marked as unreliable speaks to this. It is shown, and was not counted."
    if is_open:
        yield from _lookalike_notes(claim, evidence)
    yield from speech_notes(case, decision)
    # A gap that tells of several documents is said once, under the first.
    for _, same in groupby(write_gaps(case, decision), key=attrgetter("text")):
        yield next(same).note
    if is_open and veto != "question":
        if not (case.readings or evidence or found.foreign or found.passed_over or claim.pictures):
            empty = "The library has no documents" if claim.searches_library else "There is no text"
            yield f"{empty} to check this against."
        if decision.leans:
            yield f"The evidence leans towards {decision.leans}, but not far enough to say so."
        yield from _advice(claim, case, decision, parts)
    if statement != " ".join(claim.text.split()):
        yield f"The claim was read as “{statement}”"
    elif not claim.date and (relative := RELATIVE.search(claim.text)):
        yield f"Give the claim's date, so that “{relative[0]}” can be compared with the evidence."
    implied = {passage.about for node in case.nodes for passage in node}
    for subject in implied - {""}:
        yield f"Your evidence does not name “{subject}” in full, and was taken to be about that."
    if any(quote.replaced for quote in evidence):
        yield "An earlier source says otherwise, and a later one replaces it."
    if any(quote.later and quote.stance is not Stance.NEUTRAL for quote in evidence):
        yield "Some of the evidence was published after the claim was made."
    if any(quote.sample and quote.stance is not Stance.NEUTRAL for quote in evidence):
        yield "This rests on sample documents, which are invented."


def _lookalike_notes(claim: Claim, evidence: Sequence[Evidence]) -> Iterator[str]:
    alike = claim.draft.lookalikes if claim.draft else ()
    backing = (item for item in evidence if item.doc_id in alike and item.stance is Stance.SUPPORTS)
    for title in dict.fromkeys(item.title for item in backing):
        yield (
            f"“{title}” says the same, but is much like the draft. It counts once you tell the "
            "story that it is a source, and no copy."
        )


def _advice(
    claim: Claim, case: Case, decision: Decision, parts: Sequence[JudgedPart]
) -> Iterator[str]:
    """What to look for next. Where a gap names what a part lacks, that has been said already."""
    explained, source = explained_parts(case, decision), "a source with what is missing"
    for part, ruling in zip(parts, decision.rulings, strict=True):
        if part.verdict is Verdict.NOT_ENOUGH_EVIDENCE and ruling.part not in explained:
            lacking = f"Nothing settles “{part.statement.rstrip('. ')}”."
            asks = f"answers: {part.question}" if part.has_own_question else "speaks to it."
            yield f"{lacking} Look for a source that {asks}"
            source = "that source"
    search = "" if claim.searches_library else " or search the library too,"
    yield f"Add {source} to the library or paste it as evidence,{search} then check again."
