"""Words in quotation marks, which count only if the evidence has them exactly."""

import re

from engine.text.words import words

QUOTATION = re.compile(r"""["“]([^"“”]+)["”]|(?<![\w'’])['‘](\w.*?[\w.,!?])['’](?![\w'’])""")
OMISSION = re.compile(r"\.\.\.|…|\[[^\]]*\]")


def missing_quotations(statement: str, evidence: str) -> list[str]:
    """Case and punctuation may differ, and "..." or "[...]" may stand for anything."""
    said = f" {' '.join(words(evidence))} "
    missing = []
    for match in QUOTATION.finditer(statement):
        quotation = match[1] or match[2]
        is_the_claim_itself = words(quotation) == words(statement)
        if is_the_claim_itself or _is_title(quotation):
            continue
        pieces = [" ".join(words(piece)) for piece in OMISSION.split(quotation)]
        if any(piece and f" {piece} " not in said for piece in pieces):
            missing.append(quotation)
    return missing


def _is_title(quotation: str) -> bool:
    """A name or title, which is nobody's words. Words in capitals throughout are a shout."""
    long_words = [word for word in quotation.split() if len(word) > 3]
    return len(quotation.split()) > 1 and bool(long_words) and all(map(str.istitle, long_words))
