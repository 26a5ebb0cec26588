"""What a person's words can show: that they said them, and plain facts about their own acts."""

import re
from enum import Enum, auto

from engine.domain.documents import Passage
from engine.language.sentences import nearest_sentence
from engine.language.speakers import FIRST_PERSON, UNNAMED, speaker_of
from engine.language.words import NAME, is_negated, name_stems, names, stems, words

SAYING = (
    r"sa(?:id|ys)|t(?:old|ells)|wr(?:ote|ites)|ask(?:ed|s)|testifie[ds]|claim(?:ed|s)|argue[ds]"
    r"|state[ds]|declare[ds]|announce[ds]|admit(?:ted|s)|acknowledge[ds]|concede[ds]|denie[ds]"
    r"|insist(?:ed|s)|warn(?:ed|s)|promise[ds]|pledge[ds]|vow(?:ed|s)|urge[ds]|propose[ds]"
    r"|call(?:ed|s)|describe[ds]|accuse[ds]|allege[ds]|blame[ds]|credit(?:ed|s)|praise[ds]"
    r"|critici[sz]e[ds]|complain(?:ed|s)|boast(?:ed|s)|explain(?:ed|s)|suggest(?:ed|s)|cite[ds]"
    r"|predict(?:ed|s)|estimate[ds]|recommend(?:ed|s)|demand(?:ed|s)|defend(?:ed|s)|dismisse[ds]"
    r"|question(?:ed|s)|thank(?:ed|s)|apologi[sz]e[ds]|confirm(?:ed|s)|mention(?:ed|s)|note[ds]"
    r"|discusse[ds]|agree[ds]|th(?:ought|inks)|believe[ds]|want(?:ed|s)|hope[ds]|expect(?:ed|s)"
    r"|assert(?:ed|s)|threaten(?:ed|s)|intend(?:ed|s)|written|say|write|tell"
    r"|report(?:ed|s)|e-?mailed|replied|answered|remarked|"
    r"name[ds]|identifie[ds]|spoke|speaks|voice[ds]|expresse[ds]|attack(?:ed|s)|singled out|"
    r"caution(?:ed|s)|stresse[ds]|emphasi[sz]e[ds]|contend(?:ed|s)|add(?:ed|s)(?= that)|"
    r"pointed out|pitched|puts? (?:\w+ ){1,6}at|pushed back|ruled out"
)
REPORTS = re.compile(
    rf"\b(?:(?<![Tt]he )(?:{SAYING})|[Aa]ccording to|in (?:his|her|their) words)\b|[\"“]\S+ \S+ \S"
)
SAYER = re.compile(rf"({NAME.pattern}),? (?:\w+ly |had |has |also |who )?(?:{SAYING})\b")
# The record of an occasion shows what happened at it.
OCCASION = re.compile(
    r"\b(?:debate|hearing|briefing|meeting|interview|speech|address|testimony|oral argument"
    r"|press conference|earnings call|e-?mail|State of the \w+)s?\b",
    re.I,
)
BOAST = re.compile(
    r"\b(?:best|greatest|strongest|safest|cleanest|finest|most \w+|record|historic|unprecedented"
    r"|than (?:ever|any)|in (?:history|the country|the nation)|the world|thanks to|because (?:I|we)"
    r"|(?:I|we)(?:['’]ve| have)? (?:created|saved|rescued|turned|transformed|fixed))\b",
    re.I,
)
OPINION = re.compile(
    r"\b(?:I|we) (?:\w+ ){0,2}(?:think|believe|suspect|heard?|understand|know|say|observe|tell you"
    r"|reject|deny|dispute)\b",
    re.I,
)
ROLE = re.compile(
    r"host|presenter|moderator|reporter|interviewer|questioner|answerer|witness|chair\w*"
    r"|spokes\w+|speaker ?\d*",
    re.I,
)
COLLECTIVE = re.compile(
    r"officials|police|authorities|ministers|executives|lawyers|prosecutors|regulators|house"
    r"|administration|government|department|office|council|committee|court|college|university",
    re.I,
)
PLAN = re.compile(r"\b(?:will|won['’]t|shall|going to|plan\w*|intend\w*|propos\w+)\b|['’]ll\b")
SHORTEST_IN_A_DOMAIN = 4


class Standing(Enum):
    """How a passage's words stand to a claim."""

    RECORD = auto()
    """Nobody's speech, or the claim is about what its speaker said."""
    OWN_ACT = auto()
    """The speaker tells a plain fact about their own or their office's acts or plans."""
    ANOTHER_SPEAKER = auto()
    """The claim is about what someone else said."""
    HEARSAY = auto()
    """A denial, a boast, an accusation or a statement about the world."""


def may_settle(passage: Passage, claim: str) -> bool:
    """Whether the passage is more than someone's say-so, as far as this claim goes."""
    return standing_of(passage, claim) in (Standing.RECORD, Standing.OWN_ACT)


def standing_of(passage: Passage, claim: str) -> Standing:
    """How the passage's speaker stands to the claim, whatever they say of it."""
    if not (speaker := speaker_of(passage)):
        return Standing.RECORD
    title, named = passage.source.title, name_stems(claim)
    is_named = bool(named & stems(title if speaker == UNNAMED else speaker))
    if REPORTS.search(claim):
        is_anothers = not is_named and _is_a_name(speaker) and _names_a_sayer(claim)
        return Standing.ANOTHER_SPEAKER if is_anothers else Standing.RECORD
    if OCCASION.search(claim):
        return Standing.RECORD
    sentence = nearest_sentence(passage.text, claim)
    is_denial = is_negated(sentence) and not PLAN.search(sentence)
    if is_denial or BOAST.search(sentence) or OPINION.search(sentence):
        return Standing.HEARSAY
    is_own = FIRST_PERSON.search(passage.text if is_named else sentence)
    return Standing.OWN_ACT if is_own or _names_the_office(claim, passage) else Standing.HEARSAY


def _names_the_office(claim: str, passage: Passage) -> bool:
    """Whether the claim is about the body from whose address the speaker writes."""
    sender = passage.source.publisher
    domain = sender.partition("@")[2].replace("-", "").lower() if passage.said_by in sender else ""
    named = (word for name in names(claim) for word in words(name))
    return any(len(word) >= SHORTEST_IN_A_DOMAIN and domain.startswith(word) for word in named)


def _names_a_sayer(claim: str) -> bool:
    """Whether a person says it in the claim. "Officials" could be anyone."""
    sayers = (found[1].split() for found in SAYER.finditer(claim))
    return any(name[0] != "The" and not COLLECTIVE.fullmatch(name[-1]) for name in sayers)


def _is_a_name(speaker: str) -> bool:
    """A role, such as "The President" or "Witness", may be anyone whom a claim names."""
    return speaker.lower().split()[0] not in ("the", "unnamed", "unknown") and not ROLE.fullmatch(
        speaker
    )
