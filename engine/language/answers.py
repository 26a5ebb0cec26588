"""Statements that a form or a table answers, as in "The firm was fined: No"."""

import re

from engine.language.layout_words import ANSWER, NOT_A_YES, YES_OR_NO
from engine.language.words import FUNCTION_WORDS

ANSWER_HEADER = re.compile(
    r"(?:(?:your )?(?:answer|response|reply)s?|y(?:es)? ?(?:/|or) ?no?|true(?: ?(?:/|or) ?false)?"
    r"|applies|confirmed|correct|met|declared|result|finding|status|value)?\??",
    re.I,
)
CHOSEN, CROSSED = re.compile(r"[xX✓✔✅√✗✘×●•]\ufe0f?"), re.compile(r"[✗✘❌]\ufe0f?")
# What a picture that stands for an answer is called.
PICTURED_ANSWER = re.compile(r"(?P<yes>yes|tick|check ?mark)|no|cross", re.I)
CLAUSE = re.compile(
    r"^(?:I|we) |\w (?:am|is|are|was|were|ha[sd]|have|do|does|did|will|can|must)(?:n['’]t)? \w",
    re.I,
)
FEWEST_WORDS = 3


def is_denial(text: str) -> bool:
    """Whether the text is an answer other than yes, such as "No", "N/A" or a cross."""
    return bool(CROSSED.fullmatch(text) or (ANSWER.fullmatch(text) and NOT_A_YES.match(text)))


def is_statement(text: str) -> bool:
    """Whether the text could assert something, as a name or a label of two words cannot."""
    words = text.split()
    is_worded = any(word.islower() and word not in FUNCTION_WORDS for word in words)
    return len(words) >= FEWEST_WORDS and (is_worded or bool(CLAUSE.search(text)))


def is_plainly_answered(question: str, answer: str) -> bool:
    """The models read a question with its "No" rightly, but take a statement with one as true."""
    return "?" in question and bool(YES_OR_NO.fullmatch(answer))
