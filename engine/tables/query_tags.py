"""Names what sort of query a candidate is, and the part that each of the claim's words plays."""

from collections.abc import Iterator, Sequence
from typing import get_args

from engine.language.words import stem
from engine.tables.claim_words import label_words
from engine.tables.dimensions import Kind
from engine.tables.queries import Direction, How, Link, Origin, Query, Test
from engine.tables.search import Result

FORMS = ("level", "change", "compare", "rank", "rank of changes", "tally", "tally of changes")
TRAITS = (
    "several", "named peers", "within", "undated", "against whole", "no figure", "bound",
    "share of members", "levels",
)  # fmt: skip
TAGS = (
    *get_args(Test),
    *get_args(Direction),
    *get_args(How),
    *("share", "ratio", "percent", "difference", "step"),
    *(f"{form}, {direction}" for form in FORMS for direction in get_args(Direction)),
    *(f"axis {kind}" for kind in get_args(Kind)),
    *(f"link {origin}" for origin in get_args(Origin)),
    *TRAITS,
)


def form_of(query: Query) -> str:
    """Which of the FORMS it has."""
    quantity = query.quantity
    if query.axis:
        form = "rank" if query.test == "rank" else "tally"
        return f"{form} of changes" if quantity.is_a_change else form
    return "change" if quantity.is_a_change else "compare" if quantity.against else "level"


def tags_of(result: Result) -> Iterator[str]:
    """Those of the TAGS that are true of the query."""
    query, quantity = result.query, result.query.quantity
    yield f"{form_of(query)}, {query.direction}"
    yield from (query.test, quantity.of.how, query.direction, *quantity.operation.split())
    yield from (f"link {link.origin}" for link in query.links)
    if query.axis:
        yield f"axis {query.axis.kind}"
    own = quantity.of.links
    has_rivals = len({link.dimension for link in own}) < len(own)
    traits = (
        has_rivals and not query.axis,
        has_rivals and query.axis,
        query.rank.is_within,
        result.search.facts.time and not query.periods,
        quantity.against and len(quantity.against.links) < len(own),
        not query.figures,
        query.figure and query.figure.is_bound,
        query.count and query.count.kind == "share",
        any(query.levels),
    )
    yield from (trait for trait, holds in zip(TRAITS, traits, strict=True) if holds)


def roles_in(result: Result, masked: Sequence[str]) -> Iterator[str]:
    """The words on each side of each figure and link, joined to the part that it plays."""
    query, claim, facts = result.query, result.search.claim, result.search.facts
    quantity, form = query.quantity, form_of(query)
    kind, axis = query.figure and query.figure.kind, query.axis and query.axis.kind
    yield f"{query.test} {form} {query.direction} {quantity.operation} {kind}"
    yield f"{form} {quantity.of.how} {facts.is_list} {facts.grain} {axis}"
    yield f"{form} {[link.origin for link in query.periods]} {len(claim.periods)}"
    for role, figure in query.figures.items():
        yield from _beside(f"{role} {form} {quantity.operation}", claim.words_of(figure), masked)
        yield f"{role} {query.test} {figure.kind} {figure.hedge} {figure in claim.figures}"
    said = {word.stem for word in claim.words}
    for link in query.links:
        if (role := role_of(link, query)) != "filter" or link.period:
            yield from _beside(
                f"{role} {bool(link.period)} {link.origin} {form}", [*link.words], masked
            )
        if link.dimension.kind == "measure" and link.origin == "named":
            unsaid = sorted({*map(stem, label_words(link.name))} - said)
            yield from (f"unsaid {word}" for word in unsaid[:4])


def role_of(link: Link, query: Query) -> str:
    """Whether the link is the subject, one side's "own" or the "other" side's, or a "filter"."""
    own, other = query.quantity.of, query.quantity.against
    if link is query.subject:
        return "subject"
    if other and (link in own.links) != (link in other.links):
        return "own" if link in own.links else "other"
    return "filter"


def _beside(role: str, words: Sequence[int], masked: Sequence[str]) -> Iterator[str]:
    if words:
        before = [word for word in masked[: min(words)] if word not in ("the", "a")]
        yield f"{role} < {before[-1:]}"
        yield f"{role} > {masked[max(words) + 1 : max(words) + 2]}"
