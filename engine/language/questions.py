"""Whether a question is its statement rearranged, with one thing taken out and asked for.

A small language model writes many questions that are not English. Those that only rearrange a
statement are as grammatical as it is.
"""

import re
from collections.abc import Iterator

from engine.language.answer_kinds import is_asked_for
from engine.language.dictionary import is_english_word, is_everyday_word
from engine.language.grammar import (
    ARTICLES,
    AUXILIARIES,
    BE,
    DETERMINERS,
    DO,
    HAVE,
    PARTICLES,
    PREPOSITIONS,
    SUBORDINATORS,
    is_past_form,
    is_third_person,
    past_forms,
    third_person,
    word_set,
)
from engine.language.words import is_negated

TOKEN = re.compile(r"(?:[^\s,;:]|(?<=\d)[,:](?=\d))+|[,;:]")
QUESTION = re.compile(
    r"(How (?:many|much|long)|What percentage|How|What|When|Where|Who|Why) ([^?]+)\?"
)
ADVERB = re.compile(r"also|still|already|now|later|[a-z]{3,}ly")
NOT_IN_A_SUBJECT = AUXILIARIES | SUBORDINATORS | word_set("said says claims , ; :")
# The phrases that these start can be left off the end of a statement.
OPTIONAL = word_set("in on at by from during after before since")
# Other prepositions mostly lead to a place, a time or a person, and "what" asks for none of those.
ENDS_A_QUESTION = PARTICLES | word_set("of about")
# These say little without their object, as in "What did the firm make?"
LIGHT_VERBS = word_set("have make made take taken give given get got hold held keep kept put set")


def asks_about(question: str, statement: str) -> bool:
    """Whether a question is good English that asks for the statement's own fact."""
    parsed = QUESTION.fullmatch(question)
    if not parsed or is_negated(statement):
        return False
    asking, asked = parsed[1].lower(), TOKEN.findall(parsed[2])
    said = TOKEN.findall(statement.rstrip(".! "))
    return bool(asked) and (
        _asks_for_subject(asking, asked, said) or _asks_with_inversion(asking, asked, said)
    )


def _asks_for_subject(asking: str, asked: list[str], said: list[str]) -> bool:
    """As "Who runs the dock?" does, with the rest of the statement as it stands."""
    if asking in ("who", "what"):
        brought, may_be_verbs = [], asked[:-1][:1]
    elif asking in ("how many", "what percentage"):
        brought, may_be_verbs = _lower(asked[:1]), asked[1:]
    else:
        return False
    return any(map(_has_tense, may_be_verbs)) and any(
        said[start : start + len(asked)] == asked
        and _is_optional(said[start + len(asked) :])
        and _is_subject(said[:start])
        and is_asked_for(said[: start + len(brought)], asking, brought)
        for start in range(1, len(said))
    )


def _has_tense(word: str) -> bool:
    return word in AUXILIARIES or is_past_form(word) or is_third_person(word)


def _asks_with_inversion(asking: str, asked: list[str], said: list[str]) -> bool:
    """As "How many cranes does the dock have?" does, with an auxiliary before the subject."""
    place = next((place for place, word in enumerate(asked[:-1]) if word in AUXILIARIES), None)
    if place is None:
        return False
    brought, auxiliary, clause = _lower(asked[:place]), asked[place], asked[place + 1 :]
    said = _from_subject(said, clause[0])
    for length in range(1, len(clause) + 1):
        subject = clause[:length]
        if _lower(subject) != _lower(said[:length]) or not _is_subject(subject):
            break
        predicates = _after_auxiliary(auxiliary, clause[length:], said[length:])
        if not predicates or _has_stray_capital(subject):
            continue
        for before, answer in _gaps(*predicates):
            if is_asked_for(answer, asking, brought) and _can_move(asking, before, answer):
                return True
    return False


def _from_subject(said: list[str], first: str) -> list[str]:
    """The statement with any opening phrase, such as "In May", moved to its end."""
    lowered = _lower(said)
    if not said or lowered[0] not in OPTIONAL or first.lower() not in lowered[2:]:
        return said
    start = lowered.index(first.lower(), 2)
    return [*said[start:], lowered[0], *(word for word in said[1:start] if word != ",")]


def _after_auxiliary(
    auxiliary: str, asked: list[str], said: list[str]
) -> tuple[list[str], list[str]] | None:
    """The question's predicate and the statement's, in one form, if their verbs are the same."""
    if auxiliary not in DO:
        if said[:1] != [auxiliary] or not (asked or auxiliary in BE):
            return None
        return asked, _less_adverb(said[1:], asked)
    if not asked:
        return None
    verb, said = asked[0], _less_adverb(said, asked)
    forms = {"do": {verb}, "does": {third_person(verb)}, "did": past_forms(verb)}[auxiliary]
    if len(said) > 1 and said[0] in HAVE and (is_past_form(said[1]) or said[1] == "been"):
        # "Has bought" may be asked about with "did buy", and never with "does have".
        said = said[1:] if auxiliary == "did" else []
    return (asked, [verb, *said[1:]]) if said and said[0] in forms else None


def _less_adverb(said: list[str], asked: list[str]) -> list[str]:
    is_left_out = asked and said and said[0] != asked[0] and ADVERB.fullmatch(said[0])
    return said[1:] if is_left_out else said


def _gaps(kept: list[str], said: list[str]) -> Iterator[tuple[list[str], list[str]]]:
    """Each run of words whose removal leaves what the question keeps, with the words before it."""
    for start in range(len(kept) + 1):
        before, after = kept[:start], kept[start:]
        if said[:start] != before:
            break
        if after and (after[0] not in PREPOSITIONS or after[0] == "of"):
            continue
        for end in range(start + 1, len(said) + 1):
            if said[end : end + len(after)] == after and _is_optional(said[end + len(after) :]):
                yield before, said[start:end]


def _can_move(asking: str, before: list[str], answer: list[str]) -> bool:
    """Whether a question can ask for what follows these words of a predicate."""
    if (SUBORDINATORS | {"and", "or", "but", "than", ","}).intersection(before):
        return False
    if before and before[-1] in DETERMINERS:
        return False
    if asking in ("when", "where", "why"):
        return not before or before[-1] not in PREPOSITIONS
    if asking not in ("what", "who"):
        return True
    if not before:
        return answer[0] in ARTICLES
    verb, *small_words = before
    if not small_words:
        return verb not in LIGHT_VERBS and not is_past_form(verb)
    return len(small_words) == 1 and small_words[0] in ENDS_A_QUESTION


def _is_subject(said: list[str]) -> bool:
    return not NOT_IN_A_SUBJECT.intersection(said)


def _is_optional(said: list[str]) -> bool:
    """Whether the words at a statement's end are none, or a phrase with no verb."""
    has_verb = not _is_subject(said) or any(map(is_past_form, said))
    return not said or (said[0] in OPTIONAL and not has_verb)


def _has_stray_capital(subject: list[str]) -> bool:
    """Whether an ordinary word keeps the capital that it had for starting the statement."""
    first, *others = subject
    if not first.istitle():
        return False
    is_ordinary = is_everyday_word(first) or (
        first.endswith(("s", "ing")) and is_english_word(first)
    )
    starts_a_name = bool(others) and others[0][0].isupper()
    return first.lower() in DETERMINERS or (is_ordinary and not starts_a_name)


def _lower(said: list[str]) -> list[str]:
    return [word.lower() for word in said]
