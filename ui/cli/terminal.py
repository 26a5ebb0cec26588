"""Results for standard output, and progress for standard error."""

import datetime as dt
import json
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import typer

from engine.domain.flags import Flag
from engine.domain.result import Finding, Result
from engine.domain.text import MarkedText
from engine.domain.trail_evidence import Evidence
from engine.domain.verdicts import Stance, Verdict
from ui.views.model_changes import changes_in, sides_of
from ui.views.wording import (
    STANCE_WORDS,
    VERDICT_MARKS,
    VERDICT_WORDS,
    annotated,
    cited,
    note_of,
    percent,
    rating_of,
    working_lines,
)
from ui.views.workings import is_repeat

COLOURS = dict(zip(Verdict, ("green", "red", "yellow", "magenta"), strict=True))


class ProgressLine:
    """Rewrites one line on a terminal. In a log it writes a line every few seconds."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._task, self._shown_at, self._open = "", 0.0, False

    def __call__(self, task: str, done: int, total: int) -> None:
        """Shows how far a task has come, unless that was shown a moment ago."""
        due = time.monotonic() - self._shown_at > (0.1 if self._live else 5)
        if not total or not (task != self._task or due or done >= total):
            return
        if self._open and task != self._task:
            print(file=sys.stderr)
        self._task, self._shown_at, self._open = task, time.monotonic(), self._live and done < total
        start, end = "\r" if self._live else "", "" if self._open else "\n"
        print(f"{start}{task}: {done / total:.0%}", end=end, file=sys.stderr, flush=True)


def print_json(value: object) -> None:
    """Prints a value as indented JSON."""
    typer.echo(json.dumps(value, indent=2, default=str))


def print_lines(lines: Iterable[str]) -> None:
    """Prints each line on standard output."""
    for line in lines:
        typer.echo(line)


def local_time(moment: dt.datetime) -> str:
    """Returns a moment in this computer's time zone, to the minute."""
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def plain(text: str) -> str:
    """Returns one line, without the control codes by which a document could drive a terminal."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)


def excerpt_line(excerpt: MarkedText) -> str:
    """Returns a search's excerpt as an indented line, with the matching words in «marks»."""
    pieces = (
        typer.style(f"«{plain(piece)}»", bold=True) if is_marked else plain(piece)
        for piece, is_marked in excerpt.pieces()
    )
    return "    " + "".join(pieces)


def verdict_label(verdict: Verdict) -> str:
    """Returns a verdict's mark and words, in its colour."""
    label = f"{VERDICT_MARKS[verdict]} {VERDICT_WORDS[verdict]}"
    return typer.style(label, COLOURS[verdict], bold=True)


def result_lines(result: Result) -> Iterator[str]:
    """Yields a check as `check` prints it: the verdict, each part with its quotes, and notes."""
    if result.flag:
        yield _standing(result.verdict, result.flag)
    decided = [past for past in result.seen_before if past.same and past.flag]
    for past in decided:
        yield f"Checked before ({past.check_id}): {_standing(past.verdict, past.flag)}"
    verdict = f"{verdict_label(result.verdict)} ({percent(result.confidence)} confidence)"
    yield f"The model: {verdict}" if result.flag else verdict
    for quoted in result.left_out:
        role = "Figures" if quoted.is_only_input else STANCE_WORDS[quoted.stance]
        yield plain(f"Left out ({quoted.id}): {role}: {cited(quoted)} ({quoted.title})")
    evidence = {quoted.id: quoted for quoted in result.evidence}
    for part in result.parts:
        yield f"\n{verdict_label(part.verdict)}: {plain(part.statement)}"
        for finding in part.findings:
            if finding.stance is not Stance.NEUTRAL:
                yield from _finding_lines(result, finding, evidence[finding.evidence])
    yield ""
    for earlier in result.earlier_checks:
        ruling = ", ".join(filter(None, (earlier.title, earlier.source, earlier.rating)))
        yield plain(f"Fact-checked by others, and not evidence: “{earlier.text}” ({ruling})")
    for past in result.seen_before:
        if past not in decided:
            kind = "Checked before" if past.same else "Similar, not the same"
            claim = plain(annotated(past.claim, past.annotations))
            yield f"{kind} ({past.check_id}): {claim} {_standing(past.verdict, past.flag)}"
    for sent in result.sent:
        about = f" about “{sent.query}”" if sent.query else ""
        yield plain(f"Asked {sent.address}{about}: {sent.outcome}")
    yield from map(plain, result.notes)
    yield f"Check {result.check_id}, model {result.model_version}"


def _finding_lines(result: Result, finding: Finding, item: Evidence) -> Iterator[str]:
    if not item.is_computed:
        first, rest = (
            f"{STANCE_WORDS[finding.stance]}: {_with_source(item)}",
            [*finding.comparisons],
        )
    else:
        first, *rest = working_lines(item, finding.stance)
        if not is_repeat(result, finding):
            inputs = [*map(_with_source, result.inputs_of(item))] or [item.title or item.doc_id]
            rest += [f"From {source}" for source in dict.fromkeys(inputs)]
    yield f"    {plain(first)}"
    yield from (f"      {plain(line)}" for line in rest)


def _with_source(quote: Evidence) -> str:
    facts = quote.title or quote.doc_id, quote.place, quote.period
    return f"{cited(quote)} ({', '.join(str(fact) for fact in facts if fact)})"


def history_line(result: Result) -> str:
    """Returns a check as one line of `history`."""
    claim = plain(annotated(result.claim, result.annotations))
    verdict = _standing(result.verdict, result.flag)
    verdict += "" if result.flag else f" ({percent(result.confidence)})"
    verdict += ", with evidence left out" if result.left_out else ""
    return f"{result.check_id}  {local_time(result.checked_at)}  {verdict}  {claim}"


def _standing(verdict: Verdict, flag: Flag | None) -> str:
    if not flag:
        return verdict_label(verdict)
    review = "confirmed" if flag.verdict is verdict else f"corrected from {VERDICT_WORDS[verdict]}"
    said = "; ".join(filter(None, (review, rating_of(flag), note_of(flag))))
    return f"{verdict_label(flag.verdict)} ({plain(said)})"


def comparison_lines(report: Mapping[str, Any]) -> Iterator[str]:
    """Yields a retraining's tests, each with two bars, and what it got better and worse at."""
    for test in report["tests"]:
        yield f"{'✓' if test['passed'] else '✕'} {test['name']} ({test['cases']} cases)"
        for key, side in sides_of(test):
            yield f"    {side:<8} {'#' * round(40 * test[key]):<40} {test[key]:.1%}"
    yield from (change["words"] for change in changes_in(report))
    yield report["summary"]
