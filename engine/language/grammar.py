"""The small classes of English words, and the forms of verbs."""

import re

from engine.language.dictionary import is_english_word, word_counts


def word_set(listed: str) -> frozenset[str]:
    """The words of a list that is written with spaces between them."""
    return frozenset(listed.split())


BE, DO, HAVE = word_set("is are was were"), word_set("do does did"), word_set("has have had")
AUXILIARIES = BE | DO | HAVE | word_set("will would can could should must might")
ARTICLES = word_set("a an the")
DETERMINERS = ARTICLES | word_set(
    "this these those his her its their our my your some most many all both each every"
)
PREPOSITIONS = word_set(
    """about across after against among as at before between by during for from in into near of
    on over per since through to under until with within without"""
)
PARTICLES = word_set("up down out off back away ahead")
# The words that start another clause.
SUBORDINATORS = word_set(
    "that which who whose what when where why how if unless because while though although"
)

# Each is the plain form, the past and, where that differs, the past participle.
_IRREGULAR = """
    bear/bore/borne beat/beat/beaten become/became/become begin/began/begun bite/bit/bitten
    blow/blew/blown break/broke/broken bring/brought build/built buy/bought catch/caught
    choose/chose/chosen come/came/come cost/cost cut/cut deal/dealt dig/dug draw/drew/drawn
    drink/drank/drunk drive/drove/driven eat/ate/eaten fall/fell/fallen feed/fed feel/felt
    fight/fought find/found flee/fled fly/flew/flown forbid/forbade/forbidden
    forget/forgot/forgotten freeze/froze/frozen get/got give/gave/given go/went/gone
    grow/grew/grown hang/hung have/had hear/heard hide/hid/hidden hit/hit hold/held hurt/hurt
    keep/kept know/knew/known lay/laid lead/led leave/left lend/lent let/let lose/lost make/made
    mean/meant meet/met mislead/misled oversee/oversaw/overseen overtake/overtook/overtaken
    pay/paid put/put quit/quit read/read rebuild/rebuilt repay/repaid ride/rode/ridden
    ring/rang/rung rise/rose/risen run/ran/run say/said see/saw/seen seek/sought sell/sold
    send/sent set/set shake/shook/shaken shed/shed shoot/shot show/showed/shown
    shrink/shrank/shrunk shut/shut sing/sang/sung sink/sank/sunk sit/sat sleep/slept slide/slid
    speak/spoke/spoken spend/spent split/split spread/spread stand/stood steal/stole/stolen
    strike/struck swear/swore/sworn sweep/swept swim/swam/swum take/took/taken teach/taught
    tear/tore/torn tell/told think/thought throw/threw/thrown undergo/underwent/undergone
    uphold/upheld wear/wore/worn win/won withdraw/withdrew/withdrawn withhold/withheld
    write/wrote/written
"""
IRREGULAR = {plain: past for plain, *past in (verb.split("/") for verb in _IRREGULAR.split())}
IRREGULAR_PASTS = frozenset({"born"}.union(*IRREGULAR.values()))
# Nearly any noun can be a verb. In the dictionary's counts, "panel" and "water" are under this
# share of uses in -ed and -ing, and "double" and "cause" are over it.
LEAST_VERB_SHARE = 0.03


def _suffixed(verb: str, suffix: str) -> set[str]:
    """The spellings that a regular verb may have with -ed or -ing."""
    if verb.endswith("e"):
        return {verb[:-1] + suffix}
    if suffix == "ed" and re.search("[^aeiou]y$", verb):
        return {verb[:-1] + "ied"}
    doubled = verb + verb[-1] + suffix
    # "Hoped" is a form of "hope", and not of "hop".
    is_taken = re.fullmatch("[^aeiou]*[aeiou][^aeiou]", verb) and is_english_word(verb + "e")
    return {doubled} if is_taken else {doubled, verb + suffix}


def past_forms(verb: str) -> set[str]:
    """The past and past participle of a verb, in each spelling that they may have."""
    return set(IRREGULAR.get(verb) or _suffixed(verb, "ed"))


def third_person(verb: str) -> str:
    """The form of a verb that follows "it"."""
    if verb == "have":
        return "has"
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search("(?:[sxzo]|[cs]h)$", verb) else "s")


def is_past_form(word: str) -> bool:
    """Whether a word in lower case looks like a past tense or a past participle."""
    return word in IRREGULAR_PASTS or bool(re.fullmatch(r"\w+[^e]ed|\w*[rf]reed|agreed", word))


def is_plain_verb(word: str) -> bool:
    """Whether a word in lower case is often used as a verb, and has no ending."""
    if word in IRREGULAR:
        return True
    counts = word_counts()
    if word not in counts:
        return False
    inflected = sum(counts.get(form, 0) for form in past_forms(word) | _suffixed(word, "ing"))
    return inflected > LEAST_VERB_SHARE * (counts[word] + counts.get(third_person(word), 0))


def is_third_person(word: str) -> bool:
    """Whether a word in lower case may be a verb in -s. Many of those are plural nouns too."""
    plain_forms = word[:-1], word[:-2], word[:-3] + "y"
    return any(third_person(verb) == word and is_plain_verb(verb) for verb in plain_forms)
