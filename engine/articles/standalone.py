"""Makes each sentence stand alone, by putting names in place of "she", "it" and a bare surname.

A pronoun is left as it is where more than one name would fit.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from engine.text.words import NAME, names

TITLES = {
    **dict.fromkeys(["Mr", "Sir", "Lord", "King"], "he"),
    **dict.fromkeys(["Ms", "Mrs", "Miss", "Dame", "Lady", "Queen"], "she"),
    **dict.fromkeys(
        "Dr Prof Professor Mayor Minister President Senator Governor Councillor Judge Chief "  # noqa: SIM905
        "Chancellor Secretary Prime Captain Coach Director".split(),
        "",
    ),
}
NO_PERSON = re.compile(
    r"\b(?:Council|Company|Group|Bank|Party|University|College|School|Hospital|Museum|Library"
    r"|Road|Street|Bridge|Park|City|County|Ministry|Department|Office|Agency|Authority|Union"
    r"|Club|Ltd|Inc|Airport|Station|Hall|House|Centre|Center|States|Kingdom|River|Valley|Bay"
    r"|Times|News|Act|Foods|Energy|Motors|Airways|Trust|Board|Court|Police|United|New|North"
    r"|South|East|West)\b"
)
PLACE_FOLLOWS = re.compile(r"\b(?:[Ii]n|[Aa]t|[Tt]he|[Oo]n|near|across|from) $")
PERSONAL = re.compile(
    r"\b(?:(?P<subject>s?he)"
    r"|(?P<owner>his|her)(?= (?!(?:a|an|the|to|that|in|on|as)\b)\w))\b",
    re.I,
)
IMPERSONAL = re.compile(
    r"(?P<lead>(?:[^,]{0,40}, |But |And )?)"
    r"(?:(?P<subject>[Ii]t(?! (?:\w+ ){1,4}(?:that|to|whether)\b"
    r"| (?:rain|snow))|[Tt]hey)|(?P<owner>[Ii]ts|[Tt]heir))(?= )"
)
# What a sentence opens with, up to its verb.
SUBJECT = re.compile(
    r"(?:[^,]{0,40}, )??(?P<subject>(?:[Tt]he (?:[\w'’-]+ ){0,4}?[\w-]+"
    r"|[A-Z][\w-]+(?: [A-Z][\w-]+)*))"
    r"(?:, [^,]+,)? (?:is|are|was|were|has|have|had|will|said|says|[a-z]+ed|built|sold"
    r"|won|lost|cost|rose|fell|grew|spent|made|took|holds?|runs?|employs?|stands?)\b"
)


@dataclass
class _Cast:
    """Everyone named so far, and who and what the last sentences were about."""

    pronouns: dict[str, str] = field(default_factory=dict)
    recent: list[str] = field(default_factory=list)
    thing: str = ""

    def people_in(self, text: str) -> list[str]:
        found = []
        for match in NAME.finditer(
            re.sub(r"\b(Mr|Mrs|Ms|Dr|Prof)\.", r"\1 ", text).replace("  ", " ")
        ):
            said = "".join(names(match[0])).split()
            name = " ".join(word for word in said if word not in TITLES)
            known = [one for one in self.pronouns if name in (one, one.split()[-1])]
            is_place = PLACE_FOLLOWS.search(match.string[: match.start()]) or match[0][:4] == "The "
            if len(known) == 1 or (
                name and len(said) > 1 and not (is_place or NO_PERSON.search(name))
            ):
                found.append(name := known[0] if known else name)
                self.pronouns[name] = self.pronouns.get(name) or TITLES.get(said[0], "")
        return list(dict.fromkeys(found))

    def person(self, pronoun: str) -> str:
        fitting = [name for name in self.recent if self.pronouns[name] in ("", pronoun)]
        certain = [name for name in fitting if self.pronouns[name]]
        if len(chosen := certain or fitting) != 1:
            return ""
        self.pronouns[chosen[0]] = pronoun
        return chosen[0]


def standing_alone(sentences: Sequence[str]) -> Iterator[str]:
    cast = _Cast()
    for sentence in sentences:
        sentence = _with_thing(_with_person(_with_full_names(sentence, cast), cast), cast)
        people = cast.people_in(sentence)
        cast.recent = people or cast.recent
        if opening := SUBJECT.match(sentence):
            is_person = any(name in opening["subject"] for name in people)
            cast.thing = "" if is_person else opening["subject"]
        elif people:
            cast.thing = ""
        yield sentence


def _with_full_names(sentence: str, cast: _Cast) -> str:
    def full(match: re.Match[str]) -> str:
        *before, surname = match[0].split()
        known = [name for name in cast.pronouns if name.split()[-1] == surname]
        return known[0] if len(known) == 1 and set(before) <= TITLES.keys() else match[0]

    return NAME.sub(full, sentence)


def _with_person(sentence: str, cast: _Cast) -> str:
    found = PERSONAL.search(sentence)
    if not found or cast.people_in(sentence[: found.start()]):
        return sentence
    name = cast.person("she" if found[0].lower() in ("she", "her") else "he")
    owning = "'s" if found["owner"] else ""
    return sentence[: found.start()] + name + owning + sentence[found.end() :] if name else sentence


def _with_thing(sentence: str, cast: _Cast) -> str:
    found = IMPERSONAL.match(sentence)
    if not (found and cast.thing) or names(found["lead"][1:]):
        return sentence
    if found[0].lower().endswith(("they", "their")) and not cast.thing.endswith("s"):
        return sentence
    thing = re.sub("^[Tt]he ", "the " if found["lead"] else "The ", cast.thing)
    return found["lead"] + thing + ("'s" if found["owner"] else "") + sentence[found.end() :]
