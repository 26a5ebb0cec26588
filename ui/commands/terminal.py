"""Results for standard output, and progress for standard error."""

import re
import sys
import time
from collections.abc import Iterator

import typer

from engine.result import Result
from engine.types import Stance, Verdict
from ui.wording import STANCE_WORDS, VERDICT_MARKS, VERDICT_WORDS, percent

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


def plain(text: str) -> str:
    """One line, without the control codes by which a document could drive the terminal."""
    return re.sub(r"[\s\x00-\x1f\x7f-\x9f]+", " ", text)


def verdict_label(verdict: Verdict) -> str:
    return typer.style(
        f"{VERDICT_MARKS[verdict]} {VERDICT_WORDS[verdict]}", COLOURS[verdict], bold=True
    )


def result_lines(result: Result) -> Iterator[str]:
    yield f"{verdict_label(result.verdict)} ({percent(result.confidence)} confidence)"
    evidence = {one.id: one for one in result.evidence}
    for part in result.parts:
        yield f"\n{verdict_label(part.verdict)}: {plain(part.statement)}"
        for finding in (one for one in part.findings if one.stance is not Stance.NEUTRAL):
            quoted = evidence[finding.evidence]
            source = ", ".join(
                str(one) for one in (quoted.title or quoted.doc_id, quoted.date) if one
            )
            yield "    " + plain(f"{STANCE_WORDS[finding.stance]}: “{quoted.text}” ({source})")
            yield from (f"      {plain(comparison)}" for comparison in finding.comparisons)
    yield ""
    for earlier in result.earlier_checks:
        yield plain(f"Checked before, and not evidence: “{earlier.text}” ({earlier.title})")
    yield from map(plain, result.notes)
    yield f"Check {result.check_id}, model {result.model_version}"


def history_line(result: Result) -> str:
    when = f"{result.checked_at.astimezone():%Y-%m-%d %H:%M}"
    verdict = f"{verdict_label(result.verdict)} ({percent(result.confidence)})"
    return f"{result.check_id}  {when}  {verdict}  {plain(result.claim)}"
