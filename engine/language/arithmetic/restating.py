"""Words the pair from which a model tells whether a working is the one that a claim is about.

The claim's own figure is never in it, so the answer does not depend on whether that is right.
Mostly the passage has the result noted in it, and the claim has that result too. But the model
takes a note on trust, whichever figures it came from. So where the choice of figures is in
doubt, the passage stays as it is, and the claim gets the figures themselves.
"""

import re
from dataclasses import replace

from engine.language.arithmetic import cues
from engine.language.arithmetic.asked import Question
from engine.language.arithmetic.workings import Working
from engine.language.premises import full_premise

HEDGING_VERB = re.compile(r"(?:exceed|top|surpass)\w*", re.I)
NEEDS_OF = re.compile(r"\s(?!(?:of|in|were|are|said)\b)[a-z]", re.I)
OF_THE = re.compile(r"^ of(?: the)?\b(?: [$£€]?\d[\d,.]*(?: [mb]illion)?)?")
ONLY = re.compile(r"\b(?:only|just|a mere) $", re.I)
BY = re.compile(r"\bby +$", re.I)


def pair_for(question: Question, working: Working) -> tuple[str, str]:
    """The premise, and the claim as it would be if it were about this working and were right."""
    plain, at = working.noted.passage, working.at
    noted = replace(plain, text=f"{plain.text[:at]} ({working.note}){plain.text[at:]}")
    passages = [noted if one is plain and not working.figures else one for one in working.inputs]
    restate = _with_figures if working.figures else _with_result
    return full_premise(question.statement, passages), " ".join(restate(question, working).split())


def _around(question: Question, working: Working) -> tuple[str, str, str]:
    """The words before the figure, the figure and the words after, going the working's way."""
    before, after = ONLY.sub(lambda only: " " * len(only[0]), question.before), question.after
    own = question.statement[slice(*question.span)]
    if not (question.word and question.is_reversed_by(working)):
        return before, own, after
    word, at = question.word
    opposite = cues.OPPOSITES.get(word.lower(), _verb(working))
    if at < len(before):
        return before[:at] + opposite + before[at + len(word) :], own, after
    if not question.value:
        return before, opposite, after
    at -= question.span[1]
    return before, own, after[:at] + opposite + after[at + len(word) :]


def _verb(working: Working) -> str:
    return "increased" if working.direction > 0 else "decreased"


def _with_result(question: Question, working: Working) -> str:
    before, own, after = _around(question, working)
    value, shown = question.value, working.result.shown
    if not value:
        shown = own
    elif question.is_a_multiplying:
        shown = f"{_verb(working)} by {shown}" if own[-4:] != "fold" else f"by {shown}"
    elif HEDGING_VERB.match(own):
        shown = f"reached {shown}"
    elif value.kind == "share" and not (value.unit or question.word) and NEEDS_OF.match(after):
        shown += " of"
    return before + shown + after


def _with_figures(question: Question, working: Working) -> str:
    before, _, after = _around(question, working)
    if question.is_a_multiplying:
        return f"{before}{_verb(working)} {working.figures}{after}"
    if question.value and question.value.kind == "times":
        times = "several times" if working.result.number > 1 else "a fraction"
        return f"{before}{times}{after.rstrip('.')}: {working.figures}."
    if not working.direction:
        return before + working.figures + OF_THE.sub("", after)
    if BY.search(before) and question.is_over_time:
        return BY.sub("", before) + working.figures + after
    return (
        f"{BY.sub('', before).rstrip()}{after.removeprefix(' of').rstrip('.')}: {working.figures}."
    )
