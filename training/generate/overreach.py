"""Cases that the pair encoder takes for contradictions, and the reasoners must see are not."""

from engine.types import Verdict
from training.data.examples import Example
from training.generate.invented import NO, UNKNOWN, YES, Kinds, case, one_of
from training.generate.world import World

RECURRING = (
    "built",
    "recorded",
    "exported",
    "made",
    "laid",
    "spent",
    "had",
    "received",
    "sold",
    "scored",
)
BRANCHES = (
    "High School",
    "Primary School",
    "General Hospital",
    "Eye Hospital",
    "Golf Club",
    "Rugby Club",
)


def other_period(world: World) -> Example:
    """What was counted in one year says nothing of another."""
    while not (row := world.row("measures"))[4].startswith(RECURRING):
        pass
    kind, unit, least, most, predicate, _, *wordings = row
    subject, number, day = world.subject(kind), world.number(unit, least, most), world.day(1995)
    right, wrong = world.figure(unit, number), world.figure(unit, world.other_number(unit, number))
    other = day.year + world.random.choice([-7, -4, -2, -1, 1, 3])
    wordings = [wording.rstrip(".") for wording in (*wordings, "{s} " + predicate)]
    claimed = world.pick(wordings)

    def said(wording: str, figure: str, year: int) -> str:
        clause = wording.format(s=subject, n=figure)
        return world.pick([f"{clause} in {year}"] * 3 + [f"In {year}, {clause}"])

    options: list[tuple[str, int, Verdict]] = [
        (right, other, UNKNOWN),
        (right, other, UNKNOWN),
        (wrong, other, UNKNOWN),
        (right, day.year, YES),
        (wrong, day.year, NO),
    ]
    figure, year, label = world.random.choice(options)
    evidence = said(world.pick([claimed, *wordings]), figure, year)
    return case(said(claimed, right, day.year), label, [(evidence, label)])


def sister_body(world: World) -> Example:
    town = world.named("{t}")
    one, other = (f"{town} {branch}" for branch in world.random.sample(BRANCHES, 2))
    fact = world.fact("venue", one)
    strange = world.pick([fact.proof, fact.disproof]).replace(one, other)
    return one_of(
        world, fact.statement, (strange, UNKNOWN), (strange, UNKNOWN), (fact.disproof, NO)
    )


def some_or_all(world: World) -> Example:
    group, deed = world.row("shares")
    group = world.named(group)
    return one_of(
        world,
        f"all {world.pick(['the', 'of the'])} {group} {deed}",
        (f"{world.pick(['some', 'several', 'many'])} of the {group} {deed}", UNKNOWN),
        (f"only {world.pick(['some', 'a few'])} of the {group} {deed}", NO),
        (f"every one of the {group} {deed}", YES),
    )


OVERREACH: Kinds = {other_period: 4, sister_body: 1.5, some_or_all: 1}
