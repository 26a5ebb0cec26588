"""Names what a table lacks, where it is on a claim's subject and cannot answer it."""

from engine.domain.computed import Computed
from engine.language.words import names
from engine.tables.phrases import listed, name_of, who
from engine.tables.queries import Link
from engine.tables.search import TableSearch

# The table must account for this share of the claim's words to be on its subject.
ON_THE_SUBJECT, MEASURES_NAMED = 0.45, 4


def lacking(search: TableSearch, period: Link, links: list[Link]) -> Computed:
    """The gap of a query whose period is missing, wholly or for these labels, or its places."""
    if not period.period:
        return _gap(search, f"The table has {period.name}, and the claim is about them all.")
    if not (period.codes and search.calculator.covers(period)):
        lacks = "covers only part of" if period.codes else "has no figures for"
        return _gap(search, f"The table {lacks} {period.period}. It runs over {search.facts.span}.")
    measures = [link.name for link in links if link.dimension.kind == "measure" and link.name]
    named = ", ".join(filter(None, (listed(measures), who(links)))) or "this"
    return _gap(search, f"For {period.period}, the table lacks a figure of {named}.")


def find_gap(search: TableSearch) -> Computed | None:
    """The period, the name or else the measure that a claim has and the table has not."""
    facts, claim = search.facts, search.claim
    if search.coverage < ON_THE_SUBJECT or not facts.measures.count:
        return None
    if search.is_of_another_period:
        stated = listed([*dict.fromkeys(map(str, facts.stated_periods[:1]))])
        return _gap(search, f"The table is of {stated}, and not of {claim.periods[0].period}.")
    for link, *_ in search.times.named if search.times else ():
        if not (
            link.codes or search.calculator.covers(link) or link.period in facts.stated_periods
        ):
            return lacking(search, link, [])
    missing = [name for name in names(claim.text) if _is_missing(name, search)]
    if missing:
        return _gap(search, f"The table has no figures for {listed(missing)}.")
    measures = [name_of(label) for label in facts.measures.names if label]
    more = ["others"] if len(measures) > MEASURES_NAMED else []
    own = (
        f" Its columns of figures are {listed([*measures[:MEASURES_NAMED], *more])}."
        if measures
        else ""
    )
    return _gap(search, f"No figure in the table was found to be the one claimed.{own}")


def _is_missing(name: str, search: TableSearch) -> bool:
    start = search.claim.text.find(name)
    words = search.claim.words_in(start, start + len(name))
    # Any word that opens a sentence has a capital.
    is_a_name = start > 0 or len(words) > 1 or any(not place.start for place in search.claim.places)
    said = set(search.claim.words_of(*search.claim.periods))
    return is_a_name and said.isdisjoint(words) and not search.accounted[words].any()


def _gap(search: TableSearch, text: str) -> Computed:
    frame = search.facts.frame
    return Computed(frame.source, frame.start, text, is_gap=True)
