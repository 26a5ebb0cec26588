"""Words that show whether a label names a speaker, or only heads a note or a field."""

import re

from engine.language.dictionary import is_english_word, is_everyday_word
from engine.language.words import FUNCTION_WORDS


def _listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


HIS = _listed("mr sir lord chairman congressman councilman father")
HERS = _listed("mrs ms miss madam dame lady baroness chairwoman congresswoman councilwoman")
COURTESIES = _listed("mr mrs ms mx miss madam sir")
TITLES = (HIS | HERS | COURTESIES) | _listed(
    """dr doctor prof professor rev reverend hon honorable honourable senator sen representative rep
    governor gov mayor president secretary minister premier chancellor ambassador justice judge
    chief chair chairperson speaker commissioner councillor councilor councilmember cllr alderman
    member director administrator attorney general gen admiral adm colonel col major captain capt
    lieutenant lt sergeant sgt officer detective inspector sheriff agent trustee supervisor"""
)
# Words that are a title only before another.
RANKS = _listed("the vice deputy acting assistant former prime press ranking council presiding")
ROLES = _listed(
    """host moderator interviewer interviewee reporter journalist anchor presenter narrator
    announcer operator caller guest witness court clerk counsel defendant interpreter audience
    crowd voice voiceover unidentified unknown participant respondent panelist questioner
    answerer"""
)
# First names that are everyday words too.
WORD_NAMES = _listed(
    """amber april art bill bob carol chuck cliff crystal daisy dawn dean don drew earl faith frank
    gene grace grant guy harry heather holly hope ivy jack jade jay jean jimmy joe john joy june
    lily mark martin matt max may mike miles nick pat penny peter ray rich rob robin rose ruby sandy
    sue summer tom victor violet wade will"""
)
FIELDS = _listed(
    """abstract absent account action address advice advantage age agenda aim also amount analysis
    agency bank board bureau center centre charge committee corp group office school service team
    answer apologies appearance appendix applicant approved article attendee attendance author aye
    background bcc benefit body budget caption carried case category caution cc challenge chapter
    chart city claim company con contact content context copyright cost country county credit data
    date dated deadline dear detail disclaimer do editor effect email error estimate event evidence
    example exhibit fact false fax fee figure file finally finding first footnote form from goal
    header headline held hint history id image impact important inc income info issue item key
    keyword label language legend length level limit link llc ltd meeting method minute mission
    moved myth name nay nb new next no note notice number objective ordered outcome overview owner
    panel part period phase phone photo place plan point policy present price priority pro problem
    procedure program programme project proposal ps purpose quote rating rationale re reality reason
    received reference related remember report request resolved response result review risk role
    rule schedule scope second seconded see sent session signature signed source staff state status
    step strength subject summary table tag target task tel telephone term text theme third time tip
    title to today topic total transcript true type unit update url value venue verdict version
    vote warning web website whereas year yes monday tuesday wednesday thursday friday saturday
    sunday january february july september october november december"""
)
ABSTRACT = re.compile(r"\w{3,}(?:[ts]ion|ment|ness|ology)s?")
SPOKEN = re.compile(
    r"\?|\bI\b|\b(?:[Ww]e|[Mm]y|[Oo]ur|[Yy]our?|me|us|[Tt]hanks?|WE|YOU)\b"
    r"|^(?i:yes|yeah|no|well|okay|hello|welcome|good (?:morning|afternoon|evening))[,.!]"
)


def name_words(name: str) -> list[str]:
    """A label's words in lower case, without their full stops."""
    return re.findall(r"[^\W_][\w'’-]*", name.replace("_", " ").lower())


def is_titled(name: str) -> bool:
    """Whether the label opens with a person's title, or is a speaker's role."""
    said = name_words(name)
    first = next((word for word in said if word not in RANKS), "")
    rest = (word for word in said[1:] if word not in TITLES | ROLES | RANKS)
    is_a_field = first not in COURTESIES and any(map(is_field_word, rest))
    return (first in TITLES or first in ROLES) and not is_a_field


def is_field_word(word: str) -> bool:
    """Whether the word, in lower case, is of the kind that heads a note or a form's field."""
    is_abstract = bool(ABSTRACT.fullmatch(word)) and is_english_word(word)
    return word in FIELDS or word.removesuffix("s") in FIELDS or is_abstract


def could_be_speaker(name: str) -> bool:
    """Whether the label could name someone. "Source" and the greeting "Mr. Chairman" do not."""
    said = name_words(name)
    if not said or (said[0] in COURTESIES and all(word in TITLES for word in said)):
        return False
    if is_titled(name):
        return True
    if len(said) == 1 and (said[0] in FUNCTION_WORDS - {"will"} or len(said[0]) == 1):
        return False
    # "Dara Price" is a person, and "Unit Price" is not.
    is_a_word = is_english_word(said[0]) and said[0] not in WORD_NAMES - FIELDS
    has_first_name = len(said) > 1 and not (is_a_word or has_acronym(name))
    if has_first_name and not ABSTRACT.fullmatch(said[-1]):
        said = said[:-1]
    return not any(is_field_word(word) or re.search(r"\d", word) for word in said)


def has_acronym(name: str) -> bool:
    """Whether it opens as "NHS England" does, and as no person's name."""
    return bool(re.match(r"[A-Z]{3,} [A-Z][a-z]{2}", name))


def looks_personal(name: str) -> bool:
    """Whether the label is titled, or opens with a first name or a word that is seldom used."""
    first, *rest = name_words(name)
    is_full_name = first in WORD_NAMES and len(rest) == 1
    return is_titled(name) or is_full_name or not (is_everyday_word(first) or has_acronym(name))
