"""The checks that a person confirmed, corrected or signed off, ready to be read again."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.result import Result
from engine.domain.trail_evidence import Evidence
from engine.domain.verdicts import SIDES, Stance, Verdict
from engine.ingest.documents import PICTURE_SUFFIXES
from engine.language.annotations import statement_of
from engine.language.premises import sentence_before
from engine.language.words import words
from storage.history.checks import Filter, History, Review

MOST_REVIEWED, HELD_OUT = 600, 5
# Given evidence up to this length is read again whole. Of longer evidence, only the quotes are.
WHOLE_CHARACTERS = 4000
# The model is right on more than this share of most subjects, whatever share people confirm.
LEAST_CONFIRMED = 0.6
READ_WITH_IT = {"question", "date", "date_precision", "speaker", "trust"}


@dataclass(frozen=True)
class ReviewedCheck:
    """A check that a person decided on, and its claim with the evidence that they saw.

    `marked` has the stance that they gave to some passages, by their texts, and `added` the texts
    that they added. One that `is_held_out` tests every version, and teaches none.
    """

    result: Result
    claim: Claim
    marked: Mapping[str, Stance]
    added: Sequence[str]
    is_held_out: bool

    @property
    def label(self) -> Verdict:
        """The person's verdict."""
        return self.result.standing_verdict

    @property
    def is_correction(self) -> bool:
        """Whether the person gave another verdict than the model did."""
        return self.label is not self.result.verdict


def reviewed_checks(history: History, signed_ids: Sequence[str]) -> list[ReviewedCheck]:
    """The latest ones that had evidence, oldest first. A claim on the same evidence counts once."""
    flagged = history.search(Filter(review=Review.FLAGGED), 2 * MOST_REVIEWED)
    decided = history.among(signed_ids) | {result.check_id: result for result in flagged}
    asked = history.all_asked(list(decided))
    by_case: dict[str, list[Claim]] = {}
    for claim in asked.values():
        by_case.setdefault(_case_of(claim), []).append(claim)
    latest: dict[str, ReviewedCheck] = {}
    for result in sorted(decided.values(), key=_decided_at):
        case = _case_of(claim := asked[result.check_id])
        if check := _reviewed(result, claim, _added(by_case[case]), _is_held_out(case)):
            latest.pop(case, None)
            latest[case] = check
    return list(latest.values())[-MOST_REVIEWED:]


def weight_of_a_correction(checks: Sequence[ReviewedCheck]) -> float:
    """Under 1 where people flagged errors and passed over what was right.

    Such a history would teach that the model is mostly wrong.
    """
    corrected = sum(check.is_correction for check in checks)
    fair_number = (len(checks) - corrected) * (1 - LEAST_CONFIRMED) / LEAST_CONFIRMED
    return min(1, max(0.25, fair_number / max(1, corrected)))


def _decided_at(result: Result) -> tuple[float, bool]:
    """A decision that was carried to a repeat ranks below the check that it was made on."""
    moment = result.decisions[-1].made_at if result.flag else result.checked_at
    return moment.timestamp(), not result.decided_in


def _case_of(claim: Claim) -> str:
    """The same for a check, its repeats, and those that a passage was added to."""
    first = "" if claim.searches_library or not claim.evidence else claim.evidence[0].text
    return " ".join([*words(statement_of(claim)), "|", *words(first[:WHOLE_CHARACTERS])])


def _is_held_out(case: str) -> bool:
    return zlib.crc32(case.encode()) % HELD_OUT == 0


def _added(checks: Sequence[Claim]) -> list[Document]:
    """Each passage that a check has beyond the evidence of an earlier one."""
    earlier, added = set[tuple[str, ...]](), dict[str, Document]()
    for claim in checks:
        texts = tuple(document.text for document in claim.evidence)
        if texts and texts[:-1] in earlier:
            added[texts[-1]] = claim.evidence[-1]
        earlier.add(texts)
    return list(added.values())


def _reviewed(
    result: Result, asked: Claim, added: Sequence[Document], is_held_out: bool
) -> ReviewedCheck | None:
    length = sum(len(document.text) for document in asked.evidence)
    is_whole = not (asked.searches_library or result.pictures) and length <= WHOLE_CHARACTERS
    evidence = list(asked.evidence) if is_whole else _quoted(result)
    # A verdict that was corrected before the passage was added rests on that passage.
    if result.standing_verdict is not result.verdict:
        evidence += [item for item in added if item not in asked.evidence]
    if not evidence:
        return None
    claim = Claim(
        asked.text,
        tuple(replace(item, id=f"given-{n}") for n, item in enumerate(evidence, start=1)),
        asked.speaker,
        asked.date,
        left_out=asked.left_out,
        names=asked.names,
    )
    return ReviewedCheck(result, claim, _marked(result), [item.text for item in added], is_held_out)


def _quoted(result: Result) -> list[Document]:
    """The trail's passages. None if a working or a photo decided, which text cannot stand for."""
    read = [quote for quote in result.evidence if quote.counted and not quote.erased]
    texts = [quote for quote in read if quote.kind in ("text", "picture_text")]
    if _take_a_side(quote for quote in result.evidence if quote.counted and quote not in texts):
        return []
    return [
        Document.plain(
            f"{sentence_before(quote.before)} {quote.text}".strip(),
            id=quote.id,
            title=_title(quote),
            **quote.model_dump(include=READ_WITH_IT),
        )
        for quote in texts
    ]


def _take_a_side(quotes: Iterable[Evidence]) -> bool:
    return any(quote.stance is not Stance.NEUTRAL for quote in quotes)


def _title(quote: Evidence) -> str:
    """A picture without a caption is shown under its file's name, which no model reads."""
    is_file_name = quote.picture and quote.title.lower().endswith(PICTURE_SUFFIXES)
    return "" if is_file_name else quote.title


def _marked(result: Result) -> dict[str, Stance]:
    """A misread passage takes the verdict's side, unless that is the side it was read to take."""
    marks, stances = result.flag.passages if result.flag else {}, {}
    for quote in result.evidence:
        if (mark := marks.get(quote.id)) and not quote.erased:
            others = [side for side in SIDES[result.standing_verdict] if side is not quote.stance]
            stances[quote.text] = others[0] if mark == "misread" and others else Stance.NEUTRAL
    return stances
