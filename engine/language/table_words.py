"""The English of tables: placeholders, periods, notes, totals, and the kinds of column."""

import re

from engine.domain.superscripts import RAISED

YEAR = r"(?:1[5-9]|20)\d\d|2100"
MARK = rf"[{RAISED}*†‡§¶]++|\[(?:note\s)?\w{{1,2}}\]|\([\da-fpr]\)"
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)

PLACEHOLDER = re.compile(
    rf"[$€£]? ?[-‐‑–—―−_.…·:*†‡§#?{RAISED} ]+%?|[(\[](?:[a-z]|n\.?[ams]\.?|-+|\*+|low)[)\]]"
    r"|n[./]? ?[adkmrs]\.?|x|nil|none|null|nan|tb[acd]|unknown|missing|suppressed|withheld"
    r"|no data|not (?:available|applicable|known|reported|meaningful)"
    r"|#(?:n/a|div/0!|value!|ref!|name\?|num!|null!)",
    re.I,
)
PERIOD = re.compile(
    rf"(?:(?:fy|cy|q[1-4]|h[12]|{_MONTH}) ?-?)?(?:{YEAR})(?: ?[-–/] ?(?:{YEAR}|\d\d))?"
    rf"(?:[ -]?(?:[qhm]\d\d?|{_MONTH}))?|(?:fy|{_MONTH})[ -]?\d\d"
    rf"|(?:\d\d?[ -]{_MONTH}|{_MONTH} \d\d? ?),?[ -](?:{YEAR}|\d\d)"
    r"|\d{1,4}([-/.])\d\d?\1\d{1,4}(?:[ T][\d:.]+Z?)?",
    re.I,
)
SQUARED_UNIT = re.compile(r"\b(?:[ck]?m|mi|ft)[²³]$")
TRAILING_MARKS = re.compile(rf"(?: ?(?:{MARK})){{1,3}}$", re.I)
# Words that the years or dates below them complete.
PERIOD_LEAD = re.compile(
    r"(?:for )?(?:the )?(?:(?:fiscal|financial|calendar|\w+(?= months| weeks)) )?"
    r"(?:years?|quarters?|months|weeks|periods?) end(?:ed|ing)?\b.*"
    rf"|(?:(?:as (?:of|at)|at) )?(?:{_MONTH} \d\d?|\d\d? {_MONTH})[,:]?|as (?:of|at)",
    re.I,
)

NOTE = re.compile(
    r"(?:(?:foot)?notes?|sources?|data source|key|abbreviations?|symbols?|n\.?b\.?)(?: \d+)?"
    rf" ?(?:[:.—–]|$)|[{RAISED}*†‡§#]|-{{2,}} ?\w|[—–] ?[=A-Z]|\.\. |[(\[](?:note )?\w\w?[)\]]"
    r"|\S{1,4} ?= ?\w|\d\d?/ ",
    re.I,
)
ABOUT_THE_FILE = re.compile(
    r"(?:data )?sources?|title|units?|frequency|notes?|publisher|licen[cs]e|contact|data ?set"
    r"|(?:last )?(?:updated|revised|modified|published|released?|generated|exported|downloaded)"
    r"(?: date| on| by)?|base period|.*:",
    re.I,
)
NUMBERED_TITLE = re.compile(r"(?:table|figure|exhibit|annex|appendix) [A-Z]{0,3}[-.]?\d", re.I)
CONTINUED = re.compile(r"\b(?:continued|cont'?d|cont\.)", re.I)
# The labels down the side of a profile or an infobox.
ATTRIBUTE = re.compile(
    r"(?:full )?name|born|died|spouses?|children|nationality|occupation|education|address|phone"
    r"|e-?mail|website|owners?|founded|founders?|established|headquarters|industry|type|status"
    r"|location|country|capital|language|genres?|label|released|starring|\w+ by|date(?: of \w+)?"
    r"|author|publisher|producer|director|chair|ceo|president|mayor|reference|subject|title",
    re.I,
)

# A label that is an amount, or a range of them.
BAND = re.compile(
    r"(?:under|over|below|above|up to|(?:less|more|fewer) than)?\W{0,3}\d[\d,.]*+[km]?"
    r"(?:\W{1,4}\d[\d,.]*+[km]?| to \W?\d[\d,.]*+[km]?)?\W{0,2}(?:(?:and|or) \w+)?",
    re.I,
)
BARE_TOTAL = re.compile(
    r"(?:grand |sub-? ?|overall )?totals?|all|overall|sum|all (?:ages|persons|people|areas)"
    r"|both sexes",
    re.I,
)
WORDED_TOTAL = re.compile(
    r"(?:(?i:grand |sub-? ?)?(?i:totals?)\b|All (?!other|remaining)(?=[a-z]))\W*(?P<rest>.*)"
    r"|.*\b(?i:(?:sub-? ?)?totals?)\)?"
)
GRAND_TOTAL = re.compile(r"grand|overall", re.I)

# What heads a column of labels.
LABEL_HEADER = re.compile(
    r"name|item|category|type|description|year|month|quarter|date|age(?: group)?|area|region"
    r"|country|state|province|county|district|borough|ward|parish|constituency|city|town|village"
    r"|place|site"
    r"|location|(?:local )?authority|council|department|agency|service|sector|industry|company|firm"
    r"|organi[sz]ation|supplier|donor|product|project|party|candidate|team|school|hospital|station",
    re.I,
)
# What heads a column of figures: a plural, a quantity or a unit. "No returns" stands for a figure.
QUANTITY_HEADER = re.compile(
    r"(?!(?i:no|not|see|under|in|awaiting|includes?|as|yes|various|varies)\b)(?=[A-Z])"
    r"(?i:(?:[a-z]+ ){0,2}(?:[a-z]{2,}[^\Wsui]s|population|number|count|amount|total|cost|price|pay"
    r"|rate|share|score|value|income|revenue|budget|spending|staff|people|height|length|weight|area"
    r"|age|size|capacity|turnout)(?: (?:of|per|in) .*)?|[a-z ]+\((?:[$€£%].{0,4}|k?[mg]|%)\))"
)
# Beside a debit, "Cr" is a credit and not a crore.
DEBIT = re.compile(r"\d ?(?:dr|db)\.?$", re.I)
YEAR_HEADER = re.compile(
    r"(?<!per )(?<!per-)\b(?:year|yr|fy|date|period|season|since|from|until|founded|established"
    r"|opened|closed|built|born|died|elected|released|vintage|cohort)\b",
    re.I,
)
DATE_HEADER = re.compile(r"(?:(?!to )\w+ )?date(?: of \w+)?", re.I)
CODE_HEADER = re.compile(
    r"(?:.*\b)?(?:id|identifier|code|zip|postcode|fips|geoid|sku|isbn|ref|reference|phone|telephone"
    r"|tel|fax|naics|sic|cert|version|(?:account|case|company|contract|invoice|order|serial|ticket"
    r"|charity|registration|licen[cs]e|reference|phone|flight|route|transaction|permit|docket)"
    r" (?:no|number|num))\W*|notes?|month|week|quarter|day",
    re.I,
)
SERIAL_HEADER = re.compile(r"\w (?:number|no\.?|#)$", re.I)
UNIT_HEADER = re.compile(r"units?(?: of measure(?:ment)?)?|uom|scale|currency", re.I)
# Brackets round these figures set them off, and are no minus sign.
ASIDE = re.compile(
    r"standard (?:error|deviation)|margins? of error|\b(?:s\.?[ed]|c\.?i|moe)\b", re.I
)
ASIDES_IN_BRACKETS = re.compile(
    r"(?:errors?|deviations?|percent\w*|ranks?|counts?|sizes?|previous \w+)\b[^.]{0,30}"
    r"\bin (?:parenthes[ei]s|brackets)",
    re.I,
)
UNNAMED_SHEET = re.compile(r"(?:sheet|table|tabelle|feuil|hoja|data)? ?\d{0,2}", re.I)


def without_marks(text: str) -> str:
    """The text less the footnote marks at its end."""
    tail = TRAILING_MARKS.search(text, max(1, len(text) - 30))
    return text[: tail.start()] if tail and not SQUARED_UNIT.search(text[-5:]) else text
