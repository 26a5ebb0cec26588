"""What printed English looks like: list markers, captions, page numbers and sentence endings."""

import re

from engine.domain.superscripts import RAISED
from engine.language.words import FUNCTION_WORDS

BULLETS = "•◦▪▫‣⁃●○■□◆◇❖❑➢➤►▶✓✔·∙"
NOTE_SIGNS = "*†‡§¶"
_ROMAN = r"(?=[ivxl])l?x{0,3}(?:ix|iv|v?i{0,3})"
_COUNT = rf"(?:\d{{1,3}}|[a-zA-Z]|(?i:{_ROMAN}))"
MARKER = re.compile(
    rf"(?:[{BULLETS}–—−*o-]|\(?{_COUNT}\)|{_COUNT}\.|\[\d{{1,3}}\]"
    r"|¶ ?\d+|\d\d?(?:\.\d\d?)+\.)(?= |$)"
)
SECTION_NUMBER = re.compile(r"\d\d?(?:\.\d\d?)*\.?(?= |$)")
NOTE_MARK = re.compile(rf"[{RAISED}]+|[*†‡]+|[§¶]+(?! ?\d)")
NOTE = re.compile(
    r"(?:(?:data )?sources?|(?:foot)?notes?|abbreviations?|key|base)(?: \d)?(?:\(s\))? ?[:.—–]",
    re.I,
)
_NUMBERED = (
    r"(?: [A-Z]{0,3}[-.]?\d[\w.–-]*?| [IVX]+| [A-Z])?(?:[.:](?!\d)| ?[—–] ?| - |$| (?=[A-Z(]))"
)
TABLE_CAPTION = re.compile(rf"(?i:(?:appendix |annex )?(?:table|exhibit|schedule)){_NUMBERED}")
CAPTION = re.compile(
    rf"(?i:(?:appendix |annex )?(?:table|exhibit|figure|fig\.|chart|graph|map)){_NUMBERED}"
)
CONTINUED = re.compile(r"\b(?:continued|cont(?:['’]?d|\.)|con\.)", re.I)
CONTENTS = re.compile(r"(?:table of )?contents|index|list of (?:tables|figures)", re.I)
PAGE_NUMBER = re.compile(
    rf"\W{{0,3}}(?:(?:page|pg\.?|p\.) ?)?(?:(?:\w ?[-–] ?)?\d{{1,4}}|{_ROMAN})"
    r"(?: ?(?:of|/) ?\d{1,4})?(?: ?\| ?p ?a ?g ?e)?\W{0,3}",
    re.I,
)
PAGE_OF = re.compile(r"\bpage \d+(?: of \d+\b|$)|^\d+ ?\| | \| ?\d+$", re.I)
LABEL = re.compile(r"[A-Z][\w .'’/#()-]{0,40}:(?= |$)|[QA]\.? (?=[A-Z])")
SPEAKER = re.compile(r"[A-Z][A-Z .'’-]{1,40}:(?= |$)|[QA][.:] ")
FIGURE = re.compile(
    rf"[(\[<>≤≥~±+−–-]{{0,2}}(?:[A-Z]{{0,2}}[$€£¥₹])? ?[(−–-]?\.?\d[\d.,:/ −–-]*"
    rf"(?:%|[kKmMbBpx]|bn|pp)?[)\]]?%?[ {RAISED}{NOTE_SIGNS}]*"
)
NO_FIGURE = re.compile(
    rf"[—–−.…{NOTE_SIGNS}#-]+|\(?(?:n\.?/?a\.?|nil|ref\.?)\)?|[(\[][a-z][)\]]", re.I
)
YEAR = re.compile(rf"(?:19|20)\d\d(?:[–/-]\d{{2,4}})?[ {RAISED}{NOTE_SIGNS}]*")
_AFTER_STOP = f"\"'”’)] {RAISED}{NOTE_SIGNS}"
ABBREVIATION = re.compile(
    r"(?:^|[ (])(?:(?:[A-Za-z]\.)+|(?:Mrs?|Ms|Dr|Prof|St|Nos?|vs|Sen|Rep|Gov|Gen|Rt|Hon|pp)\.)$"
)


def ends_sentence(text: str) -> bool:
    """Whether the text ends with a stop, before any closing quotes and footnote marks."""
    return text.rstrip(_AFTER_STOP).endswith((".", "?", "!", "…", "。"))


def starts_lower(text: str) -> bool:
    """Whether the text opens as the rest of a sentence does, and not as an item such as "a)"."""
    start = text.lstrip("\"'“‘([")[:2]
    is_lower = start[:1].islower() and start.islower() and start[0] not in RAISED
    return is_lower and not MARKER.match(text)


def breaks_off(text: str) -> bool:
    """Whether the text ends where no sentence, heading or label could, as after "of the"."""
    last = text.rpartition(" ")[2]
    return (
        last in FUNCTION_WORDS or (len(last) > 1 and last.endswith((",", "-", "/"))) or last == "&"
    )


def is_figure(text: str) -> bool:
    """Whether the text is one number, range or date in figures, with its signs."""
    return len(text) < 60 and FIGURE.fullmatch(text) is not None


def is_value(text: str) -> bool:
    """Whether the text is a figure, or what a table prints where it has none."""
    return is_figure(text) or NO_FIGURE.fullmatch(text) is not None
