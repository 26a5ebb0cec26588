"""Gives a new draft its claims. What has not changed keeps its check and its decisions."""

import uuid
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from difflib import SequenceMatcher
from typing import Any

from sqlalchemy import Connection, insert, select, update

from engine.domain.drafts import Sentence
from engine.domain.stories import StoryClaim
from engine.domain.text import rendered
from engine.language.words import words
from storage import work
from storage.stories.loading import load_claims
from storage.tables import story_claims

# A sentence with this share of a vanished one's words is that one, reworded.
REWORDED, RIVALS_WEIGHED = 0.5, 30


def claim_row(story: int, start: int, text: str, kind: str, names: Any) -> dict[str, Any]:
    """Returns the columns of a new claim, less those of its work."""
    said = {"start": start, "text": text, "kind": kind, "names": [*map(asdict, names)]}
    unset = {"reading": "", "is_reopened": False, "changed_documents": []}
    return said | unset | {"owner": story, "thread": uuid.uuid4().hex, "is_current": True}


def revise(
    connection: Connection, story: int, draft: str, sentences: Sequence[Sentence], by: str
) -> None:
    """Makes these the story's sentences. One that comes back has its earlier check again."""
    column, is_own = story_claims.c, story_claims.c.owner == story
    rows = {row.number: row for row in connection.execute(select(story_claims).where(is_own))}
    known = load_claims(connection, is_own)
    current = [claim for claim in known if rows[claim.id].is_current]
    old = [claim for claim in current if claim.kind != "selection"]
    former = [
        claim for claim in known if claim.kind != "selection" and not rows[claim.id].is_current
    ]
    same = _unchanged(sentences, [*old, *sorted(former, key=lambda claim: -claim.id)])
    moved = {claim.id: sentences[place] for place, claim in same.items()}
    vanished = [claim for claim in old if claim.id not in moved]
    starts = dict(_selections(current, moved, draft))
    connection.execute(update(story_claims).where(is_own).values(is_current=False))
    for number, sentence in moved.items():
        said = {"start": sentence.start, "text": sentence.text, "is_current": True}
        said["names"] = [*map(asdict, sentence.names)]
        connection.execute(update(story_claims).filter_by(number=number).values(said))
    for number, start in starts.items():
        changes = {"start": start, "is_current": True}
        connection.execute(update(story_claims).filter_by(number=number).values(changes))
    gone = is_own & ~column.is_current & (column.state != "done")
    connection.execute(update(story_claims).where(gone).values(state="done", changed_documents=[]))
    # The sources may have changed while these were out of the draft.
    back = [claim.id for claim in former if claim.id in moved and claim.is_claim]
    work.ask(connection, story_claims, column.number.in_(back), by, changed_documents=[])
    new, asked = list[dict[str, Any]](), work.new_work(by)
    for sentence in (one for place, one in enumerate(sentences) if place not in same):
        row = claim_row(story, sentence.start, sentence.text, sentence.kind, sentence.names)
        if before := _reworded(sentence, vanished):
            vanished.remove(before)
            row["thread"] = rows[before.id].thread
            row["is_reopened"] = before.is_decided or before.is_reopened
        new.append(row | asked | {"state": "due" if sentence.kind == "claim" else "done"})
    if new:
        connection.execute(insert(story_claims), new)


def _unchanged(sentences: Sequence[Sentence], known: Sequence[StoryClaim]) -> dict[int, StoryClaim]:
    """A sentence whose "she" is now someone else has changed, unless a person gave its reading."""
    waiting = defaultdict[tuple[str, str], deque[StoryClaim]](deque)
    for claim in known:
        meaning = "" if claim.reading else rendered(claim.sentence, claim.names)
        waiting[rendered(claim.sentence, ()), meaning].append(claim)
    same = {}
    for place, sentence in enumerate(sentences):
        text = rendered(sentence.text, ())
        if fitting := waiting[text, ""] or waiting[text, rendered(sentence.text, sentence.names)]:
            same[place] = fitting.popleft()
    return same


def _reworded(sentence: Sentence, vanished: Sequence[StoryClaim]) -> StoryClaim | None:
    def likeness(claim: StoryClaim) -> float:
        return SequenceMatcher(None, words(sentence.text), words(claim.sentence)).ratio()

    best = max(vanished[:RIVALS_WEIGHED], key=likeness, default=None)
    return best if best and likeness(best) >= REWORDED else None


def _selections(
    current: Sequence[StoryClaim], moved: Mapping[int, Sentence], draft: str
) -> Iterator[tuple[int, int]]:
    """The new start of each selection whose sentence stays, and whose words are as they were."""
    for selection in (claim for claim in current if claim.kind == "selection"):
        for holder in current:
            if holder.id in moved and holder.start <= selection.start < holder.end:
                start = selection.start - holder.start + moved[holder.id].start
                if draft.startswith(selection.sentence, start):
                    yield selection.id, start
