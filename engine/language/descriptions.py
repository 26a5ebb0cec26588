"""Works out which body "the council" is, and whose vote "the vote" was, from earlier sentences."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from engine.domain.text import Annotation
from engine.language.dates import MONTHS
from engine.language.names import SUBJECT, possessive
from engine.language.words import NAME

# Bodies, places and papers that a text names once, and then calls by their kind.
KINDS = """academy act administration agency airport assembly association authority bank bill board
bridge bureau cabinet centre center charity club college commission committee company corporation
council county court department dock foundation fund group hospital inquiry institute library
ministry museum office panel park party plant programme program report school service station
subcommittee survey tribunal trust union university""".split()  # noqa: SIM905
# What any body may be called, where a text has only one.
ANY_BODY = ("agency", "body", "company", "firm", "organisation", "organization", "regulator")
BODIES = frozenset(
    """administration agency association authority bank bureau commission company corporation
    department foundation group institute ministry office service""".split()  # noqa: SIM905
)
ACTS = {
    "vote": "voted", "decision": "decided", "ruling": "ruled", "proposal": "proposed",
    "announcement": "announced", "resignation": "resigned", "approval": "approved",
    "ban": "banned", "warning": "warned", "apology": "apologi[sz]ed", "pledge": "pledged",
}  # fmt: skip
CHANGES = {
    **dict.fromkeys(("rise", "increase", "jump"), "rose|increased|climbed|jumped|grew"),
    **dict.fromkeys(("fall", "drop", "decline", "decrease"), "fell|dropped|declined|decreased"),
}
MEMBERS = "members|councillors|councilors|lawmakers|senators|mps|senate|house|congress|parliament"
_KIND = "|".join(KINDS)
NAMED = re.compile(
    rf"(?:{NAME.pattern} )?(?P<kind>{_KIND.title()})"
    rf"(?: (?:of|for|on) (?:the )?{NAME.pattern}(?: (?:and|of) {NAME.pattern})*)?(?! [A-Z])\b"
    rf"|(?<=\b[Tt]he ){NAME.pattern} (?P<lower>{_KIND})\b"
)
DESCRIPTION = re.compile(
    rf"\b[Tt]he (?P<noun>{'|'.join([*KINDS, *ANY_BODY, *ACTS, *CHANGES])})\b"
    r"(?!-| (?:of|for|that|which)\b|,? [A-Z])"
)
ACRONYM = re.compile(r"\b[A-Z]{3,6}\b")
HAS_COMPLEMENT = re.compile(r" (?:to|on|in|by|against)\b")
# What was voted or decided. One with a figure is left out: a wrong figure would spread.
COMPLEMENT = r"(?: [\w–-]+){0,3}?(?P<what> (?:to|against)(?: [^\W\d]+){2,9})(?=[,.;])"


@dataclass
class Descriptions:
    """The things of each kind that a text has named, and its last act or change of each kind."""

    named: defaultdict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    events: dict[str, str] = field(default_factory=dict)
    acronyms: set[str] = field(default_factory=set)

    def resolve(self, sentence: str) -> Iterator[Annotation]:
        """The sentence's descriptions that fit one thing alone, and that it does not name."""
        for found in DESCRIPTION.finditer(sentence):
            noun, the = found["noun"], found[0][:3]
            if noun in self.events and not HAS_COMPLEMENT.match(sentence, found.end()):
                meaning = self.events[noun]
            elif len(fitting := self._fitting(noun)) == 1 and noun not in _kinds(sentence):
                meaning = f"the {fitting.pop()}"
            else:
                continue
            yield Annotation(*found.span(), "name", re.sub(r"^[Tt]he\b", the, meaning))

    def note(self, sentence: str) -> None:
        """Remembers what the sentence names, and what its subject did."""
        for found in NAMED.finditer(sentence):
            name = re.sub(r"^(?:(?:The|An?|But|And|In|On|At) )+", "", found[0])
            known = self.named[(found["kind"] or found["lower"]).lower()]
            is_new = " " in name and not any(name in other for other in known)
            if is_new and name.split()[0] not in MONTHS:
                known.add(name)
        self.acronyms |= set(ACRONYM.findall(sentence))
        if not (opening := SUBJECT.match(sentence)):
            return
        subject, rest = opening["subject"], sentence[opening.end("subject") :]
        if subject in ("He", "She", "It", "They"):
            return
        is_a_body = re.search(rf"\b(?:{_KIND}|{MEMBERS})$", subject, re.I)
        for noun, verb in ACTS.items():
            if noun == "vote" and not is_a_body:  # "The vote" is the body's, not one member's.
                continue
            if did := re.match(rf"(?:, [^,]+,)?(?: ha[sd])? {verb}\b(?:{COMPLEMENT})?", rest):
                self.events[noun] = f"{possessive(subject)} {noun}{did['what'] or ''}"
        for noun, verbs in CHANGES.items():
            if re.match(rf" (?:{verbs})\b", rest):
                self.events[noun] = f"the {noun} in {re.sub('^The ', 'the ', subject)}"

    def _fitting(self, noun: str) -> set[str]:
        if self.named[noun] or noun not in ANY_BODY:
            return set(self.named[noun])
        bodies = {name for kind in BODIES for name in self.named[kind]}
        # "The agency" may as well be one that the text knows only by its letters.
        initials = {"".join(filter(str.isupper, name)) for name in bodies}
        return bodies if self.acronyms <= initials else set()


def _kinds(sentence: str) -> set[str]:
    return {(found["kind"] or found["lower"]).lower() for found in NAMED.finditer(sentence)}
