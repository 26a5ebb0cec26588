"""Tells a source's words from the pointers and remarks that reporters type in their place."""

import re
from enum import Enum, auto

from engine.language.dates import DATE
from engine.language.passages import sentence_spans
from engine.language.vocabulary import NUMBER_WORDS
from engine.language.words import coverage, stems, words

LINK = re.compile(r"\b(?:[a-z][a-z0-9+.-]{1,15}://|www\.|mailto:|doi: ?)\S+", re.I)
_ENDING = r"\.(?:pdf|docx?|xls[xm]?|csv|txt|pptx?|od[tsp]|rtf|eml|msg|html?|zip|jpe?g|png|mp[34])\b"
# A name with spaces is known only where it fills the cell. Others end as a file or a site does.
FILE_OR_SITE = re.compile(
    rf"^(?:\S+ ){{0,5}}\S*\w{_ENDING}$"
    rf"|(?<!\S)\S*\w(?:{_ENDING}|\.(?:com|org|net|gov|edu|uk|eu)/)\S*",
    re.I,
)
PLACE_IN_SOURCE = re.compile(
    r"\b(?:pp?|pages?|para(?:graph)?|section|table|fig(?:ure)?|item|row|slide|chapter)"
    r"\.? ?\d[\d.]*",
    re.I,
)
# Something to do, or how far the checking has got.
TASK = re.compile(
    r"\W*(?:(?:please|pls|still|just|also|must|should|will|to|(?:I|we)(?:['’]\w+)?"
    r"|(?-i:[A-Z]\w+) to) )*"
    r"(?P<word>see|cf|ask(?:ed|ing)?|(?:double.|fact.)?check(?:ing)?|confirm|verify|chas(?:e|ed|ing)"
    r"|call|ring|phone|e-?mail(?:ed)?|contact(?:ed)?|find|get|look(?:ing)?|try|refer|request(?:ed)?"
    r"|needs?|(?:a)?wait(?:ing)?|pending|follow.up|(?:speak|spoke|talk) to|to.?do|tb[acd]"
    r"|not sure|unsure|no idea|ditto|(?:same )?as (?:above|below|row))\b(?![-'’])",
    re.I,
)
# The writer's own doubt, or work that is not finished, anywhere in the sentence.
STILL_OPEN = re.compile(
    r"\b(?:un(?:verified|confirmed|checked|sourced)|tb[acd]|(?:I|we) (?:think|reckon|guess|assume)"
    r"|(?:needs?|to|to be|not|not yet) (?:check|confirm|verif|sourc)\w*(?=\W*$| yet)"
    r"|(?:looking into|chasing|g[eo]t back to|heard back))\b",
    re.I,
)
# A ruling on the claim in place of a fact: "this is true", "the figure looks about right".
RULING = re.compile(
    r"(?:\b(?:is|are|was|were|be|seem|look|sound)s?|['’]s|n['’]t)(?: (?:\w+ly|not|all|about))* "
    r"(?:(?:un)?true|false|right|wrong|(?:in)?correct|(?:in)?accurate|fine|ok(?:ay)?|legit|fake"
    r"|nonsense|rubbish|so|the case)(?:\W*$|,| (?:and|but|according)\b)"
    r"|\b(?:checks?|stands?|stacks?|adds?|holds?) (?:out|up)\W*$",
    re.I,
)
# Words for the work of checking, and for the kinds of source that one cites.
CHECKING = stems(
    """claim statement quote figure fact evidence source proof true false correct incorrect accurate
    confirm verify vouch check agree disagree deny dispute debunk support refute
    ask chase reply respond response answer comment wait await pending need yet none nothing unknown
    unclear available found foi request think reckon believe probably maybe sure say
    said told press desk editor colleague spokesperson spokesman spokeswoman"""
)
SOURCES = stems(
    """minutes report accounts website site page link article story document file folder drive email
    letter attached attachment transcript interview recording video clip photo screenshot tweet post
    notes spreadsheet data dataset statistics study survey paper archive leaflet"""
)
VERB = re.compile(
    r"\b(?:is|are|was|were|has|have|had|does|did|will|can|says?|said|shows?|[a-z]{2,}ed)\b|n['’]t\b"
    r"|^(?:He|She|It|They) "
)
# The writer, or a bare "this" or "it" that stands for the claim.
ABOUT_THE_ROW = re.compile(r"\b(?:I|[Ww]e|me|us|[Yy]ou|[Tt]his|[Tt]hat)\b|\b(?:it|one|so)\W*$")
# Tried on the evidence of FEVER, VitaminC, AVeriTeC and HealthVer, and on model-written remarks.
RESTATES, LONGEST_REMARK, LONGEST_CITATION, SHORTEST_SENTENCE = 0.6, 16, 8, 3


class CellKind(Enum):
    """What an evidence cell holds. A doubtful one is a statement with no clear tie to the claim."""

    EVIDENCE = auto()
    DOUBTFUL = auto()
    POINTER = auto()
    REMARK = auto()


def sort_evidence_cell(text: str, claim: str) -> CellKind:
    """Says whether a cell is evidence for the claim: it is if any of its sentences is."""
    said = FILE_OR_SITE.sub(" ", LINK.sub(" ", text))
    plain = PLACE_IN_SOURCE.sub(" ", said)
    sentences = [plain[start:end].strip() for start, end in sentence_spans(plain)]
    # A quote may follow its source, as in "see the minutes: the vote was lost", but not a task.
    for head, _, quote in [sentence.partition(": ") for sentence in sentences]:
        task = TASK.match(head)
        if quote and (not task or task["word"].lower() in ("see", "cf", "refer")):
            sentences.append(quote)
    kinds = {_sort_sentence(sentence, claim) for sentence in sentences}
    if CellKind.EVIDENCE in kinds:
        return CellKind.EVIDENCE
    if CellKind.DOUBTFUL in kinds:
        return CellKind.DOUBTFUL
    return CellKind.REMARK if said == text else CellKind.POINTER


def _sort_sentence(sentence: str, claim: str) -> CellKind:
    if _is_remark(sentence, claim):
        return CellKind.REMARK
    said, claimed = stems(sentence), stems(claim)
    shared, added = said & claimed, said - claimed
    is_sentence = sentence[:1].isupper() and sentence.rstrip("\"”’')").endswith((".", "!"))
    is_phrase = not (is_sentence or VERB.search(sentence))
    if is_phrase and said < claimed and not any(word[0].isdigit() for word in said):
        return CellKind.REMARK  # It only names the subject, as a link's label does.
    if coverage(claim, sentence) >= RESTATES or (shared and _adds_figure(sentence, claim)):
        return CellKind.EVIDENCE
    if shared and not is_phrase:
        is_clear = len(shared) > 1 or not added & CHECKING
        return CellKind.EVIDENCE if is_clear else CellKind.DOUBTFUL
    if shared:
        return CellKind.DOUBTFUL if added else CellKind.REMARK
    # With no word in common it may still be a paraphrase, if it is a statement of its own.
    if len(words(sentence)) > LONGEST_REMARK:
        return CellKind.DOUBTFUL
    if added & (CHECKING | SOURCES) or ABOUT_THE_ROW.search(sentence):
        return CellKind.REMARK
    is_statement = is_sentence and len(words(sentence)) >= SHORTEST_SENTENCE
    return CellKind.DOUBTFUL if is_statement else CellKind.REMARK


def _is_remark(sentence: str, claim: str) -> bool:
    """A question, a task, a ruling, a citation, or mostly talk of checking.

    A word that the claim has too is its subject, and so is no sign of a remark.
    """
    said, claimed = stems(sentence), stems(claim)
    shared, added = said & claimed, said - claimed
    task, ruling = TASK.match(sentence), RULING.search(sentence)
    if sentence.endswith("?") or (task and not stems(task["word"]) & claimed):
        return True
    if len(words(sentence)) > LONGEST_REMARK:
        return False
    if (doubt := STILL_OPEN.search(sentence)) and not stems(doubt[0]) & claimed:
        return True
    about_checking, restated = added & (CHECKING | SOURCES), coverage(claim, sentence)
    if about_checking and not VERB.search(sentence) and len(words(sentence)) <= LONGEST_CITATION:
        return len(shared) < 3 or restated < RESTATES
    if _adds_figure(sentence, claim):
        return False
    if ruling and not stems(ruling[0]) & claimed:
        return True
    if not about_checking or restated == 1:
        return False
    # Names are left out, since a remark names colleagues as readily as a source names anyone.
    news = stems(" ".join(word for word in sentence.split() if word.islower())) & added
    news -= about_checking
    return not news or len(about_checking) >= len(news | shared)


def _adds_figure(sentence: str, claim: str) -> bool:
    """Whether it gives a number that the claim does not. A date may be only a source's."""
    undated = DATE.sub(" ", sentence)
    added = set(words(undated)) - set(words(claim))
    return any(word in NUMBER_WORDS or word[0].isdigit() for word in added - {"one"})
