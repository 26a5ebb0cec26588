"""Real claims with their evidence swapped, halved or changed, so that the label is known."""

import random
import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from os.path import commonprefix
from typing import Any

from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.verdicts import Verdict
from engine.language.compare import compare
from engine.language.quantities import find_values
from engine.language.words import FUNCTION_WORDS, content_words, coverage, name_stems, stems
from training.data.examples import Example, fold_of
from training.generate.invented import NO, UNKNOWN, YES, case
from training.generate.world import World

DETAILS = (
    " together with {p}", " after a dispute with {f} Group", " during a visit to {t}",
    ", which angered {p}", " and later moved to {t}", ", the first of its kind in {c}",
)  # fmt: skip


class Neighbours:
    """Finds other claims' evidence that shares a claim's words, as a search would."""

    def __init__(self, examples: Sequence[Example]) -> None:
        unique = {item.text: item for example in examples for item in example.claim.evidence}
        self.documents = [item for item in unique.values() if len(item.text.split()) < 90]
        self.index = sqlite3.connect(":memory:")
        self.index.execute("CREATE VIRTUAL TABLE words USING fts5(text, tokenize=porter)")
        rows = ((n, f"{item.title} {item.text}") for n, item in enumerate(self.documents))
        self.index.executemany("INSERT INTO words(rowid, text) VALUES (?, ?)", rows)

    def near(self, example: Example, count: int, *, same_title: bool) -> tuple[Document, ...]:
        """Up to `count` such passages, none of which says what the example's own evidence does."""
        given = example.claim.evidence
        query = " OR ".join(f'"{word}"' for word in content_words(example.claim.text)) or '""'
        rows = self.index.execute("SELECT rowid FROM words(?) ORDER BY rank LIMIT 30", [query])
        near = [
            replace(item, id=f"near-{number}")
            for (number,) in rows
            for item in [self.documents[number]]
            if all(coverage(item.text, known.text) < 0.6 for known in given)
            and not (given and coverage(example.claim.text, f"{item.question} {item.text}") > 0.5)
            and (same_title or not item.title or all(item.title != known.title for known in given))
        ]
        return tuple(near[:count])


def with_evidence(example: Example, evidence: Sequence[Document], **changes: Any) -> Example:
    """The example with other evidence, and with any other fields changed."""
    return replace(example, claim=replace(example.claim, evidence=tuple(evidence)), **changes)


def swapped(example: Example, neighbours: Sequence[Document]) -> Example:
    """The example with others' evidence in place of its own, and so undecided."""
    stances = {item.id: UNKNOWN for item in neighbours}
    return with_evidence(example, neighbours, label=UNKNOWN, stances=stances, rationale=())


def untitled(example: Example) -> Example | None:
    """One sentence as someone would paste it, where only its title said whom it is about."""
    if len(example.claim.evidence) != 1 or example.label is UNKNOWN:
        return None
    (item,) = example.claim.evidence
    name = stems(item.title.split(" (")[0])
    if not name or name <= stems(item.text) or not name <= stems(example.claim.text):
        return None
    return with_evidence(example, [replace(item, title="")], source="untitled")


def _reworded(example: Example, text: str, label: Verdict) -> Example:
    evidence = example.claim.evidence
    stances = {evidence[0].id: label} if len(evidence) == 1 else {}
    return replace(example, claim=replace(example.claim, text=text), label=label, stances=stances)


def alter(world: World, examples: Sequence[Example]) -> Iterator[Example]:
    """At most one alteration of each supported claim, and compounds of claims on one subject."""
    supported = [example for example in examples if example.label is YES and example.claim.evidence]
    for example in supported:
        other = world.random.choice(supported)
        options = [
            _changed_number(world, example),
            _changed_name(example, other),
            _added_detail(world, example) if world.chance(0.5) else None,
            _reported(world, example) if world.chance(0.5) else None,
        ]
        if found := [option for option in options if option]:
            yield replace(world.random.choice(found), source="altered", fold=example.fold)
    yield from _compounds(world, examples)


def _evidence_text(example: Example) -> str:
    return " ".join(item.text for item in example.claim.evidence)


def _changed_number(world: World, example: Example) -> Example | None:
    text = example.claim.text
    for value in find_values(text):
        digits = re.search(r"\d+", value.text)
        if digits and not value.is_bound and value.text in _evidence_text(example):
            old = int(digits[0])
            year = value.kind == "date"
            new = old + world.random.randint(1, 9) if year else old * 2 + world.random.randint(1, 5)
            changed = value.text.replace(digits[0], str(new), 1)
            return _reworded(example, text[: value.start] + changed + text[value.end :], NO)
    return None


def _changed_name(example: Example, other: Example) -> Example | None:
    name, stranger = (item.claim.evidence[0].title.split(" (")[0] for item in (example, other))
    known = stems(f"{name} {_evidence_text(example)}")
    if name and stranger and example.claim.text.startswith(name) and not stems(stranger) & known:
        return _reworded(example, example.claim.text.replace(name, stranger), UNKNOWN)
    return None


def _added_detail(world: World, example: Example) -> Example:
    detail = world.named(world.pick(DETAILS))
    return _reworded(example, f"{example.claim.text.rstrip(' .')}{detail}.", UNKNOWN)


def _clause(text: str) -> str:
    first, space, rest = text.rstrip(" .").partition(" ")
    return (first.lower() if first.lower() in FUNCTION_WORDS else first) + space + rest


def _reported(world: World, example: Example) -> Example:
    kind, label = world.random.choice([("vouched", YES), ("unproven", UNKNOWN), ("debunked", NO)])
    text = world.frame(kind).format(x=_clause(example.claim.text))
    return case(example.claim.text, label, [(text, label)])


def _compounds(world: World, examples: Sequence[Example]) -> Iterator[Example]:
    by_title = defaultdict(list)
    for example in examples:
        if len(example.claim.evidence) == 1 and example.claim.evidence[0].title:
            by_title[example.claim.evidence[0].title].append(example)
    for group in by_title.values():
        for true in (example for example in group if example.label is YES):
            other = world.random.choice(group)
            said = f"{true.claim.evidence[0].title} {_evidence_text(true)}"
            if len(stems(other.claim.text) - stems(said)) < 2 or other.claim == true.claim:
                continue
            if coverage(_evidence_text(other), said) > 0.5 or _has_figures(other.claim.text, said):
                continue
            evidence = [true.claim.evidence[0], replace(other.claim.evidence[0], id="given-2")]
            label = other.label
            if world.chance(0.3):
                evidence, label = evidence[:1], UNKNOWN
            texts = world.random.sample([true.claim.text, other.claim.text], 2)
            stances = {"given-1": UNKNOWN, "given-2": NO if label is NO else UNKNOWN}
            claim = Claim(join_claims(*texts), tuple(evidence))
            yield Example("altered", claim, label, stances, fold=true.fold)


def _has_figures(claim: str, text: str) -> bool:
    return any(not comparison.is_literal for comparison in compare(claim, text))


def join_claims(first: str, second: str) -> str:
    """Joins two claims with "and", without repeating a name that both start with."""
    shared = commonprefix([first.split(), second.split()])  # noqa: RUF071  Word by word.
    subject = next((n for n, word in enumerate(shared) if word[0].islower()), 0)
    if subject and shared[subject - 1].lower() not in FUNCTION_WORDS and shared[subject].isalpha():
        return f"{first.rstrip(' .')} and {' '.join(second.split()[subject:])}"
    return f"{first.rstrip(' .')}, and {_clause(second)}."


def partly_supported(world: World, rows: Sequence[dict[str, Any]]) -> Iterator[Example]:
    """A sentence against all of its atomic facts, or against all but those with one detail.

    For the reasoners, the facts are also strewn among others on the subject, as on a long page.
    """
    on_subject = defaultdict[object, list[str]](list)
    for row in rows:
        on_subject[row.get("group")] += row["subclaims"]
    for row in rows:
        claim, facts = row["claim"], row["subclaims"]
        if len(facts) < 2 or coverage(claim, " ".join(facts)) < 0.9:
            continue
        label, detail = YES, ""
        if world.chance(0.55):
            detail = world.pick(sorted(name_stems(claim) or stems(claim)))
            facts, label = [fact for fact in facts if detail not in stems(fact)], UNKNOWN
        if facts:
            example = case(claim, label, [(" ".join(facts), label)])
            example = replace(example, source="partial", fold=fold_of(row.get("group") or claim))
            yield example
            if example.fold != "encoder" and row.get("group"):
                yield _strewn(example, facts, on_subject[row["group"]], detail)


def _strewn(example: Example, facts: Sequence[str], others: Sequence[str], detail: str) -> Example:
    chooser = random.Random(example.claim.text)
    allowed = [text for text in others if text not in facts and detail not in stems(text)]
    texts = [*facts, *chooser.sample(allowed, min(len(allowed), 14))]
    chooser.shuffle(texts)
    page = "\n\n".join(" ".join(texts[start : start + 3]) for start in range(0, len(texts), 3))
    return with_evidence(example, [Document.plain(page, id="given-1")], source="strewn", stances={})
