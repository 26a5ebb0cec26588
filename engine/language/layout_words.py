"""The words and marks that show what a line is: a label, a caption, an answer, a sentence's end."""

import re

from engine.language.sentences import CLOSING, ends_sentence

_ANSWERS = (
    r"yes|no|y|n|n/?a|not applicable|none|true|false|(?:strongly )?(?:dis)?agree|unknown|unsure"
    r"|not sure|not known|do(?:n['’]t| not) know|maybe|partly|partially|pass|fail|(?:not )?met"
)
ANSWER = re.compile(rf"(?:{_ANSWERS})(?:[.,;]|[,:]? ?[(–—-].*|, .*)?", re.I)
YES_OR_NO = re.compile(r"(?:yes|no|y|n)(?:[.,;]|[,:]? ?[(–—-].*|, .*)?", re.I)
NOT_A_YES = re.compile(
    r"(?:no|n|n/?a|none|never|false|untrue|incorrect|(?:strongly )?disagree|unknown|unsure|maybe"
    r"|partly|partially|fail|denied|rejected|(?:\w+ ){0,2}?(?:not|\w+n['’]t))\b",
    re.I,
)
ANSWER_AT_END = re.compile(rf"(?<!\S)(?:{_ANSWERS})$", re.I)
ANSWER_THEN_QUESTION = re.compile(rf"((?i:{_ANSWERS}))[.;]? ([A-Z0-9].*)")

# What a picture of a tick box is called.
_BOX = r"(?:check ?|tick )?box"
PICTURED_BOX = re.compile(rf"(?:{_BOX},? )?(?P<empty>un|not )?(?:checked|ticked)(?: {_BOX})?", re.I)

TABLE_CAPTION = re.compile(r"(?i:table|exhibit) [A-Z]?-?[\dIVX][\w.-]*(?:[:.]| [–—-]| [A-Z]|$)")
TABLE_NOTE = re.compile(r"(?:data )?(?:sources?|notes?) ?\d?[:.]|[*†‡]", re.I)

# Word writes the names of its own styles in English, whatever its language.
HEADING_STYLE = re.compile(r"heading(?: ?\d+)?|title", re.I)
OWN_HEADING_STYLE = re.compile(r"(?P<sub>sub[ -]?)?head(?:ing|line)?\b|\btitle\b", re.I)
CONTENTS_STYLE = re.compile(r"(?:toc|contents) ?\d", re.I)
LIST_STYLE = re.compile(r"list (?:bullet|number)", re.I)

# How an exported chat opens each message.
SENT_AT = r"\[?\d\d?[/.]\d\d?[/.]\d{2,4},? \d\d?:\d\d(?::\d\d)?(?:\s?[APap][Mm])?(?:\]| -) "
LINE_LABEL = re.compile(
    rf"(?:{SENT_AT})?" r"(?:[A-Z][\w.'’-]*,? ){0,5}[A-Z][\w.'’-]*(?: \([^()]{1,40}\))?:(?:\s|$)"
)
LIST_MARK = re.compile(r"(?:[-*+•◦▪‣–]|\(?(?:\d{1,3}|[a-zA-Z]|[ivx]{2,4})[.)]|\d+(?:\.\d+)+)\s+\S")
UNFINISHED = re.compile(r"\b(?:a|an|and|at|by|for|from|in|of|on|or|the|to|with)$", re.I)

_BREAKS_OFF = re.compile(rf"(?::|--|—){CLOSING}$|\]$")
# These may end a sentence, but a line that stops at one has more often been wrapped.
_SHORT_FORM = re.compile(r"\b(?:[JS][Rr]|Nos|e\.g|i\.e|[A-Z])\.$")


def can_end_paragraph(line: str) -> bool:
    """Whether the line stops at a sentence's end, a colon or a dash, and not at an initial."""
    end = line.rstrip()[-20:]
    return bool(_BREAKS_OFF.search(end)) or (ends_sentence(end) and not _SHORT_FORM.search(end))
