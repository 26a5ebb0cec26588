"""What a table's titles, headers and labels tell of the arithmetic that its figures allow."""

import re

PERIOD_PART = re.compile(r"(?:month|quarter|qtr|period|mon?)(?: (?:name|num\w*|no))?", re.I)
STATED_SCALE = re.compile(
    r"\b(?:in |[$€£] ?)(thousand|million|billion)s?\b|[,(:] ?(thousand|million|billion)s?\b", re.I
)
# What cannot be added up over places or periods.
NOT_A_SUM = re.compile(
    r"%|\b(?:per|percent\w*|pct|share|rates?|ratio|average|avg|mean|median|index|rank|price"
    r"|density|expectancy|temperature|odds)\b",
    re.I,
)
A_RATE = re.compile(r"\b(?:per|rates?|average|mean|median|pc)\b|/", re.I)
MONEY = re.compile(
    r"[$€£¥]|\b(?:spen[dt]|money|cash|cost|pa(?:id|y)|worth|amount|value|fund|dollar|pound|euro"
    r"|usd|gbp|revenue|sales|income|price|wage|salar|earn|budget|tax|fee|fine|grant|loan|debt|gdp"
    r"|expen|asset|profit|loss|rent|trade|export|import|financ|annual report|donat|contract|fare"
    r"|turnover)",
    re.I,
)
# Accounts print these in brackets.
OUTGOING = re.compile(
    r"\b(?:loss(?:es)?(?!\))|expen\w+|costs?|purchases?|(?:re)?payments?|paid|used|charges?"
    r"|deficit|depreciation|amorti[sz]ation|liabilit\w+|less|allowances?|impairment)\b",
    re.I,
)
NATIONAL = re.compile(r"national(?: average| total)?|nationwide|statewide|average|mean", re.I)
SHARE_HEADER = re.compile(r"(?<!per )\b(?:share|proportion)\b(?! (?:price|capital))", re.I)
RANK_HEADER = re.compile(r"\b(?:rank\w*|pos|position)\b", re.I)
NOTE_HEADER = re.compile(r"(?:foot)?notes?|remarks?|comments?", re.I)
# A header that tells a reader nothing that its labels do not.
GENERIC_HEADER = re.compile(
    r"(?:\w+ )?(?:name|entity|item|characteristics?|description|label|area|measure|indicator)"
    r"|name of .*|category|group|date|year|month|quarter|period|time|",
    re.I,
)
ASIDE_IN_A_LABEL = re.compile(r"(?<=\w) \((?:incl|excl|except)[^()]*\)", re.I)
# The figure exists, and the table does not have it.
PENDING = r"(?i)^(?:tb[acd]|pending|withheld|suppressed|redacted)$"
# Under these, "National" is a name.
NAMES = re.compile(r"\b(?:party|company|firm|supplier|vendor|bank|lender|insurer|team)\b", re.I)
YES = re.compile(r"y|yes|true|x|✓|✔", re.I)
YES_OR_NO = re.compile(rf"{YES.pattern}|n|no|false", re.I)
SHORT_FORMS = {
    "%": "percent", "pct": "percent", "per cent": "percent", "percentage": "percent",
    "no.": "number", "num": "number", "avg": "average", "pop": "population", "amt": "amount",
    "qty": "quantity", "pts": "points", "sq": "square", "mi": "miles", "yrs": "years",
    "dept": "department", "govt": "government", "chg": "change", "est": "estimate",
}  # fmt: skip
SHORT_FORM = re.compile(rf"%|\b(?:{'|'.join(map(re.escape, SHORT_FORMS))})(?![a-z])")


def stated_scale(title: str) -> str:
    """The scale that a title gives its figures, as "..., in thousands, 2015" does."""
    found = STATED_SCALE.search(title)
    return (found[1] or found[2]).lower() if found else ""


def spelled_out(label: str) -> str:
    """A label in lower case, with the usual short forms of tables as words."""
    return SHORT_FORM.sub(lambda found: f" {SHORT_FORMS[found[0]]} ", label)
