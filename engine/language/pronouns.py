"""The patterns that find pronouns. engine.language.annotations says whom they stand for."""

import re

# After a name, as in "Elizabeth I", it is a numeral.
FIRST_PERSON = re.compile(
    r"(?P<name>\b(?!(?:And|But|When|If|As|So)\b)[A-Z]\w+ I\b)|\b(?:I|[Mm]y)(?=\s+[a-z])"
)
# After these, "I" may be someone else's even without quotation marks.
REPORTED = re.compile(r"\b(?:said|says|wrote|told|tweeted)\b|^[A-Z][\w.'’-]*(?: [A-Z][\w'’-]*)*: ")
PERSONAL = re.compile(
    r"\b(?:(?P<subject>s?he)"
    r"|(?P<owner>his|her)(?= (?!(?:a|an|the|to|that|in|on|as)\b)\w))\b",
    re.I,
)
IMPERSONAL = re.compile(
    r"(?P<lead>(?:[^,]{0,40}, |But |And )?)"
    r"(?:(?P<subject>[Ii]t(?! (?:\w+ ){1,4}(?:that|to|whether)\b"
    r"| (?:rain|snow))|[Tt]hey)|(?P<owner>[Ii]ts|[Tt]heir))(?= )"
)
# Someone who is brought in without a name, and whom the next "he" or "her" may mean.
UNNAMED_PERSON = re.compile(
    r"\b(?:[Aa]n?|[Oo]ne|[Aa]nother) (?:[\w-]+ ){0,3}?(?:(?:spokes)?(?:wo)?man|boy|girl|child"
    r"|baby|infant|teenager|mother|father|person|resident|witness|victim|survivor|official|officer"
    r"|driver|worker|patient|student|suspect|passenger)\b(?!,? (?:[A-Z]|named|called))"
)
OPENS_WITH_PRONOUN = re.compile(
    r"(?:[^,.]{0,60}, )?"
    r"(?:he|she|his|her|its|it(?! is \w+ (?:that|whether)))\b",
    re.I,
)
PRONOUN = re.compile(r"(?:he|she|it|they|his|her|its|their|this|these)\b", re.I)
LEANS_BACK = re.compile(r"\W*(?:it|its|he|his|she|her|they|their|this|that|but|no|yes)\b", re.I)
POINTS_BACK = re.compile(
    r"^\W*(?:it|its|they|their|this|that|these|those|both|most|some|none|each|another)\b"
    r"|\b(?:them|the same|the (?:only|other)s?|(?:of|in|on|at|for|to|made) (?:that|those|these))\b",
    re.I,
)
