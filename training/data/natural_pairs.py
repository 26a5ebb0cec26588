"""The pairs that the text verifier learns from: natural prose, as a search would bring it up."""

import random
from collections.abc import Iterator, Sequence

from engine.domain.documents import Passage
from engine.domain.verdicts import Verdict
from engine.language.annotations import statement_of
from engine.language.passages import split_document
from engine.language.premises import full_premise
from engine.language.words import coverage
from training.data.document_sets import written_prose
from training.data.examples import Example
from training.data.pairs import TARGETS, LabelledPair, Target, labelled_passages

UNKNOWN = Verdict.NOT_ENOUGH_EVIDENCE
# The model is slow to train and knows the public sets' kind of text, so it sees few of each.
PAIRS_A_SOURCE = {
    "news-prose": 400,
    "infotabs": 150,
    "invented": 200,
    "scifact": 60,
    "averitec": 60,
}
PAIRS_OF_OTHERS, LONGEST_WORDS = 110, 130
# How often a written claim is read beside each sort of premise.
ALONE, TOGETHER, NEAR_MISS, ELSEWHERE = 0.75, 0.3, 0.35, 0.1
HOLDS_A_QUOTE = 0.85


def verifier_pairs(mix: Sequence[Example], seed: int, share: float) -> list[LabelledPair]:
    """The written claims of the encoder's fold, and a sample of each source in the mix."""
    chooser, written = random.Random(seed), written_prose()
    passages = [split_document(item.document) for item in written]
    pairs = [
        _pair(example, read, target)
        for own, item in zip(passages, written, strict=True)
        for example in item.examples
        if example.fold == "encoder" and chooser.random() < share
        for read, target in _premises(example, own, passages, chooser)
    ]
    by_source: dict[str, list[LabelledPair]] = {}
    for example in chooser.sample(mix, len(mix)):
        taken = by_source.setdefault(example.source, [])
        most = share * PAIRS_A_SOURCE.get(example.source, PAIRS_OF_OTHERS)
        if example.fold == "encoder" and len(taken) < most:
            taken += [
                _pair(example, read, TARGETS[label])
                for read, label in labelled_passages(example, chooser)
                if sum(len(passage.text.split()) for passage in read) <= LONGEST_WORDS
            ]
    return pairs + [pair for taken in by_source.values() for pair in taken]


def _pair(example: Example, passages: Sequence[Passage], target: Target) -> LabelledPair:
    statement = statement_of(example.claim)
    return LabelledPair(full_premise(statement, passages), statement, target)


def _premises(
    example: Example,
    own: Sequence[Passage],
    library: Sequence[Sequence[Passage]],
    chooser: random.Random,
) -> Iterator[tuple[Sequence[Passage], Target]]:
    """The deciding passages alone and among others, and the likeliest ones that do not decide."""

    def likeness(passage: Passage) -> float:
        return coverage(example.claim.text, f"{passage.headed_text} {passage.speaker}")

    deciding = _deciding(example.rationale, own)
    others = sorted((item for item in own if item not in deciding), key=likeness, reverse=True)
    target, neutral = TARGETS[example.label], TARGETS[UNKNOWN]
    if deciding and chooser.random() < (ALONE if len(deciding) == 1 else 1):
        yield deciding, target
    if deciding and chooser.random() < TOGETHER:
        yield [*deciding, *others[: chooser.randint(2, 3)]], target
    if example.label is not UNKNOWN and others and chooser.random() < NEAR_MISS:
        # Another passage may say the same again, so the claim's label keeps a small chance.
        supports, refutes, _ = (0.1 * chance for chance in target)
        yield others[:1], (supports, refutes, 1 - supports - refutes)
    if chooser.random() < ELSEWHERE:
        foreign = (passage for passages in library if passages is not own for passage in passages)
        yield [max(foreign, key=likeness)], neutral


def _deciding(quotes: Sequence[str], passages: Sequence[Passage]) -> list[Passage]:
    """The passages that hold the quotes, or none if a quote runs over several."""

    def share(quote: str, passage: Passage) -> float:
        return (quote in passage.text) + coverage(quote, f"{passage.speaker} {passage.text}")

    holders = {quote: max(passages, key=lambda item: share(quote, item)) for quote in quotes}
    is_whole = all(share(quote, holder) >= HOLDS_A_QUOTE for quote, holder in holders.items())
    return list(dict.fromkeys(holders.values())) if is_whole else []
