"""Whether a table bears out a ranking, a record, a trend or a count of members."""

from dataclasses import replace

import numpy as np

from engine.language.periods import Period
from engine.language.places import count_of
from engine.language.table_claims import TableClaim
from engine.language.table_cues import AMONG_ALL, AT_THE_TIME
from engine.language.value import Value
from engine.tables.amounts import Amounts, Calculator
from engine.tables.dimensions import Codes, Dimension
from engine.tables.facts import TableFacts
from engine.tables.outcomes import SIGNS, Outcome, all_agree
from engine.tables.phrases import plural
from engine.tables.queries import Link, Query
from engine.tables.timing import grain_of
from engine.tables.units import Match, match, meeting

# "Of any state" or "in the world" needs this share of the states or countries.
MOST_PLACES = {"state": 0.85, "country": 0.4}


def axis_outcome(
    query: Query, axis: Dimension, calculator: Calculator, claim: TableClaim
) -> Outcome | None:
    """The outcome. Members that are missing cannot mend a rule that the others break."""
    amounts = calculator.quantity(query.quantity, axis)
    subjects = _subjects(query, axis, calculator)
    members = _members(query, axis, amounts, subjects, claim)
    if (
        axis.periods
        and calculator.facts.is_list
        and (query.test, query.direction) == ("rank", "down")
    ):
        members = np.setdiff1d(members, _cut_short(axis, calculator))
    if len(members) < 2:
        return None
    subjects = subjects[np.isin(subjects, members)]
    if query.subject and not len(subjects):
        return (
            Outcome(None, gap=query.periods[-1]) if query.periods and axis.kind != "row" else None
        )
    found = Outcome(None, amounts=amounts, members=members, marked=subjects)
    outcome = (_rank if query.test == "rank" else _tally)(query, found, calculator.facts)
    gap = _lacking_period(query, axis, calculator, found) or _hole(query, axis, outcome)
    if not (gap := gap or _lacking_places(query, axis, calculator.facts, claim, len(members))):
        return outcome
    is_beaten = query.test == "rank" and outcome.number > query.rank.number
    is_broken = outcome.agrees is False and (is_beaten or query.test in ("all", "none", "first"))
    return (
        outcome if is_broken and not amounts.is_partial else replace(outcome, agrees=None, gap=gap)
    )


def _cut_short(axis: Dimension, calculator: Calculator) -> list[int]:
    """A list may start or stop within a year, which then has few rows for that reason alone."""
    ends = {
        end: Link(axis, frozenset(), "", period=axis.periods[end])
        for end in (0, len(axis.periods) - 1)
    }
    return [end for end, link in ends.items() if not calculator.covers(link)]


def _subjects(query: Query, axis: Dimension, calculator: Calculator) -> Codes:
    if not (subject := query.subject):
        return np.zeros(0, int)
    if subject.dimension is axis:
        return np.array(sorted(subject.codes), int)
    if subject.period and axis.periods:
        return np.array(sorted(axis.within(subject.period)), int)
    return np.unique(calculator.cells(query.quantity.of.and_also(subject), axis).along(axis))


def _members(
    query: Query, axis: Dimension, amounts: Amounts, subjects: Codes, claim: TableClaim
) -> Codes:
    """Those that have a figure. A territory is no member of a ranking of states."""
    is_member = ~np.isnan(amounts.values)
    for link in query.quantity.of.links:
        if link.period and axis.periods:
            is_within = np.zeros(len(is_member), bool)
            is_within[list(axis.within(link.period))] = True
            is_member &= is_within
    is_a_record = query.test == "rank" and axis.periods and not query.quantity.of.of_kind("time")
    if is_a_record and len(subjects) and AT_THE_TIME.search(claim.text):
        is_member[subjects.max() + 1 :] = False
    kind = axis.place_kind
    if kind and (claim.speaks_of(kind) or (kind == "state" and AMONG_ALL[kind].search(claim.text))):
        others = [code for code, place in axis.places.items() if place.kind != kind]
        is_member[[code for code in others if code not in subjects]] = False
    return np.flatnonzero(is_member)


def _lacking_period(
    query: Query, axis: Dimension, calculator: Calculator, found: Outcome
) -> Link | None:
    times = [(link, link.period) for link in query.quantity.links if link.period]
    if not axis.periods:
        return times[-1][0] if times and found.amounts.is_partial else None
    for link, period in times:
        expected = len(axis.within(period)) - ("step" in query.quantity.operation)
        if not calculator.covers(link) or len(found.members) < expected:
            return link
    return None


def _hole(query: Query, axis: Dimension, outcome: Outcome) -> Link | None:
    """Periods that are missing from the midst of a trend or a run."""
    if not axis.periods or query.test in ("rank", "count") or grain_of(axis.periods) == "day":
        return None
    periods = [axis.periods[code] for code in outcome.members]
    steps = np.diff([period.first for period in periods])
    holes = np.flatnonzero(steps > 1.5 * np.median(steps)) if len(steps) else steps
    if not len(holes) or (query.test == "streak" and holes[-1] < len(steps) - outcome.number):
        return None
    missing = Period(periods[holes[-1]].last + 1, periods[holes[-1] + 1].first - 1)
    return Link(axis, frozenset(), str(missing), period=missing)


def _lacking_places(
    query: Query, axis: Dimension, facts: TableFacts, claim: TableClaim, members: int
) -> Link | None:
    """A table of a dozen states cannot tell which is the first of them all."""
    kind = axis.place_kind
    if kind not in MOST_PLACES or facts.is_list or query.quantity.of.on(axis):
        return None
    whole = count_of(next(place for place in axis.places.values() if place.kind == kind))
    if not AMONG_ALL[kind].search(claim.text) or members >= MOST_PLACES[kind] * whole:
        return None
    return Link(axis, frozenset(), f"only {members} {plural(kind)}")


def _rank(query: Query, found: Outcome, facts: TableFacts) -> Outcome:
    """A tie for the claimed place neither bears it out nor refutes it."""
    signed = found.amounts.values * SIGNS[query.direction]
    members = found.members[np.argsort(-signed[found.members], kind="stable")]
    subject = found.marked[np.argmax(signed[found.marked])]
    first = int((signed[members] > signed[subject]).sum()) + 1
    last = int((signed[members] >= signed[subject]).sum())
    wanted, value = query.rank.number, float(found.amounts.values[subject])
    may_be = first <= wanted and (query.rank.is_within or wanted <= last)
    must_be = last <= wanted and (query.rank.is_within or first == wanted)
    matches = {}
    if figure := query.figure:
        size = abs(value) if figure.number > 0 else value
        matches["figure"] = match(figure, size, found.amounts, facts)
    agrees = all_agree([may_be and (must_be or None), *(item.agrees for item in matches.values())])
    return Outcome(agrees, value, found.amounts, members, np.array([subject]), first, matches)


def _tally(query: Query, found: Outcome, facts: TableFacts) -> Outcome:
    members, matches = found.members, {}
    sizes = found.amounts.values[members] * SIGNS.get(query.direction, 1)
    meets = (sizes > 0) | bool(query.figure and not query.direction)
    if query.figure:
        matches["figure"] = match(query.figure, float(np.median(sizes)), found.amounts, facts)
        meets &= meeting(query.figure, sizes * matches["figure"].factor)
    number = int(meets.sum())
    agrees: bool | None = number == (len(members) if query.test == "all" else 0)
    if query.test in ("first", "streak"):
        until = int(np.searchsorted(members, found.marked[-1])) + 1
        members, meets = members[:until], meets[:until]
        number = until - 1 - int(np.flatnonzero(~meets).max(initial=-1))
        agrees = bool(meets[-1]) and not meets[:-1].any()
    if query.count:
        matches["count"] = _counted(query.count, number, len(members), query.test == "streak")
        agrees = matches["count"].agrees
    return Outcome(agrees, number, found.amounts, members, members[meets], number, matches)


def _counted(count: Value, number: int, members: int, is_a_run: bool) -> Match:
    if count.kind == "share":
        return match(count, 100 * number / members, Amounts(np.zeros(0), "%"))
    found = match(count, number, Amounts(np.zeros(0)))
    # A run of six is one of five too, though nobody would say so. One from the table's start may
    # be longer than it shows.
    is_longer = number > count.number / found.factor or number == members
    return found._replace(agrees=None) if is_a_run and not found.agrees and is_longer else found
