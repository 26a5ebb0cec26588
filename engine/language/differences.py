"""Sets a sentence's names, quotations and figures against a source's, word by word."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product

from engine.domain.text import Difference, MarkedText
from engine.language.compare import stems_around
from engine.language.dates import MONTHS
from engine.language.dictionary import BRITISH_SPELLINGS, is_english_word, is_everyday_word
from engine.language.folding import folded
from engine.language.places import places_named
from engine.language.quantities import find_values
from engine.language.quotes import OMISSION
from engine.language.sentences import Span
from engine.language.value import Value
from engine.language.words import NAME, stem, words

TOKEN = re.compile(r"\w+(?:['’.,]\w+)*")
NAME_WORD = re.compile(r"\b[A-ZÀ-Þ][^\W\d_]{3,}\b")
# "Korea" and "Korean" are two words, and not two spellings.
DERIVED = re.compile(r"s|es|n|ns|an|ian|ese|i")
FILLERS = frozenset(("uh", "um", "er", "you", "know", "i", "mean", "well", "so"))
# A source's words are an altered quotation if they have this share of its words, in their order.
SHORTEST_QUOTATION, MOST_OF_IT, SLACK_WORDS = 4, 0.6, 4
# Any figure with the words beside it, for times and the like that are no quantities.
SLOT = re.compile(r"(?P<before>\w+) (?P<figure>\d[\d:.,/-]*\d|\d)\b(?= ?(?P<after>\w*))")
DIGITS = re.compile(r"\d[\d,.]*\d")
LONG_NAME, LONG_NAME_WORDS, CONTEXT_WORDS = 8, 3, 3


def misspelt_names(sentence: str, source: str, known: Collection[str]) -> Iterator[Difference]:
    """The names that are not among the `known` words, and that the source spells a little apart."""
    own = set(words(folded(sentence)))
    theirs = [name for name in NAME_WORD.finditer(source) if folded(name[0]) not in own]
    for name in NAME_WORD.finditer(sentence):
        if folded(name[0]) in known or name[0].isupper() or name[0] in MONTHS:
            continue
        for other in theirs:
            shares_a_name = _neighbours(sentence, name) & _neighbours(source, other)
            is_a_name = shares_a_name or not is_everyday_word(name[0])
            if is_a_name and _are_spellings(folded(name[0]), folded(other[0])):
                yield Difference(
                    "name", _shown(sentence, name.span()), _shown(source, other.span())
                )
                break


def altered_names(sentence: str, source: str, known: str) -> Iterator[Difference]:
    """The long names that the `known` text lacks, and that the source has with one other word.

    A name's first word is left alone, since it is often a title or the start of the sentence.
    """
    own, everything = set(words(folded(sentence))), " ".join(words(folded(known)))
    for ours, theirs in product(_long_names(sentence), _long_names(source)):
        pairs = zip(ours, theirs, strict=True) if len(ours) == len(theirs) else ()
        unlike = [(a, b) for a, b in pairs if stem(folded(a[0])) != stem(folded(b[0]))]
        if len(unlike) != 1 or unlike[0][0] is ours[0]:
            continue
        ((written, spelt),) = unlike
        is_known = " ".join(words(folded(" ".join(word[0] for word in ours)))) in everything
        is_abbreviated = min(len(written[0]), len(spelt[0])) < 4
        if not (is_known or is_abbreviated or folded(spelt[0]) in own):
            yield Difference("name", _shown(sentence, written.span()), _shown(source, spelt.span()))


def altered_quotation(quotation: str, source: str) -> Difference | None:
    """The source's words, if they are most of the quotation's and differ in more than a stumble."""
    theirs = list(TOKEN.finditer(source))
    pieces = (_altered(piece.strip(), source, theirs) for piece in OMISSION.split(quotation))
    return next(filter(None, pieces), None)


def changed_figures(sentence: str, source: str, others: str = "") -> Iterator[Difference]:
    """The figures that neither the source nor the `others` have, where it has one plain rival."""
    for (fit, difference), *rest in rival_figures(sentence, source, others):
        if fit and not (rest and rest[0][0] == fit):
            yield difference


def rival_figures(
    sentence: str, source: str, others: str
) -> Iterator[list[tuple[int, Difference]]]:
    """For each such figure, those that the source may have in its place, the best fit first."""
    own, theirs = find_values(sentence), find_values(source)
    found, rivals = [*theirs, *find_values(others)], defaultdict[Span, dict[Span, int]](dict)
    free = [value for value in theirs if not any(_agrees(claimed, value) for claimed in own)]
    for value in (value for value in own if not any(_agrees(value, other) for other in found)):
        around = stems_around(sentence, value) | value.counted
        for other in (other for other in free if _sort(other) == _sort(value)):
            fit = len(around & (stems_around(source, other) | other.counted))
            rivals[value.start, value.end][other.start, other.end] = fit + (value.kind != "count")
    for value, other in product(own, theirs):
        if _is_another_scale(value, other) and all(value.number != one.number for one in found):
            rivals[value.start, value.end] = {(other.start, other.end): 1}
    for slot in SLOT.finditer(sentence):
        is_a_value = any(value.start <= slot.start("figure") < value.end for value in own)
        if is_a_value or slot["figure"] in f"{source} {others}":
            continue
        for like in (like for like in SLOT.finditer(source) if like["figure"] not in sentence):
            if fit := sum(slot[side].lower() == like[side].lower() for side in ("before", "after")):
                rivals[slot.span("figure")][like.span("figure")] = fit
    for span, fits in rivals.items():
        yield [
            (fits[rival], Difference("figure", _shown(sentence, span), _shown(source, rival)))
            for rival in sorted(fits, key=fits.__getitem__, reverse=True)
        ]


def missing_figures(sentence: str, source: str) -> list[str]:
    """The sentence's figures in digits, dates and small counts aside, that the source lacks."""
    theirs = [value for value in find_values(source) if not value.is_bound]

    def is_allowed(value: Value) -> bool:
        is_a_base = sentence[: value.start].endswith(" per ")  # A rate's base is never rounded.
        return not is_a_base and any(_agrees(value, other) for other in theirs)

    return [
        value.text
        for value in find_values(sentence)
        if _sort(value) != "date"
        and (digits := DIGITS.search(value.text))
        and not (digits[0] in DIGITS.findall(source) or is_allowed(value))
    ]


def has_every_figure(sentence: str, source: str) -> bool:
    """Whether the sentence has several figures, and the source bears out each of them."""
    own, theirs = find_values(sentence), find_values(source)
    return len(own) > 1 and all(any(_agrees(value, other) for other in theirs) for value in own)


def rare_names(sentence: str) -> list[str]:
    """The sentence's names that are in no dictionary."""
    named = (name[0] for name in NAME_WORD.finditer(sentence) if not name[0].isupper())
    return [name for name in named if not (is_english_word(name) or places_named(name))]


def _long_names(text: str) -> Iterator[list[re.Match[str]]]:
    for name in NAME.finditer(text):
        parts = [word for word in TOKEN.finditer(text, *name.span()) if word[0] != "The"]
        if len(parts) >= LONG_NAME_WORDS:
            yield parts


def _sort(value: Value) -> str:
    return "date" if value.kind == "day" else value.kind


def _agrees(value: Value, other: Value) -> bool:
    if "day" in (value.kind, other.kind):
        shorter, longer = sorted((set(words(value.text)), set(words(other.text))), key=len)
        return shorter <= longer
    if value.kind != other.kind or value.number == other.number:
        return value.kind == other.kind
    # "Over 3.5%" may be true of "over 2.5%", but a writer who has that source has miscopied it.
    judged = value.judge(other)
    return bool(judged) if value.is_bound and other.is_bound else judged is not False


def _is_another_scale(value: Value, other: Value) -> bool:
    """As "over $22 million" is of "$22 billion", though that bears it out."""
    digits = [re.findall(r"[\d.]+", one.text) for one in (value, other)]
    smaller, larger = sorted((abs(value.number), abs(other.number)))
    is_alike = value.kind == other.kind and digits[0] == digits[1] != []
    return is_alike and larger >= 1000 * smaller > 0


def _neighbours(text: str, name: re.Match[str]) -> set[str]:
    """The capitalised words just before and after a name."""
    before = re.search(r"([A-Z]\w+) (?:[A-Z]\. )?$", text[max(0, name.start() - 40) : name.start()])
    after = re.match(r" (?:[A-Z]\. )?([A-Z]\w+)", text[name.end() : name.end() + 40])
    return {folded(found[1]) for found in (before, after) if found} - {"the"}


def _are_spellings(first: str, second: str) -> bool:
    shorter, longer = sorted((first, second), key=len)
    if longer.startswith(shorter) and DERIVED.fullmatch(longer, len(shorter)):
        return longer[-1] == longer[-2]
    is_british = any(
        re.sub(british, american, one) == other
        for british, american in BRITISH_SPELLINGS
        for one, other in ((first, second), (second, first))
    )
    is_a_form = stem(first) == stem(second) and is_everyday_word(shorter)
    if is_british or is_a_form or (places_named(first) and places_named(second)):
        return False
    steps = SequenceMatcher(None, first, second).get_opcodes()
    edits = sum(max(a_to - a, b_to - b) for step, a, a_to, b, b_to in steps if step != "equal")
    is_swap = sorted(first) == sorted(second)
    return edits <= (2 if is_swap or len(shorter) >= LONG_NAME else 1)


def _altered(piece: str, source: str, theirs: Sequence[re.Match[str]]) -> Difference | None:
    own = list(TOKEN.finditer(piece))
    if len(own) < SHORTEST_QUOTATION:
        return None
    quoted, said = [folded(word[0]) for word in own], [folded(word[0]) for word in theirs]
    anchor = SequenceMatcher(None, quoted, said, autojunk=False).find_longest_match()
    first = max(0, anchor.b - anchor.a - SLACK_WORDS)
    near = said[first : anchor.b - anchor.a + len(quoted) + SLACK_WORDS]
    runs = SequenceMatcher(None, quoted, near, autojunk=False).get_matching_blocks()[:-1]
    if anchor.size < 2 or sum(run.size for run in runs) < MOST_OF_IT * len(quoted):
        return None
    start = max(0, first + runs[0].b - runs[0].a)
    end = first + runs[-1].b + len(quoted) - runs[-1].a
    theirs, said = theirs[start:end], said[start:end]
    steps = [
        (a, a_to, b, b_to)
        for step, a, a_to, b, b_to in SequenceMatcher(None, quoted, said, False).get_opcodes()
        if step != "equal" and not _is_harmless(quoted[a:a_to], said[b:b_to], said, b)
    ]
    if not steps:
        return None
    written = _marked(piece, own, [step[:2] for step in steps])
    return Difference("quotation", written, _marked(source, theirs, [step[2:] for step in steps]))


def _is_harmless(quoted: list[str], spoken: list[str], said: list[str], place: int) -> bool:
    """A stumble that was left out, or the same letters with other spacing."""
    beside = said[max(0, place - len(spoken)) : place] + said[place + len(spoken) :][: len(spoken)]
    is_stumble = not quoted and set(spoken) <= FILLERS | set(beside)
    return is_stumble or re.sub(r"\W", "", "".join(quoted)) == re.sub(r"\W", "", "".join(spoken))


def _marked(text: str, tokens: Sequence[re.Match[str]], ranges: Sequence[Span]) -> MarkedText:
    offset = tokens[0].start()
    marks = [(tokens[a].start() - offset, tokens[b - 1].end() - offset) for a, b in ranges if a < b]
    return MarkedText(text[offset : tokens[-1].end()], tuple(marks))


def _shown(text: str, span: Span) -> MarkedText:
    """The span, with a few words on each side."""
    start, end = span
    before = re.search(rf"(?:\S+ ){{0,{CONTEXT_WORDS}}}\S*$", text[max(0, start - 80) : start])
    after = re.match(rf"\S*(?: \S+){{0,{CONTEXT_WORDS}}}", text[end:])
    lead, tail = before[0] if before else "", after[0] if after else ""
    return MarkedText(lead + text[start:end] + tail, ((len(lead), len(lead) + end - start),))
