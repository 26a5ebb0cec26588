"""The commands that check claims."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

from engine.domain.verdicts import ReasonerChoice
from engine.ingest.files import File
from engine.ingest.requests import CheckRequest
from ui.cli.options import AsJson, ClaimDate, Reasoner, Speaker
from ui.cli.program import operator, program_of, read_library_again, services_of
from ui.cli.terminal import print_json, print_lines, result_lines
from ui.services.cluster import on_cluster
from ui.services.parallel import in_threads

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
    files = list(services.library.gather_all(file or []))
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
