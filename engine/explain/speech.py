"""Notes on who said what, where a verdict rests on someone's words or could not."""

from collections.abc import Iterator

from engine.domain.computed import quoted_in
from engine.domain.documents import Passage
from engine.domain.readings import Case, Decision
from engine.domain.verdicts import SIDES, Stance, Verdict
from engine.language.hearsay import Standing, standing_of
from engine.language.sentences import nearest_sentence
from engine.language.speakers import UNNAMED


def speech_notes(case: Case, decision: Decision) -> Iterator[str]:
    """Says on whose word a verdict stands, or whose word was not enough for one."""
    claim = case.statements[0]
    if decision.verdict is Verdict.NOT_ENOUGH_EVIDENCE:
        yield from _say_so(case)
        return
    quoted = [
        passage
        for ruling in decision.rulings
        for node, backing in ruling.backing.items()
        if backing.stance in SIDES[decision.verdict]
        for read in case.nodes[node]
        for passage in quoted_in(read)
    ]
    own = (passage for passage in quoted if standing_of(passage, claim) is Standing.OWN_ACT)
    if speakers := " and ".join(dict.fromkeys(map(_who, own))):
        yield f"This is according to {speakers}, speaking of their own or their office's affairs."


def _who(passage: Passage) -> str:
    """Erasing a document finds these notes by its speaker or its title."""
    return passage.said_by or f"{UNNAMED} of “{passage.source.title}”"


def _say_so(case: Case) -> Iterator[str]:
    claim, said = case.statements[0], dict[str, str]()
    for reading in case.readings:
        if reading.counted or reading.stance is Stance.NEUTRAL:
            continue
        for passage in quoted_in(reading.passages[0]):
            if standing_of(passage, claim) is not Standing.RECORD:
                said.setdefault(_who(passage), nearest_sentence(passage.text, claim))
    for speaker, sentence in said.items():
        yield f"{speaker} said: “{' '.join(sentence.split())}”"
    if said:
        yield "That shows who said it, and does not settle the claim."
