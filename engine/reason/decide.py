"""The verdict rule: the reasoner's likeliest verdict, vetoed where no quote would bear it out."""

from engine.domain.readings import DECIDES, Backing, Case, Decision, Opinion, Ruling
from engine.domain.vectors import Matrix
from engine.domain.verdicts import SIDES, STANCES, VERDICTS, Stance, Verdict
from engine.language.splits import MAX_PARTS
from engine.reason.graph import IS_ARITHMETIC, IS_JOINT, IS_PHOTO, IS_REPLACED, Graph

SUPPORTED, REFUTED, UNKNOWN, CONFLICTING = VERDICTS
# The least chance at which a quote can go along with a verdict, or a part with its claim.
BACKS = 0.2
# Two documents that are both this plain, one each way, conflict whatever the reasoner says.
# Checked on newsroom-train and the tuning fold, where 0.6 to 0.85 score alike.
PLAIN = 0.7
# A sentence out of its draft is easily read beside the wrong passage. Tuned on seven drafts.
DECIDES_A_DRAFT = 0.6


def undecided(case: Case) -> Decision:
    """The decision on a claim for which nothing was read."""
    rulings = [Ruling(part, UNKNOWN) for part in range(len(case.statements))]
    chances = {verdict: float(verdict is UNKNOWN) for verdict in VERDICTS}
    return Decision(UNKNOWN, chances, rulings[1:] or rulings)


def decide(graph: Graph, opinion: Opinion, *, is_of_a_draft: bool = False) -> Decision:
    """The verdict that stands on this opinion of the graph, with a ruling on each part."""
    rule, leans, veto = _Rule(graph, opinion), None, None
    chances = dict(zip(VERDICTS, map(float, opinion.claim), strict=True))
    verdict = likeliest = max(VERDICTS, key=chances.__getitem__)
    least = DECIDES_A_DRAFT if is_of_a_draft else DECIDES
    if likeliest in (SUPPORTED, REFUTED) and chances[likeliest] < least:
        verdict, leans = UNKNOWN, likeliest
    elif veto := rule.veto(likeliest):
        verdict = CONFLICTING if veto == "sources disagree" else UNKNOWN
        # The reasoner's belief in a verdict that the trail rules out goes to the one that stands.
        chances[verdict] += chances[likeliest] * 0.75
        chances[likeliest] *= 0.25
    chances = _as_likeliest(verdict, chances)
    return Decision(verdict, chances, rule.rulings(verdict), leans, veto, rule.replaced, opinion)


def _as_likeliest(verdict: Verdict, chances: dict[Verdict, float]) -> dict[Verdict, float]:
    """Moves the least chance to the verdict that stands that leaves no other above it.

    Evidence that points both ways and settles neither is not enough, which the reasoner's chance
    for that verdict leaves out.
    """
    level, pooled = chances[verdict], [verdict]
    for rival in sorted(chances, key=chances.__getitem__, reverse=True):
        if chances[rival] > level:
            pooled.append(rival)
            level = sum(chances[member] for member in pooled) / len(pooled)
    return chances | dict.fromkeys(pooled, level)


def _possible_stances(graph: Graph, opinion: Opinion) -> Matrix:
    """The reasoner's stances, less those that a reading cannot bear out.

    A working takes no side that its sum does not, and a photo of something else refutes nothing.
    """
    own, stances = graph.reading_x[:, :3].cpu().numpy(), opinion.stances.copy()
    is_working = graph.reading_context[:, IS_ARITHMETIC].cpu().numpy() > 0
    is_photo = graph.evidence_x[graph.reading_evidence, IS_PHOTO].cpu().numpy() > 0
    cannot_support = is_working & (own[:, 0] <= own[:, 1])
    cannot_refute = (is_working & (own[:, 1] <= own[:, 0])) | (is_photo & (own[:, 1] < DECIDES))
    for side, ruled_out in enumerate((cannot_support, cannot_refute)):
        stances[ruled_out, 2] += stances[ruled_out, side]
        stances[ruled_out, side] = 0
    return stances


class _Rule:
    def __init__(self, graph: Graph, opinion: Opinion) -> None:
        self.opinion, self.parts = opinion, range(len(graph.part_x))
        ((self.is_question, self.misquotes),) = graph.claim_x.tolist()
        self.documents = graph.evidence_document.tolist()
        self.replaced = frozenset(graph.evidence_x[:, IS_REPLACED].nonzero().flatten().tolist())
        # For each part, the stances of each node that was read alone. One node may be joint.
        self.alone: list[dict[int, dict[Stance, float]]] = [{} for _ in self.parts]
        self.joint: dict[int, dict[Stance, float]] = {}
        is_joint = graph.evidence_x[:, IS_JOINT].tolist()
        edges = (
            graph.reading_part.tolist(),
            graph.reading_evidence.tolist(),
            _possible_stances(graph, opinion).tolist(),
        )
        for part, node, chances in zip(*edges, strict=True):
            nodes = self.joint if is_joint[node] else self.alone[part]
            nodes[node] = dict(zip(STANCES, chances, strict=True))

    def veto(self, verdict: Verdict) -> str | None:
        """The name of the first rule that the verdict breaks."""
        if verdict is UNKNOWN:
            return None
        if self.is_question:
            return "question"
        if verdict is not CONFLICTING and self._is_disputed(verdict):
            return "sources disagree"
        if verdict is SUPPORTED and self.misquotes:
            return "quotation"
        if verdict is SUPPORTED and not all(
            self._chance(part, verdict) >= BACKS and self._backing(part, verdict)
            for part in self.parts[1:]
        ):
            return "part unsupported"
        quotes = [one for part in self.parts for one in self._backing(part, verdict).values()]
        least = BACKS if verdict is CONFLICTING else DECIDES
        return None if any(quote.chance >= least for quote in quotes) else "no quote"

    def rulings(self, verdict: Verdict) -> list[Ruling]:
        """The parts, and the whole claim too where the parts alone do not explain its verdict."""
        verdicts = {part: self._part_verdict(part, verdict) for part in self.parts[1:]}
        backed = [part for part in verdicts if self._stands(part, verdict)]
        if backed and verdict not in verdicts.values():
            nearest = max(backed, key=lambda part: self._chance(part, verdict))
            if self._chance(nearest, verdict) >= BACKS or not self._stands(0, verdict):
                verdicts[nearest] = verdict
        if verdict not in verdicts.values():
            verdicts = {0: verdict} | (verdicts if len(verdicts) < MAX_PARTS else {})
        return [self._ruling(part, ruled) for part, ruled in verdicts.items()]

    def _stands(self, part: int, verdict: Verdict) -> bool:
        return verdict is UNKNOWN or bool(self._backing(part, verdict))

    def _part_verdict(self, part: int, claim: Verdict) -> Verdict:
        if claim is SUPPORTED:
            return SUPPORTED
        allowed = {REFUTED: VERDICTS, CONFLICTING: (SUPPORTED, CONFLICTING), UNKNOWN: (SUPPORTED,)}
        for verdict in allowed[claim]:
            if self._chance(part, verdict) >= DECIDES and self._backing(part, verdict):
                return verdict
        return UNKNOWN

    def _ruling(self, part: int, verdict: Verdict) -> Ruling:
        """A passage that plainly takes a side is shown as doing so, whichever way the part went."""
        backing = {}
        for node, chances in self.alone[part].items():
            stance = max(STANCES, key=chances.__getitem__)
            stance = stance if chances[stance] >= DECIDES else Stance.NEUTRAL
            backing[node] = Backing(stance, 1 - chances[Stance.NEUTRAL])
        return Ruling(part, verdict, backing | self._backing(part, verdict))

    def _chance(self, part: int, verdict: Verdict) -> float:
        return float(self.opinion.parts[part, VERDICTS.index(verdict)])

    def _standing(self, part: int) -> dict[int, dict[Stance, float]]:
        return {node: odds for node, odds in self.alone[part].items() if node not in self.replaced}

    def _is_disputed(self, verdict: Verdict) -> bool:
        def documents(part: int, stance: Stance) -> set[int]:
            standing = self._standing(part).items()
            return {self.documents[node] for node, chances in standing if chances[stance] >= PLAIN}

        sides = [
            (documents(part, Stance.SUPPORTS), documents(part, Stance.REFUTES))
            for part in self.parts
        ]
        if verdict is REFUTED and any(against and not backers for backers, against in sides[1:]):
            return False  # Some part is refuted with nobody saying otherwise.
        return any(backers and against and len(backers | against) > 1 for backers, against in sides)

    def _backing(self, part: int, verdict: Verdict) -> dict[int, Backing]:
        """The node to quote for each side that the verdict needs, or nothing if a side has none."""
        standing, backing = self._standing(part), dict[int, Backing]()
        for stance in SIDES[verdict]:
            free = {node: odds[stance] for node, odds in standing.items() if node not in backing}
            together = {} if verdict is CONFLICTING else self._together(part, stance)
            if max(free.values(), default=0) >= (DECIDES if together else BACKS):
                best = max(free, key=free.__getitem__)
                backing[best] = Backing(stance, free[best])
            elif together:
                backing |= together
            else:
                return {}
        return backing

    def _together(self, part: int, stance: Stance) -> dict[int, Backing]:
        """What supports the whole claim supports each part, but what refutes it need not."""
        if part and stance is Stance.REFUTES:
            return {}
        nodes = {node: odds for node, odds in self.joint.items() if odds[stance] >= BACKS}
        if part and not nodes:
            nodes = {
                node: odds for node, odds in self._standing(0).items() if odds[stance] >= PLAIN
            }
        return {node: Backing(stance, odds[stance]) for node, odds in nodes.items()}
