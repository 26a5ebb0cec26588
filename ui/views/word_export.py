"""Writes a story's draft as a Word file, with a comment on each claim."""

import io
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import docx
from docx.enum.text import WD_COLOR_INDEX
from docx.text.run import Run

from engine.domain.stories import Story
from engine.domain.trail_evidence import Evidence
from engine.domain.verdicts import Verdict
from engine.language.draft_text import draft_paragraphs
from ui.views.findings import ClaimFinding
from ui.views.wording import CORRECTION, cited, who

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
HIGHLIGHTS = {
    Verdict.REFUTED: WD_COLOR_INDEX.PINK,
    Verdict.CONFLICTING: WD_COLOR_INDEX.TURQUOISE,
    Verdict.NOT_ENOUGH_EVIDENCE: WD_COLOR_INDEX.YELLOW,
}
LONGEST_PROPERTY = 255


def word_file(story: Story, findings: Sequence[ClaimFinding]) -> bytes:
    """The draft's words as they stand. A claim that is not supported is highlighted."""
    document, runs = docx.Document(), dict[int, Run]()
    properties = document.core_properties
    properties.title = _safe(story.title)[:LONGEST_PROPERTY]
    properties.author, properties.comments = _safe(story.made_by), ""
    properties.created, properties.modified = story.versions[0].saved_at, story.changed_at
    edges = sorted({edge for one in findings for edge in (one.claim.start, one.claim.end)})
    for first, last in draft_paragraphs(story.draft):
        paragraph = document.add_paragraph()
        for start, end in pairwise([first, *(at for at in edges if first < at < last), last]):
            runs[start] = paragraph.add_run(_safe(story.draft[start:end].replace("\n", " ")))
    for finding in findings:
        claim = finding.claim
        own = [run for start, run in runs.items() if claim.start <= start < claim.end]
        if claim.standing_verdict in HIGHLIGHTS:
            for run in own:
                run.font.highlight_color = HIGHLIGHTS[claim.standing_verdict]
        comment = document.add_comment(own, author=_safe(_author(finding)))
        comment.paragraphs[0].add_run(_safe(finding.headline)).bold = True
        for line in _lines(finding):
            comment.add_paragraph(_safe(line))
    document.save(data := io.BytesIO())
    return data.getvalue()


def _author(finding: ClaimFinding) -> str:
    flag, signed = finding.result and finding.result.flag, finding.claim.sign_offs
    return (flag.made_by if flag else signed[0].made_by if signed else "") or "factdesk"


def _lines(finding: ClaimFinding) -> Iterator[str]:
    yield from finding.decisions
    for comment in finding.claim.comments:
        yield f"Comment by {who(comment.made_by)}: {comment.text}"
    for difference in finding.differences:
        written, source = difference.written.text, difference.source.text
        yield f"The draft has “{written}”. The source has “{source}”."
    for item in finding.quotes:
        yield _with_source(item)
        if item.correction:
            yield f"{CORRECTION}: {item.correction}"
        inputs = finding.result.inputs_of(item) if finding.result else []
        yield from (f"From {_with_source(quote)}" for quote in inputs)
    yield from (f"Read: {_with_source(item)}" for item in finding.passages_read)


def _with_source(item: Evidence) -> str:
    facts = item.speaker, item.title, item.place, item.period
    source = ", ".join(str(fact) for fact in facts if fact)
    return " ".join((f"{cited(item)} ({source})" if source else cited(item)).split())


def _safe(text: str) -> str:
    return NOT_IN_XML.sub(" ", text)
