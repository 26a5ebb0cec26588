"""Makes a person's decision hold for a later check of the same claim on the same evidence."""

from collections.abc import Hashable, Sequence

from engine.domain.flags import ReviewStep
from engine.domain.result import Result
from engine.domain.trail_evidence import Evidence
from engine.domain.verdicts import Stance


def earlier_decision(result: Result, decided: Sequence[Result]) -> ReviewStep | None:
    """The latest decision on a check that this one repeats, unless it and both models agree."""
    repeated = [earlier for earlier in decided if _repeats(result, earlier)]
    if not repeated:
        return None
    latest = max(repeated, key=lambda item: (item.decisions[-1].made_at, not item.decided_in))
    if not latest.flag or latest.flag.verdict is latest.verdict is result.verdict:
        return None
    return carried(latest, result)


def carried(earlier: Result, repeat: Result) -> ReviewStep:
    """The earlier check's last decision, with its marks on the repeat's own passages."""
    step, flag = earlier.decisions[-1], earlier.flag
    if flag:
        marks = {_gist(quote): flag.passages.get(quote.id) for quote in earlier.evidence}
        moved = {quote.id: mark for quote in repeat.evidence if (mark := marks.get(_gist(quote)))}
        flag = flag.model_copy(update={"passages": moved})
    origin = earlier.decided_in or earlier.check_id
    return step.model_copy(update={"flag": flag, "from_check": origin})


def _repeats(result: Result, earlier: Result) -> bool:
    """All that the person saw is there again, and nothing new takes a side."""
    seen, found = ({_gist(quote) for quote in item.evidence} for item in (earlier, result))
    sided = {_gist(quote) for quote in result.evidence if quote.stance is not Stance.NEUTRAL}
    return _asked(result) == _asked(earlier) and sided <= seen <= found


def _asked(result: Result) -> Hashable:
    return result.speaker, result.date, frozenset(picture.digest for picture in result.pictures)


def _gist(quote: Evidence) -> Hashable:
    return quote.text, quote.title, quote.date, quote.speaker, quote.question, quote.trust
