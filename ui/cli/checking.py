"""The commands that check claims."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

from engine.domain.errors import FactdeskError
from engine.domain.result import Result
from engine.domain.verdicts import ReasonerChoice
from engine.ingest.files import File
from engine.ingest.requests import CheckRequest
from ui.cli.options import AsJson, ClaimDate, Reasoner, Speaker
from ui.cli.program import operator, program_of, read_library_again, services_of
from ui.cli.terminal import plain, print_json, print_lines, result_lines, verdict_label
from ui.services.cluster import on_cluster
from ui.services.parallel import in_threads
from ui.views.wording import SENTENCE_WORDS, annotated, percent, working_lines
from ui.views.workings import standing_workings

commands = typer.Typer()


@commands.command()
def check(
    context: Context,
    claim: Annotated[str, Argument(help="The statement to check.")],
    evidence: Annotated[list[str] | None, Option(help="Text to judge it on. Repeatable.")] = None,
    file: Annotated[list[str] | None, Option(help="A file or an address. Repeatable.")] = None,
    image: Annotated[list[Path] | None, Option(help="A picture. Repeatable.")] = None,
    library: Annotated[bool, Option("--library", help="Search the library as well.")] = False,
    collection: Annotated[str, Option(help="Search this collection alone.")] = "",
    speaker: Speaker = "",
    date: ClaimDate = "",
    only_earlier: Annotated[
        bool, Option("--only-earlier", help="Leave out evidence published after --date.")
    ] = False,
    reasoner: Reasoner = ReasonerChoice.AUTO,
    as_json: AsJson = False,
) -> None:
    """Check one claim, against its evidence or else the library."""
    services = services_of(context)
    files = []
    for found in services.library.gather(file or []):
        if isinstance(found, FactdeskError):
            raise found  # A verdict without one of its files would mislead.
        files.append(found)
    pictures = [*map(File.at, image or [])]
    request = CheckRequest(
        claim, evidence or (), files, pictures, speaker, date, library, collection, only_earlier
    )
    asked = services.checks.claim_of(request)
    if asked.searches_library:
        services.checks.require_checkable(asked)
        read_library_again(context)
    result = services.checks.check(asked, reasoner, operator(context))
    if as_json:
        print_json(result.as_json())
    else:
        print_lines(result_lines(result))


@commands.command()
def batch(
    context: Context,
    claims: Annotated[Path, Argument(help="A JSONL file, or a CSV or Excel sheet.")],
    out: Annotated[Path, Option(help="Where the results go: .jsonl, .csv or .xlsx.")],
    reasoner: Reasoner = ReasonerChoice.AUTO,
) -> None:
    """Check a file of claims. If it is stopped, run it again and it goes on."""
    program, services = program_of(context), services_of(context)
    read_library_again(context)
    with (
        on_cluster(program.settings, services, program.build) as cluster,
        in_threads(services.checks) as in_this_process,
    ):
        submit = cluster.submit if cluster else in_this_process
        rows, failed = services.batches.write(
            claims, out, submit, reasoner, program.models.report, operator(context)
        )
    if failed:
        typer.echo(f'{failed} of {rows} rows could not be checked: see "error" in {out}.', err=True)


@commands.command()
def article(
    context: Context,
    place: Annotated[str, Argument(metavar="PATH|URL", help="A draft, a speech or a web page.")],
    speaker: Speaker = "",
    date: ClaimDate = "",
    as_json: AsJson = False,
) -> None:
    """Find the checkable claims in a text, and check each against the library."""
    services = services_of(context)
    file = services.sources.fetch(place) if "://" in place else File.at(Path(place))
    draft = services.articles.read(file, speaker, date)
    read_library_again(context)
    results, printed = services.articles.check(draft, operator(context)), []
    for sentence in draft.sentences:
        result = next(results)[1] if sentence.kind == "claim" else None
        if isinstance(result, Result):
            confidence = percent(result.confidence)
            label = f"{verdict_label(result.verdict)} ({confidence}, {result.check_id})"
            printed.append(result.as_json() | {"sentence": sentence.text})
        elif isinstance(result, FactdeskError):
            label = str(result)
            printed.append({"id": None, "error": label, "sentence": sentence.text})
        else:
            label = SENTENCE_WORDS[sentence.kind]
        if not as_json:
            typer.echo(f"{label}: {plain(annotated(sentence.text, sentence.names))}")
            for working in standing_workings(result) if isinstance(result, Result) else ():
                print_lines(f"    {plain(line)}" for line in working_lines(working))
        elif result:
            program_of(context).models.report("Checking claims", len(printed), len(draft.claims))
    if as_json:
        print_json(printed)
