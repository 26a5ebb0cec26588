"""Words for a table's selections, members and figures, which statements and workings share."""

import re
from collections.abc import Sequence
from itertools import groupby

from engine.language.table_labels import GENERIC_HEADER
from engine.tables.amounts import Calculator
from engine.tables.dimensions import WHOLE, Dimension
from engine.tables.queries import Link, Quantity, Selection
from engine.tables.timing import grain_of

HOW = {
    "sum": "total ", "mean": "average ", "yearly": "yearly average ", "monthly": "monthly average ",
    "max": "highest ", "min": "lowest ",
}  # fmt: skip
ORDINALS = (
    "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth",
)  # fmt: skip
COUNTED = "number of these entries"
LONGEST_LABEL, HEADER_WORDS = 90, 3


def listed(names: Sequence[str]) -> str:
    """The names in a list, as in "A, B and C"."""
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def placed(number: int, end: str) -> str:
    """A place in a ranking, such as "the highest" or "the 21st lowest"."""
    suffix = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    ordinal = ORDINALS[number - 1] if 0 < number <= len(ORDINALS) else f"{number}{suffix}"
    return f"the {end}" if number == 1 else f"the {ordinal} {end}"


def capitalised(text: str) -> str:
    """The text with a capital first letter, and the rest as it is."""
    return text[:1].upper() + text[1:]


def name_of(label: str) -> str:
    """A label as it reads in a sentence."""
    short = label if len(label) <= LONGEST_LABEL else f"{label[:LONGEST_LABEL].rstrip()}…"
    return short.title() if short.isupper() and len(short) > 5 else short


def member_name(axis: Dimension, code: int) -> str:
    """A member's label, or its place's name in place of a code."""
    place = axis.places.get(code)
    return place.name if place and len(axis.labels[code]) <= 3 else name_of(axis.labels[code])


def member_kind(axis: Dimension) -> str:
    """What one member of an axis is, such as "country", "year" or "supplier"."""
    if axis.periods:
        return grain_of(axis.periods)
    if axis.place_kind:
        return axis.place_kind
    is_named = axis.kind == "label" and axis.name and not GENERIC_HEADER.fullmatch(axis.name)
    return axis.name.lower() if is_named else "entry"


def plural(kind: str) -> str:
    """The plural of a kind of member."""
    return re.sub(r"(?<=[^aeiou])y$", "ie", kind).removesuffix("s") + "s"


def when(links: Sequence[Link]) -> str:
    """The links' periods, as in " in 2019" or " from 2015 to 2021"."""
    if not (dated := [link for link in links if link.period]):
        return ""
    first = dated[0]
    is_a_day = first.period and first.period.days == 1 and first.name == str(first.period)
    is_a_stretch = " to " in first.name and first.origin != "widened"
    word = "from" if is_a_stretch else "on" if is_a_day else "in"
    return f" {word} {listed([link.name for link in dated])}"


def who(links: Sequence[Link]) -> str:
    """The labels of some links, each dimension's after its header where that helps."""
    groups = []
    labelled = (link for link in links if link.dimension.kind in ("label", "section", "number"))
    for dimension, same in groupby(labelled, lambda link: link.dimension):
        names = listed([name_of(link.name) for link in same if link.name])
        is_clear = dimension.place_kind or GENERIC_HEADER.fullmatch(dimension.name)
        is_clear = is_clear or len(dimension.name.split()) > HEADER_WORDS
        groups.append(names if is_clear or not dimension.name else f"{dimension.name} {names}")
    return ", ".join(filter(None, groups))


def what(
    selection: Selection,
    calculator: Calculator,
    axis: Dimension | None = None,
    *,
    is_dated: bool = True,
) -> str:
    """A selection as a noun phrase, such as "the total Amount for Supplier Amazon in 2020"."""
    facts, labels = calculator.facts, ", ".join(filter(None, _implied(selection, calculator, axis)))
    measure = listed([link.name for link in selection.of_kind("measure") if link.name])
    time = when(selection.links) if is_dated else ""
    if selection.is_a_count:
        dated = facts.time.name if time and facts.time else ""
        time = time if GENERIC_HEADER.fullmatch(dated) or not dated else f" with {dated}{time}"
        head = f"the {HOW[selection.how] if selection.how != 'sum' else ''}{COUNTED}"
    elif not measure and labels and not any(link.origin == "place" for link in selection.links):
        head, labels = f"{HOW.get(selection.how, '')}{labels}", ""
    else:
        head = f"the {HOW.get(selection.how, '')}{measure or 'figure'}"
    if selection.how == "last" and time.startswith(" in "):
        time = f" at the end of {time[4:]}"
    head = f"one {head.removeprefix('the ')}" if selection.how == "any" else head
    return f"{head}{f' for {labels}' if labels else ''}{time}"


def _implied(selection: Selection, calculator: Calculator, axis: Dimension | None) -> list[str]:
    """The labels, with the section that a lone row is in and any total that stands for the rest."""
    rows = calculator.cells(selection, axis).rows
    linked = {link.dimension for link in selection.links}
    names = [who(selection.links)]
    for dimension in calculator.facts.dimensions if len(rows) else ():
        code = int(dimension.codes[rows[0]])
        if dimension not in linked and (dimension.codes[rows] == code).all():
            is_section = dimension.kind == "section" and code < len(dimension.labels) and names[0]
            if is_section or dimension.totals.get(code) == WHOLE:
                names.append(name_of(dimension.labels[code]))
    return names


def stretch(quantity: Quantity) -> str:
    """The two ends of a change, as in " from 2010 to 2020". A step has none."""
    ends = [side.of_kind("time")[0].name for side in quantity.sides] if quantity.against else []
    return f" from {ends[1]} to {ends[0]}" if ends else ""


def other_measure(quantity: Quantity) -> str:
    """The measure that a quantity is set against."""
    return listed([link.name for link in quantity.sides[-1].of_kind("measure")])
