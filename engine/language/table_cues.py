"""Kinds of word that hint at a claim's arithmetic.

Most are only features, which the ranker weighs beside what it has learned of other words.
"""

import re
from functools import lru_cache

_MUCH = (
    "high|great|larg|bigg|long|old|tall|heavi|busi|strong|fast|rich|dear|hott|warm|costli|deadli"
)
_LITTLE = "low|small|short|young|light|weak|slow|poor|cheap|cold|cool|quiet"
_KINDS = {
    "rise": (
        r"r[io]s(?:e|es|en|ing)|increas\w+|gr[eo]w\w*|climb\w*|jump\w*|soar\w*|surg(?:e|ed|es|ing)"
        r"|up|gain\w*|add(?:ed|s|ing)?|rais\w+|expan[ds]\w*|swell\w*|swollen|boost\w*|hik(?:e|ed|es)"
        r"|lift\w*|leap\w*|rocket\w*|balloon\w*|spik\w+|widen\w*|lengthen\w*|creat\w+|rebound\w*"
    ),
    "fall": (
        r"fell|fall\w*|decreas\w+|declin\w+|drop\w*|shr[aiu]nk\w*|plung\w+|reduc\w+|cuts?|cutting"
        r"|down|los[te]|loses|losing|shed\w*|slip\w*|slid\w*|s[aiu]nk|slump\w*|tumbl\w+|plummet\w*"
        r"|dip\w*|slash\w*|trim\w*|eas(?:e|ed|ing)|narrow\w*|contract(?:ed|ion)|collaps\w+|dwindl\w+"
    ),
    "more": (
        rf"more|(?:{_MUCH})er|above|ahead|beat\w*|exceed\w*|surpass\w*|overt[ao]+k\w*|dwarf\w*"
        r"|out(?:sp|str|numb|pac|sol|scor|earn|weigh|did|ran|poll|dr|per)\w+|eclips\w+"
        r"|top(?:ped|ping)|lead"
    ),
    "less": rf"less|fewer|(?:{_LITTLE})er|below|behind|trail\w*|lag\w*|beneath",
    "most": rf"most|(?:{_MUCH})est|tops?|led|lead(?:s|ing|er)|peak\w*|record|maximum|high",
    "least": rf"least|fewest|(?:{_LITTLE})est|bottom\w*|last|minimum|low|trough",
    "extreme": r"(?!inter|for|prot|arr|requ|inv|harv|hon|mod|sugg|cont)\w{3,}est|worst|best",
    "place": r"rank\w*|first|second|third|fourth|fifth|runner|placed?",
    "than": r"than|versus|vs|against|compared|margin|gap",
    "any": r"any|other|anyone|anywhere|else|ever|nowhere|rival",
    "every": r"every|each|all|always|steadily|consistently|throughout|stayed|remained|kept|without",
    "never": r"no|not|never|none|t|nobody|neither|failed",
    "run": r"row|straight|consecutive|running|successi(?:ve|on)|streak|trot",
    "since": r"since|earlier|before|ago|previous|prior|later",
    "sum": r"total\w*|together|combined|altogether|overall|sum|between|across|cumulative",
    "mean": r"averag\w+|mean|typical\w*|national|nationwide",
    "share": r"share|proportion|account\w*|made|makes?|fraction|slice|portion|percentage|rate",
    "count": r"number|times|many|just|only|cases|occasions",
    "same": r"same|unchanged|flat|equal\w*|identical|steady|level|tied?|matched|budged?|stable",
    "end": r"end|ended|closed|finished|stood|left",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _KINDS.items()}
CUE_KINDS = tuple(_KINDS)
UPWARD, DOWNWARD = frozenset(["rise", "more", "most"]), frozenset(["fall", "less", "least"])
EXTREMES = frozenset(["most", "least", "extreme"])
AS_MUCH = re.compile(r"\bas \w+(?: \w+){0,4} as\b|\bno (?:\w+ )?(?:change|different|\w+er)\b", re.I)
SPENDING = re.compile(r"\b(?:spen[dt]\w*|money|cash|dollars|pounds|value)\b", re.I)
PER_HEAD = re.compile(r"\bper (?:capita|head|person|resident|inhabitant|10*,000)\b", re.I)
# Words that rank something among all the states, or all the countries.
AMONG_ALL = {
    "state": re.compile(
        r"\b(?:(?:any|every|all|no)(?: other)?(?: \w+)? states?(?! \w+ed\b| in the table)"
        r"|(?:in|led|leads) the (?:nation|country)|(?:nation|country)['’]s|nationwide)\b",
        re.I,
    ),
    "country": re.compile(r"\b(?:world\w*|on earth|global\w*|the planet)\b", re.I),
}
FAILED = re.compile(r"\b(?:fail\w* to|yet to|avoid\w*|escaped)\b", re.I)
UNBROKEN = re.compile(
    r"\b(?:both|(\w+)[- ](?:after|on|by|upon)[- ]\1|continu\w+|uninterrupted|unbroken)\b",
    re.I,
)
FIRST = re.compile(
    r"\b(?:first|earliest|never|not (?:\w+ ){0,3}(?:since|until|before)|unprecedented)\b", re.I
)
AVERAGE = re.compile(r"\b(?:averag\w+|mean|typical\w*|norm|(?:a|per|each) (?:year|month))\b", re.I)
# Before a date, these make it the end of the time meant, as in "the year to March 2024".
PERIOD_END = re.compile(
    r"\b(?:(?:years?|months|quarter) to|end(?:ed|ing| of)|as (?:of|at)|at) $", re.I
)
OPEN_ENDED = {
    "since": "since", "after": "after", "from": "since", "before": "before", "until": "until",
    "by": "until", "through": "until", "pre": "before", "post": "after",
    "prior to": "before", "up to": "until",
}  # fmt: skip
OPENS = re.compile(
    rf"\b({'|'.join(OPEN_ENDED)})[ -](?:the )?"
    r"(?:(start|beginning|end) of |early |fiscal (?:year )?)?$",
    re.I,
)
# A record that was set then, whatever came after.
AT_THE_TIME = re.compile(
    r"\b(?:(?:a|an|new|then)[ -](?:record|all-time)|new (?:high|low|peak)|at (?:the|that) time)\b",
    re.I,
)
MEMBER_WORDS = {
    "year": "year|annual",
    "day": r"\bda(?:y|ily)|week",
    "state": r"\b(?:state|province)s?\b",
    "country": r"\b(?:countr(?:y|ies)|nations?)\b",
}

# What a figure is counted in, where a table may give it in several ways.
BASES = {
    "nominal": (
        r"\b(?:nominal|unadjusted|cash terms|current (?:dollars|prices)|of the (?:day|time)"
        r"|(?:before|not|without) (?:\w+ ){0,2}inflation)"
    ),
    "real": (
        r"\b(?:real(?! estate)|inflation.adjusted|(?:for|after) inflation|constant"
        r"|today's (?:dollars|money)|\d+ (?:dollars|prices))\b"
    ),
    "rate": r"%|\b(?:rates?|share|per ?cent\w*|pct|proportion|likel\w+|rel[iy]\w*|depend\w*)\b",
    "each": r"\b(?:per(?! ?cent)|each|apiece|a head|average|median|typical)\b",
    "money": r"[$€£¥]|\b(?:spen[dt]\w*|money|cash|cost\w*|paid|bill|worth|amount|value|fund\w*)\b",
    "change": r"\b(?:change|growth|increase|difference|gain|net)\b",
}

# Words of quantity and degree, which point to no label by themselves.
DEGREE_WORDS = frozenset(
    """about above after all almost any around average before below between combined each else ever
    every fewer first just last least less many more most much near nearly never no not number off
    one only other out over per roughly same since some than through times together total under up
    down year years month months percent cent point points twice half one""".split()  # noqa: SIM905
)


@lru_cache(50_000)
def cues_of(word: str) -> frozenset[str]:
    """The kinds that a word in lower case is of."""
    return frozenset(kind for kind, pattern in _PATTERNS.items() if pattern.fullmatch(word))


@lru_cache(4096)
def bases_of(text: str) -> frozenset[str]:
    """The BASES that a text names. "Not adjusted for inflation" is only nominal."""
    named = frozenset(basis for basis, pattern in BASES.items() if re.search(pattern, text, re.I))
    return named - {"real"} if "nominal" in named else named


def side_of(before: str) -> str:
    """Which stretch the words before a date open or close, if any."""
    if not (found := OPENS.search(before)):
        return ""
    side = OPEN_ENDED[found[1].lower()]
    return {"since": "after", "before": "until"}.get(side, side) if found[2] == "end" else side
