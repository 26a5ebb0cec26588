"""The wording verifier: it holds a draft to its sources' names, quotations and figures.

An NLI model reads past a slip in any of them. A claim that someone else made is not held so close.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from engine.domain.computed import Computed
from engine.domain.documents import Passage
from engine.domain.evidence import RetrievedEvidence
from engine.domain.protocols import Encoder
from engine.domain.readings import DECIDES, Context, Reading
from engine.domain.text import Difference
from engine.domain.verdicts import Stance
from engine.language.differences import (
    altered_names,
    altered_quotation,
    has_every_figure,
    missing_figures,
    misspelt_names,
    rare_names,
    rival_figures,
)
from engine.language.document_dates import spelled_period
from engine.language.folding import folded
from engine.language.premises import full_premise
from engine.language.quotes import missing_quotations
from engine.language.words import coverage, names, words

Fault = tuple[Difference, Passage]
# These are judgements, checked on the drafts in benchmarks/ that are not set aside.
AGAINST, NO_SIDE = np.array([[0.01, 0.92, 0.07], [0, 0, 1]], np.float32)
# A passage is compared if it has this share of the sentence's words, or the same rare name nearly.
SAME_SUBJECT, PASSAGES_COMPARED = 0.4, 3
# A figure is wrong if the sentence is this well supported once it has the source's figure instead.
MENDED, MOST_TRIED = 0.85, 3
WORKINGS = {
    "name": "The draft has “{written}” in a name, and the source has “{source}”.",
    "quotation": "The draft quotes “{written}”, and the source has “{source}”.",
    "figure": "The draft has “{written}” where the source has “{source}”.",
}


@dataclass(frozen=True)
class WordingVerifier:
    """Reads after the models, and overrides any that found support for the wrong words."""

    verifier: Encoder

    def read(self, evidence: RetrievedEvidence, earlier: Sequence[Reading]) -> list[Reading]:
        """A reading of the first fault, or else of a name or figure that no source has."""
        if not evidence.claim.draft:
            return []
        sentence = evidence.claim.text
        passages = list(dict.fromkeys([*evidence.passages, *evidence.found]))
        everything = " ".join(passage.with_surroundings for passage in passages)
        known, exact = set(words(folded(everything))), [*filter(_is_exact, passages)]
        backing = [
            item for item in earlier if item.kind == "text" and _takes(item, Stance.SUPPORTS)
        ]
        faults = chain(
            _altered_quotations(sentence, everything, exact),
            _misspelt_names(evidence, known, exact),
            _altered_names(sentence, everything, backing),
            self._changed_figures(evidence, earlier),
        )
        for difference, passage in islice(faults, 1):
            return _readings(
                evidence, earlier, _working(difference, passage), difference.written.marked
            )
        is_worked_out = any(
            item.kind == "computed" and _takes(item, Stance.SUPPORTS) for item in earlier
        )
        unknown = [("name", name) for name in rare_names(sentence) if folded(name) not in known]
        if backing and not is_worked_out:
            read = " ".join(passage.with_surroundings for passage in evidence.passages)
            unknown += [("figure", text) for text in missing_figures(sentence, read)]
        if backing and unknown:
            (kind, written), passage = unknown[0], backing[0].passages[0]
            text = f"No source has the {kind} “{written}”."
            gap = Computed(passage.source, passage.start, text, is_gap=True)
            return _readings(evidence, earlier, gap, written)
        return []

    def _changed_figures(
        self, evidence: RetrievedEvidence, earlier: Sequence[Reading]
    ) -> Iterator[Fault]:
        """Code finds what the source has in a figure's place, and the model reads it in there."""
        statement, whole = evidence.statements[0], [item for item in earlier if not item.part]
        if any(
            (item.counted and item.chances[1] >= MENDED)
            or (item.kind == "computed" and item.decides >= DECIDES)
            for item in whole
        ):
            return
        if any(has_every_figure(statement, passage.text) for passage in evidence.found):
            return
        read = (item for item in whole if item.kind == "text" and item.counted)
        near = [
            passage
            for passage in dict.fromkeys(passage for item in read for passage in item.passages)
            if _is_exact(passage) and coverage(statement, passage.with_surroundings) >= SAME_SUBJECT
        ]
        others = ". ".join(
            f"{passage.with_surroundings} {spelled_period(passage.said_in)}" for passage in near
        )
        tried = [
            (difference, passage)
            for passage in near[:PASSAGES_COMPARED]
            for rivals in rival_figures(evidence.claim.text, _dated(passage), others)
            for _, difference in rivals[:2]
            if difference.written.marked in statement
        ][:MOST_TRIED]
        mended = [statement.replace(one.written.marked, one.source.marked, 1) for one, _ in tried]
        premises = [full_premise(statement, [passage]) for _, passage in tried]
        read_again = self.verifier.read(list(zip(premises, mended, strict=True))) if tried else []
        chances = [float(entailment.chances[0]) for entailment in read_again]
        if max(chances, default=0) >= MENDED:
            yield tried[chances.index(max(chances))]


def _takes(reading: Reading, side: Stance) -> bool:
    return reading.counted and reading.stance is side and reading.decides >= DECIDES


def _is_exact(passage: Passage) -> bool:
    """OCR makes slips of its own."""
    return not (passage.location.is_ocr or passage.source.picture or passage.caveat)


def _dated(passage: Passage) -> str:
    date = spelled_period(passage.said_in)
    return f"{passage.text} ({date})" if date else passage.text


def _altered_quotations(
    sentence: str, everything: str, exact: Sequence[Passage]
) -> Iterator[Fault]:
    # With a lead-in, since a claim that is all in quotation marks is otherwise no quotation.
    for quotation in missing_quotations(f"They said: {sentence}", everything):
        nearest = sorted(exact, key=lambda passage: -coverage(quotation, passage.text))
        for passage in nearest[:PASSAGES_COMPARED]:
            if difference := altered_quotation(quotation, passage.with_neighbours):
                yield difference, passage


def _misspelt_names(
    evidence: RetrievedEvidence, known: set[str], exact: Sequence[Passage]
) -> Iterator[Fault]:
    sentence, read = evidence.claim.text, {passage.source.id for passage in evidence.passages}
    for passage in (passage for passage in exact if passage.source.id in read):
        for difference in misspelt_names(sentence, passage.with_speaker, known):
            ours, theirs = difference.written.marked, difference.source.marked
            in_full = (name.replace(ours, theirs) for name in names(sentence) if " " in name)
            is_rare = ours in rare_names(sentence) or any(
                theirs in name and name in passage.with_speaker for name in in_full
            )
            if is_rare or coverage(sentence, passage.with_surroundings) >= SAME_SUBJECT:
                yield difference, passage


def _altered_names(sentence: str, everything: str, backing: Sequence[Reading]) -> Iterator[Fault]:
    """Only a passage that bears the sentence out is surely about the same thing."""
    for passage in filter(_is_exact, (passage for item in backing for passage in item.passages)):
        for difference in altered_names(sentence, passage.text, everything):
            yield difference, passage


def _working(difference: Difference, passage: Passage) -> Computed:
    ours, theirs = (
        " ".join((side.text if difference.kind == "quotation" else side.marked).split())
        for side in (difference.written, difference.source)
    )
    text = WORKINGS[difference.kind].format(written=ours, source=theirs)
    return Computed(passage.source, passage.start, text, inputs=(passage,), difference=difference)


def _readings(
    evidence: RetrievedEvidence, earlier: Sequence[Reading], working: Computed, wrong: str
) -> list[Reading]:
    """One for the whole claim, and one for each part that has the wrong words."""
    return [
        Reading(
            kind="computed",
            part=part,
            passages=(working,),
            chances=NO_SIDE if working.is_gap else AGAINST,
            context=Context(is_verified=True, is_arithmetic=True, is_gap=working.is_gap),
            supersedes=frozenset(
                passage
                for item in earlier
                if item.part == part and item.stance is not Stance.REFUTES
                for passage in item.passages
            ),
        )
        for part, statement in enumerate(evidence.statements)
        if not part or (wrong and wrong in statement)
    ]
