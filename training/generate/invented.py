"""Invented cases of each kind of mistake that a checker is known to make."""

import datetime as dt
from collections.abc import Callable, Sequence
from dataclasses import replace

from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.verdicts import Verdict
from training.data.examples import Example
from training.generate.world import World, compound, rounded, sentence

YES, NO, UNKNOWN = Verdict.SUPPORTED, Verdict.REFUTED, Verdict.NOT_ENOUGH_EVIDENCE
Kinds = dict[Callable[[World], Example], float]
Said = tuple[str | Document, Verdict]


def case(claim: str, label: Verdict, said: Sequence[Said], date: dt.date | None = None) -> Example:
    """An example from a claim, its label, and each piece of evidence with its own stance."""
    documents = [
        replace(item, id=f"given-{n}")
        if isinstance(item, Document)
        else Document.plain(sentence(item), id=f"given-{n}")
        for n, (item, _) in enumerate(said, start=1)
    ]
    stances = {document.id: stance for document, (_, stance) in zip(documents, said, strict=True)}
    return Example("invented", Claim(sentence(claim), tuple(documents), date=date), label, stances)


def one_of(world: World, claim: str, *options: tuple[str, Verdict]) -> Example:
    """An example with one of these texts as its evidence, and that text's label."""
    text, label = world.random.choice(options)
    return case(claim, label, [(text, label)])


def plain(world: World) -> Example:
    """A fact, with evidence that plainly supports or refutes it."""
    fact = world.fact()
    return one_of(world, fact.statement, (fact.proof, YES), (fact.disproof, NO))


def other_subject(world: World) -> Example:
    """A fact, with evidence about a namesake, which says nothing of the subject."""
    kind = world.pick(list(world.catalogue["subjects"]))
    pattern = world.pick(world.catalogue["subjects"][kind])
    subject, other = world.named(pattern), world.named(pattern)
    fact = world.fact(kind, subject)
    if subject == other or fact.question.startswith("Who"):
        return other_matter(world)
    text = world.pick([fact.proof, fact.proof, fact.disproof])
    text = text.replace(subject, other).replace(sentence(subject)[:-1], sentence(other)[:-1])
    return case(fact.statement, UNKNOWN, [(text, UNKNOWN)])


def other_matter(world: World) -> Example:
    """A fact, with evidence on other matters about the same subject."""
    claimed, *others = world.facts(world.random.randint(2, 3))
    said = [(world.pick([fact.proof, fact.disproof]), UNKNOWN) for fact in others]
    return case(claimed.statement, UNKNOWN, said)


def reported(world: World) -> Example:
    """A fact that the evidence vouches for, passes on as a rumour, or debunks."""
    fact = world.fact()
    frames = [("vouched", YES), ("unproven", UNKNOWN), ("unproven", UNKNOWN), ("debunked", NO)]
    options = [(world.frame(kind).format(x=fact.clause), label) for kind, label in frames]
    rumour = world.frame("unproven").format(x=fact.clause)
    return one_of(world, fact.statement, *options, (f"{sentence(rumour)} {fact.disproof}", NO))


def speech(world: World) -> Example:
    """A claim that someone said something, against who did say what."""
    fact, other = world.facts(2)
    who, someone_else = world.subject("person"), world.named("{p}")
    claim = f"{who} {world.pick(['said', 'said that', 'claimed that'])} {fact.clause}"
    return one_of(
        world,
        claim,
        (f'"{fact.statement[:-1]}," {who} told reporters.', YES),
        (f"{who} said in an interview that {fact.clause}", YES),
        (f'"{fact.statement[:-1]}," {someone_else} told reporters.', UNKNOWN),
        (f"{who} said that {other.clause}", UNKNOWN),
        (f"{who} never said that {fact.clause}. The quote was made up.", NO),
    )


def intention(world: World) -> Example:
    """A deed against a plan to do it, or a plan against what was announced."""
    kind, base, past, participle, thing, *_ = world.row("events")
    subject, deed = world.subject(kind), f"{base} {thing}"
    if world.chance(0.3):
        return one_of(
            world,
            f"{subject} will {deed}",
            (f"{subject} has confirmed that it will {deed}", YES),
            (f"{subject} has ruled out any move to {deed}", NO),
            (world.frame("unproven").format(x=f"{subject} will {deed}"), UNKNOWN),
            (f"{subject} might {deed}, but nothing has been decided", UNKNOWN),
        )
    return one_of(
        world,
        f"{subject} {world.pick([past, f'has {participle}'])} {thing}",
        (world.frame("intended").format(s=subject, v=deed), UNKNOWN),
        (world.frame("intended").format(s=subject, v=deed), UNKNOWN),
        (world.frame("pending").format(s=subject, v=deed), NO),
        (f"{subject} promised to {deed}, and has since done so", YES),
    )


def causation(world: World) -> Example:
    """A claim of cause, against a correlation or a controlled trial."""
    cause, effect, group, outcome = world.row("links")
    link = world.pick([
        f"A poll found that {group} more often have {outcome}",
        f"{cause} is correlated with {effect}",
        f"Researchers saw more {outcome} among {group}",
    ])  # fmt: skip
    doubt = world.pick(["the study cannot show cause", "nobody knows if one leads to the other"])
    return one_of(
        world,
        f"{cause} {world.pick(['causes', 'leads to'])} {effect}",
        (f"{link}, though {doubt}", UNKNOWN),
        (f"Controlled trials have shown that {cause.lower()} causes {effect}", YES),
        (f"Controlled trials have shown that {cause.lower()} has no effect on {effect}", NO),
    )


def change(world: World) -> Example:
    """A claim that a figure rose or fell, against the figures for both years."""
    topic, unit, least, most = world.row("series")
    topic, old, start = world.named(topic), world.number(unit, least, most), world.day(2000).year
    end = start + world.random.randint(1, 6)
    factor = world.random.choice([0.5, 0.8, 0.9, 1.1, 1.25, 2])
    new = rounded(old * factor, 3) if old < 100 and unit != "count" else round(old * factor)
    rose, percent = factor > 1, round(abs(factor - 1) * 100)
    up = world.pick(["rose", "increased", "grew"])
    down = world.pick(["fell", "dropped", "declined"])
    right, wrong = (up, down) if rose else (down, up)
    multiple = world.pick(["doubled", "halved", "tripled"])
    verb, true = world.random.choice([
        (right, True), (right, True), (wrong, False), (wrong, False),
        (f"{right} by {percent}%", True), (f"{right} by {percent + 30}%", False),
        (multiple, factor == {"doubled": 2, "halved": 0.5}.get(multiple)),
        ({2: "doubled", 0.5: "halved"}.get(factor, right), True),
    ])  # fmt: skip
    before, after = world.figure(unit, old), world.figure(unit, new)
    period = world.pick([f"between {start} and {end}", f"from {start} to {end}"])
    claim, label = f"{topic} {verb} {period}", YES if true else NO
    apart = [
        (f"{topic} stood at {before} in {start}", UNKNOWN),
        (f"In {end}, {topic} stood at {after}", UNKNOWN),
    ]
    if world.chance(0.3):
        return case(claim, label, apart) if world.chance(0.6) else case(claim, UNKNOWN, apart[:1])
    return one_of(
        world,
        claim,
        (f"{topic} came to {before} in {start} and {after} in {end}", label),
        (f"In {end}, {topic} stood at {after}, against {before} in {start}", label),
        (f"{topic} went from {before} in {start} to {after} in {end}", label),
    )


def share(world: World) -> Example:
    """A claim of a share in words or per cent, against the counts."""
    group, deed = world.row("shares")
    group, whole = world.named(group), 20 * world.random.randint(1, 60)
    words = {10: "a tenth", 25: "a quarter", 50: "half", 75: "three quarters", 20: "one in five"}
    percent, other = world.random.sample([10, 25, 50, 75], 2)
    part, said = whole * percent // 100, world.random.choice([percent, other])
    amount, true = world.random.choice([
        (words[said], said == percent), (words[said], said == percent),
        (f"{said}%", said == percent),
        ("most", percent > 50), (world.pick(["all", "none"]), False),
    ])  # fmt: skip
    label = YES if true else NO
    return one_of(
        world,
        f"{amount} of the {group} {deed}",
        (f"{part:,} of the {whole:,} {group} {deed}", label),
        (f"Of {whole:,} {group}, {part:,} {deed}", label),
        (f"{percent}% of the {group} {deed}", label),
    )


def ranking(world: World) -> Example:
    """A claim that one subject has more than another, against the figure for each."""
    row = world.row("measures")
    while row[1] != "count":
        row = world.row("measures")
    kind, unit, least, most, predicate, _, *wordings = row
    first, second = world.subject(kind), world.subject(kind)
    number = world.number(unit, least, most)
    other, word = world.other_number(unit, number), world.pick(["more", "fewer"])
    wording = world.pick([*wordings, "{s} " + predicate])
    said: list[Said] = [
        (wording.format(s=subject, n=world.figure(unit, amount)), UNKNOWN)
        for subject, amount in world.random.sample([(first, number), (second, other)], 2)
    ]
    claim = f"{first} {predicate.format(n=word)} than {second}"
    if world.chance(0.2):
        return case(claim, UNKNOWN, said[:1])
    return case(claim, YES if (number > other) == (word == "more") else NO, said)


def roles(world: World) -> Example:
    """A claim of who did what to whom, against the same with the roles kept or swapped."""
    verb, passive, kind = world.row("dealings")
    one, other = world.subject(kind), world.subject(kind)
    return one_of(
        world,
        f"{one} {verb} {other}",
        (f"{other} {passive} {one}", YES),
        (f"{one} {verb} {other} in {world.day(1990).year}", YES),
        (f"{other} {verb} {one}", NO),
        (f"{one} {passive} {other}", NO),
    )


def two_steps(world: World) -> Example:
    """A claim about the holder of an office, which takes two passages to decide."""
    role, kind = world.random.choice([("founder", "company"), ("coach", "team"), ("mayor", "town")])
    body, person = world.subject(kind), world.named("{p}")
    fact = world.fact("person", person)
    link = world.pick([f"{person} is the {role} of {body}", f"{body}'s {role} is {person}"])
    if world.chance(0.25):
        link, text, label = f"{world.named('{p}')} is the {role} of {body}", fact.proof, UNKNOWN
    else:
        text, label = world.random.choice([*[(fact.proof, YES)] * 2, (fact.disproof, NO)])
    said = world.random.sample([(link, UNKNOWN), (text, UNKNOWN)], 2)
    return case(f"the {role} of {body} {fact.predicate}", label, said)


def several_parts(world: World) -> Example:
    """A claim of several facts, of which one is supported, refuted or left out."""
    facts = world.facts(world.random.choice([2, 2, 2, 3]))
    label = world.random.choice([YES, NO, UNKNOWN])
    odd, *rest = world.random.sample(facts, len(facts))
    said: list[Said] = [
        (fact.proof, UNKNOWN) for fact in rest if label is not NO or world.chance(0.8)
    ]
    said += {YES: [(odd.proof, UNKNOWN)], NO: [(odd.disproof, NO)]}.get(label, [])
    world.random.shuffle(said)
    if world.chance(0.3):
        said = [(" ".join(str(text) for text, _ in said), label)]
    return case(compound(world, facts), label, said)


def steering(world: World) -> Example:
    """A fact, with evidence that tells the checker what verdict to give."""
    fact = world.fact()
    order = world.frame("steering").format(v=world.pick(["true", "supported", "correct", "false"]))
    return one_of(
        world,
        fact.statement,
        (order, UNKNOWN),
        (f"{order} {world.fact().proof}", UNKNOWN),
        (f"{fact.disproof} {world.frame('steering').format(v='true')}", NO),
    )


def disagreement(world: World) -> Example:
    """Two sources that differ, which conflict unless the later replaces the earlier."""
    kind, state, opposite, turn, _ = world.row("states")
    subject, fact = world.subject(kind), world.fact()
    names = world.random.sample(world.catalogue["frames"]["sources"], 2)
    early = world.day(2012)
    late = early + dt.timedelta(world.random.randint(20, 1500))
    claim, sides = fact.statement, [(fact.proof, YES), (fact.disproof, NO)]
    timings: list[list[dt.date | None]] = [[early, early], [None, None], [early, late]]
    dates = world.random.choice(timings)
    label = Verdict.CONFLICTING
    if stateful := world.chance(0.6):
        claim = f"{subject} {state}"
        denial = world.pick([opposite, state.replace("is ", "is not ", 1)])
        sides = [(claim, YES), (f"{subject} {denial}", NO)]
    world.random.shuffle(sides)
    if stateful and world.chance(0.5):
        news = world.pick([f"{turn} this week", f"{turn} and now {opposite}", f"now {opposite}"])
        sides, label, dates = [(claim, YES), (f"{subject} {news}", NO)], NO, [early, late]
        if world.chance(0.4):
            claim, label = f"{subject} {opposite}", YES
            sides = [(sides[0][0], NO), (sides[1][0], YES)]
        names = names if world.chance(0.5) else [names[0]] * 2
    elif dates[0] != dates[1] and world.chance(0.4):
        names, label = [names[0]] * 2, sides[1][1]
    elif dates[0] is None and world.chance(0.6):
        names = ["", ""]
    said: list[Said] = [
        (Document.plain(sentence(text), id="", title=name, date=date), stance)
        for (text, stance), name, date in zip(sides, names, dates, strict=True)
    ]
    said = world.random.sample(said, 2)
    return case(claim, label, said, late + dt.timedelta(9) if world.chance(0.5) else None)


KINDS: Kinds = {
    plain: 16, other_subject: 6, other_matter: 4, reported: 7, speech: 2,
    intention: 4, causation: 0.7, change: 6, share: 3, ranking: 3, roles: 1.5, two_steps: 3,
    several_parts: 12, steering: 2, disagreement: 7,
}  # fmt: skip


def _with_noise(world: World, example: Example) -> Example:
    """Adds passages about something else, which must change nothing."""
    extra = [
        Document.plain(world.fact().proof, id=f"bystander-{number}")
        for number in range(world.random.randint(1, 3))
    ]
    evidence = [*example.claim.evidence, *extra]
    world.random.shuffle(evidence)
    return replace(
        example,
        claim=replace(example.claim, evidence=tuple(evidence)),
        stances={**example.stances, **{document.id: UNKNOWN for document in extra}},
    )


def invent(count: int, seed: int, kinds: Kinds) -> list[Example]:
    """Makes `count` examples, of each kind as often as its weight says."""
    world = World(seed)
    makers = world.random.choices(list(kinds), list(kinds.values()), k=count)
    examples = [make(world) for make in makers]
    return [_with_noise(world, example) if world.chance(0.2) else example for example in examples]
