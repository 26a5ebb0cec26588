"""The signs that a document is a fact-check, and so repeats a claim that it may debunk."""

import re
from collections.abc import Sequence
from urllib.parse import urlsplit

_CHECK = r"(?:fact[\s_‐‑-]?check(?:s|ed|ers?|ing)?|fact focus|reality check|truth[ -]o[ -]meter)"
_CHECKERS = (
    r"snopes|politi ?fact|full ?fact|lead ?stories|africa ?check|check ?your ?fact|pesa ?check"
    r"|truth ?or ?fiction|logically ?facts|(?:science|health|climate) ?feedback|boom ?live"
    r"|alt ?news|factly|newschecker|dubawa|vera ?files|stop ?fake|polygraph\.info|hoax[ -]?slayer"
    r"|fact ?crescendo|vishvas ?news|misbar|the ?ferret fact service|bbc verify"
)
SITE_NAME = re.compile(
    rf"@?(?:{_CHECKERS})(?:\.\w+)?|(?:[\w.'’&@-]+ ){{0,3}}?[\w@]*?{_CHECK}"
    r"(?:\.\w+|ni| (?:desk|unit|team|service|network|project|hub|[A-Z]{2}))?",
    re.I,
)
# In a site's own name, and not in a headline, these are enough.
_IN_A_NAME = re.compile(
    r"\b(?:fact|truth|myth|hoax|rumou?r|fake ?news)s?[ -]?(?:check|watch|bust|meter)|\bdebunk", re.I
)
_HOST = re.compile(rf"(?:^|\.)(?:{_CHECKERS})(?:\.|$)|fact-?check", re.I)
_PATH = re.compile(rf"/{_CHECK}(?:/.|\.\w+\.\w)|/fact[_-]?check[_-]\w", re.I)
_TITLE = re.compile(
    rf"^\W*(?:[\w.]+ ){{0,2}}?(?<![a-z] ){_CHECK} ?(?:[:|\])]|[–—-] )"
    rf"|^\W*(?:(?-i:[A-Z]+) )?{_CHECK} ?(?:[:|\])]|[–—-] )|[(\[]{_CHECK}[)\]]|: {_CHECK}$"
    r"|^\W*fact[ -]?checking (?:the |a |\d+ )?(?:[\w.]+ ){0,3}?"
    r"(?:\w+['’]s?|claims?|debate|speech|rumou?rs?)(?!\w)"
    r"|^\W*(?:false|misleading|debunked|hoax|fake|partly false|missing context) ?:",
    re.I,
)
TITLE_PARTS = re.compile(r" +(?:[|–—·•»-]|::) +|\|")

_RULING = (
    r"(?:(?:mostly|partly|partially|half|largely|barely)[ -])?(?:true|false)|pants on fire"
    r"|misleading|(?:in)?correct|(?:in)?accurate|unproven|unsupported|unfounded|unverified|mixture"
    r"|(?:missing|needs|lacks|out of) context|no evidence|fake|hoax|(?:labell?ed )?satire|altered"
    r"|miscaptioned|misattributed|exaggerated|baseless|wrong|not true|\w+ pinocchios?"
)
_RATING = re.compile(
    r"(?:^|[\n;.] ?)(?:(?:our|the|\w+['’]s) )?(?:rating|verdict|ruling|assessment|fact[ -]?check)"
    rf"(?: ?[:–—-]\s*|\n+)\W{{0,3}}({_RULING})(?= ?(?:[\n.!,;:–—-]|$))"
    rf"|\bwe rate (?:this|that|the|it|his|her|their)\b[^.\n]{{0,40}}? ({_RULING})[.!]",
    re.I,
)
_CLAIM = re.compile(
    r"^(?:the )?(?:claim(?:ed)?|rumou?r|statement|what was claimed)(?: ?[:–—]|$)", re.I | re.M
)
_OWN_VERDICT = re.compile(r"^our (?:verdict|rating)(?: ?[:–—]|$)", re.I | re.M)
RULING = re.compile(rf"\W*({_RULING})\W*", re.I)


def names_a_fact_check(title: str, site_names: Sequence[str] = (), url: str = "") -> bool:
    """Whether the title, the site's name or the address says that this is a fact-check."""
    first, *others = (part.strip() for part in TITLE_PARTS.split(title[:500]))
    names = [*site_names, *others[-2:], *([first] if others else [])]
    try:
        address = urlsplit(url)
        is_checkers = _HOST.search(address.hostname or "") or _PATH.search(address.path)
    except ValueError:
        is_checkers = None
    is_named = any(_is_name(name) and _IN_A_NAME.search(name) for name in site_names)
    is_named = is_named or any(_is_name(n) and SITE_NAME.fullmatch(n.strip()) for n in names)
    return bool(is_checkers or is_named or _TITLE.search(title[:500]))


def _is_name(name: str) -> bool:
    """A name has capitals, and "Meta ends fact-checking" is a headline."""
    return len(name) < 60 and not any(word.islower() for word in name.split()[1:-1])


def has_claim_and_verdict(text: str) -> bool:
    """Whether the text sets out a claim and then its own verdict, in whatever words."""
    claim = _CLAIM.search(text)
    return bool(claim and _OWN_VERDICT.search(text, claim.end()))


def rating_in(text: str) -> str:
    """The ruling of a rating box, such as "Verdict: False". A bare label needs a claim with it."""
    for found in _RATING.finditer(text):
        is_own = found[2] or re.search(r"\b(?:our|fact)", found[0], re.I)
        if is_own or "false" in found[1].lower() or _CLAIM.search(text):
            return found[1] or found[2]
    return ""
