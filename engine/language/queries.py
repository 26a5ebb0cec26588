"""Tells a question or a search query from a claim. In doubt, a text is a claim."""

import re
from itertools import pairwise, takewhile

from engine.language.cues import OPEN_QUESTION
from engine.language.grammar import (
    AUXILIARIES,
    DETERMINERS,
    DO,
    HAVE,
    PARTICLES,
    PREPOSITIONS,
    SUBORDINATORS,
    is_past_form,
    is_plain_verb,
    is_third_person,
    word_set,
)
from engine.language.words import is_negated

LONGEST_QUERY, LONGEST_PHRASE = 20, 9
TOKEN = re.compile(r"\w+(?:['.-]\w+)*")
# A query has none of the marks that join clauses or set off a quotation.
PUNCTUATED = re.compile(r"[;:!?\"“”–—]|,(?! \w+$)(?!\d)|\w{3}\. | - ")
CONTRACTED = re.compile(r"^(what|who|where|when|how)'?s\b")
_AUXILIARY = "|".join(sorted(AUXILIARIES))
_DEGREE = (
    "many|much|long|far|often|old|big|large|small|tall|high|low|deep|wide|thick|heavy|fast|quickly"
    "|soon|early|late|hot|cold|warm|common|safe|accurate|effective|expensive"
)
# A question word with an auxiliary before the subject, as in "what county is Dayton in".
INVERTED = re.compile(
    rf"(?:(?:{'|'.join(sorted(PREPOSITIONS))}) (?=wh(?:at|ich) ))?"
    rf"(?:who|when|where|why|how|(?:what|which|how (?:{_DEGREE}))(?P<brought>(?: \S+){{0,4}}?))"
    rf" (?P<auxiliary>{_AUXILIARY}) (?P<rest>.+)"
)
YES_OR_NO = re.compile(
    r"(?:(?:is|are|was|were)(?! an? )|do(?= (?:i|you|we|they|\S+s) )|does|did|can|should)"
    r" (?P<rest>\S+ .+)"
)
# After these openings, a second verb would make a claim, as in "What happened next shocked her".
ONE_CLAUSE = re.compile(
    r"(?:define|explain|describe|convert(?! from)|calculate|(?:how|what|when|where) to \S+"
    r"|how (?:many|much|long|far|often) \S+|(?:what|which) (?:\S+ )??\S+s"
    # "Who" before any other verb may be the WHO.
    r"|who (?:invented|discovered|founded|created|built|wrote|sang|sings|played|plays|directed"
    r"|won|owns|killed)) (?P<rest>.+)"
)
_LOOKED_UP = (
    r"(?:definition|meaning|synonym|antonym|abbreviation|pronunciation|translation|example|type"
    r"|kind|list|difference|benefit|advantage|function|purpose|origin|history|symptom|cause"
    r"|side effect|treatment|dosage|dose|recipe|ingredient|calorie|cost|price|fee|salary|wage"
    r"|net worth|population|capital|location|address|(?:phone|contact) number|(?:zip|area) code"
    r"|postcode|time zone|opening hour|weather|temperature|distance|height|weight|size|length"
    r"|depth|lifespan|life expectancy|requirement)s?"
)
_USUAL = r"(?:(?:the|average|typical|normal|common|early|main|total|current|annual|health) )*"
# A phrase names what is looked up first, as in "cost of a passport", or last: "lupus symptoms".
LOOKED_UP_FIRST = re.compile(rf"{_USUAL}{_LOOKED_UP} (?P<rest>(?:of|for|in|between|from) .+)")
LOOKED_UP_LAST = re.compile(rf"(?P<rest>\S+(?: \S+){{0,3}}?) {_LOOKED_UP}")
# With one of these, a headline says something though it has no verb.
PREDICATES = PARTICLES | word_set(
    """at to on over under above below than near now still yet too high low higher lower highest
    lowest more less fewer same flat steady stable unknown unclear uncertain false true fake wrong
    safe unsafe mild severe rare deadly fatal likely unlikely huge half twice triple record new
    rockets skyrockets balloons spirals spikes peaks tanks halves nosedives plateaus"""
)
BEFORE_A_NOUN = DETERMINERS | PREPOSITIONS
PRONOUNS = word_set("i you we they he she")
PLURAL = re.compile(r"\w+[^\Wisu]s|people|police|men|women|children")


def is_question(text: str, *, of_a_picture: bool) -> bool:
    """Whether a text asks for something and states nothing, with a question mark or without.

    Beside a picture, a phrase with no verb is its caption, and so a claim.
    """
    if OPEN_QUESTION.fullmatch(text):
        return True
    said = TOKEN.findall(text.lower().replace("’", "'"))
    if len(said) > LONGEST_QUERY or PUNCTUATED.search(text) or is_negated(text):
        return False
    if text.startswith(("WHO", "IS ")):
        return False
    query = CONTRACTED.sub(r"\1 is", " ".join(said))
    if inverted := INVERTED.fullmatch(query):
        return _is_one_question(inverted)
    if text.endswith("."):
        return False
    if opened := ONE_CLAUSE.fullmatch(query) or YES_OR_NO.fullmatch(query):
        return not _has_tensed_verb(opened["rest"].split())
    return not of_a_picture and len(said) <= LONGEST_PHRASE and _is_looked_up(query)


def _is_one_question(inverted: re.Match[str]) -> bool:
    """Whether the auxiliary is the only verb with a tense. "What is clear is that" has two."""
    brought, rest = (inverted["brought"] or "").split(), inverted["rest"].split()
    auxiliary = inverted["auxiliary"]
    # A plural would take "are", so the word in "What matters is" is a verb.
    is_verb = brought and PLURAL.fullmatch(brought[0]) and auxiliary in ("is", "was")
    if is_verb or _is_clause(brought):
        return False
    # Here the auxiliary may be a main verb, as in "What Voss did shocked them".
    if brought and auxiliary in DO | HAVE and (is_third_person(rest[0]) or _has_tensed_verb(rest)):
        return False
    if is_past_form(rest[0]) and inverted[0].startswith("who "):
        return False
    # As in "What was said ..." and "What is true of Leeds ...", whose main verb is still to come.
    has_no_subject = is_past_form(rest[0]) or rest[0].endswith("ing") or rest[0] in ("been", "once")
    if has_no_subject or PREPOSITIONS.intersection(rest[1:2]):
        return not _has_tensed_verb(rest[1:])
    clause = takewhile(lambda word: word not in SUBORDINATORS | PRONOUNS, rest)
    return not (AUXILIARIES - {"do", "have"}).intersection(clause)


def _is_clause(said: list[str]) -> bool:
    """Whether the words after a question word have a subject or a verb, as "critics call" has."""
    if not said:
        return False
    has_subject = said[0] in DETERMINERS or bool(PRONOUNS.intersection(said))
    has_plain_verb = any(
        PLURAL.fullmatch(noun) and is_plain_verb(word) for noun, word in pairwise(said)
    )
    return has_subject or has_plain_verb or is_third_person(said[-1]) or _has_tensed_verb(said)


def _has_tensed_verb(said: list[str]) -> bool:
    """Whether a word may be a verb with a tense. One in -s at the very end is taken for a noun."""
    return any(
        word in AUXILIARIES
        or (before not in BEFORE_A_NOUN and is_past_form(word))
        or (before not in BEFORE_A_NOUN and place < len(said) and is_third_person(word))
        for place, (before, word) in enumerate(pairwise(["", *said]), 1)
    )


def _is_looked_up(query: str) -> bool:
    """Whether the query only names a thing that people look up, with no verb and no figure."""
    phrase = LOOKED_UP_FIRST.fullmatch(query) or LOOKED_UP_LAST.fullmatch(query)
    if not phrase:
        return False
    said = phrase["rest"].split()
    if (PREDICATES | AUXILIARIES).intersection(said) or any(word[0].isdigit() for word in said):
        return False
    return not any(_may_start_a_predicate(word, before) for before, word in pairwise(said))


def _may_start_a_predicate(word: str, before: str) -> bool:
    if before in BEFORE_A_NOUN or word in PREPOSITIONS or "and" in (before, word):
        return False
    is_verb = is_past_form(word) or is_third_person(word) or is_plain_verb(word)
    return is_verb or word in DETERMINERS or bool(PLURAL.fullmatch(before))
