"""A story as the terminal shows it."""

from collections.abc import Iterator

from engine.domain.result import Result
from engine.domain.stories import Story, StoryClaim
from storage.history.checks import History
from ui.cli.terminal import excerpt_line, local_time, plain, verdict_label
from ui.views.differences import differences_of
from ui.views.wording import (
    ROLE_WORDS,
    SENTENCE_WORDS,
    VERDICT_WORDS,
    annotated,
    percent,
    progress_words,
    signed_by,
    who,
    working_lines,
)
from ui.views.workings import standing_workings


def listing_line(story: Story) -> str:
    """Returns a story as one line of `stories`."""
    return plain(
        f"{story.id} {local_time(story.changed_at)} {story.title} ({progress_words(story)})"
    )


def story_lines(history: History, story: Story) -> Iterator[str]:
    """Yields the story's title, each sentence with its number, and where the whole stands."""
    yield plain(f"{story.title} (version {story.version})")
    for claim in story.sentences:
        yield from claim_lines(history, claim, is_numbered=True)
    yield ""
    for document in (one for one in story.documents if one.role == "source"):
        yield plain(f"Source: {document.title} ({document.id})")
    yield from (plain(upload.problem) for upload in story.uploads if upload.problem)
    yield from standing_lines(story)


def standing_lines(story: Story) -> Iterator[str]:
    """Yields the story's progress, and what it needs of a person."""
    yield f"{progress_words(story).capitalize()}."
    command = f"factdesk story {story.id}"
    for document in (one for one in story.documents if one.role != "source"):
        said = f"“{document.title}” {ROLE_WORDS[document.role]}"
        if document.role == "lookalike":
            said += f" Answer with {command} --is-source '{document.id}', or --is-copy."
        yield plain(said)
    if story.is_running or story.is_stopped:
        yield f"{command} --resume does the rest."


def claim_lines(history: History, claim: StoryClaim, *, is_numbered: bool = False) -> Iterator[str]:
    """Yields a sentence after its verdict, and then what differs and what people have said."""
    result = history.among([claim.check_id]).get(claim.check_id) if claim.check_id else None
    text = annotated(claim.sentence, result.annotations if result else claim.annotations)
    yield f"{f'{claim.id}. ' if is_numbered else ''}{_label(claim, result)}: {plain(text)}"
    differences = differences_of(result) if result else []
    for difference in differences:
        yield f"    Draft: {excerpt_line(difference.written).strip()}"
        yield f"    Source: {excerpt_line(difference.source).strip()}"
    for working in standing_workings(result) if result else ():
        if working.correction or not differences:
            yield from (f"    {plain(line)}" for line in working_lines(working))
    if claim.newer_verdict:
        yield f"    A newer check ({claim.newer_check_id}): {VERDICT_WORDS[claim.newer_verdict]}"
    if claim.is_reopened and not claim.is_decided:
        yield "    Reopened, because it has changed."
    for comment in claim.comments:
        yield f"    Comment by {who(comment.made_by)}: {plain(comment.text)}"
    if claim.sign_offs:
        yield f"    {signed_by(claim)}."


def _label(claim: StoryClaim, result: Result | None) -> str:
    if not result:
        return plain(claim.problem) or SENTENCE_WORDS[claim.kind]
    basis = f"by {who(result.flag.made_by)}" if result.flag else percent(result.confidence)
    return f"{verdict_label(result.standing_verdict)} ({basis}, {result.check_id})"
