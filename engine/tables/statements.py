"""Words a query as if the claim were right, for a model to tell whether the claim means just that.

The sentence has the claim's own figure and direction, and the table's own labels. So the model
judges only the link, and the arithmetic alone decides the side.
"""

from engine.language.multiples import is_a_verb
from engine.language.value import Value
from engine.tables import phrases
from engine.tables.amounts import Calculator
from engine.tables.dimensions import Dimension
from engine.tables.phrases import listed, member_kind, name_of, plural, what, when, who
from engine.tables.queries import Link, Query, Selection
from engine.tables.search import Result

TITLE_WORDS = 28
MOVED = {"up": "rose", "down": "fell", "same": "stayed the same", "": "changed"}
BESIDE = {"up": "higher than", "down": "lower than", "same": "the same as", "": "different from"}
SIGNED = {"up": "a gain", "down": "a loss"}


def as_claimed(result: Result) -> str:
    """The table's titles, and the query in a sentence."""
    query, calculator = result.query, result.search.calculator
    if query.axis and query.subject and query.test == "rank":
        sentence = _rank(query, query.axis, query.subject, calculator)
    elif query.axis:
        sentence = _tally(query, query.axis, calculator)
    elif query.subject:
        sentence = _row(query.quantity.of, query.subject)
    else:
        sentence = _figure(query, calculator)
    titles = (" ".join(text.split()[:TITLE_WORDS]) for text in calculator.facts.context)
    return ". ".join(
        [*(title.rstrip(".:") for title in titles), f"{phrases.capitalised(sentence)}."]
    )


def _said(form: str, figure: Value | None) -> str:
    return form.format(figure.text) if figure else ""


def _figure(query: Query, calculator: Calculator) -> str:
    quantity, figure = query.quantity, query.figure
    own, (level, base) = what(quantity.of, calculator), query.levels
    if not (other := quantity.against):
        said = filter(None, (SIGNED.get(query.direction), _said("{}", figure)))
        return f"{own} was {' of '.join(said)}"
    if quantity.is_a_change:
        return _change(query, other, calculator)
    link = {"share": "of", "ratio": "as much as"}.get(quantity.operation, BESIDE[query.direction])
    rival = _rival(quantity.of, other, calculator) + _said(", at {}", base)
    return f"{own}{_said(', at {},', level)} was {_said('{} ', figure)}{link} {rival}"


def _rival(own: Selection, other: Selection, calculator: Calculator) -> str:
    """The second side, without saying again what it shares with the first."""
    unlike = [link for link in other.links if link not in own.links]
    if other.how == own.how and (labels := who(unlike)):
        return f"that for {labels}"
    return what(other, calculator, is_dated=any(link.period for link in unlike))


def _change(query: Query, other: Selection, calculator: Calculator) -> str:
    own, figure, (level, base) = query.quantity.of, query.figure, query.levels
    subject = what(own, calculator, is_dated=False)
    then, now = (side.of_kind("time")[0].name for side in (other, own))
    ends = f"from {_said('{} in ', base)}{then} to {_said('{} in ', level)}{now}"
    if not figure or figure.kind != "times":
        return f"{subject} {MOVED[query.direction]}{_said(' by {}', figure)} {ends}"
    if is_a_verb(figure):
        return f"{subject} {figure.text} {ends}"
    return f"{subject} was {figure.text} as much in {now} as in {then}"


def _rank(query: Query, axis: Dimension, subject: Link, calculator: Calculator) -> str:
    quantity, rank, is_up = query.quantity, query.rank, query.direction == "up"
    named = quantity.of.of_kind("time") if axis.periods else quantity.of.on(axis)
    measure = what(quantity.of.without(*named), calculator, axis, is_dated=not quantity.is_a_change)
    measure, end = measure.removeprefix("the "), "highest" if is_up else "lowest"
    if quantity.is_a_change:
        change = "rise" if is_up else "fall"
        change = f"percentage {change}" if "percent" in quantity.operation else change
        end, measure = "biggest", f"{change} in {measure}{phrases.stretch(quantity)}"
    elif quantity.operation == "share":
        measure = f"{measure} as a share of {phrases.other_measure(quantity)}"
    elif quantity.against:
        measure = f"lead of {measure} over {phrases.other_measure(quantity)}"
    place = (
        f"one of the {rank.number} {end}" if rank.is_within else phrases.placed(rank.number, end)
    )
    rivals = [name_of(link.name) for link in named if link.name and not link.period]
    among = listed(rivals) or f"any {member_kind(axis)}{_range(query, axis)}"
    return (
        f"{name_of(subject.name)} had {place} {measure} of {among}{_said(', at {}', query.figure)}"
    )


def _range(query: Query, axis: Dimension) -> str:
    """The time that a record or trend runs over. "Since 1991" keeps the claim's own year."""
    if not axis.periods:
        return ""
    if not (links := query.quantity.of.of_kind("time")):
        return " on record"
    return f" since {links[0].said}" if links[0].said else when(links)


def _tally(query: Query, axis: Dimension, calculator: Calculator) -> str:
    quantity, figure, kind = query.quantity, query.figure, member_kind(axis)
    subject = what(
        quantity.of, calculator, axis, is_dated=not (axis.periods or quantity.is_a_change)
    )
    if quantity.is_a_change:
        meets = f"{MOVED[query.direction]}{_said(' by {}', figure)}{phrases.stretch(quantity)}"
    elif quantity.against:
        link = "of" if quantity.operation == "share" else BESIDE[query.direction]
        meets = f"was {_said('{} ', figure)}{link} {phrases.other_measure(quantity)}"
    else:
        meets = f"was {_said('{}', figure) or SIGNED.get(query.direction, 'at least one')}"
    count, over = _said("{}", query.count), _range(query, axis)
    if query.count and query.count.kind == "time":
        count = count.removesuffix(query.count.unit).strip()
    elif query.count and query.count.kind == "share":
        count += " of the"
    end = when([query.subject]) if query.subject else ""
    where = {
        "all": f" in every {kind}{over}",
        "none": f" in no {kind}{over}",
        "count": f" in {count} {plural(kind)}{over}",
        "first": f"{end} for the first time{over}",
        "streak": f"{end} for {count} {plural(kind)} in a row",
    }
    return f"{subject} {meets}{where[query.test]}"


def _row(own: Selection, subject: Link) -> str:
    labels = own.of_kind("label", "section", "number")
    cells = [f"{link.dimension.name} {name_of(link.name)}".strip() for link in labels]
    dated = [f"{link.dimension.name}{when([link])}".strip() for link in own.of_kind("time")]
    return f"{name_of(subject.name)} is listed here, with {listed([*cells, *dated])}"
