"""Model-written patterns that turn the commonest shapes of statement into a question."""

import re

from engine.language.splits import split_points

IRREGULAR = """win/won hold/held build/built sell/sold make/made write/wrote lead/led find/found
    take/took give/gave pay/paid spend/spent lose/lost leave/left begin/began become/became run/ran
    buy/bought cut/cut cost/cost meet/met grow/grew rise/rose fall/fell teach/taught keep/kept
    beat/beat send/sent get/got star/starred ban/banned drop/dropped stop/stopped marry/married
    study/studied carry/carried go/went say/said show/showed have/had"""
REGULAR = """open close play work appear serve die move join receive release record direct produce
    start launch earn score gross kill cause reduce increase prevent contain include use sign create
    employ attend graduate live feature publish reach report announce approve raise hire end
    develop improve inhibit promote require protect own support discover introduce invent retire
    resign debut perform compete form establish collapse destroy export import charge treat"""


def _forms() -> dict[str, tuple[str, str]]:
    """Each inflected form, with the auxiliary and base form that a question needs."""
    pairs = [pair.split("/") for pair in IRREGULAR.split()]
    pairs += [[base, base.removesuffix("e") + "ed"] for base in REGULAR.split()]
    forms = {past: ("did", base) for base, past in pairs}
    for base, _ in pairs:
        ending = "es" if base.endswith(("h", "o")) else "s"
        third = re.sub(r"(?<=[^aeiou])y$", "ie", base) + ending
        forms["has" if base == "have" else third] = ("does", base)
    return forms


FORMS = _forms()
_NAME = r"[A-Z][\w.'-]*"
_SUBJECT = (
    rf"(?P<s>s?he|it|(?:the |his |her )?{_NAME}(?: (?:{_NAME}|of|the)){{0,5}}"
    r"|(?:the|his|her) \w+(?: \w+)??)"
)
_DOES = rf"{_SUBJECT} (?P<verb>{'|'.join(FORMS)})"
_IS = rf"{_SUBJECT} (?P<be>is|was|are|were)"
_DONE = r"(?P<done>\w+ed|born|built|made|written|held|sold|set|shot|known)"
_WHEN = r"(?:in|on|before|after) (?:(?:\d+ )?[A-Z]\w+ (?:\d+ ?, )?)?\d{4}"
_FIGURE = r"(?:(?:(?:more|less|fewer) than|over|under|about|at least) )?"
_COUNT = r"(?:\d{1,3}(?:,\d{3})*|two|three|four|five|six|seven|ten)(?: million)?"
_REST = r"(?P<rest>(?: (?:in|on|at|for|during|worldwide)\b[^,]{0,30})?)"
PATTERNS = [
    (rf"{_IS} {_DONE}(?P<rest>(?: [\w']+){{0,5}}?) {_WHEN}", "When {be} {s} {done}{rest}?"),
    (
        rf"{_DOES}(?P<rest>(?! been| \w+ed\b)(?: [\w']+){{0,7}}?) {_WHEN}",
        "When {do} {s} {base}{rest}?",
    ),
    (rf"{_DOES} {_FIGURE}[$£€] ?[\d.,]+(?: [mb]illion)?{_REST}", "How much {do} {s} {base}{rest}?"),
    (
        rf"{_DOES} {_FIGURE}{_COUNT} (?P<n>(?:\w+ )??(?:\w+s|people|children)){_REST}",
        "How many {n} {do} {s} {base}{rest}?",
    ),
    (rf"{_IS} {_DONE} (?:in|at) [A-Z][^\d]+", "Where {be} {s} {done}?"),
    (rf"{_IS} {_DONE} by [A-Z][^\d]+", "Who {be} {s} {done} by?"),
    (rf"{_IS} {_DONE} (?P<prep>for|as|on|with|from) .+", "What {be} {s} {done} {prep}?"),
    (rf"{_IS} (?:in|near) {_NAME}(?: {_NAME})?", "Where {be} {s}?"),
    (
        rf"{_IS} (?P<rest>the (?:\w+ )?(?:\w+[eo]r|president|wife|son|head|king|queen)"
        r" of [^,]+)",
        "Who {be} {rest}?",
    ),
    (rf"{_DOES} to {_NAME}(?: {_NAME})?", "Where {do} {s} {base} to?"),
    (rf"{_IS} (?P<rest>the \w+ (?:\w+ )?(?:of|in) [^,]+)", "What {be} {rest}?"),
    (
        rf"{_SUBJECT} "
        r"(?P<verb>lived|lives|died|studied|grew up|worked|works) (?:in|at) [A-Z][^\d]+",
        "Where {do} {s} {base}?",
    ),
    (
        rf"{_DOES} (?P<prep>for|in|as|with|from|to) (?:an? |the |[A-Z])[^\d]+",
        "What {do} {s} {base} {prep}?",
    ),
    (rf"{_IS} an? [\w -]+", "What {be} {s}?"),
    (rf"{_DOES} (?:an?|the) [\w -]+", "What {do} {s} {base}?"),
    (
        r"(?P<s>[\w -]{3,50}?) (?P<verb>reduces|increases|improves|inhibits|promotes|prevents)"
        r" (?P<rest>[\w -]+)",
        "What effect does {s} have on {rest}?",
    ),
]


def question_for(statement: str) -> tuple[int, str] | None:
    """The number of the first pattern that fits the statement, and its question."""
    if split_points(re.sub(r"(?<=\d) ?, ", " ", statement)):
        return None
    lowered = re.sub(r"^(?:The|A|An|His|Her|He|She|It)\b", lambda word: word[0].lower(), statement)
    for number, (pattern, question) in enumerate(PATTERNS):
        if match := re.fullmatch(pattern, lowered.rstrip(" .")):
            verb = match.groupdict().get("verb") or ""
            do, base = FORMS.get(verb, ("did", "grow up"))
            if base not in ("have", "go", "say", "become") or "How" in question:
                return number, question.format(do=do, base=base, **match.groupdict())
    return None
