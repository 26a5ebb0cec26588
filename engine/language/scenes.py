"""Tells what a claim says of a picture: a scene that can be seen, or who, where and when."""

import re
from collections.abc import Callable

from engine.language.quantities import find_values
from engine.language.words import WORD

ABOUT_THE_PICTURE = re.compile(
    r"\b(?:photo(?:graph)?(?:s|ed)?|pictured?|pictures|images?|screenshot|footage|video|scene"
    r"|taken|shown|posted|tweeted|seen here)\b",
    re.I,
)
LONGEST_SCENE, LARGEST_COUNT = 30, 12
WHO_OR_WHEN = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|recent(?:ly)?|current(?:ly)?|latest|breaking"
    r"|(?:last|this|next) (?:night|morning|evening|week(?:end)?|month|year|summer|winter)"
    r"|\w+days?(?<!holiday)(?<!birthday)|president|minister|mayor|senator|governor|chancellor|pope"
    r"|king|queen|prince(?:ss)?|candidate|suspect|victim|terrorists?|(?:im)?migrants?|refugees?"
    r"|my|our|named|called|fake|faked|staged|generated|edited|real|genuine)\b",
    re.I,
)
# One word before its verb is a name, as in "Bush waves", unless it is one of these.
BARE_SUBJECT = re.compile(
    r"\W*([^\W\d]+)(?:['’]s|(?<!s) \w+(?:s|ed|ing)| is| was| has| and)\b", re.I
)
UNNAMED = frozenset(
    """a an the this that there it he she they one two three four five six some several many all
    both no his her someone somebody something nobody everyone people person man men woman women
    boy girl child children kid baby toddler guy lady couple group family dog cat puppy animal
    young little small big old tall black white brown""".split()  # noqa: SIM905
)


def is_a_scene(claim: str, is_name: Callable[[str], bool]) -> bool:
    """Whether a claim says only what can be seen. A likeness cannot tell who, where or when."""
    said = WORD.findall(claim)
    counts_only = all(
        value.kind == "count" and value.number <= LARGEST_COUNT for value in find_values(claim)
    )
    has_capitals = any(word.istitle() and len(word) > 1 for word in said[1:])
    opening = BARE_SUBJECT.match(claim)
    return (
        not (opening and opening[1].lower() not in UNNAMED)
        and len(said) <= LONGEST_SCENE
        and counts_only
        and not (has_capitals or WHO_OR_WHEN.search(claim))
        and not any(map(is_name, said))
    )
