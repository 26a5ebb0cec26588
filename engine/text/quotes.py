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
        pieces = [" ".join(words(piece)) for piece in OMISSION.split(quotation)]
        if not is_the_claim_itself and any(piece and f" {piece} " not in said for piece in pieces):
            missing.append(quotation)
    return missing
