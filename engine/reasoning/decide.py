"""Takes the reasoner's verdict, and vetoes it where the trail would not bear it out."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from engine.reasoning.case import Case
from engine.reasoning.panel import Opinion
from engine.text.quotes import missing_quotations
from engine.text.splits import MAX_PARTS
from engine.text.words import stems
from engine.types import STANCES, VERDICTS, Passage, Stance, Verdict

SUPPORTED, REFUTED, UNKNOWN, CONFLICTING = VERDICTS
SIDES = {
    SUPPORTED: (Stance.SUPPORTS,),
    REFUTED: (Stance.REFUTES,),
    CONFLICTING: (Stance.SUPPORTS, Stance.REFUTES),
    UNKNOWN: (),
}
OPEN_QUESTION = re.compile(r"(?:who|whom|whose|what|when|where|which|why|how)\b[^.!]*\?", re.I)
DECIDES = 0.5
# The least chance at which a quote can back a verdict, or a part go along with its claim.
BACKS = 0.2
# Two documents that are both this plain, one each way, conflict whatever the reasoner says.
PLAIN = 0.85


@dataclass(frozen=True)
class Backing:
    stance: Stance
    chance: float
    together: bool = False


@dataclass(frozen=True)
class Ruling:
    part: int
    verdict: Verdict
    backing: Mapping[Passage, Backing] = field(default_factory=dict)


@dataclass(frozen=True)
class Decision:
    verdict: Verdict
    probabilities: Mapping[Verdict, float]
    rulings: Sequence[Ruling]
    leans: Verdict | None = None
    veto: str | None = None
    notes: Sequence[str] = ()


def without_evidence(case: Case) -> Decision:
    rulings = [Ruling(part, UNKNOWN) for part in range(len(case.parts))]
    chances = {verdict: float(verdict is UNKNOWN) for verdict in VERDICTS}
    return Decision(UNKNOWN, chances, rulings[1:] or rulings)


def decide(case: Case, opinion: Opinion) -> Decision:
    judge = _Judge(case, opinion)
    chances = dict(zip(VERDICTS, map(float, opinion.claim), strict=True))
    likeliest = max(VERDICTS, key=chances.__getitem__)
    if likeliest in (SUPPORTED, REFUTED) and chances[likeliest] < DECIDES:
        return Decision(UNKNOWN, chances, judge.rulings(UNKNOWN), leans=likeliest)
    for veto, verdict, note in judge.vetoes(likeliest):
        # The reasoner's belief in a verdict that the trail rules out goes to the one that stands.
        chances |= {verdict: chances[verdict] + chances[likeliest] * 0.75}
        chances |= {likeliest: chances[likeliest] * 0.25}
        return Decision(verdict, chances, judge.rulings(verdict), veto=veto, notes=[note])
    return Decision(likeliest, chances, judge.rulings(likeliest))


class _Judge:
    def __init__(self, case: Case, opinion: Opinion) -> None:
        self.case, self.opinion, self.replaced = case, opinion, case.replaced()
        self.split = range(1, len(case.parts))

    def vetoes(self, verdict: Verdict) -> Iterator[tuple[str, Verdict, str]]:
        """Each is a name, the verdict that stands instead, and a sentence for the reader."""
        if verdict is not UNKNOWN and OPEN_QUESTION.fullmatch(self.case.parts[0].statement):
            yield "question", UNKNOWN, "This is a question: give the answer that you want checked."
        if verdict in (SUPPORTED, REFUTED) and self._is_disputed(verdict):
            yield (
                "sources disagree",
                CONFLICTING,
                "One source plainly says the opposite of another.",
            )
        if verdict is SUPPORTED:
            read = {one: None for reading in self.case.readings for one in reading.passages}
            text = " ".join(f"{one.heading} {one.before}{one.text}{one.after}" for one in read)
            for quotation in missing_quotations(self.case.parts[0].statement, text):
                yield (
                    "quotation",
                    UNKNOWN,
                    f"The exact words “{quotation}” are not in the evidence.",
                )
            for part in self.split:
                if self._chance(part, SUPPORTED) < BACKS or not self._backing(part, SUPPORTED):
                    yield "part unsupported", UNKNOWN, "Not every part is supported by a quote."
        if verdict is not UNKNOWN and not any(
            self._backing(part, verdict) for part in range(len(self.case.parts))
        ):
            yield "no quote", UNKNOWN, "No passage is plain enough to quote for a verdict."

    def rulings(self, verdict: Verdict) -> list[Ruling]:
        """The parts, and the whole claim too where the parts alone do not explain its verdict."""
        verdicts = {part: self._part_verdict(part, verdict) for part in self.split}
        is_explained = verdict in verdicts.values()
        if backed := [one for one in self.split if not is_explained and self._stands(one, verdict)]:
            nearest = max(backed, key=lambda part: self._chance(part, verdict))
            if self._chance(nearest, verdict) >= BACKS or not self._stands(0, verdict):
                verdicts[nearest] = verdict
        if verdict not in verdicts.values():
            verdicts = {0: verdict} | (verdicts if len(verdicts) < MAX_PARTS else {})
        return [self._ruling(part, own) for part, own in verdicts.items()]

    def _stands(self, part: int, verdict: Verdict) -> bool:
        return verdict is UNKNOWN or bool(self._backing(part, verdict))

    def _part_verdict(self, part: int, claim: Verdict) -> Verdict:
        if claim is SUPPORTED:
            return SUPPORTED
        allowed = {REFUTED: VERDICTS, CONFLICTING: (SUPPORTED, CONFLICTING)}.get(
            claim, (SUPPORTED,)
        )
        for verdict in allowed:
            if self._chance(part, verdict) >= DECIDES and self._backing(part, verdict):
                return verdict
        return UNKNOWN

    def _ruling(self, part: int, verdict: Verdict) -> Ruling:
        """A passage that plainly takes a side is shown as doing so, whichever way the part went."""
        backing = {}
        for passage, chances in self._alone(part).items():
            stance = max(STANCES, key=chances.__getitem__)
            stance = stance if chances[stance] >= DECIDES else Stance.NEUTRAL
            backing[passage] = Backing(stance, 1 - chances[Stance.NEUTRAL])
        return Ruling(part, verdict, backing | self._backing(part, verdict))

    def _chance(self, part: int, verdict: Verdict) -> float:
        return float(self.opinion.parts[part, VERDICTS.index(verdict)])

    def _alone(self, part: int) -> dict[Passage, dict[Stance, float]]:
        return {
            reading.passages[0]: dict(zip(STANCES, map(float, chances), strict=True))
            for reading, chances in zip(self.case.readings, self.opinion.stances, strict=True)
            if reading.part == part and not reading.is_joint
        }

    def _is_disputed(self, verdict: Verdict) -> bool:
        def sources(part: int, stance: Stance) -> set[str]:
            return {
                passage.document.id
                for passage, chances in self._alone(part).items()
                if chances[stance] >= PLAIN and passage not in self.replaced
            }

        sides = [
            (sources(part, Stance.SUPPORTS), sources(part, Stance.REFUTES))
            for part in range(len(self.case.parts))
        ]
        if verdict is REFUTED and any(against and not backers for backers, against in sides[1:]):
            return False  # Some part is refuted with nobody saying otherwise.
        return any(backers and against and len(backers | against) > 1 for backers, against in sides)

    def _backing(self, part: int, verdict: Verdict) -> dict[Passage, Backing]:
        """The quotes for each side that the verdict needs, or nothing if a side has none."""
        alone = {key: one for key, one in self._alone(part).items() if key not in self.replaced}
        backing: dict[Passage, Backing] = {}
        for stance in SIDES[verdict]:
            free = [passage for passage in alone if passage not in backing]
            best = max(free, key=lambda passage: alone[passage][stance], default=None)
            chance = alone[best][stance] if best else 0.0
            together = {} if verdict is CONFLICTING else self._together(part, stance)
            if best and (chance >= DECIDES or (chance >= BACKS and not together)):
                backing[best] = Backing(stance, chance)
            elif together:
                backing |= together
            else:
                return {}
        return backing

    def _together(self, part: int, stance: Stance) -> dict[Passage, Backing]:
        """Of the passages read together, the fewest that hold the part's words."""
        joint, side = self.case.readings[-1], STANCES.index(stance)
        chance = float(self.opinion.stances[-1, side])
        # What supports the whole claim supports each part, but what refutes it need not.
        if not joint.is_joint or chance < BACKS or (part and stance is Stance.REFUTES):
            return {}
        wanted, chosen = stems(self.case.parts[part].statement), list[Passage]()
        rest = [passage for passage in joint.passages if passage not in self.replaced]
        while rest:
            best = max(rest, key=lambda passage: len(wanted & stems(passage.headed_text)))
            if len(chosen) >= 2 and not wanted & stems(best.headed_text):
                break
            chosen.append(rest.pop(rest.index(best)))
            wanted -= stems(best.headed_text)
        return {passage: Backing(stance, chance, together=True) for passage in chosen}
