"""The English that ties figures together, and that tells what a claim's figure is the result of."""

import re

from engine.language.compare import FALL, RISE


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.I)


# The "up" of "make up" and "add up" is no rise.
_NOT_PHRASAL = (
    r"(?<!\bma[dk]e )(?<!makes )(?<!making )(?<!\badd )(?<!adds )(?<!\bset )(?<!took )(?<!\bput )"
    r"(?<!ended )(?<!picked )(?<!racked )(?<!\bran )(?<!-)"
)
_COMPARATIVES = {
    "more": "less", "higher": "lower", "above": "below", "over": "under", "longer": "shorter",
    "bigger": "smaller", "dearer": "cheaper", "older": "younger", "ahead": "behind",
    "greater": "fewer", "larger": "smaller", "extra": "fewer", "additional": "fewer",
    "beyond": "short",
}  # fmt: skip
_COMPARATIVE = "|".join(rf"{word}\b" for pair in _COMPARATIVES.items() for word in pair)
_PAIRS = _COMPARATIVES | {
    "up": "down", "rise": "fall", "increase": "decrease", "gained": "lost", "after": "before",
    "later": "earlier",
}  # fmt: skip
OPPOSITES = {low: high for high, low in reversed(_PAIRS.items())} | _PAIRS | {"fewer": "more"}

UPWARD = _pattern(
    rf"{RISE.pattern}|\b(?:{'|'.join(_COMPARATIVES)}|{_NOT_PHRASAL}up|gain\w*|rais\w+|lift\w*"
    r"|add(?:s|ed|ing)?(?! up)|hik\w+|expand\w*|widen\w*|boost\w*|swell\w*|leap\w*|exceed\w*"
    r"|overr[au]n|oversp\w+)\b"
)
DOWNWARD = _pattern(
    rf"{FALL.pattern}|\b(?:{'|'.join(_COMPARATIVES.values())}|down|los(?:t|e|es|ing)|shed\w*"
    r"|cut(?:s|ting)|slip\w*|slid\w*|slump\w*|s[au]nk|tumbl\w+|dip\w*|eas(?:ed|es)|narrow(?:ed|s)"
    r"|shrink\w*|slash\w*|trim\w*|lower\w+|sav(?:e|es|ed|ing)|plummet\w*|contract(?:ed|ing)"
    r"|collaps\w+|shav\w+)\b"
)
DIRECTION = _pattern(f"{UPWARD.pattern}|{DOWNWARD.pattern}")
_CHANGE_NOUN = r"rise|increase|jump|gain|hike|raise|fall|drop|decline|decrease|cut|reduction"
_GAP_NOUN = r"margin|gap|lead|difference|majority|shortfall|overrun|discount"
# These make a figure the size of a change or of a gap: "by 20%", "a rise of 5", "18 more cars".
BEFORE_A_GAP = _pattern(
    rf"(?<![\w-])(?:by|{_NOT_PHRASAL}up|down|(?:{_CHANGE_NOUN}|{_GAP_NOUN}) (?:of|was|is))"
    r"\s(?:only |just |another )?$"
)
AFTER_A_GAP = _pattern(
    r"\s(?:(?:an?|per) \w+ |(?!will|would|can|could|may|might|should|to)\w+ )??"
    rf"(?P<word>{_CHANGE_NOUN}|{_GAP_NOUN}|more|less|fewer|higher|lower|longer|shorter|bigger"
    r"|smaller|larger|greater|cheaper|dearer|older|younger|ahead|behind|short|extra|additional"
    r"|(?:over|under|above|below)(?! (?:the )?(?:\d|past|last|next|same|year|period|course)))\b"
)
# What a charity "raised" is an amount, and no change.
JUST_AFTER_A_CHANGE = _pattern(
    rf"\b(?!rais|lift|exceed|{_COMPARATIVE})(?:{DIRECTION.pattern})\s(?:only |just |\w+s )?$"
)
# Without these, "by" may as well name who did something: "chosen by 60 percent".
HAS_A_MARGIN = _pattern(
    rf"\b(?:{_GAP_NOUN}|beat\w*|w[io]ns?|le(?:d|ads)|defeat\w*|miss\w*|passed|carried|failed|trail\w*"
    r"|out[a-z]+|over[a-z]+|improv\w+|worsen\w*|chang\w+|differ\w*|approved|rejected|lost)\b"
)
COMPARATIVE = _pattern(rf"(?:{_COMPARATIVE})")
# Where a claim turns from its subject to what that is compared with.
TURN = _pattern(r"\b(?:than|as \w+(?: [\w-]+){0,3} as|compared (?:with|to))\b")

STARTING_POINT = _pattern(
    r"\bfrom (?:(?:the|an?|its|their|just|only) )?(?:(?!to )[^\W\d][\w'’-]* ){0,2}(?:of )?$"
)
END_POINT = _pattern(r"\b(?:to|at|leaving) (?:just |only |a record )?$")
BASELINE = _pattern(
    r"\b(?:against|versus|vs\.?|compared (?:with|to)|than|below|above|beating|instead of)"
    r" (?:[\w'’-]+ ){0,4}$|\d\d: $"
)
HAS_A_BASELINE = _pattern(r"[^\d.;]*, (?:(?:up|down) from|against|compared with) \W?\d")
TO_THE_NEXT = _pattern(r" (?:to|of|of the) ")
EARLIER = _pattern(
    r"\b(?:ago|earlier|previous\w*|once|former\w*|original\w*|initial\w*|before|yesterday)\b"
)
LATER = _pattern(r"\b(?:now|today|currently|latest|this (?:year|month|week|season))\b")
PART_THEN_WHOLE = _pattern(
    r"(?:\s+[^\W\d]+){0,2}\s+(?:out )?of\s+(?:(?!(?:and|or|to|in|for)\b)[^\W\d][\w'’]*\s+){0,3}"
)
WHOLE_FIRST = _pattern(r"(?:^|[,;:] )(?:out of|of|among)\s+(?:[^\W\d][\w'’]*\s+){0,2}$")
OF_THOSE = _pattern(
    r"(?:\s+[^\W\d]+)?\s+of (?:them|those|these|which|whom|it|that"
    r"|the (?:total|participants|respondents|sample|(?P<noun>[a-z]+)))\b"
)
INCLUDING = _pattern(r"\b(?:including|of (?:them|those|these|which|whom),?) (?:[\w'’]+ ){0,5}$")
THE_REST = _pattern(
    r"\bthe (?:rest|remainder|balance|others|difference|remaining(?! [\d$£€]))\b(?! of the year)"
)
FOR_EACH = _pattern(r"(?:\s\w+)?\s(?:each|apiece|a head|per \w+|an? (?!year|month|week|day)\w+)\b")
MONTHLY = _pattern(r"\b(?:(?:a|per|each) month|monthly)\b")
TALLY = _pattern(
    r"(?<![\w.,:/–-])(?<!from )(\d{1,3})(?:[-–:]| to )(\d{1,3})(?![\w%/–-]|[.,:]\d| ?[ap]\.?m)"
)
CONTEST = _pattern(
    r"\b(?:vot\w+|passed|carried|approved|adopted|rejected|failed|ruled|decision|beat|defeat\w*"
    r"|won|win|lost|victory)\b"
)
# "Clause 3", "per 1,000" and the halves of "67 : 07" are no amounts.
BEFORE_A_LABEL = re.compile(r"(?:[\w,;] [A-Z][a-z]+|\bNo\.|\bper|\d :) $")
# The verb is left out of "Oduya scored 33 and Marx 22".
BEFORE_A_SECOND_AMOUNT = _pattern(r"\d.*\band (?:\w+ ){1,3}$")
AFTER_A_LABEL = _pattern(r" ?: ?\d| ?[ap]\.?m\b")
RANGE_LINK = _pattern(r"\s*(?:[-–]|to|until|through)\s*")
STILL_GOING = _pattern(r"\s*(?:[-–]|to)\s*(?:the )?present")
NO_NOUN = _pattern(
    r"\s*(?:[^\w\s]|$)|\s(?:of|is|are|was|were|ha[sd]|have|will|[a-z]+ed|who|that|with|now)\b"
)
BIRTH = _pattern(r"\b(?:born|birth)\b")
CLAUSE_BREAK = _pattern(
    r"[;:(\n]|,(?!\d)|\s(?=(?:and|but|while|whereas|against|versus|compared|before|after|when)\b)"
)
# A figure that is followed by these has left its unit unsaid: "28 percent, down from 32."
NO_UNIT = _pattern(
    r"\s*(?:[^\w\s-]|$)|\s(?:in|at|on|for|by|to|and|last|this|an?|the|under|during|yesterday|today|previously)\b"
)

ASKS_A_SUM = _pattern(
    r"\b(?:total\w*|in all|combined|together|altogether|between them|all told|overall"
    r"|(?:add|adds|added) up|(?:come|comes|came|amount\w*) to"
    r"|^the (?:two|three|four)(?!.*\b(?:each|both|apiece|respectively)\b))\b"
)
ASKS_WHO_VOTED = _pattern(r"\b(?:vot(?:ed|es|ing)|ballots|took part)\b")
ASKS_THE_REST = _pattern(
    r"\b(?:left|leav\w+|remain\w*|still|yet to|fail\w*|not|no|never|without|miss\w*|lost|empty"
    r"|vacant|short|outstanding|un\w+ed|non-\w+)\b|n['’]t\b"
)
ASKS_AN_AVERAGE = _pattern(r"\b(?:average\w*|each|apiece|a head|per)\b")
ASKS_FOR_A_YEAR = _pattern(r"\b(?:(?<!in )(?:a|per|each|full) year(?! ago| earlier)|annual\w*)\b")
ASKS_A_SPAN = _pattern(
    r"\b(?:after|before|later|earlier|apart|between|since|for|within|last(?:ed|s)|t(?:ook|aken)"
    r"|spent|ran|served|waited|passed|until)\b"
)
COMBINED = _pattern(r"\b(more|less|fewer|\w+er)\b[^.]*?\bthan\b(?=.+\b(?:combined|together)\b)")
ORDER_DIRECTIONS = {"after": 1, "later": 1, "before": -1, "earlier": -1}
ORDER = _pattern(r"\b(before|after|earlier(?= than)|later(?= than))\b")
BEFORE_AN_AGE = _pattern(r"\b(?:aged?|age of|was|at|turned|turning)\s(?:only |just )?$")
AFTER_AN_AGE = _pattern(r"[\s-]old\b|\sof age\b")
# A span of time that only says when: "in three years", "over the past decade".
BEFORE_A_PERIOD = _pattern(r"\b(?:in|past|last|next|first|previous)\s$")
BEFORE_A_KNOWN_COUNT = _pattern(r"(?:\b(?:the|its|his|her|their|all|last|first)|['’]s)\s$")
