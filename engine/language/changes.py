"""Whether a passage reports that a fact has changed, or that it was wrong."""

import re

from engine.language.sentences import nearest_sentence

CORRECTION = re.compile(
    r"\b(?:correct(?:ed|ion)|revis(?:ed|ion)|restated|updated?|retract\w+|withdr[ae]wn?"
    r"|overturned|quashed|amended|erratum|in error|wrongly|previously (?:said|reported|stated))\b",
    re.I,
)
CHANGE = re.compile(
    r"\b(?:no longer|any ?more|again|former(?:ly)?|re-?(?:open|sum|instat|stor|vers|nam)\w+"
    r"|lifted|repealed|abolished|scrapped|replac(?:ed|es|ing)|succeed(?:ed|s|ing)|successor"
    r"|t(?:ook|aken|akes) over|stepped down|resigned|retired|ended|started|stopped|bec[ao]me"
    r"|ha(?:s|ve) since"
    r"|(?:rais|lower|reduc|increas|extend|chang|mov)ed (?:\w+ ){0,3}(?:from|to))\b",
    re.I,
)
# Not the "Now, ..." that opens a sentence, nor "by now" or "right now".
NOW = re.compile(r"(?<=\w )(?<!by )(?<!for )(?<!right )(?<!until )now \w|\bthis week\b", re.I)
PRESENT = re.compile(r"\b(?:is|are|has|have|does|do|can|will|remains?|still|currently)\b", re.I)
PAST = re.compile(r"\b(?:was|were|did|had|in (?:19|20)\d\d)\b|(?<!the )\b[a-z]{3,}ed\b")


def is_about_the_present(statement: str) -> bool:
    """Whether the statement says how things stand, and so can go out of date."""
    return bool(PRESENT.search(statement)) or not PAST.search(statement)


def reports_a_change(text: str, statement: str, *, plainly: bool = False) -> bool:
    """Whether the sentence that bears on the statement tells of a change in it.

    What happened can only be corrected. With `plainly`, a mere "now" is not enough.
    """
    sentence = nearest_sentence(text, statement)
    has_changed = CHANGE.search(sentence) or (not plainly and NOW.search(sentence))
    is_corrected = CORRECTION.search(sentence) or CORRECTION.match(text)
    return bool(is_corrected or (has_changed and is_about_the_present(statement)))
