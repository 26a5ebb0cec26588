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
OPENS_WITH_PRONOUN = re.compile(
    r"(?:[^,.]{0,60}, )?"
    r"(?:he|she|his|her|its|it(?! is \w+ (?:that|whether)))\b",
    re.I,
)
PRONOUN = re.compile(r"(?:he|she|it|they|his|her|its|their|this|these)\b", re.I)
LEANS_BACK = re.compile(r"\W*(?:it|its|he|his|she|her|they|their|this|that|but|no|yes)\b", re.I)
