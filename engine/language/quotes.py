"""Words in quotation marks, which count only if the evidence has them exactly."""

import re
from collections.abc import Iterable, Sequence

from engine.domain.computed import quoted_in
from engine.domain.documents import Passage
from engine.domain.text import Annotation
from engine.language.words import words

QUOTATION = re.compile(r"""["“]([^"“”]+)["”]|(?<![\w'’])['‘](\w.*?[\w.,!?])['’](?![\w'’])""")
QUOTED = re.compile(rf"""{QUOTATION.pattern}|[«„][^»“”]*[»“”]|(?<!\S)["“][^"“”]*$""", re.S)
OMISSION = re.compile(r"\.\.\.|…|\[[^\]]*\]")


def is_quoted(text: str, place: int) -> bool:
    """Whether the place is inside a quotation, ended or not, that is only a part of the text."""
    return any(
        match.start() < place < match.end() and words(match[0]) != words(text)
        for match in QUOTED.finditer(text)
    )


def is_all_quotation(text: str) -> bool:
    """Whether the text is quoted words and nothing else."""
    return bool(words(text)) and not words(QUOTED.sub("", text))


def blank_quotations(text: str) -> str:
    """The text with spaces in place of its quotations, unless it has nothing else."""
    if is_all_quotation(text):
        return text
    return QUOTED.sub(lambda quoted: " " * len(quoted[0]), text)


def outside_quotations(text: str, annotations: Iterable[Annotation]) -> list[Annotation]:
    """The annotations that are not on quoted words, which have their own speaker and date."""
    return [annotation for annotation in annotations if not is_quoted(text, annotation.start)]


def missing_quotations(statement: str, evidence: str) -> list[str]:
    """The statement's quotations that the evidence lacks.

    Case and punctuation may differ, and "..." or "[...]" may stand for anything.
    """
    missing = []
    for match in QUOTATION.finditer(statement):
        said = f" {' '.join(words(evidence))} "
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


def unfound_quotations(statement: str, nodes: Iterable[Sequence[Passage]]) -> list[str]:
    """The statement's quotations that are in none of these passages, nor the text around them."""
    read = dict.fromkeys(quote for node in nodes for item in node for quote in quoted_in(item))
    around = " ".join(f"{seen.heading} {seen.with_neighbours}" for seen in read)
    return missing_quotations(statement, around)
