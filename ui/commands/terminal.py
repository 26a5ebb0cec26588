"""Results for standard output, and progress for standard error."""

import json
import re
import sys
import time
from collections.abc import Iterator, Mapping
from typing import Any

import typer

from engine.result import Flag, Result
from engine.types import Stance, Verdict
from ui.wording import STANCE_WORDS, VERDICT_MARKS, VERDICT_WORDS, note_of, percent, rating_of

COLOURS = dict(zip(Verdict, ("green", "red", "yellow", "magenta"), strict=True))


class ProgressLine:
    """Rewrites one line on a terminal. In a log it writes a line every few seconds."""

    def __init__(self) -> None:
        self._live = sys.stderr.isatty()
        self._task, self._shown_at, self._open = "", 0.0, False

    def __call__(self, task: str, done: int, total: int) -> None:
        due = time.monotonic() - self._shown_at > (0.1 if self._live else 5)
        if not total or not (task != self._task or due or done >= total):
            return
        if self._open and task != self._task:
            print(file=sys.stderr)
        self._task, self._shown_at, self._open = task, time.monotonic(), self._live and done < total
        end = "" if self._open else "\n"
        print(
            "\r" * self._live + f"{task}: {done / total:.0%}", end=end, file=sys.stderr, flush=True
        )


def print_json(value: object) -> None:
    typer.echo(json.dumps(value, indent=2, default=str))


def plain(text: str) -> str:
    """One line, without the control codes by which a document could drive the terminal."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)


def verdict_label(verdict: Verdict) -> str:
    return typer.style(
        f"{VERDICT_MARKS[verdict]} {VERDICT_WORDS[verdict]}", COLOURS[verdict], bold=True
    )


def result_lines(result: Result) -> Iterator[str]:
    for past in (one for one in result.seen_before if one.same and one.flag):
        yield f"Checked before ({past.check_id}): {_standing(past.verdict, past.flag)}"
    yield f"{verdict_label(result.verdict)} ({percent(result.confidence)} confidence)"
    for quoted in result.left_out:
        stance = STANCE_WORDS[quoted.stance]
        yield plain(f"Left out ({quoted.id}): {stance}: “{quoted.text}” ({quoted.title})")
    evidence = {one.id: one for one in result.evidence}
    for part in result.parts:
        yield f"\n{verdict_label(part.verdict)}: {plain(part.statement)}"
        for finding in (one for one in part.findings if one.stance is not Stance.NEUTRAL):
            quoted = evidence[finding.evidence]
            source = ", ".join(
                str(one)
                for one in (quoted.title or quoted.doc_id, quoted.place, quoted.date)
                if one
            )
            yield "    " + plain(f"{STANCE_WORDS[finding.stance]}: “{quoted.text}” ({source})")
            yield from (f"      {plain(comparison)}" for comparison in finding.comparisons)
    yield ""
    for earlier in result.earlier_checks:
        ruling = ", ".join(filter(None, (earlier.title, earlier.source, earlier.rating)))
        yield plain(f"Fact-checked by others, and not evidence: “{earlier.text}” ({ruling})")
    for past in (one for one in result.seen_before if not (one.same and one.flag)):
        kind = "Checked before" if past.same else "Similar, not the same"
        yield f"{kind} ({past.check_id}): {plain(past.claim)} {_standing(past.verdict, past.flag)}"
    for sent in result.sent:
        yield plain(
            f"Asked {sent.address}{sent.query and f' about “{sent.query}”'}: {sent.outcome}"
        )
    yield from map(plain, result.notes)
    yield f"Check {result.check_id}, model {result.model_version}"


def history_line(result: Result) -> str:
    when = f"{result.checked_at.astimezone():%Y-%m-%d %H:%M}"
    verdict = _standing(result.verdict, result.flag)
    verdict += "" if result.flag else f" ({percent(result.confidence)})"
    verdict += ", with evidence left out" if result.left_out else ""
    return f"{result.check_id}  {when}  {verdict}  {plain(result.claim)}"


def _standing(verdict: Verdict, flag: Flag | None) -> str:
    if not flag:
        return verdict_label(verdict)
    review = "confirmed" if flag.verdict is verdict else f"corrected from {VERDICT_WORDS[verdict]}"
    said = "; ".join(filter(None, (review, rating_of(flag), note_of(flag))))
    return f"{verdict_label(flag.verdict)} ({plain(said)})"


def comparison_lines(report: Mapping[str, Any]) -> Iterator[str]:
    for test in report["tests"]:
        yield f"{'✓' if test['passed'] else '✕'} {test['name']} ({test['cases']} cases)"
        for age in ("old", "new"):
            yield f"    {age} {'#' * round(40 * test[age]):<40} {test[age]:.1%}"
    yield report["summary"]
