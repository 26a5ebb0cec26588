"""Words that show what kind of thing a sentence says."""

import re

OPINION = re.compile(
    r"\b(?:(?:I|we)(?: \w+ly| do)? (?:think|believe|feel|hope|love|hate)"
    r"|in (?:my|our) (?:view|opinion)|should|ought|must|deserves?"
    r"|best|worst|wonderful|terrible|awful|disgrace\w*|shame\w*"
    r"|outrageous|beautiful|ugly|brilliant|fantastic|ridiculous|unfair|unacceptable|proud"
    r"|frankly|sadly|lovely|great|good|bad|wrong)\b",
    re.I,
)
PAST = re.compile(r"\b(?:was|were|had|has|have|did|[a-z]{3,}ed)\b")
SPOKEN = re.compile(r"\b(?:I|we|you|my|our|your|me|us)\b|^(?:And|But|Now|Well|So)\b", re.I)
FUTURE = re.compile(r"\b(?:will|going to|would|want|need|let)\b|'ll\b", re.I)
HEDGED = re.compile(r"\b(?:may|might|could|can|suggests?|likely|possibl[ey])\b", re.I)
OPEN_QUESTION = re.compile(r"(?:who|whom|whose|what|when|where|which|why|how)\b[^.!]*\?", re.I)
AFTER_AN_ARTICLE = re.compile(r"\b(?:the|a|an) $", re.I)
