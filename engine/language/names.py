"""Works out whom "she", "it" and a bare surname stand for in each sentence of a text.

Nothing is said where more than one name would fit, or inside quotation marks.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from engine.domain.text import Annotation, rendered
from engine.language.pronouns import IMPERSONAL, PERSONAL
from engine.language.quotes import is_quoted, outside_quotations
from engine.language.words import NAME, names

TITLES = {
    **dict.fromkeys(["Mr", "Sir", "Lord", "King"], "he"),
    **dict.fromkeys(["Ms", "Mrs", "Miss", "Dame", "Lady", "Queen"], "she"),
    **dict.fromkeys(
        "Dr Prof Professor Mayor Minister President Senator Governor Councillor Judge Chief "  # noqa: SIM905
        "Chancellor Secretary Prime Captain Coach Director".split(),
        "",
    ),
}
ABBREVIATED_TITLE = re.compile(r"\b(Mr|Mrs|Ms|Dr|Prof)\.")
NO_PERSON = re.compile(
    r"\b(?:Council|Company|Group|Bank|Party|University|College|School|Hospital|Museum|Library"
    r"|Road|Street|Bridge|Park|City|County|Ministry|Department|Office|Agency|Authority|Union"
    r"|Club|Ltd|Inc|Airport|Station|Hall|House|Centre|Center|States|Kingdom|River|Valley|Bay"
    r"|Times|News|Act|Foods|Energy|Motors|Airways|Trust|Board|Court|Police|United|New|North"
    r"|South|East|West)\b"
)
PLACE_FOLLOWS = re.compile(r"\b(?:[Ii]n|[Aa]t|[Tt]he|[Oo]n|near|across|from) $")
# What a sentence opens with, up to its verb.
SUBJECT = re.compile(
    r"(?:[^,]{0,40}, )??(?P<subject>(?:[Tt]he (?:[\w'’-]+ ){0,4}?[\w-]+"
    r"|[A-Z][\w-]+(?: [A-Z][\w-]+)*))"
    r"(?:, [^,]+,)? (?:is|are|was|were|has|have|had|will|said|says|[a-z]+ed|built|sold"
    r"|won|lost|cost|rose|fell|grew|spent|made|took|holds?|runs?|employs?|stands?)\b"
)


@dataclass
class _Mentions:
    """Everyone named so far with their pronoun, and who and what the last sentences were about."""

    pronouns: dict[str, str] = field(default_factory=dict)
    recent: list[str] = field(default_factory=list)
    thing: str = ""

    def known_as(self, titles: Sequence[str], name: str) -> list[str]:
        """Those who may be meant. "Mrs Voss" is nobody's name until they are known to be "she"."""
        pronoun = next(filter(None, map(TITLES.get, titles)), "")
        return [
            person
            for person, known in self.pronouns.items()
            if name == person or (name == person.split()[-1] and pronoun in ("", known))
        ]

    def people_in(self, text: str) -> list[str]:
        found = []
        for match in NAME.finditer(text := ABBREVIATED_TITLE.sub(r"\1", text)):
            said = "".join(names(match[0])).split()
            titles = [word for word in said if word in TITLES]
            name = " ".join(word for word in said if word not in TITLES)
            is_place = PLACE_FOLLOWS.search(text[: match.start()]) or match[0][:4] == "The "
            if len(known := self.known_as(titles, name)) == 1:
                name = known[0]
            elif not name or len(said) < 2 or is_place or NO_PERSON.search(name):
                continue
            elif " " not in name:
                name = " ".join(said)
            found.append(name)
            self.pronouns[name] = self.pronouns.get(name) or TITLES.get(said[0], "")
        return list(dict.fromkeys(found))

    def person(self, pronoun: str) -> str:
        fitting = [name for name in self.recent if self.pronouns[name] in ("", pronoun)]
        certain = [name for name in fitting if self.pronouns[name]]
        if len(chosen := certain or fitting) != 1:
            return ""
        self.pronouns[chosen[0]] = pronoun
        return chosen[0]


def resolve_names(sentences: Sequence[str]) -> Iterator[tuple[Annotation, ...]]:
    """The annotations of each sentence, from what the sentences before it have established."""
    mentions = _Mentions()
    for written in sentences:
        sentence = re.sub(r"\s", " ", written)
        found = [*_surnames(sentence, mentions), *_person(sentence, mentions)]
        annotations = tuple(outside_quotations(sentence, [*found, *_thing(sentence, mentions)]))
        people = mentions.people_in(sentence := rendered(sentence, annotations))
        mentions.recent = people or mentions.recent
        if opening := SUBJECT.match(sentence):
            is_person = any(name in opening["subject"] for name in people)
            mentions.thing = "" if is_person else opening["subject"]
        elif people:
            mentions.thing = ""
        yield annotations


def _surnames(sentence: str, mentions: _Mentions) -> Iterator[Annotation]:
    for match in NAME.finditer(ABBREVIATED_TITLE.sub(r"\1_", sentence)):
        *titles, surname = [word.removesuffix("_") for word in match[0].split()]
        if surname == "I":  # The pronoun, even after a name that ends in the numeral.
            continue
        known = mentions.known_as(titles, surname)
        if len(known) == 1 and set(titles) <= TITLES.keys() and known[0].split()[0] not in titles:
            yield Annotation(match.end() - len(surname), match.end(), "name", known[0])


def _person(sentence: str, mentions: _Mentions) -> Iterator[Annotation]:
    found = PERSONAL.search(sentence)
    if (
        not found
        or is_quoted(sentence, found.start())
        or mentions.people_in(sentence[: found.start()])
    ):
        return
    if name := mentions.person("she" if found[0].lower() in ("she", "her") else "he"):
        yield Annotation(*found.span(), "name", name + ("'s" if found["owner"] else ""))


def _thing(sentence: str, mentions: _Mentions) -> Iterator[Annotation]:
    found = IMPERSONAL.match(sentence)
    if not (found and mentions.thing) or names(found["lead"][1:]):
        return
    if found[0].lower().endswith(("they", "their")) and not mentions.thing.endswith("s"):
        return
    thing = re.sub("^[Tt]he ", "the " if found["lead"] else "The ", mentions.thing)
    yield Annotation(
        found.end("lead"), found.end(), "name", thing + ("'s" if found["owner"] else "")
    )
