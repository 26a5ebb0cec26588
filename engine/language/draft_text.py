"""How a draft is laid out, and which of its sentences state no fact."""

import re
from collections.abc import Iterator
from itertools import pairwise

from engine.language.cues import OPINION
from engine.language.hearsay import REPORTS
from engine.language.quantities import find_values
from engine.language.quotes import QUOTATION
from engine.language.sentences import Span, ends_sentence
from engine.language.words import NAME, words

LINE = re.compile(r"\S(?:[^\n]*\S)?")
# Text is wrapped at some width between these. A line well short of that ends its paragraph.
NARROWEST, WIDEST, FULL_LINE = 70, 120, 0.7
BYLINE = re.compile(rf"[Bb]y {NAME.pattern}(?:(?:,| and) [\w ]+)*")
OTHERS_VIEW = re.compile(
    r"(?<!\b[Ww]e)(?<!\bI) (?:argue|believe|claim|complain|contend|fear|feel|insist|maintain"
    r"|recommend|suggest|think|want|warn)\b"
)
LABEL_WORDS = 3


def draft_paragraphs(draft: str) -> Iterator[Span]:
    """Where each paragraph starts and ends. Pasted text often has no blank lines between them."""
    lines = list(LINE.finditer(draft))
    width = max(NARROWEST, *(len(line[0]) for line in lines))
    start = lines[0].start()
    for line, following in pairwise(lines):
        is_short = width > WIDEST or len(line[0]) < FULL_LINE * width
        has_gap = draft.count("\n", line.end(), following.start()) > 1
        if has_gap or (is_short and not following[0][0].islower()):
            yield start, line.end()
            start = following.start()
    yield start, lines[-1].end()


def is_furniture(sentence: str) -> bool:
    """Whether it is a byline, a date line, a crosshead or a mark such as "ENDS"."""
    said = words(sentence)
    is_label = len(said) <= LABEL_WORDS and not ends_sentence(sentence)
    return len(said) < 2 or is_label or bool(BYLINE.fullmatch(sentence))


def may_be_opinion(sentence: str) -> bool:
    """Whether it judges or urges something, and gives no figure and nobody's words."""
    has_facts = find_values(sentence) or QUOTATION.search(sentence) or REPORTS.search(sentence)
    # "Great Britain" judges nothing, and in news "must" mostly reports a rule.
    judges = (
        found
        for found in OPINION.finditer(sentence)
        if found[0] != "must" and (found[0].islower() or not _is_in_a_name(found))
    )
    return any(judges) and not (has_facts or OTHERS_VIEW.search(sentence))


def _is_in_a_name(word: re.Match[str]) -> bool:
    names = (name for name in NAME.finditer(word.string) if " " in name[0])
    return any(name.start() <= word.start() and word.end() <= name.end() for name in names)
