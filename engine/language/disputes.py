"""Replies that deny what they quote. The quoted words then show only what their author wrote."""

import re

from engine.language.hearsay import REPORTS
from engine.language.words import stems

DISPUTED = "a reply disputes it, so it shows only what its author wrote"

_NOT = r"(?:\bnot|n['’]t|cannot)"
DENIAL = re.compile(
    r"(?:\b(?:is|are|was|were|have it)|['’]s|['’]re) (?!the |a )(?:\w+ )?(?:wrong|false|mistaken)\b"
    r"|\b(?:incorrect|untrue|inaccurate|misleading|unfounded|baseless|nonsense|misinformed)\b"
    rf"|{_NOT} (?:\w+ )?(?:true|correct|accurate|right|the case|so)(?: ?[.,;:!]|$)"
    r"|\b(?:I|we) (?:\w+ )?(?:den(?:y|ied)|reject|dispute|refute|disagree)\b|\bno (?:truth|such)\b"
    rf"|{_NOT} (?:accept|recogni[sz]e|agree with) (?:th(?:is|at|ese|ose|e)|your|any of)\b"
    r"|\b(?:correct|actual|true|real|right) (?:figure|number|total|date|amount)\b"
    r"|\b(?:never happened|did(?: not|n['’]t) happen)\b|\d,? not [£$€]?\d|^No[,.!](?! ?\d)",
    re.I | re.M,
)


def reports_words_of(statement: str, author: str) -> bool:
    """Whether the statement is about what this author said, and not about whether it is so."""
    return bool(stems(author) & stems(statement)) and REPORTS.search(statement) is not None
