"""Prompts and answers for the decomposer's two tasks: splitting a claim and asking for a fact."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Any

from engine.language import splits
from engine.language.splits import ASK_PROMPT, ONE_PART, SEPARATOR, SPLIT_PROMPT
from engine.language.words import coverage, stems
from training.data.examples import read_rows
from training.data.mix import training_files
from training.generate.altered import join_claims
from training.generate.invented import change, ranking
from training.generate.questions import question_for
from training.generate.world import World, compound, sentence

PromptAndAnswer = tuple[str, str]

ASKS_FOR_FACT = re.compile(r"(?:What|When|Where|Who|Which|How)\b")
ABOUT_THE_CLAIM = re.compile(r"\b(?:claim|source|article|statement|post|video)\b", re.I)
MOST_A_PATTERN = 330
# An opening phrase, a defining "who", or a closing pair of nouns is a joint that joins no facts.
SEEMING_JOINT = re.compile(
    r"^(?:In|On|At|By|For|If|When|According|However|During|Since|After|Among)\b[^,]{0,40}, "
    r"|(?<=[a-z]) who |between [^,]+? and |(?<=\w) and (?=\w+\W*$)|\d, (?=\d{4})"
)


def prompts_and_answers(folders: Sequence[Path], seed: int, share: float) -> list[PromptAndAnswer]:
    """The decomposer's training examples, generated and from the sets. `share` thins them."""
    world = World(seed)
    found = [*_invented(world), *_written(world)]
    statements: list[str] = []
    for path in training_files(folders):
        rows = [row for row in read_rows(path) if row.get("label") or row.get("subclaims")]
        statements += (text for row in rows for text in row.get("subclaims") or [row["claim"]])
        found += _from_subclaims([row for row in rows if row.get("subclaims")])
        found += _from_questions([row for row in rows if row.get("questions")])
        found += _joined(world, [row["claim"] for row in rows if row.get("label")])
    found += _by_pattern(world, statements)
    return [pair for pair in found if world.chance(share)]


def _split(claim: str, statements: Sequence[str]) -> PromptAndAnswer:
    return SPLIT_PROMPT + claim, SEPARATOR.join(statements) if len(statements) > 1 else ONE_PART


def _invented(world: World) -> Iterator[PromptAndAnswer]:
    for _ in range(700):
        facts = world.facts(world.random.choice([2, 2, 2, 3, 4]))
        yield _split(compound(world, facts), [fact.statement for fact in facts])
        yield ASK_PROMPT + facts[0].statement, facts[0].question
    for _ in range(200):
        first, second = world.fact(), world.fact()
        claim = first.clause + world.pick([" and ", ", while ", ", but ", "; "]) + second.clause
        yield _split(sentence(claim), [first.statement, second.statement])
    for _ in range(260):
        topics = world.random.sample(world.catalogue["facts"]["topics"], 2)
        moves = world.random.sample(world.catalogue["facts"]["moves"], 2)
        periods = ["", "", f" in {world.day(1995).year}", " in {t}", " under {p}"]
        when = world.named(world.pick(periods))
        clauses = [f"{topic} {move}" for topic, move in zip(topics, moves, strict=True)]
        claim = sentence(world.pick([" and ", " and ", " but ", " while "]).join(clauses) + when)
        yield _split(claim, [sentence(clause + when) for clause in clauses])
        if world.chance(0.3):
            yield ASK_PROMPT + sentence(clauses[0] + when), f"How did {topics[0]} change{when}?"
    singles = [make(world).claim.text for make in (change, ranking) for _ in range(150)]
    singles += [world.fact().statement for _ in range(1200)]
    yield from (_split(claim, []) for claim in singles if splits.split_points(claim))


def _written(world: World) -> Iterator[PromptAndAnswer]:
    table = tomllib.loads((files("training.generate") / "splits.toml").read_text(encoding="utf-8"))
    for row in table["claims"]:
        for repeat in range(8 if "{" in row[0] else 4):
            claim, *rest = world.named("\n".join(row)).split("\n")
            statements = [statement or claim for statement in rest[::2]]
            yield _split(claim, statements)
            if repeat < 3:
                yield from zip([ASK_PROMPT + text for text in statements], rest[1::2], strict=True)


def _named(text: str, name: str) -> str:
    text = re.sub(r"^(?:He|She)\b", lambda _: name, text)
    return re.sub(r"^(?:His|Her)\b", lambda _: f"{name}'s", text)


def _from_subclaims(rows: Sequence[dict[str, Any]]) -> Iterator[PromptAndAnswer]:
    """The set's facts are finer than a checker needs, so only its plainer splits are taken."""
    for row in rows:
        claim, facts = row["claim"], row["subclaims"]
        name = str(row.get("group", "")).split(" (")[0]
        if name and (_named(claim, name) != claim or stems(name) & stems(claim)):
            claim = _named(claim, name)
            name = " ".join(word for word in name.split() if word in claim)
            facts = [_named(fact, name) for fact in facts] if name else facts
        facts = splits.tidy(claim, facts)
        if splits.is_whole_split(claim, facts) and len(facts) <= splits.split_points(claim) + 1:
            yield _split(claim, facts)


def _by_pattern(world: World, statements: Sequence[str]) -> Iterator[PromptAndAnswer]:
    used = Counter[int]()
    for statement in world.random.sample(statements, len(statements)):
        if (asked := question_for(statement)) and used[asked[0]] < MOST_A_PATTERN:
            used[asked[0]] += 1
            yield ASK_PROMPT + statement.replace(" .", "."), asked[1]


def _from_questions(rows: Sequence[dict[str, Any]]) -> Iterator[PromptAndAnswer]:
    """Of a fact-checker's questions, the one that asks for the claim's own fact."""
    for row in rows:
        claim = row["claim"]
        asked = [sentence(question.strip().rstrip(" ?.") + "?") for question in row["questions"]]
        fitting = [
            question
            for question in asked
            if ASKS_FOR_FACT.match(question)
            and not ABOUT_THE_CLAIM.search(question)
            and len(stems(question)) >= 3
            and coverage(question, claim) >= 0.7
            and coverage(claim, question) >= 0.4
        ]
        if fitting:
            yield ASK_PROMPT + claim, max(fitting, key=lambda question: coverage(claim, question))


def _joined(world: World, claims: Sequence[str]) -> Iterator[PromptAndAnswer]:
    """Real one-part claims joined in twos, which teaches the copying of hard words."""
    plain = [claim for claim in claims if not splits.split_points(claim) and len(claim) < 110]
    plain = [sentence(claim.strip().rstrip(" .")) for claim in plain if claim[0].isupper()]
    for first, second in list(pairwise(plain))[:: max(1, len(plain) // 110)]:
        if len(splits.tidy(joined := join_claims(first, second), [first, second])) == 2:
            yield _split(sentence(joined), [first, second])
    single = [
        claim
        for claim in claims
        if len(claim) > 70
        and splits.split_points(claim)
        and not splits.split_points(SEEMING_JOINT.sub(" ", claim))
    ]
    yield from (_split(claim, []) for claim in world.random.sample(single, min(len(single), 110)))
