"""Works out whom "she", "it" and a bare surname stand for in each sentence of a text.

Nothing is said where more than one name would fit, or inside quotation marks.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from engine.domain.text import Annotation, rendered
from engine.language.dictionary import is_english_word, is_everyday_word
from engine.language.hearsay import SAYING
from engine.language.pronouns import IMPERSONAL, PERSONAL, UNNAMED_PERSON
from engine.language.quotes import blank_quotations, outside_quotations
from engine.language.words import NAME, names

TITLES = {
    **dict.fromkeys(["Mr", "Sir", "Lord", "King"], "he"),
    **dict.fromkeys(["Ms", "Mrs", "Miss", "Dame", "Lady", "Queen"], "she"),
    **dict.fromkeys(
        """Dr Prof Professor Mayor Minister President Senator Governor Councillor Judge Chief
        Chancellor Secretary Prime Captain Coach Director Member Councilmember Chair Chairman
        Chairwoman Commissioner Representative Justice Sergeant Sgt Sen Rep Gov""".split(),  # noqa: SIM905
        "",
    ),
}
ABBREVIATED_TITLE = re.compile(r"\b(Mr|Mrs|Ms|Dr|Prof|Sgt|Sen|Rep|Gov)\.")
NO_PERSON = re.compile(
    r"\b(?:Council|Company|Group|Bank|Party|University|College|School|Hospital|Museum|Library"
    r"|Road|Street|Bridge|Park|City|County|Ministry|Department|Office|Agency|Authority|Union"
    r"|Club|Ltd|Inc|Airport|Station|Hall|House|Centre|Center|States|Kingdom|River|Valley|Bay"
    r"|Times|News|Act|Foods|Energy|Motors|Airways|Trust|Board|Court|Police|United|New|North"
    r"|South|East|West|Province|State|Region|District|Island|Corps|Army|Reserve|Committee"
    r"|Commission|Bureau|Service|System|Fund|Program|Programme|Plan|Avenue|Drive|Institute)\b"
)
# First names that are everyday words too.
FIRST_NAMES = ("Bill", "Mark", "Will", "Jack", "Frank", "Rose", "Grace", "Bob", "Pat", "Sue", "Ray")
MIDDLE_INITIAL = re.compile(r"(?<=[a-z]) [A-Z]\.(?= [A-Z][a-z])")
PLURAL = re.compile(r"\b[a-z]+s$|^The .*s$")
SAYS = re.compile(rf" (?:also |later )?(?:{SAYING})\b")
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
    sayer: str = ""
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
        found, text = [], MIDDLE_INITIAL.sub("", ABBREVIATED_TITLE.sub(r"\1", text))
        for match in NAME.finditer(text):
            said = "".join(names(match[0])).split()
            titles = [word for word in said if word in TITLES]
            # What stands before the last title is part of the office, as in "Council Member".
            said = said[said.index(titles[-1]) if titles and titles[-1] != said[-1] else 0 :]
            name = " ".join(word for word in said if word not in TITLES)
            follows = PLACE_FOLLOWS.search(text[: match.start()]) and said[:1] != titles[:1]
            is_place = follows or match[0][:4] == "The "
            if len(known := self.known_as(titles, name)) == 1:
                name = known[0]
            elif (
                not name
                or len(said) < 2
                or is_place
                or NO_PERSON.search(name)
                or (not (titles or SAYS.match(text, match.end())) and _is_a_thing(said))
            ):
                continue
            elif " " not in name:
                name = " ".join(said)
            found.append(name)
            self.sayer = name if SAYS.match(text, match.end()) else self.sayer
            self.pronouns[name] = self.pronouns.get(name) or TITLES.get(said[0], "")
        return list(dict.fromkeys(found))

    def person(self, pronoun: str, *, says: bool) -> str:
        """In "he said", the last person to speak is a rival to anyone who was only mentioned."""
        rivals = dict.fromkeys([*self.recent, *([self.sayer] if says and self.sayer else [])])
        fitting = [name for name in rivals if self.pronouns[name] in ("", pronoun)]
        certain = [name for name in fitting if self.pronouns[name]]
        if len(chosen := fitting if says else certain or fitting) != 1:
            return ""
        self.pronouns[chosen[0]] = pronoun
        return chosen[0]


def _is_a_thing(name: Sequence[str]) -> bool:
    """As "Silver Star" is, and "Julia Green" is not."""
    is_a_first_name = is_english_word(name[0]) and not is_everyday_word(name[0])
    return is_everyday_word(name[-1]) and not (is_a_first_name or name[0] in FIRST_NAMES)


def possessive(name: str) -> str:
    """The name with the ending that makes it an owner."""
    return name + ("'" if name.endswith("s") and name.split()[-1].islower() else "'s")


def resolve_names(sentences: Sequence[str]) -> Iterator[tuple[Annotation, ...]]:
    """The annotations of each sentence, from what the sentences before it have established."""
    mentions = _Mentions()
    for written in sentences:
        sentence = re.sub(r"\s", " ", written)
        found = [*_surnames(sentence, mentions), *_person(blank_quotations(sentence), mentions)]
        annotations = tuple(outside_quotations(sentence, [*found, *_thing(sentence, mentions)]))
        people = mentions.people_in(sentence := blank_quotations(rendered(sentence, annotations)))
        mentions.recent = people or ([] if UNNAMED_PERSON.search(sentence) else mentions.recent)
        opening = SUBJECT.match(sentence)
        is_a_thing = opening and not any(name.split()[-1] in opening["subject"] for name in people)
        mentions.thing = opening["subject"] if opening and is_a_thing else ""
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
    before = sentence[: found.start()] if found else ""
    if not found or mentions.people_in(before) or UNNAMED_PERSON.search(before):
        return
    # In "Voss lost her seat", it is the sentence's own subject, though she is new to the text.
    if found["owner"] and any(not is_english_word(n) for n in names(before)):
        return
    pronoun = "she" if found[0].lower() in ("she", "her") else "he"
    if name := mentions.person(pronoun, says=bool(SAYS.match(sentence, found.end()))):
        yield Annotation(*found.span(), "name", possessive(name) if found["owner"] else name)


def _thing(sentence: str, mentions: _Mentions) -> Iterator[Annotation]:
    found = IMPERSONAL.match(sentence)
    if not (found and mentions.thing) or names(found["lead"][1:]):
        return
    if found[0].lower().endswith(("they", "their")) and not PLURAL.search(mentions.thing):
        return
    thing = re.sub("^[Tt]he ", "the " if found["lead"] else "The ", mentions.thing)
    yield Annotation(
        found.end("lead"), found.end(), "name", possessive(thing) if found["owner"] else thing
    )
