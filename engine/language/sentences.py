"""Where sentences start and end."""

import re
from collections.abc import Iterator
from itertools import pairwise

from sentencex import segment

from engine.domain.superscripts import RAISED
from engine.language.words import coverage

Span = tuple[int, int]

# A character limit, because a table or a URL can be one enormous word.
LONGEST_CHARACTERS = 900

# A line break inside a sentence is only wrapping, unless the next line starts a list item or row.
WRAPPING = re.compile(r"\n(?![ \t]*(?:[-*•|#>]|\d+[.)] |[A-Z][\w .'-]{0,30}:))")
CLOSING = rf"""["”’')\]]*[{RAISED}]*"""
# What belongs to the sentence before it, though it follows the full stop.
TRAILING = re.compile(rf"""(?:["”’')\]]+(?=[\s{RAISED}]|\Z))?[{RAISED}]*""")
TERMINAL = re.compile(rf"[.!?…。！？]{CLOSING}\Z")
BEFORE_A_NAME = re.compile(
    r"\b(?:MRS?|MS|DR|Mrs?|Ms|Mx|Messrs|Dr|Prof|Rev|Hon|Sen|Rep|Gov|Gen|Lt|Col|Sgt|Capt|Adm|Cllr|St|vs?)\.\Z"
)
# Short forms in references, which end no sentence if a figure or another short form follows.
IN_A_REFERENCE = re.compile(
    r"(?:\b(?:[A-Z]|approx|ca|est|vols?|nos?|paras?|pp?|ch|cl|regs?|secs?|subsec|arts?|figs?|tel|ed"
    r"|pub|stat|civ|crim|app|supp|cir|ct|fed|rev|ann|cong|sess|rept?|res|doc|rec|const|amend|ex|tr"
    r"|pet|br|op|evid|proc|admin|exec|jan|feb|mar|apr|aug|sept?|oct|nov|dec)|\d(?:d|th))\.\Z",
    re.I,
)
REFERENCE_GOES_ON = re.compile(r"\s*(?:\(?\d|(?:at|of|v\.|Laws) |[A-Z][a-z]{0,4}\.[\s,A-Z])")
GOES_ON = re.compile(r"\s*(?:[§¶,;:]|\(\d{4}\))")
LIST_NUMBER = re.compile(r"\s*(?:\d{1,3}(?:\.\d{1,3})*|[A-Za-z]|[IVXivx]{1,5})\.\s*")
# sentencex ends no sentence between a pair of these.
PAIRED = re.compile(r"""["“”‘’'`()\[\]]""")
# Where a sentence that is too long is cut, the best place first.
BREAKS = tuple(
    re.compile(rf".+{place}(?=\s)", re.S)
    for place in (r"(?:;|\S(?=[ \t]*\n[ \t]*[-*•|]))", "(?::|—|–|--)", ",", r"\S")
)
SHORTEST_PIECE = 200


def sentence_spans(text: str, offset: int = 0) -> Iterator[Span]:
    """Where each sentence starts and ends. One that is too long for a passage is cut."""
    unwrapped = WRAPPING.sub(" ", text)
    for start, end in _sentences(unwrapped, 0, len(text)):
        is_long = end - start > LONGEST_CHARACTERS
        for inner in (
            _sentences(unwrapped, start, end, in_quotes=True) if is_long else [(start, end)]
        ):
            yield from ((offset + first, offset + last) for first, last in _pieces(text, *inner))


def nearest_sentence(text: str, statement: str) -> str:
    """The sentence of the text that has most of the statement's words."""
    sentences = [text[start:end] for start, end in sentence_spans(text)]
    return max(sentences, key=lambda sentence: coverage(statement, sentence), default="")


def ends_sentence(text: str) -> bool:
    """Whether the text stops at the end of a sentence, and not at a title such as "Mr."."""
    tail = text[-40:].rstrip()
    return bool(TERMINAL.search(tail)) and not BEFORE_A_NAME.search(tail)


def _sentences(text: str, start: int, end: int, *, in_quotes: bool = False) -> Iterator[Span]:
    part = PAIRED.sub(" ", text[start:end]) if in_quotes else text[start:end]
    cuts, position = [start], 0
    for sentence in filter(None, map(str.strip, segment("en", part))):
        if (found := part.find(sentence, position)) < 0:
            continue
        position = found + len(sentence)
        trailing = TRAILING.match(text, start + position, end)
        cut = trailing.end() if trailing else start + position
        if cuts[-1] < cut < end and _is_boundary(text, cuts[-1], cut):
            cuts.append(cut)
    return pairwise([*cuts, end])


def _is_boundary(text: str, start: int, cut: int) -> bool:
    tail = text[max(start, cut - 12) : cut]
    is_answer = tail.strip() == "No." and not text[cut : cut + 2].strip().isdecimal()
    in_reference = IN_A_REFERENCE.search(tail) and REFERENCE_GOES_ON.match(text, cut)
    return not (
        (in_reference and not is_answer)
        or BEFORE_A_NAME.search(tail.replace("St.", ""))
        or GOES_ON.match(text, cut)
        or LIST_NUMBER.fullmatch(text, start, cut)
    )


def _pieces(text: str, start: int, end: int) -> Iterator[Span]:
    """The sentence without the space around it, in pieces if it is too long."""
    end = start + len(text[start:end].rstrip())
    while start < end:
        if text[start].isspace():
            start += 1
            continue
        cut = end if end - start <= LONGEST_CHARACTERS else _best_break(text, start)
        yield start, cut
        start = cut


def _best_break(text: str, start: int) -> int:
    limit = start + LONGEST_CHARACTERS
    for place in BREAKS:
        found = place.match(text, start, limit + 1)
        if found and (found.end() - start >= SHORTEST_PIECE or place is BREAKS[-1]):
            return found.end()
    return start + len(text[start:limit].rstrip())
