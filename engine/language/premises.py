"""Words passages as the text verifier reads them: with all that a reader would know there."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from engine.domain.documents import Passage
from engine.domain.locations import BLOCK_GAP
from engine.domain.raised_marks import with_plain_powers
from engine.language.annotations import premise_of, readable
from engine.language.document_dates import spelled_period
from engine.language.passages import lead_in
from engine.language.sentences import ends_sentence, sentence_spans
from engine.language.speakers import speaker_of

HEADINGS_READ, HEADING_WORDS, SENTENCE_BEFORE_WORDS = 2, 25, 35
OMISSION = "..."
MOTION_OUTCOME = re.compile(
    r" +(?:the )?(?:motion|amendment|resolution) (?:was )?"
    r"(?:failed|passed|carried|lost|adopted|approved|defeated|rejected|withdrawn)\b",
    re.I,
)


def full_pair(statement: str, passages: Sequence[Passage]) -> tuple[str, str]:
    """The premise and the statement that the text verifier reads."""
    return full_premise(statement, passages), with_plain_powers(statement)


def full_premise(statement: str, passages: Sequence[Passage]) -> str:
    """Each document's title and date, then its passages under their headings and speakers.

    A passage that is read alone has the sentence before it, and a motion its outcome.
    """
    documents = list(dict.fromkeys(passage.source.id for passage in passages))
    ordered = sorted(passages, key=lambda item: (documents.index(item.source.id), item.start))
    pieces, above = list[str](), list[str]()
    for (context, speaker), run in groupby(
        ordered, lambda item: (_context(item), speaker_of(item))
    ):
        pieces += [readable(line, statement) for line in context if line not in above]
        words = " ".join(_words(statement, list(run), is_alone=len(passages) == 1)).strip()
        pieces.append(f'{speaker} said: "{words}"' if speaker else words)
        above = context
    return with_plain_powers(" ".join(" ".join(pieces).split()))


def _context(passage: Passage) -> list[str]:
    title, date, lead = passage.source.title or passage.about, passage.said_in, lead_in(passage)
    headings = [
        heading
        for heading in passage.headings
        if heading not in (title, lead, passage.text) and len(heading.split()) <= HEADING_WORDS
    ]
    dated = f"{title} ({spelled_period(date)})" if date else title
    opening = passage.heading.replace(title, dated, 1) if title else f"{dated} {passage.heading}"
    return [opening, *(f"{heading.rstrip('.:')}:" for heading in headings[-HEADINGS_READ:]), lead]


def _words(statement: str, run: Sequence[Passage], *, is_alone: bool) -> Iterator[str]:
    if is_alone:
        yield readable(
            sentence_before(run[0].before, is_all=run[0].start == len(run[0].before)), statement
        )
    end = run[0].start
    for passage in run:
        if passage.start > end + len(BLOCK_GAP):
            yield OMISSION
        said = premise_of(passage, statement)
        yield said if is_alone or ends_sentence(said) else f"{said}."
        end = passage.start + len(passage.text)
    if is_alone and (outcome := MOTION_OUTCOME.match(run[0].after)):
        yield readable(f"{outcome[0].strip()}.", statement)


def sentence_before(before: str, *, is_all: bool = False) -> str:
    """The last of the text before a passage, if it is whole. `is_all` says that none was cut.

    It is only from the passage's own block: another may be someone else's words, or have a caveat.
    """
    _, gap, own = before.rpartition(BLOCK_GAP)
    sentences = [own[start:end] for start, end in sentence_spans(own)]
    is_whole = len(sentences) > 1 or gap or is_all
    last = sentences[-1] if sentences and is_whole else ""
    return last if len(last.split()) <= SENTENCE_BEFORE_WORDS else ""
