"""The name to show for a speaker's label: the fullest that the document itself safely gives."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from engine.language.dictionary import is_english_word
from engine.language.speaker_words import (
    HERS,
    HIS,
    RANKS,
    ROLES,
    TITLES,
    is_field_word,
    name_words,
)
from engine.language.words import FUNCTION_WORDS

NO_NAMES = TITLES | RANKS | ROLES
# Words that stand before a name in a list of speakers.
DESCRIPTIONS = frozenset(
    "republican democrat democratic conservative labour liberal candidate nominee welcome".split()  # noqa: SIM905
)
PARTICLES = frozenset("of the de del da di du van von der bin pro tempore".split())  # noqa: SIM905
_WORD = r"[A-ZÀ-Þ][^\W\d_]+(?:-[^\W\d_]+)?|[A-Z]['’][A-Z][^\W\d_]+"
# A first name and a surname, with any initials.
FULL_NAME = re.compile(
    rf"(?<![\w'’-])(?=(?P<first>{_WORD}|(?:[A-Z]\.){{2}}) (?P<initials>(?:[A-Z]\.\s+){{0,2}})"
    rf"(?P<last>{_WORD})(?![\w-]|['’]\w)(?P<goes_on> (?!(?:AND|OF|ON|AT|IN)\b)[A-Z]\w)?)"
)
KEEPS_CAPITALS = re.compile(r"(?:[A-Z]\.)+|I{2,3}|IV|[B-DF-HJ-NP-TV-XZ]{2,4}")


def speaker_names(labels: Collection[str], introductions: str, text: str) -> dict[str, str]:
    """The name for each label, in ordinary capitals.

    A surname is filled out from another label, or from `introductions`, if one person fits. It is
    not filled out from the rest of the `text`, where "Michelle Obama" is only someone's wife.
    """
    spellings = {word.upper(): word for word in re.findall(r"\b[A-Z][a-z]+[A-Z][a-z]+\b", text)}
    common = set(re.findall(r"\b[a-z]+\b(?![@.]\w)", text))
    labelled, mentioned, titles = (defaultdict[str, set[str]](set) for _ in range(3))
    for label in labels:
        if own := _own_name(label):
            titles[own[-1].lower()].update(name_words(label))
            if len(own) > 1 and "of" not in own:
                labelled[own[-1].lower()].add(ordinary_capitals(" ".join(own), spellings))
    for surname, name in _full_names(introductions, common):
        mentioned[surname].add(ordinary_capitals(name, spellings))
    names = {}
    for label in labels:
        own, names[label] = _own_name(label), ordinary_capitals(label, spellings)
        if len(own) != 1 or (titles[surname := own[0].lower()] & HIS and titles[surname] & HERS):
            continue
        fitting = labelled[surname] or mentioned[surname]
        if len({name.split()[0] for name in fitting}) == 1:
            names[label] = max(sorted(fitting), key=len)
    return names


def ordinary_capitals(name: str, spellings: dict[str, str]) -> str:
    """The name with "MR. LEE" as "Mr. Lee". `spellings` are the document's own, as "DeSantis"."""
    said = []
    for place, word in enumerate(name.replace("_", " ").split()):
        is_title = word.rstrip(".").lower() in TITLES
        if not re.search(r"[A-ZÀ-Þ]['’]?[A-ZÀ-Þ]", word) or re.search("[A-Z]{2}[a-z]", word):
            said.append(word)
        elif place and word.lower() in PARTICLES - {"van", "de", "di"}:
            said.append(word.lower())
        elif KEEPS_CAPITALS.fullmatch(word) and not is_title:
            said.append(word)
        else:
            titled = re.sub(r"^Mc(\w)", lambda found: f"Mc{found[1].upper()}", word.title())
            said.append(spellings.get(word.upper(), titled))
    return " ".join(said)


def _own_name(label: str) -> list[str]:
    """The label's words after any titles. A surname such as "Major" is taken for a title."""
    said = label.split()
    while said and said[0].rstrip(".").lower() in NO_NAMES:
        del said[0]
    return said if all(word[0].isalpha() for word in said) else []


def _full_names(text: str, common: Collection[str]) -> Iterator[tuple[str, str]]:
    """Each surname in lower case, with the full name that it stands in."""
    for found in FULL_NAME.finditer(text):
        first = found["first"].lower()
        stems = (first.removesuffix(end) for end in ("s", "ed", "ing") if first.endswith(end))
        is_inflected = len(first) > 6 and any(map(is_english_word, stems))
        is_no_name = first in NO_NAMES | DESCRIPTIONS | FUNCTION_WORDS or is_field_word(first)
        before = name_words(text[max(0, found.start() - 20) : found.start()])
        # "Bob Jones University" is no person, but "Secretary Jay Lee Speaks" has one.
        is_a_part = found["goes_on"] and not TITLES.intersection(before[-1:])
        if not (is_no_name or is_inflected or is_a_part or first in common):
            name = [found["first"], *found["initials"].split(), found["last"]]
            yield found["last"].lower(), " ".join(name)
