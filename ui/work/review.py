"""Going back over past checks: flags, checking again, and deleting."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from engine.errors import FactdeskError
from engine.readers.claims import given_evidence
from engine.readers.fields import clean_text
from engine.result import Flag, PassageMark, Result
from engine.types import ReasonerChoice, Stance, Verdict
from storage.accounts import Person
from storage.history.flags import set_flag
from ui.desk import Desk
from ui.wording import VERDICT_WORDS, percent

LONGEST_NOTE, LONGEST_RATING = 10_000, 80


def flag(
    desk: Desk,
    check_id: str,
    by: Person,
    verdict: Verdict | None = None,
    note: str | None = None,
    rating: str | None = None,
    passages: Mapping[str, PassageMark | None] | None = None,
) -> Result:
    """What is not given stays as it stands. Without a verdict that confirms the model's."""
    result = desk.history.get(check_id)
    earlier = result.flag or Flag(verdict=result.verdict)
    for evidence_id in set(passages or ()) - {one.id for one in result.evidence}:
        raise FactdeskError(f'Check {check_id} has no passage "{evidence_id}".')
    if len(note or "") > LONGEST_NOTE or len(rating or "") > LONGEST_RATING:
        raise FactdeskError("A note has 10,000 characters at most, and a rating 80.")
    # A rating such as "false" belongs to its verdict, and must not outlive it.
    old_rating = earlier.rating if verdict in (None, earlier.verdict) else ""
    marks = {**earlier.passages, **(passages or {})}
    new = Flag(
        verdict=verdict or earlier.verdict,
        note=clean_text(earlier.note if note is None else note).strip(),
        rating=clean_text(old_rating if rating is None else rating).strip(),
        passages={evidence_id: mark for evidence_id, mark in marks.items() if mark},
        made_by=by.name,
    )
    set_flag(desk.database, check_id, new)
    return desk.history.get(check_id)


def withdraw(desk: Desk, check_id: str) -> Result:
    set_flag(desk.database, check_id, None)
    return desk.history.get(check_id)


def check_again(
    desk: Desk, check_id: str, by: Person, without: Sequence[str] = (), adding: str = ""
) -> tuple[Result, list[str]]:
    """A new check on today's library and model, and what changed. The earlier one stays."""
    earlier, claim = desk.history.get(check_id), desk.history.asked(check_id)
    texts = {one.id: one.text for one in earlier.evidence}
    for evidence_id in set(without) - set(texts):
        raise FactdeskError(f'Check {check_id} has no passage "{evidence_id}".')
    added = [given_evidence(len(claim.evidence) + 1, adding)] if adding.strip() else []
    claim = replace(
        claim,
        evidence=(*claim.evidence, *added),
        use_library=claim.searches_library,
        left_out=(*claim.left_out, *(texts[one] for one in without)),
    )
    is_named = earlier.reasoner in tuple(ReasonerChoice)
    result = desk.check(claim, ReasonerChoice(earlier.reasoner if is_named else "auto"), by)
    return result, list(_changes(earlier, result))


def _changes(old: Result, new: Result) -> Iterator[str]:
    was, stands = (
        f"{VERDICT_WORDS[one.verdict]} ({percent(one.confidence)})" for one in (old, new)
    )
    if old.verdict is not new.verdict:
        yield f"The verdict changed from {was} to {stands}."
    else:
        yield f"The verdict is the same: {stands}" + (f", against {was}." if was != stands else ".")
    if old.model_version != new.model_version:
        yield f"The model changed from {old.model_version} to {new.model_version}."
    before, after = (
        dict.fromkeys(one.text for one in result.evidence if one.stance is not Stance.NEUTRAL)
        for result in (old, new)
    )
    yield from (f"Now counts: “{text}”" for text in after if text not in before)
    yield from (f"No longer counts: “{text}”" for text in before if text not in after)


def delete_checks(desk: Desk, ids: Sequence[str], by: Person) -> None:
    by.require_admin()
    desk.history.remove(ids)
    desk.forget()


def remove_documents(desk: Desk, ids: Sequence[str], by: Person) -> None:
    by.require_admin()
    desk.shelf.remove(ids)
    desk.library.index.filled()
    desk.forget()
