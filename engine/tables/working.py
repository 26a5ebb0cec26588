"""Writes a query's outcome as a reporter would show it: the figures, the sum, and the cells."""

import numpy as np

from engine.domain.computed import Computed
from engine.tables.axis_working import rank_working, tally_working
from engine.tables.cells import Cells
from engine.tables.phrases import capitalised, listed, member_name, when, who
from engine.tables.queries import Link, Selection
from engine.tables.search import Result
from engine.tables.shown import MOST_NAMED, Working, shown, title_of

MOST_QUOTED = 8


def working_of(result: Result) -> Computed:
    """The evidence that a query gives, with its rows quoted."""
    facts, query, outcome = result.search.facts, result.query, result.outcome
    if query.axis:
        working = (rank_working if query.test == "rank" else tally_working)(result, query.axis)
    else:
        working = _row(result, query.subject) if query.subject else _figure(result)
    rows = np.concatenate([np.zeros(0, int), *(cells.rows for cells in working.cells)])
    quoted, inputs, notes = [*dict.fromkeys(rows.tolist())], [], []
    for row in quoted[:MOST_QUOTED]:
        own = {int(n) for cells in working.cells for n in cells.columns[cells.rows == row]}
        columns = [column for n, column in enumerate(facts.layout.columns) if n in own]
        inputs += facts.frame.quote(row, columns)
    if len(quoted) > MOST_QUOTED:
        notes.append(f"{MOST_QUOTED} of the {len(quoted):,} rows are quoted.")
    for scale in sorted({found.assumed for found in outcome.matches.values()} - {""}):
        notes.append(f"The table gives no scale, and was taken to be in {scale}s.")
    return Computed(
        facts.frame.source,
        facts.frame.start,
        " ".join([capitalised(working.text), *notes]),
        inputs=tuple(dict.fromkeys(inputs)),
        chart=working.chart,
        correction=working.result if outcome.agrees is False else "",
    )


def _figure(result: Result) -> Working:
    quantity, calculator, outcome = result.query.quantity, result.search.calculator, result.outcome
    own, other, unit = quantity.of, quantity.against, outcome.amounts.unit
    cells = [calculator.cells(side) for side in reversed(quantity.sides)]
    if not other:
        if own.how in ("max", "min", "any"):
            cells = [cells[0].where(cells[0].values == outcome.value)]
        text = f"{title_of(own, calculator)}: {_sum(result, own)}."
        return Working(text, shown(outcome.value, unit), cells)
    first, second = (float(calculator.amounts(side).values[0]) for side in (own, other))
    size = shown(abs(outcome.value), unit, digits=3 if unit in ("%", "times") else 4)
    if quantity.is_a_change:
        ends = (f"{_sum(result, side)}{when(side.links)}" for side in (other, own))
        text = f"{title_of(own, calculator, is_dated=False)}: {', and '.join(ends)}. That is"
        difference = f"a {'rise' if first > second else 'fall'} of {size}"
    else:
        sides = (f"{title_of(side, calculator)}: {_sum(result, side)}." for side in (own, other))
        text = f"{' '.join(sides)} {'That' if quantity.operation == 'share' else 'The first'} is"
        difference = f"{size} {'more' if first > second else 'less'}"
    worded = {"ratio": f"{size} as much", "share": f"a share of {size}"}
    said = worded.get(quantity.operation, "the same" if first == second else difference)
    return Working(f"{text} {said}.", said, cells)


def _sum(result: Result, selection: Selection) -> str:
    """A selection's figure, after its terms where those are few."""
    calculator = result.search.calculator
    amounts, cells = calculator.amounts(selection), calculator.cells(selection)
    value = result.outcome.value if selection.how == "any" else float(amounts.values[0])
    text, count = shown(value, amounts.unit), len(cells.rows)
    if selection.how not in ("sum", "mean") or count < 2 or selection.is_a_count:
        return text
    if count > MOST_NAMED:
        return f"{text} ({count:,} figures)"
    terms = " + ".join(shown(term, amounts.unit) for term in cells.values.tolist())
    return f"{terms} = {text}" if selection.how == "sum" else f"({terms}) / {count} = {text}"


def _row(result: Result, subject: Link) -> Working:
    rows, said = result.outcome.members, []
    for link in result.query.quantity.of.of_kind("label", "section", "number", "time"):
        dimension = link.dimension
        codes = dict.fromkeys(dimension.codes[rows].tolist())
        names = [member_name(dimension, code) for code in codes if code < len(dimension.labels)]
        names = [*names[:MOST_NAMED], "others"] if len(names) > MOST_NAMED else names
        said.append(f"{dimension.name} {listed(names) or 'blank'}".strip())
    owner = "The row for {} has" if len(rows) == 1 else f"The {len(rows):,} rows for {{}} have"
    ones = np.full(len(rows), len(result.search.facts.layout.columns))
    cells, facts = Cells(rows, ones, np.ones(len(rows))), "; ".join(said)
    return Working(f"{owner.format(who([subject]))} {facts}.", facts, [cells])
