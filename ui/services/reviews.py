"""Going back over past checks: flags, checking again, and deleting."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from engine.domain.claims import MAX_CLAIM_CHARACTERS
from engine.domain.errors import FactdeskError
from engine.domain.flags import Flag, PassageMark, ReviewStep
from engine.domain.result import Result
from engine.domain.text import clean_text
from engine.domain.trail_evidence import Evidence
from engine.domain.verdicts import ReasonerChoice, Stance, Verdict
from engine.ingest.requests import given_evidence
from storage.accounts import Person
from storage.history.checks import History
from ui.services.checks import CheckService
from ui.services.repeats import carried
from ui.services.story_work import ClaimWork
from ui.views.wording import VERDICT_WORDS, cited, contradicts, decision_words, percent, who

LONGEST = {"note": 10_000, "rating": 80, "comment": 10_000, "reading": MAX_CLAIM_CHARACTERS}


@dataclass(frozen=True)
class ReviewService:
    """Records what people decide on past checks. `forget` empties the caches in memory."""

    history: History
    checks: CheckService
    stories: ClaimWork
    forget: Callable[[], None]

    def flag(
        self,
        check_id: str,
        by: Person,
        verdict: Verdict | None = None,
        note: str | None = None,
        rating: str | None = None,
        passages: Mapping[str, PassageMark | None] | None = None,
        seen: int | None = None,
    ) -> Result:
        """Corrects or confirms a verdict. `seen` is how many decisions the person was shown.

        What is not given stays as it stands, except that a rating or a colleague's note belongs to
        its verdict and does not outlive it.
        """
        result = self._as_seen(check_id, seen)
        earlier = result.flag or Flag(verdict=result.verdict)
        verdict, author = verdict or earlier.verdict, earlier.note_by or earlier.made_by
        _require_passages(result, passages or (), result.evidence)
        if rating is None:
            is_kept = verdict is earlier.verdict and not contradicts(earlier.rating, verdict)
            rating = earlier.rating if is_kept else ""
        if note is None:
            note = earlier.note if verdict is earlier.verdict or author == by.name else ""
        note, rating = typed_text("note", note), typed_text("rating", rating)
        if contradicts(rating, verdict):
            raise FactdeskError(
                f"The rating “{rating}” contradicts {VERDICT_WORDS[verdict]}: change one of them."
            )
        marks = {**earlier.passages, **(passages or {})}
        new = Flag(
            verdict=verdict,
            note=note,
            note_by=author if note and note == earlier.note and author != by.name else "",
            rating=rating,
            passages={evidence_id: mark for evidence_id, mark in marks.items() if mark},
            made_by=by.name,
        )
        return self._decide(result, ReviewStep(action="flagged", flag=new, made_by=by.name))

    def withdraw(self, check_id: str, by: Person, seen: int | None = None) -> Result:
        """Takes the standing flag back. It stays on record, and `restore` undoes this."""
        result = self._as_seen(check_id, seen)
        step = ReviewStep(action="withdrawn", flag=None, made_by=by.name)
        return self._decide(result, step) if result.flag else result

    def restore(self, check_id: str, by: Person, seen: int | None = None) -> Result:
        """Makes the withdrawn flag stand again, as its maker left it."""
        result = self._as_seen(check_id, seen)
        if result.flag or not result.decisions:
            raise FactdeskError(f"Check {check_id} has no withdrawn flag.")
        step = ReviewStep(action="restored", flag=result.decisions[-2].flag, made_by=by.name)
        return self._decide(result, step)

    def check_again(
        self,
        check_id: str,
        by: Person,
        without: Sequence[str] = (),
        adding: str = "",
        put_back: Sequence[str] = (),
    ) -> tuple[Result, list[str]]:
        """Checks a past claim on today's library and model, and says what changed.

        A story follows the new check of one of its sentences.
        """
        earlier, claim = self.history.get(check_id), self.history.asked(check_id)
        _require_passages(earlier, without, earlier.evidence)
        _require_passages(earlier, put_back, earlier.left_out)
        left_out = [quote for quote in earlier.left_out if quote.id not in put_back]
        left_out += [quote for quote in earlier.evidence if quote.id in without]
        added = [given_evidence(len(claim.evidence) + 1, adding)] if adding.strip() else []
        claim = replace(
            claim,
            evidence=(*claim.evidence, *added),
            use_library=claim.searches_library,
            left_out=tuple(quote.text for quote in left_out),
        )
        is_named = earlier.reasoner in tuple(ReasonerChoice)
        choice = ReasonerChoice(earlier.reasoner if is_named else "auto")
        claim, link = self.stories.placed(earlier, claim)
        checked = self.checks.unkept(claim, choice, left_out=left_out)
        result = self.checks.keep(claim, checked, by, link, earlier.story_id)
        return result, list(_changes(earlier, result))

    def delete(self, ids: Sequence[str], by: Person) -> None:
        """Deletes checks, with their decisions and pictures."""
        by.require_admin()
        self.history.remove(ids)
        self.forget()

    def _as_seen(self, check_id: str, seen: int | None) -> Result:
        """Returns the check, unless someone has decided on it since the person saw it."""
        result = self.history.get(check_id)
        if seen not in (None, len(result.decisions)):
            news = " ".join(decision_words(result, step) for step in result.decisions[seen:])
            refusal = "Nothing was saved, because this check has changed since you opened it."
            raise FactdeskError(f"{refusal} {news}".strip(), "stale")
        return result

    def _decide(self, result: Result, step: ReviewStep) -> Result:
        seen = len(result.decisions)
        is_saved = self.history.decide(result.check_id, step, seen)
        result = self._as_seen(result.check_id, None if is_saved else seen)
        for statement in self.history.statements([result.check_id]).values():
            for repeat in self.history.decided_on(statement):
                if repeat.decided_in == result.check_id:
                    self.history.decide(
                        repeat.check_id, carried(result, repeat), len(repeat.decisions)
                    )
        return result


def typed_text(name: str, text: str) -> str:
    """Returns what a person typed into the box of this name, unless it is past its limit."""
    if len(text := clean_text(text).strip()) > LONGEST[name]:
        raise FactdeskError(
            f"Nothing was saved: the {name} has {len(text):,} characters, and the limit is "
            f"{LONGEST[name]:,}."
        )
    return text


def _require_passages(result: Result, ids: Iterable[str], quotes: Sequence[Evidence]) -> None:
    for evidence_id in set(ids) - {quote.id for quote in quotes}:
        raise FactdeskError(f'Check {result.check_id} has no passage "{evidence_id}".')


def _changes(old: Result, new: Result) -> Iterator[str]:
    was = f"{VERDICT_WORDS[old.verdict]} ({percent(old.confidence)})"
    stands = f"{VERDICT_WORDS[new.verdict]} ({percent(new.confidence)})"
    whose = "The model's" if new.flag else "The"
    if old.verdict is not new.verdict:
        yield f"{whose} verdict changed from {was} to {stands}."
    else:
        yield f"{whose} verdict is the same: {stands}{f', against {was}' if was != stands else ''}."
    if new.flag:
        yield f"The evidence is the same, so {who(new.flag.made_by)}'s decision still stands."
    if old.model_version != new.model_version:
        yield f"The model changed from {old.model_version} to {new.model_version}."
    before, after = (
        dict.fromkeys(cited(item) for item in result.evidence if item.stance is not Stance.NEUTRAL)
        for result in (old, new)
    )
    yield from (f"Now counts: {text}" for text in after if text not in before)
    yield from (f"No longer counts: {text}" for text in before if text not in after)
