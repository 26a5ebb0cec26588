"""Reads each sentence of a draft with what the sentences before it have established."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence

from engine.domain.text import Annotation, apart, rendered
from engine.language.dates import relative_dates
from engine.language.descriptions import Descriptions
from engine.language.dictionary import is_everyday_word
from engine.language.earlier_periods import EarlierPeriods
from engine.language.hearsay import SAYER, SAYING
from engine.language.names import resolve_names
from engine.language.pronouns import POINTS_BACK
from engine.language.quotes import blank_quotations, is_all_quotation, outside_quotations
from engine.language.words import NAME, content_words, names

SAID_BY = re.compile(rf"\b(?:{SAYING}) ({NAME.pattern})(?=[,.])")
ATTRIBUTION = re.compile(
    rf"^{NAME.pattern} (?:also )?(?:{SAYING}) (?:that )?|, {NAME.pattern} (?:{SAYING})(?=\W*$)"
)
FEW_WORDS = 6


def resolve_references(
    sentences: Sequence[str], today: dt.date | None = None
) -> Iterator[tuple[Annotation, ...]]:
    """For each sentence, what "she", "the vote" and "that month" stand for, and who is quoted."""
    periods, descriptions, sayer = EarlierPeriods(), Descriptions(), ""
    for written, named in zip(sentences, resolve_names(sentences), strict=True):
        sentence = re.sub(r"\s", " ", written)
        if is_all_quotation(sentence):
            yield (Annotation(0, 0, "speaker", f"{sayer} said: "),) if sayer else ()
            continue
        found = [*periods.resolve(sentence), *descriptions.resolve(sentence)]
        annotations = apart([*named, *outside_quotations(sentence, found)])
        dated = apart([*annotations, *relative_dates(sentence, today)])
        own_words = blank_quotations(rendered(sentence, dated))
        periods.note(own_words)
        descriptions.note(own_words)
        sayer = _sayer(own_words)
        yield annotations


def second_query(sentence: str, before: str) -> str:
    """Other words to search for, where a sentence's own may not find its evidence.

    One that points back or says little needs the sentence before. In one that reports speech, the
    speaker's name draws every turn of a transcript.
    """
    if POINTS_BACK.search(sentence) or len(content_words(sentence)) <= FEW_WORDS:
        return f"{before} {sentence}" if before else ""
    said = ATTRIBUTION.sub("", sentence)
    return said if said != sentence else ""


def proper_names(sentence: str) -> list[str]:
    """Its names, less a first word that has a capital only for its place."""
    opening = sentence.partition(" ")[0]
    return [name for name in names(sentence) if name != opening or not is_everyday_word(name)]


def is_vague(statement: str) -> bool:
    """Whether it names nothing, or leaves what it is about to an earlier sentence."""
    return bool(POINTS_BACK.search(statement)) or not proper_names(statement)


def _sayer(sentence: str) -> str:
    """The one person whose words the sentence reports, if it names them."""
    inverted = SAID_BY.finditer(sentence) if sentence.startswith(" ") else ()
    sayers = {found[1] for found in (*SAYER.finditer(sentence), *inverted)}
    return sayers.pop() if len(sayers) == 1 and not sayers & {"He", "She", "It", "They"} else ""
