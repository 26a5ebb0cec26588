"""Tells text in another language, which the English models would misread."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from engine.domain.raised_marks import MARK
from engine.language.dictionary import is_english_word
from engine.language.sentences import Span, ends_sentence, sentence_spans
from engine.language.words import FUNCTION_WORDS, words

# Words that few other languages share.
ENGLISH = frozenset(
    """the and of that with from this have has had are were been which they their would not than
    its his she who but there about after when you it""".split()  # noqa: SIM905
)
# The identifier is unsure of any short text, so one of these, or an accent, must bear it out.
ELSEWHERE = frozenset(
    """el la los las un una es fue y que en por le les une est et du des il è di che da o os uma foi
    em não der die das ist hat wurde und ein eine nicht het een zijn heeft werd niet van de och är
    på og er har jest nie się w na z je se ve bir bu yang dan del al con para sin hay nada nadie
    nunca ninguna ninguno gracias pas ne aucun aucune rien jamais sans nous vous sont avec dans ce
    cette qui au aux oui merci kein keine keinen nichts nein ich wir sie sind mit von zu auf im
    danke non nessun nessuna nessuno niente sono della grazie sem nenhum nenhuma obrigado geen wij
    ik ingen inga inte ikke brak yok tidak""".split()  # noqa: SIM905
)
# Latin and French that English has taken in, most of all in law.
LOANS = re.compile(
    r"\b(?:de (?:facto|jure|novo|minimis)|et (?:al|seq|cetera)|en (?:banc|route|masse|bloc|suite)"
    r"|(?:per|pro|inter) se|sine (?:die|qua non)|non (?:sequitur|est factum|compos mentis|grata)"
    r"|(?:nolo|nolle|res|mens|actus|habeas|amic(?:us|i)|prima|bona|sub|sua|ex|ad|ultra|inter|stare"
    r"|voir|force|obiter|mutatis|ipso) [a-z]+|coup d.état|à la|vis-à-vis|non(?=-))\b",
    re.I,
)
IN_A_NAME = re.compile(
    r"(\b[A-ZÀ-Þ]\w*) (?:de l(?:a|os|as)|van(?: de[nr]?)?|von|d(?:e[ls]?|[aiu])|l[ae]|el|al|y)"
    r"(?= [A-ZÀ-Þ])"
)
PRONUNCIATION = re.compile(r"[\[/](?=[^\]/]{0,60}[\u0250-\u02d0])[^\]/]{1,100}[\]/]")
# A word with none of the digits, dots or underscores of a code or an address.
PLAIN_WORD = re.compile(r"(?<![\w.@/\\])[^\W\d_]+(?![\w@/\\]|\.\w)")
_LETTER = r"[^\W\d_\0-\u036f\u1d00-\u1eff\u2070-\u218f\ufb00-\ufb06]"
OTHER_SCRIPT = re.compile(
    rf"(?:\d++[^\w\s]?+){{0,4}}{_LETTER}"
    rf"(?:(?:[^\w()\[\]\"“”;:]|\d){{0,24}}+{_LETTER})*+(?:[^\w\0-\x7f“”]|\d)*+"
)
# A quotation, a bracket, or a table's cell.
CLAUSE = re.compile(r'(?:[^;:"“”«»„()]|[;:](?=\S))+')
HEADER = re.compile(r"(?:^|; )([^:;]{1,80}): ")
SURE, LIKELY, ENOUGH_ALONE, SHORTEST_CLAUSE, LONGEST_NAME = 0.95, 0.5, 8, 4, 6
OPENING_CHARACTERS = 2000
# Foreign words that the claim has too, such as a film's title, are a name there.
SHARED_WITH_A_NAME = 0.75


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def is_foreign(text: str) -> bool:
    """Whether a text is not in English.

    Names and codes say nothing of the language around them, so they are left out.
    """
    text = unicodedata.normalize("NFC", text[:OPENING_CHARACTERS])
    text = MARK.sub("", PRONUNCIATION.sub("", text))
    said = PLAIN_WORD.findall(LOANS.sub("so", IN_A_NAME.sub(r"\1", text)))
    if sum(word.lower() in ENGLISH for word in said) >= max(1, len(said) / 12):
        return False
    other = len(re.findall(_LETTER, text))
    if other > max(1, sum(map(str.isalpha, text)) / 2):
        return True
    is_sentence = ends_sentence(text)
    plain = [word for word in said if word.islower()]
    if text.isupper() and is_sentence:
        plain = [word.lower() for word in said]
    elif said and said[0].istitle() and _opens_a_sentence(said, is_sentence):
        plain.insert(0, said[0].lower())
    return _are_foreign(plain, said, is_sentence)


def english_part(text: str, statement: str = "") -> str:
    """The text less what is in another language, or nothing if no English is left."""
    claimed, kept, position = set(words(statement)), [], 0
    for start, end in _foreign_spans(text):
        said = words(text[start:end])
        if sum(word in claimed for word in said) < SHARED_WITH_A_NAME * len(said):
            kept.append(text[position:start])
            position = end
    if not kept:
        return text
    english = " ".join([*kept, text[position:]]).strip()
    return english if any(map(str.isalpha, english)) else ""


@lru_cache(4096)  # A passage is found, ranked and read for each part of a claim.
def _foreign_spans(text: str) -> tuple[Span, ...]:
    spans: list[Span] = []
    for start, end in _sentences_and_paragraphs(text):
        is_row = _has_english_headers(sentence := text[start:end])
        if is_foreign(sentence) and not is_row:
            spans.append((start, end))
        else:
            spans += [(start + first, start + last) for first, last in _within(sentence, is_row)]
    return tuple(spans)


def _within(sentence: str, is_row: bool) -> Iterator[Span]:
    """The foreign parts of an English sentence. Brackets mostly hold a name's own spelling."""
    for clause in CLAUSE.finditer(sentence):
        before = sentence[: clause.start()]
        is_gloss = before.count("(") > before.count(")")
        is_set_off = (is_row or before.endswith(tuple(':"“«„'))) and not is_gloss
        is_long = len(clause[0].split()) >= SHORTEST_CLAUSE
        if (ends_sentence(clause[0]) or (is_set_off and is_long)) and is_foreign(clause[0]):
            yield clause.span()
            continue
        for run in OTHER_SCRIPT.finditer(sentence, *clause.span()):
            if not _is_name_or_symbol(run[0], is_gloss):
                yield run.span()


def _has_english_headers(text: str) -> bool:
    """Whether it is a row of an English table, whose cells are judged one by one."""
    headers = HEADER.findall(text)
    said = PLAIN_WORD.findall(" ".join(headers))
    return len(headers) > 1 and bool(said) and all(map(is_english_word, said))


def _sentences_and_paragraphs(text: str) -> Iterator[Span]:
    for paragraph in re.finditer(r"(?:.|\n(?![ \t]*\n))+", text):
        yield from sentence_spans(paragraph[0], paragraph.start())


def _opens_a_sentence(said: list[str], is_sentence: bool) -> bool:
    """Whether the first word has its capital from its place, unlike the "La" of "La Paz"."""
    is_alone = len(said) == 1 or said[1].islower()
    if said[0].lower() in ELSEWHERE:
        # German nouns have capitals too, so "Keine Fragen." looks like a name.
        has_verb = any(word.islower() and word in ELSEWHERE for word in said)
        return is_alone or has_verb or (is_sentence and len(said[0]) > 3)
    return is_alone and is_sentence


def _are_foreign(plain: list[str], said: list[str], is_sentence: bool) -> bool:
    english = sum(word in FUNCTION_WORDS for word in plain)
    unknown = {word for word in plain if not is_english_word(word)}
    signs = sum(word in ELSEWHERE or (word in unknown and not word.isascii()) for word in plain)
    strange = sum(word in ELSEWHERE or word in unknown for word in plain)
    if len(plain) < 2:
        is_a_sign = is_sentence and bool(unknown & ELSEWHERE)
        return is_a_sign and not any(map(is_english_word, said))
    # A name that opens a sentence may have an accent: "Müller won."
    if plain[0] == said[0].lower() != said[0] and plain[0] not in ELSEWHERE and strange == 1:
        return False
    has_signs = (signs > english or signs == english > 1) and (signs > 1 or bool(unknown))
    has_signs = has_signs and strange >= len(plain) / 3
    is_strange = strange >= max(2, 0.6 * len(plain)) and (is_sentence or strange >= ENOUGH_ALONE)
    if not (has_signs or (is_strange and not english)):
        return False
    ranked = _identifier().rank(" ".join(plain))
    language, chance = ranked[0]
    is_known = has_signs or (language != "la" and chance >= LIKELY)
    return bool(is_known and 1 - dict(ranked)["en"] > SURE)


def _is_name_or_symbol(run: str, is_gloss: bool) -> bool:
    """As in "TNF-α", "Лев Толстой" and "Beijing (北京)"."""
    letters = re.findall(_LETTER, run)
    is_symbol = all("\u0370" <= letter <= "\u03ff" for letter in letters) and len(letters) < 4
    is_unspaced = any(unicodedata.east_asian_width(letter) == "W" for letter in letters)
    is_short = len(letters) <= LONGEST_NAME if is_unspaced else len(run.split()) < SHORTEST_CLAUSE
    return is_symbol or run.istitle() or (is_gloss and is_short and not re.search(r"\d", run))
