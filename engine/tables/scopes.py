"""The sets of links that together account for most of a claim."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from engine.language.table_cues import SPENDING
from engine.tables.links import Linker
from engine.tables.queries import Link

LABEL_LINKS, MOST_LABELS, LABEL_SETS, MEASURES, SCOPES = 8, 7, 6, 5, 9
# Each link must account for this much of the claim that no other does, and costs this much.
LEAST_ADDED, LINK_COST = 0.12, 0.2
# A scope that is this far behind the best is not tried.
GREATEST_LAG = 1.6
LEAST_SIBLINGS, PLAIN_GAIN = 3, 0.35


class Scope(NamedTuple):
    """Links to labels of rows and to measures, each in the claim's order."""

    labels: tuple[Link, ...]
    measures: tuple[Link, ...]
    score: float


def find_scopes(linker: Linker) -> list[Scope]:
    """The likeliest scopes, the best first. Some count rows, and some take in every column."""
    labels, facts = linker.labels()[:LABEL_LINKS], linker.facts
    sets = _best_sets(labels, MOST_LABELS, LABEL_SETS)
    measures = linker.measures()
    choices: list[tuple[Link, ...]] = [(link,) for link in measures[:MEASURES]]
    plain = [link for link in measures[:LABEL_LINKS] if link.gain >= PLAIN_GAIN]
    several = _best_sets(plain, 3, 3 * LABEL_SETS)
    choices += [chosen for chosen in several if len(chosen) > 1][:3]
    siblings = facts.measures.siblings(min(measures[0].codes)) if measures else frozenset()
    if len(siblings) >= LEAST_SIBLINGS:
        choices.append((Link(facts.measures.dimension, siblings, "all columns", origin="all"),))
    scopes = [_scope(own, chosen) for own in sets for chosen in choices]
    scopes.sort(key=lambda scope: -scope.score)
    counting = (
        Link(facts.measures.dimension, frozenset([facts.measures.count]), "", origin="rows"),
    )
    counts = [Scope(_in_order(own), counting, _score(own)) for own in sets[:3]]
    counts = counts if _may_count_rows(linker) or not measures else []
    # A claim that names no column means the first, or the total.
    usual = [link for link in measures if min(link.codes) in facts.measures.usual]
    unnamed = [_scope(own, (link,)) for link in usual for own in sets[:2]]
    unnamed += [_scope(sets[0], chosen) for chosen in choices[-1:]]
    best = max(scope.score for scope in scopes + counts)
    kept = dict.fromkeys(scopes[:SCOPES] + unnamed + counts)
    kept = {scope: None for scope in kept if scope.score >= best - GREATEST_LAG}
    return sorted(kept, key=lambda scope: -scope.score)


def _may_count_rows(linker: Linker) -> bool:
    """A series or a report has so many rows by design, and a claim on spending counts money."""
    facts, claim = linker.facts, linker.claim
    is_a_report = facts.has_sections or (facts.named_by and facts.named_by.totals)
    has_a_count = "count" in claim.cues or any(item.kind == "count" for item in claim.figures)
    is_of_money = SPENDING.search(claim.text) and facts.has_money and not has_a_count
    return not (facts.is_series or (is_a_report and not facts.is_list) or is_of_money)


def _scope(labels: Sequence[Link], measures: Sequence[Link]) -> Scope:
    return Scope(_in_order(labels), _in_order(measures), _score([*labels, *measures]) + LINK_COST)


def _best_sets(links: Sequence[Link], largest: int, count: int) -> list[tuple[Link, ...]]:
    sets = [chosen for size in range(largest + 1) for chosen in combinations(links, size)]
    scored = ((_score(chosen), chosen) for chosen in sets if _each_adds(chosen))
    return [chosen for _, chosen in sorted(scored, key=lambda pair: -pair[0])[:count]]


def _each_adds(links: Sequence[Link]) -> bool:
    return all(_added(link, links) >= max(LEAST_ADDED, min(0.5, 0.3 * link.gain)) for link in links)


def _added(link: Link, among: Sequence[Link]) -> float:
    """The link's gain, less the share of its words that the others have as plainly."""
    others = [other.words for other in among if other is not link]
    own = sum(
        max(0.0, strength - max((words.get(n, 0.0) for words in others), default=0.0))
        for n, strength in link.words.items()
    )
    return link.gain * own / (sum(link.words.values()) or 1.0)


def _score(links: Sequence[Link]) -> float:
    ordered = sorted(links, key=lambda link: -link.gain)
    return sum(_added(link, ordered[:n]) - LINK_COST for n, link in enumerate(ordered))


def _in_order(links: Sequence[Link]) -> tuple[Link, ...]:
    return tuple(sorted(links, key=lambda link: link.place))
