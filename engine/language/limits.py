"""Tells a limit, which says whom or how much a rule covers, from a bound on a measured figure.

"Under 11" is under 16 where it counts boats. Where it says who travels free, it is not.
"""

import re

from engine.language.value import Value

GROUP = (
    r"(?:any|every|some)(?:one|body)|those|people|persons?|child(?:ren)?|kids|adults|men|women"
    r"|youths?|teenagers|minors|pupils|students|passengers|residents|patients|drivers|workers"
    r"|staff|pensioners|households|families|firms|businesses|companies|employers"
)
RESTRICTS = r"aged|earning|making|worth|weighing|costing|measuring|employing|valued at|priced"
BEFORE_A_LIMIT = re.compile(
    rf"\b(?:(?:{GROUP})(?: (?:with|of|on|who \w+|that \w+))?|\w+s (?:{RESTRICTS})|aged) $", re.I
)
CAP = re.compile(r"(?:up to|a m(?:ax|in)imum of)\b", re.I)
LOOKS_BACK = 40


def is_limit(text: str, value: Value) -> bool:
    """Whether the bound picks out those to whom the sentence applies."""
    before = BEFORE_A_LIMIT.search(text, max(0, value.start - LOOKS_BACK), value.start)
    return value.is_bound and value.kind != "date" and bool(before)


def judge_in_context(statement: str, claimed: Value, passage: str, found: Value) -> bool | None:
    """Whether the found value bears the claimed one out. None where it could be either."""
    if not (claimed.is_bound and found.is_bound):
        return claimed.judge(found)
    is_covered, is_within = found.judge(claimed), claimed.judge(found)
    if CAP.match(claimed.text) and CAP.match(found.text):
        return bool(is_covered and is_within)
    if is_limit(statement, claimed) and is_limit(passage, found):
        # A rule for one group says nothing of another, and too little for a wider one.
        return True if is_covered else False if is_within else None
    return is_within
