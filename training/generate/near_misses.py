"""Invented evidence that shares nearly every word with the claim, and may still say nothing."""

import datetime as dt
import re
from collections.abc import Callable

from training.data.examples import Example
from training.generate.invented import NO, UNKNOWN, YES, Kinds, Said, case, one_of
from training.generate.world import World

RECURRING = re.compile("built|recorded|exported|made|laid|spent|had|received|sold|scored")
ORDINALS = ("", "second ", "third ", "fourth ", "fifth ", "tenth ")
Wording = Callable[[str, int], str]


def _yearly_figure(world: World) -> tuple[str, float, list[Wording]]:
    """A unit, a number, and ways to say that some figure held in some year."""
    if world.chance(0.5):
        topic, unit, least, most = world.row("series")
        subject, clauses = world.named(topic), ["{s} stood at {n}", "{s} totalled {n}"]
    else:
        while not RECURRING.match((row := world.row("measures"))[4]):
            pass
        kind, unit, least, most, predicate, _, *others = row
        subject, clauses = world.subject(kind), [*others, "{s} " + predicate]

    def wording(clause: str) -> Wording:
        frame = world.pick(["{} in {}"] * 3 + ["In {1}, {0}"])
        return lambda figure, year: frame.format(clause.format(s=subject, n=figure), year)

    return unit, world.number(unit, least, most), [wording(text.rstrip(".")) for text in clauses]


def other_year(world: World) -> Example:
    """A figure for one year, against one for that year or another.

    "Last year" counts from the claim's date.
    """
    unit, number, wordings = _yearly_figure(world)
    right, wrong = world.figure(unit, number), world.figure(unit, world.other_number(unit, number))
    year = world.day(1995).year
    other = year + world.random.choice([-7, -4, -2, -1, 1, 3])
    figure, when, label = world.random.choice([
        (right, year, YES), (wrong, year, NO), (right, other, UNKNOWN),
        (world.pick([right, wrong]), other, UNKNOWN),
    ])  # fmt: skip
    claim, evidence = world.random.choices(wordings, k=2)
    text, date = claim(right, year), None
    if world.chance(0.2):
        text, date = re.sub(f"[Ii]n {year}", "last year", text), dt.date(year + 1, 5, 1)
    return case(text, label, [(evidence(figure, when), label)], date)


def table_row(world: World) -> Example:
    """A figure against a sheet's row, worded as the parser words it. Only one cell decides."""
    topic, unit, least, most = world.row("series")
    column, _, pattern = re.split(" (in|from|of|at) ", topic)
    place, other_place, year = world.named(pattern), world.named(pattern), world.day(1995).year
    number = world.number(unit, least, most)
    right = world.figure(unit, number)
    wrong, beside = (world.figure(unit, world.other_number(unit, number)) for _ in range(2))
    column, key = column.removeprefix("the ").capitalize(), world.pick(["Name", "Area", "Place"])
    filler = world.pick(world.catalogue["facts"]["topics"]).removeprefix("the ").capitalize()
    name, when, cell, other_cell, label = world.random.choice([
        *[(place, year, right, beside, YES)] * 2, (place, year, wrong, beside, NO),
        (place, year, wrong, right, NO), (other_place, year, right, beside, UNKNOWN),
        (other_place, year, wrong, beside, UNKNOWN), (place, year - 3, right, beside, UNKNOWN),
    ])  # fmt: skip
    cells = [f"{column}: {cell}", *[f"{filler}: {other_cell}"] * world.random.randint(0, 1)]
    row = [f"Year: {when}", *world.random.sample(cells, len(cells))]
    if world.chance(0.3):
        years = sorted([(when, cell), (when + world.random.choice([-1, 1]), other_cell)])
        row = [f"Measure: {column}", *(f"{header}: {value}" for header, value in years)]
    verb = world.pick(["stood at", "came to", "totalled", "reached"])
    claim = f"{topic.replace(pattern, place)} {verb} {right} in {year}"
    if world.chance(0.3):
        claim = f"{place} reported {column.lower()} of {right} in {year}"
    return case(claim, label, [("; ".join([f"{key}: {name}", *row]), label)])


def sister_body(world: World) -> Example:
    """A fact about one of a town's bodies, against the same said of another."""
    town, branches = world.named("{t}"), world.catalogue["frames"]["branches"]
    one, other = (f"{town} {branch}" for branch in world.random.sample(branches, 2))
    fact = world.fact(world.pick(["venue", "company"]), one)
    strange = world.pick([fact.proof, fact.disproof]).replace(one, other)
    said = [(strange, UNKNOWN)] * 3 + [(fact.disproof, NO), (fact.proof, YES)]
    return one_of(world, fact.statement, *said)


def pronoun(world: World) -> Example:
    """A fact about a person, against a pronoun that stands for them or for someone else."""
    subject, other = world.named("{p}"), world.named("{p}")
    fact, named = world.fact("person", subject), world.pick([subject, other])
    opening = world.fact("person", named)
    if opening.question.replace(named, subject) == fact.question:
        return pronoun(world)
    label = YES if named == subject else UNKNOWN
    text = f"{opening.proof} {world.pick(['He', 'She'])} {fact.predicate}"
    return case(fact.statement, label, [(text, label)])


def some_or_all(world: World) -> Example:
    """A claim about all, some or none of a group, against another such quantity."""
    group, deed = world.row("shares")
    group = world.named(group)
    every = f"{world.pick(['all the', 'all of the', 'every one of the'])} {group} {deed}"
    some = f"{world.pick(['some', 'several', 'many'])} of the {group} {deed}"
    none = f"{world.pick(['none', 'not one'])} of the {group} {deed}"
    limit = world.pick(["only some", "only a few", "all but two", "not all"])
    few = f"{limit} of the {group} {deed}"
    claim, options = world.random.choice([
        *[(every, [(some, UNKNOWN), (few, NO), (f"each of the {group} {deed}", YES)])] * 2,
        (some, [(every, YES), (none, NO)]),
        (none, [(some, NO), (f"no {group} {deed}", YES)]),
    ])  # fmt: skip
    return one_of(world, claim, *options)


def rank(world: World) -> Example:
    """A claim of a place in a ranking, against the same place, another or a vague one."""
    kind, noun = world.random.choice([("town", "town"), ("company", "employer"), ("team", "club")])
    subject, where = world.subject(kind), world.named("{c}")
    same = world.random.choice([("largest", "biggest"), ("oldest",), ("richest", "wealthiest")])
    claimed, other = world.random.sample(ORDINALS, 2)

    def said(place: str, top: str = "the", plural: str = "") -> str:
        return f"{subject} is {top} {place}{world.pick(same)} {noun}{plural} in {where}"

    options = [(said(claimed), YES), (said(other), NO), (said("", "one of the", "s"), UNKNOWN)]
    return one_of(world, said(claimed), *options)


def order_of_events(world: World) -> Example:
    """A claim that one event came before or after another, against the date of each."""
    kind, predicate, _, *wordings = world.row("dates")
    subjects, first = [world.subject(kind), world.subject(kind)], world.day()
    gap = world.random.choice([-1, 1]) * world.random.randint(800, 9000)
    days = [first, first + dt.timedelta(gap)]
    said: list[Said] = [
        (world.pick([*wordings, "{s} " + predicate]).format(s=name, d=world.when(day)), UNKNOWN)
        for name, day in zip(subjects, days, strict=True)
    ]
    word = world.pick(["before", "after", "earlier than", "later than"])
    claim = f"{subjects[0]} {predicate.format(d=word)} {subjects[1]}"
    label = YES if (days[0] < days[1]) == word.startswith(("before", "earlier")) else NO
    world.random.shuffle(said)
    if world.chance(0.15):
        return case(claim, UNKNOWN, said[:1])
    if not world.chance(0.5):
        said = [(f"{said[0][0]}. {said[1][0]}".replace("..", "."), label)]
    return case(claim, label, said)


def attributed(world: World) -> Example:
    """A fact "according to" a record, which supports it, or to hearsay, which does not."""
    fact, (kind, label) = world.fact(), world.random.choice([("records", YES), ("talk", UNKNOWN)])
    frame = world.pick(["According to {0}, {1}", "{1}, according to {0}"])
    return case(fact.statement, label, [(frame.format(world.frame(kind), fact.clause), label)])


def undecided(world: World) -> Example:
    """A claim that a decision was taken, against word that it is still awaited."""
    kind, _, past, participle, thing, _, same, _ = world.row("events", "council")
    subject, when = world.subject(kind), world.frame("soon")
    return one_of(
        world,
        f"{subject} {world.pick([past, f'has {participle}'])} {thing}",
        *[(world.frame("awaited").format(s=subject, o=thing, w=when), NO)] * 3,
        (f"{subject} {same}, and will review the decision {when}", YES),
        (f"{subject} has discussed {thing}", UNKNOWN),
    )


NEAR_MISSES: Kinds = {
    other_year: 8, table_row: 9, sister_body: 3, pronoun: 2.5, some_or_all: 2, rank: 2,
    order_of_events: 5, attributed: 2.5, undecided: 2.5,
}  # fmt: skip
