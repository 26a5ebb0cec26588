"""The commands that check a story, and work on it afterwards."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

from engine.domain.claims import Claim
from engine.domain.errors import FactdeskError
from engine.domain.stories import Story, StoryClaim
from engine.domain.text import clean_text
from engine.ingest.files import File
from ui.cli.options import AsJson, ClaimDate, Speaker
from ui.cli.program import operator, program_of, read_library_again, services_of
from ui.cli.story_lines import claim_lines, listing_line, standing_lines, story_lines
from ui.cli.terminal import print_json, print_lines
from ui.services.bundle import Services
from ui.services.exports import StoryFormat
from ui.services.stories import TypedDetails
from ui.views.stories import story_json, summary_json

commands = typer.Typer()

StoryId = Annotated[str, Argument(metavar="ID", help="A story's id, as `stories` lists it.")]
Sources = Annotated[
    list[str] | None, Option(help="A source: a file, a folder or an address. Repeatable.")
]
DocumentIds = list[str] | None


@commands.command()
def article(
    context: Context,
    place: Annotated[str, Argument(metavar="PATH|URL", help="A draft, a page or a screenshot.")],
    source: Sources = None,
    only_sources: Annotated[bool, Option("--only-sources", help="Search no more.")] = False,
    title: Annotated[str, Option(help="By default, the draft's own.")] = "",
    speaker: Speaker = "",
    date: ClaimDate = "",
    as_json: AsJson = False,
) -> None:
    """Save a draft as a story, and check every factual sentence of it."""
    services, typed = services_of(context), TypedDetails(title, speaker, date, only_sources)
    draft, sources = _draft(services, place), _sources(services, source)
    story = services.stories.start(draft, operator(context), typed, sources)
    typer.echo(f"Saved as story {story.id}.", err=True)
    printed = 0

    def show(story: Story) -> None:
        nonlocal printed
        while printed < len(story.sentences) and story.sentences[printed].state != "due":
            print_lines(claim_lines(services.history, story.sentences[printed]))
            printed += 1

    story = _finished(context, story.id, None if as_json else show)
    if as_json:
        print_json(list(_results(services, story)))
    for line in standing_lines(story):
        typer.echo(line, err=True)
    _refuse_unread(story)


@commands.command()
def stories(context: Context, as_json: AsJson = False) -> None:
    """List the stories with their progress, the last to change first."""
    found = services_of(context).stories.store.latest()
    if as_json:
        print_json([summary_json(story) for story in found])
    else:
        print_lines([*map(listing_line, found)] or ["No stories yet: start one with `article`."])


@commands.command()
def story(
    context: Context,
    story_id: StoryId,
    draft: Annotated[str, Option(help="A file or an address with its next version.")] = "",
    source: Sources = None,
    is_source: Annotated[DocumentIds, Option(help="This library document is a source.")] = None,
    is_copy: Annotated[DocumentIds, Option(help="This one is a copy of the draft.")] = None,
    drop_source: Annotated[DocumentIds, Option(help="Take this one out of the story.")] = None,
    only_sources: Annotated[bool | None, Option("--only-sources/--whole-library")] = None,
    title: Annotated[str | None, Option(help="A new title.")] = None,
    speaker: Annotated[str | None, Option(help="Who is speaking.")] = None,
    date: Annotated[str | None, Option(help="When it was written.")] = None,
    select: Annotated[str, Option(help="Check these words of the draft on their own.")] = "",
    again: Annotated[bool, Option("--again", help="Check it all on today's library.")] = False,
    resume: Annotated[bool, Option("--resume", help="Do the work that is left.")] = False,
    cancel: Annotated[bool, Option("--cancel", help="Stop the work that is left.")] = False,
    delete: Annotated[bool, Option("--delete", help="Delete it, with its checks.")] = False,
    version: Annotated[int | None, Option(min=1, help="Print this version's text.")] = None,
    export: Annotated[StoryFormat | None, Option(case_sensitive=False)] = None,
    out: Annotated[Path | None, Option(help="Where the export goes.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show, change or export a story. A change has what it affects checked again."""
    services, by = services_of(context), operator(context)
    service, before = services.stories, services.stories.store.get(clean_text(story_id))
    if bool(export) != bool(out):
        raise FactdeskError("Give --export and --out together.")
    if version and (export or as_json):
        raise FactdeskError("--version prints a text: give it without --export and --json.")
    if delete:
        service.delete(before.id, by)
        return
    typed, sources = TypedDetails(title, speaker, date, only_sources), _sources(services, source)
    if typed != TypedDetails():
        service.describe(before.id, typed, by)
    if sources:
        service.add_sources(before.id, sources, by)
    if draft:
        service.save(before.id, _draft(services, draft), by)
    for doc_id in map(clean_text, (*(is_source or ()), *(is_copy or ()))):
        service.answer(before.id, doc_id, by, is_source=doc_id in (is_source or ()))
    for doc_id in drop_source or ():
        service.drop_source(before.id, clean_text(doc_id), by)
    if select:
        _select(context, before.id, clean_text(select))
    for is_asked, action in ((again, service.check_again), (resume, service.resume)):
        if is_asked:
            action(before.id, by)
    now = service.cancel(before.id) if cancel else service.store.get(before.id)
    if resume or now.changed_at != before.changed_at:
        now = _finished(context, before.id)
    if export and out:
        _write(out, services.exports.story(now, export))
    elif version:
        typer.echo(service.store.draft(now.id, version))
    elif not as_json:
        print_lines(story_lines(services.history, now))
    if as_json:
        print_json(story_json(now))
    if sources:
        _refuse_unread(now, before)


@commands.command()
def claim(
    context: Context,
    story_id: StoryId,
    claim_id: Annotated[int, Argument(metavar="NUMBER", help="As `story` lists it.")],
    check: Annotated[bool, Option("--check", help="Check it, even if passed over.")] = False,
    reading: Annotated[str | None, Option(help="Check it in this wording.")] = None,
    comment: Annotated[str, Option(help="Add a comment.")] = "",
    sign_off: Annotated[bool | None, Option("--sign-off/--reopen")] = None,
    newer: Annotated[bool | None, Option("--take-newer/--keep-decision")] = None,
    as_json: AsJson = False,
) -> None:
    """Work on one sentence of a story. `flag` confirms or corrects its check."""
    services, by = services_of(context), operator(context)
    service, story_id = services.story_claims, clean_text(story_id)
    service.store.get(story_id).claim(claim_id)
    if reading is not None:
        service.read_as(story_id, claim_id, reading, by)
    if check:
        service.check(story_id, claim_id, by)
    if check or reading is not None:
        _finished(context, story_id)
    if newer is not None:
        service.settle_newer(story_id, claim_id, takes_it=newer)
    if comment:
        service.comment(story_id, claim_id, comment, by)
    if sign_off is not None:
        (service.sign_off if sign_off else service.reopen)(story_id, claim_id, by)
    now: StoryClaim = service.store.get(story_id).claim(claim_id)
    if as_json:
        print_json(now.model_dump(mode="json"))
    else:
        print_lines(claim_lines(services.history, now, is_numbered=True))


def _draft(services: Services, place: str) -> File:
    return services.sources.fetch(place) if "://" in place else File.at(Path(place))


def _sources(services: Services, places: Sequence[str] | None) -> list[File]:
    return list(services.library.gather_all(places or ()))


def _select(context: Context, story_id: str, words: str) -> None:
    service = services_of(context).story_claims
    if (start := service.store.get(story_id).draft.find(words)) < 0:
        raise FactdeskError("Those words are not in the draft: give them exactly.")
    service.select(story_id, start, start + len(words), operator(context))


def _finished(
    context: Context, story_id: str, show: Callable[[Story], None] | None = None
) -> Story:
    """Does the story's work. A desk that is running may do some of it."""
    services, report = services_of(context), program_of(context).models.report
    store = services.stories.store

    def watch() -> None:
        progress = (story := store.get(story_id)).progress
        if show:
            show(story)
        elif story.is_running:
            report("Checking claims", progress.total - progress.due, progress.total)

    if store.get(story_id).is_running:
        read_library_again(context)
        services.checks.load_for(Claim("Anything"))
        services.story_worker.finish(store.number(story_id), watch)
    watch()
    return store.get(story_id)


def _results(services: Services, story: Story) -> Iterator[dict[str, object]]:
    results = services.history.among([claim.check_id or "" for claim in story.claims])
    for claim in story.claims:
        said = {"sentence": claim.sentence, "story_id": story.id}
        if result := results.get(claim.check_id or ""):
            yield result.as_json() | said
        else:
            yield {"id": None, "error": claim.problem or "Its check was cancelled.", **said}


def _refuse_unread(story: Story, before: Story | None = None) -> None:
    """As `add` does, it ends with an error if a source could not be read."""
    known = {upload.id for upload in before.uploads} if before else set()
    if problems := [one.problem for one in story.uploads if one.problem and one.id not in known]:
        raise FactdeskError(" ".join(problems))


def _write(path: Path, data: bytes) -> None:
    try:
        path.write_bytes(data)
    except OSError as error:
        raise FactdeskError(f"{path} cannot be written: {error.strerror}.") from error
