"""Invented subjects and figures, and facts about them in several wordings."""

import datetime as dt
import math
import random
import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

from engine.language.dates import MONTHS
from engine.language.vocabulary import NUMBER_WORDS

ONSETS = (
    "Al Bel Cor Dun El Far Gil Hal Is Jar Kin Lor Mor Ned Os Pel Quen Ros Sil Tre Ul Vel Wyn Zar"
)
ENDINGS = {
    "t": "ton wick by ford mouth stead haven burg mere combe ville gate",
    "c": "ania ovia esia istan land mark uria",
    "f": "son ez ini ova ley berg ard oglu",
}
FIRST_NAMES = "Ana Boris Chloe Dev Emeka Fatima Goran Hana Ivo Jun Keira Luis Mona Nils Priya Sam"
UNITS = {
    "count": [("", 1.0)],
    "share": [("%", 1.0), (" percent", 1.0), (" per cent", 1.0)],
    "length": [(" metres", 1.0), (" km", 1e3), (" kilometres", 1e3), (" miles", 1609.344)],
    "area": [(" hectares", 1.0), (" acres", 0.4046856)],
    "mass": [(" kg", 1.0), (" tonnes", 1e3)],
    "time": [(" months", 1.0), (" years", 12.0)],
}
CURRENCIES = [("$", " dollars"), ("€", " euros"), ("£", " pounds")]


def sentence(text: str) -> str:
    """The text with a capital and a full stop."""
    return text[0].upper() + text[1:] + ("" if text[-1] in '.?"' else ".")


def rounded(number: float, digits: int) -> float:
    """The number to so many significant digits."""
    return float(f"{number:.{digits}g}")


@dataclass(frozen=True)
class Fact:
    """A subject and a predicate, with evidence for it and evidence against it."""

    subject: str
    predicate: str
    question: str
    proof: str
    disproof: str

    @property
    def clause(self) -> str:
        """The subject and the predicate, to go inside a sentence."""
        return f"{self.subject} {self.predicate}"

    @property
    def statement(self) -> str:
        """The fact as a sentence."""
        return sentence(self.clause)


class World:
    """A seeded source of invented names, figures and facts, from catalogue.toml."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        catalogue = (files("training.generate") / "catalogue.toml").read_text(encoding="utf-8")
        self.catalogue: dict[str, Any] = tomllib.loads(catalogue)
        self.currency = CURRENCIES[0]

    def chance(self, probability: float) -> bool:
        """True with this probability."""
        return self.random.random() < probability

    def pick(self, options: Sequence[str]) -> str:
        """One of the options."""
        return self.random.choice(options)

    def frame(self, kind: str) -> str:
        """One of the catalogue's sentence frames of this kind."""
        return self.pick(self.catalogue["frames"][kind])

    def row(self, table: str, kind: str = "") -> list[Any]:
        """A row of a table of facts, on this kind of subject if given. Empty if there is none."""
        rows = [row for row in self.catalogue["facts"][table] if kind in ("", row[0])]
        return list(self.random.choice(rows)) if rows else []

    def named(self, pattern: str) -> str:
        """Fills in a town for {t}, a country for {c}, a surname for {f} and a person for {p}."""
        names = {
            key: self.pick(ONSETS.split()) + self.pick(endings.split())
            for key, endings in ENDINGS.items()
        }
        return pattern.format(p=f"{self.pick(FIRST_NAMES.split())} {names['f']}", **names)

    def subject(self, kind: str) -> str:
        """The name of a subject of this kind, such as a company."""
        return self.named(self.pick(self.catalogue["subjects"][kind]))

    def number(self, kind: str, least: float, most: float) -> float:
        """A number in the range, even on a log scale. It also draws the currency for `figure`."""
        self.currency = self.random.choice(CURRENCIES)
        number = math.exp(self.random.uniform(math.log(least), math.log(most)))
        if kind == "share":
            return round(number, self.random.choice([0, 1]))
        return round(rounded(number, self.random.choice([2, 2, 3, 7])))

    def other_number(self, kind: str, number: float) -> float:
        """A number of the same kind that plainly differs from this one."""
        factors = [0.4, 0.6, 0.75, 1.3, 1.6]
        factors += [] if kind == "share" else [3, 10, 1000, 0.1, 0.001]
        others = {round(rounded(number * factor, 3)) for factor in factors} - {0, round(number)}
        return self.random.choice(sorted(n for n in others if kind != "share" or n < 100) or [9])

    def figure(self, kind: str, number: float, *, roughly: bool = False) -> str:
        """Writes the number in any unit and scale in which it stays exact, or near if `roughly`."""
        units = UNITS.get(kind, [("", 1.0)])
        if kind != "share":
            exact = [u for u in units if roughly or rounded(number / u[1], 3) == number / u[1]]
            units = [unit for unit in exact if number >= unit[1]] or units[:1]
        unit, size = self.random.choice(units)
        amount = rounded(number / size, 2) if roughly else number / size
        written = f"{amount:,.10g}" if amount < 1e9 else f"{amount:,.0f}"
        if amount >= 1e6 and rounded(amount, 3) == amount and self.chance(0.75):
            scale, word = (1e9, " billion") if amount >= 1e9 else (1e6, " million")
            written = f"{amount / scale:g}{word}"
        elif kind == "count" and amount <= 20 and amount % 1 == 0 and self.chance(0.5):
            written = list(NUMBER_WORDS)[int(amount)]
        if kind == "money":
            return self.currency[0] + written if self.chance(0.7) else written + self.currency[1]
        return written + unit

    def claimed_figure(self, kind: str, number: float) -> tuple[str, float]:
        """A true way to claim the number, and a number that would make that claim false."""
        low = rounded(number * self.random.uniform(0.6, 0.92), 2)
        high = rounded(number * self.random.uniform(1.1, 1.5), 2)
        low, high = (round(low), round(high)) if kind == "count" else (low, high)
        style = self.random.randrange(7) if 0 < low < number < high else 0
        below, above = round(low * 0.8 - 0.5), round(high * 1.2 + 0.5)
        if style == 1:
            return f"{self.pick(['more than', 'over', 'at least'])} {self.figure(kind, low)}", below
        if style == 2:
            less = "fewer than" if kind == "count" else "less than"
            return f"{self.pick([less, 'under', 'at most'])} {self.figure(kind, high)}", above
        if style == 3:
            ends = f"{self.figure(kind, low)} and {self.figure(kind, high)}"
            return f"between {ends}", self.random.choice([below, above])
        if style == 4:
            hedge = self.pick(["about", "around", "roughly"])
            return f"{hedge} {self.figure(kind, number, roughly=True)}", above * 1.0
        return self.figure(kind, number), self.other_number(kind, number)

    def day(self, first_year: int = 1850) -> dt.date:
        """A day from that year on."""
        start = dt.date(first_year, 1, 1)
        return start + dt.timedelta(self.random.randrange((dt.date(2025, 12, 1) - start).days))

    def when(self, day: dt.date, *, to_the_day: bool = False) -> str:
        """The day in one of its wordings, or perhaps just its year unless `to_the_day`."""
        month = MONTHS[day.month - 1]
        forms = f"{day.day} {month} {day.year}", f"{month} {day.day}, {day.year}", day
        exact = [f"on {form}" for form in forms]
        return self.pick(exact + ([] if to_the_day else [f"in {day.year}"] * 4))

    def fact(self, kind: str = "", subject: str = "") -> Fact:
        """A fact about this subject, or a new one of this kind or of any."""
        makers = {"measures": self._measure, "dates": self._date, "names": self._name}
        makers["events"] = self._event
        tables = ["measures", "measures", "dates", "names", "events", "events"]
        while not (row := self.row(table := self.pick(tables), kind)):
            pass
        return makers[table](row, subject)

    def facts(self, count: int) -> list[Fact]:
        """Facts about one subject, each on another matter."""
        kind = self.pick(["company", "person", "venue", "country", "town", "structure", "team"])
        subject, facts = self.subject(kind), dict[str, Fact]()
        while len(facts) < count:
            fact = self.fact(kind, subject)
            facts.setdefault(fact.question, fact)
        return list(facts.values())

    def _measure(self, row: list[Any], subject: str) -> Fact:
        kind, unit, least, most, predicate, question, *wordings = row
        number = self.number(unit, least, most)
        claimed, wrong = self.claimed_figure(unit, number)
        values = claimed, self.figure(unit, number), self.figure(unit, wrong)
        return self._fact(subject or self.subject(kind), predicate, question, wordings, values)

    def _date(self, row: list[Any], subject: str) -> Fact:
        kind, predicate, question, *wordings = row
        day, gap = self.day(), self.random.randint(2, 12)
        century = day.year // 100 + 1
        claimed, shift = self.random.choice([
            *[(f"in {day.year}", self.random.choice([-gap, gap, 1]))] * 3,
            (f"in {MONTHS[day.month - 1]} {day.year}", self.random.choice([0.3, -0.4, gap])),
            (self.when(day, to_the_day=True), self.random.choice([0.02, 0.3, -gap])),
            (f"before {day.year + gap}", gap + 3),
            (f"after {day.year - gap}", -gap - 3),
            (f"in the {day.year // 10 * 10}s", -10 - gap if day.year // 10 != 190 else -20),
            (f"in the {century}{'st' if century == 21 else 'th'} century", -110),
        ])  # fmt: skip
        wrong = day + dt.timedelta(round(shift * 366))
        precise = any(month in claimed for month in MONTHS) or "-" in claimed
        values = claimed, self.when(day, to_the_day=precise), self.when(wrong, to_the_day=precise)
        return self._fact(subject or self.subject(kind), predicate, question, wordings, values)

    def _name(self, row: list[Any], subject: str) -> Fact:
        kind, pattern, predicate, question, *wordings = row
        name = other = self.named(pattern)
        while other == name:
            other = self.named(pattern)
        values = name, name, other
        return self._fact(subject or self.subject(kind), predicate, question, wordings, values)

    def _event(self, row: list[Any], subject: str) -> Fact:
        kind, base, past, participle, thing, question, same, opposite = row
        subject = subject or self.subject(kind)
        did = [f"{past} {thing}", f"has {participle} {thing}"]
        did_not = [f"did not {base} {thing}", f"never {past} {thing}"]
        tail = self.pick(["", "", " on Thursday", ", records show", " last week"])
        proof = sentence(f"{subject} {self.pick([*did, same, same])}{tail}")
        disproof = sentence(f"{subject} {self.pick([*did_not, opposite, opposite])}")
        if self.chance(0.2):
            return Fact(subject, did_not[0], question.format(s=subject), disproof, proof)
        return Fact(subject, self.pick(did), question.format(s=subject), proof, disproof)

    def _fact(
        self,
        subject: str,
        predicate: str,
        question: str,
        wordings: list[str],
        values: tuple[str, str, str],
    ) -> Fact:
        def fill(wording: str, value: str) -> str:
            return re.sub(r"\{[nd]\}", lambda _: value, wording).format(s=subject)

        claimed, right, wrong = values
        proof, disproof = (
            sentence(fill(self.pick([*wordings, "{s} " + predicate]), value))
            for value in (right, wrong)
        )
        return Fact(subject, fill(predicate, claimed), question.format(s=subject), proof, disproof)


def compound(world: World, facts: Sequence[Fact]) -> str:
    """Joins facts about one subject in one of the ways that a reporter would."""
    first, *middle, last = facts
    subject, rest = first.subject, ", ".join(fact.predicate for fact in [first, *middle])
    personal = first.subject.split()[0] in [*FIRST_NAMES.split(), "Dr", "Senator"]
    which, it = ("who", world.pick(["he", "she"])) if personal else ("which", "it")
    others = " and ".join(fact.predicate for fact in [*middle, last])
    forms = [
        *[f"{subject} {rest}{world.pick(['', '', ','])} and {last.predicate}"] * 4,
        f"{subject}, {which} {first.predicate}, {others}",
        f"{subject} {rest}{world.pick([', but ', ' but ', f', and {it} '])}{last.predicate}",
        f"{subject} {rest}. {it.title()} {last.predicate}",
    ]
    if first.predicate.startswith("was "):
        forms += [f"{first.predicate[4:]}, {subject} {others}"]
        forms += [f"{subject}, {first.predicate[4:]}, {others}"]
    return sentence(world.pick(forms))
