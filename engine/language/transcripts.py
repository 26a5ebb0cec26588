"""Tells a transcript from a form, minutes or a report, and which of its labels open turns."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from engine.language.dictionary import is_everyday_word
from engine.language.sentences import ends_sentence
from engine.language.speaker_labels import Label, Style, label_of
from engine.language.speaker_words import SPOKEN, is_titled, looks_personal

# After such a line the last speaker has stopped, and the text is someone else's or nobody's.
END = re.compile(
    r"[(\[](?:Whereupon|The .{0,80}\b(?:statement|information)|.*\bfollows?\b|End of )"
    r"|(?:(?:PREPARED|OPENING|WRITTEN|ORAL|REBUTTAL) )?"
    r"(?:STATEMENTS?|TESTIMONY|ARGUMENT) (?:OF|BY) "
    r"|(?:Prepared|Written) (?:Statement|Testimony)\b|©|Copyright (?:©|\(c\)|\d{4})"
    r"|(?:APPENDI|Appendi|ANNEX|Annex|CERTIFICAT|Notes? to [Ee]ditors|NOTES? TO EDITORS)\w*"
    r"(?: \w{1,3})?(?:$|:| [-–—])"
    r"|(?:A P P E N D I X|C E R T I F I C A T E|# ?# ?#|-30-|ENDS?|Ends|END OF [A-Z ]+)"
    r"(?:$|\s+\d\d?:\d\d)|Transcribed by "
)
# A label that cannot be mistaken may follow the last speaker's words on the same line.
LINE_END = re.compile(
    r"\n|(?:(?<=[a-z\d][.?!])|(?<=[a-z][.?!][\"”)\]])|(?<=[A-Z]{4}[)\]])"
    r"|(?<=[- ]-)|(?<=\.\.\.))(?= +(?:"
    r"[A-Z][A-Z\d.'’ (),_-]{2,80}: |Speaker \d\d?: |Q[.:]? (?=[A-Z])|\[\d\d?:\d\d"
    r"|(?:Mrs?\.|Ms\.|Dr\.|Chair\w*|Senator) (?:Mc)?[A-Z]{3,20}\. "
    r"|[A-Z][\w'’-]+(?: [A-Z][\w'’-]+){1,2}(?: [\d:]{4,8})?\n[A-Z]))"
    r"|(?<=[a-z\d]\?)(?= A[.:] )"
)
# A transcript has labels of one kind, and perhaps Q and A too.
KINDS: tuple[tuple[Style, ...], ...] = (("colon", "timed"), ("stop",), ("alone",))
SAMPLE_CHARACTERS = 400
# Shares of the turns, set by reading debates, hearings, briefings, minutes and reports.
IN_SENTENCES, SOUNDS_SPOKEN, MOST, NEARLY_ALL, DENSE = 0.6, 0.3, 0.5, 0.7, 0.3
TURNS_EACH, TITLE_LINES = 1.5, 2


class TextLine(NamedTuple):
    """A line without the space around it. `is_signed` where it has an author, as in a mail."""

    text: str
    opens_paragraph: bool
    is_signed: bool = False
    is_item: bool = False


Labels = Mapping[int, Label]
"""Labels by the numbers of their lines, in order."""


def find_labels(lines: Sequence[TextLine]) -> Labels:
    """The labels that open turns, or none if the lines are not a transcript."""
    possible = {
        number: label
        for number, line in enumerate(lines)
        if (label := label_of(line.text)) and _may_stand_in(line, label)
    }
    best: Labels = {}
    for styles in KINDS:
        named = _placed(lines, {n: one for n, one in possible.items() if one.style in styles})
        labels = _from_first_speech(lines, _with_questions(lines, _alike(named), possible))
        is_better = len(labels) > len(best) and not (best and styles == ("alone",))
        if is_better and _is_transcript(lines, labels):
            best = labels
    return best


def _may_stand_in(line: TextLine, label: Label) -> bool:
    """In a mail, "Dara: can you check?" speaks to Dara."""
    if label.style in ("question", "answer"):
        return True
    is_plain = label.name.isupper() or label.style in ("timed", "stop")
    return not line.is_item and (is_plain or not line.is_signed)


def _placed(lines: Sequence[TextLine], labels: Labels) -> Labels:
    """Without the names that only happen to open a line of wrapped text."""
    opening = {number for number in labels if lines[number].opens_paragraph}
    following = opening | {number for number in labels if _follows_a_stop(lines, number)}

    def is_placed(number: int, label: Label) -> bool:
        if label.style == "stop" and not _has_capitals(label.name):
            return number in (opening if len(opening) >= NEARLY_ALL * len(labels) else following)
        if label.style == "alone":
            return number in following and not lines[number - 1].text.endswith(",")
        is_plain = label.style == "timed" or label.name.isupper()
        return number in following or is_plain or len(following) < NEARLY_ALL * len(labels)

    return {number: label for number, label in labels.items() if is_placed(number, label)}


def _follows_a_stop(lines: Sequence[TextLine], number: int) -> bool:
    last = lines[number - 1].text
    return ends_sentence(last) or last.isupper() or last.endswith((*"-–—\xad)]:", *"0123456789"))


def _alike(labels: Labels) -> Labels:
    """Without those that stand out: "Remember:" among names, or "Vermont:" among CAPITALS."""
    uses = Counter(label.name for label in labels.values())
    in_capitals = _share(map(_has_capitals, uses.elements())) >= NEARLY_ALL
    is_timed = _share(label.seconds is not None for label in labels.values()) >= NEARLY_ALL

    def fits(label: Label) -> bool:
        name = label.name
        is_full = " " in name and not name.isupper() and looks_personal(name)
        if is_timed:
            return label.seconds is not None or uses[name] > 1
        if label.style == "alone":
            return (
                is_titled(name) or is_full or (uses[name] > 1 and (" " in name or name.isupper()))
            )
        if in_capitals:
            return _has_capitals(name) or uses[name] > 2 or is_full or is_titled(name)
        return uses[name] > 1 or " " in name or looks_personal(name)

    return {number: label for number, label in labels.items() if fits(label)}


def _has_capitals(name: str) -> bool:
    return bool(re.search(r"[A-ZÀ-Þ]{2}", name))


def _with_questions(lines: Sequence[TextLine], named: Labels, possible: Labels) -> Labels:
    """With each Q, and each A that answers one. "A" is a word too, and numbers lists."""
    labels, is_asked = dict[int, Label](), False
    for number, label in possible.items():
        is_placed = lines[number].opens_paragraph or _follows_a_stop(lines, number)
        is_answer = label.style == "answer" and is_asked
        if number in named or (
            is_placed and (is_answer or label.style in ("question", "examiner"))
        ):
            labels[number] = label
            # An objection may come between a question and its answer.
            is_asked = label.style == "question" or (is_asked and not is_answer)
    styles = Counter(label.style for label in labels.values())
    if styles["answer"] < MOST * styles["question"]:
        return {number: label for number, label in labels.items() if label.style != "answer"}
    return labels


def _from_first_speech(lines: Sequence[TextLine], labels: Labels) -> Labels:
    """Without a heading's fields, such as "Moderator: Ann Lee"."""
    samples = zip(labels, _samples(lines, labels), strict=True)
    for first, sample in samples:
        own_line = lines[first].text[labels[first].end :]
        is_field = own_line.istitle() and not ends_sentence(own_line) and len(own_line.split()) > 1
        is_field = is_field and lines[min(first + 1, len(lines) - 1)].opens_paragraph
        if labels[first].style == "examiner" or (_is_speech(sample) and not is_field):
            return {number: label for number, label in labels.items() if number >= first}
    return {}


def _samples(lines: Sequence[TextLine], labels: Labels) -> list[str]:
    """The opening words of each turn."""
    samples = []
    for number, label in labels.items():
        sample, following = lines[number].text[label.end :][:SAMPLE_CHARACTERS], number + 1
        while len(sample) < SAMPLE_CHARACTERS and following < len(lines):
            if following in labels or (sample and lines[following].opens_paragraph):
                break
            sample = f"{sample} {lines[following].text[:SAMPLE_CHARACTERS]}".strip()
            following += 1
        samples.append(sample)
    return samples


def _is_speech(sample: str) -> bool:
    """Whether it is sentences, and not a field's value."""
    if SPOKEN.search(sample):
        return True
    has_stop = ends_sentence(sample) or ". " in sample or len(sample) >= SAMPLE_CHARACTERS
    return has_stop and not (sample[0].islower() or sample.istitle())


def _is_transcript(lines: Sequence[TextLine], labels: Labels) -> bool:
    turns = [label for label in labels.values() if label.style != "examiner"]
    names, samples = [label.name for label in turns], _samples(lines, labels)
    if not turns or _share(map(_is_speech, filter(None, samples))) < IN_SENTENCES:
        return False
    is_spoken = _share(bool(SPOKEN.search(sample)) for sample in samples) >= SOUNDS_SPOKEN
    if (speakers := len(set(names))) == 1:
        is_marked = is_titled(names[0]) and names[0].isupper() and turns[0].style == "colon"
        is_repeated = len(turns) > 1 and turns[0].seconds is not None
        is_named = " " in names[0] and not is_everyday_word(names[0].split()[-1])
        return (is_marked and is_named) or (is_spoken and (is_marked or is_repeated))
    takes_turns = len(turns) >= TURNS_EACH * speakers
    personal = _share(map(looks_personal, names))
    if any(label.style == "alone" for label in turns):
        return takes_turns and is_spoken and personal >= MOST
    is_script = min(labels) <= TITLE_LINES and all(map(str.isupper, names))
    if is_script and (is_spoken or personal == 1 or any(map(is_titled, names))):
        return True
    if is_spoken:
        return takes_turns or personal >= MOST
    is_plain = _share(is_titled(name) or " " in name for name in names) >= NEARLY_ALL
    is_plain = is_plain or (takes_turns and all(map(_has_capitals, names)))
    # With no "I" or "you" in them, a few named paragraphs of a long report are only its entries.
    is_dense = len(turns) >= DENSE * sum(line.opens_paragraph for line in lines)
    is_titled_mostly = _share(map(is_titled, names)) >= MOST
    return personal >= MOST and is_plain and (is_dense or is_titled_mostly)


def _share(facts: Iterable[bool]) -> float:
    counted = list(facts)
    return sum(counted) / len(counted) if counted else 0.0
