"""The commands that a journalist uses every day."""

import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

from engine.errors import FactdeskError
from engine.readers.claims import given_evidence
from engine.readers.documents import read_all
from engine.readers.fields import clean_text, parse_date
from engine.types import Claim, ReasonerChoice
from ui.batch import read_batch, run_batch
from ui.commands import models
from ui.commands.terminal import ProgressLine, history_line, result_lines
from ui.desk import Desk

commands = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

Reasoner = Annotated[ReasonerChoice, Option(case_sensitive=False, help="Which reasoner decides.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


@commands.callback(invoke_without_command=True)
def desk(context: Context) -> None:
    """A fact-checking desk on your own computer. With no command, it opens in the browser."""
    if context.invoked_subcommand is None:
        serve(context)


@commands.command()
def serve(
    context: Context,
    host: Annotated[str, Option(help="A loopback address.")] = "127.0.0.1",
    port: Annotated[
        int | None, Option(min=0, max=65535, help="By default 7860, or a free one.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Do not open the browser.")] = False,
) -> None:
    """Start the desk."""
    from ui.pages.server import serve_desk

    serve_desk(context.obj, host, port, open_browser=not no_browser)


@commands.command()
def add(
    context: Context,
    paths: Annotated[
        list[str], Argument(help="Text, Markdown or JSONL files, or folders of them.")
    ],
    caption: Annotated[str, Option(help="A title, in place of the file's own.")] = "",
    date: Annotated[str, Option(help="When they were published, as YYYY-MM-DD.")] = "",
    source: Annotated[str, Option(help="Who published them.")] = "",
) -> None:
    """Add documents to the library."""
    given = {
        "title": clean_text(caption),
        "date": parse_date(date),
        "publisher": clean_text(source),
    }
    documents, problems = read_all(paths)
    if documents:
        described = [replace(one, **{k: v for k, v in given.items() if v}) for one in documents]  # type: ignore[arg-type]
        typer.echo(context.obj.add(described, ProgressLine()))
    if problems:
        raise FactdeskError("\n".join(problems))


@commands.command()
def check(
    context: Context,
    claim: Annotated[str, Argument(help="The statement to check.")],
    evidence: Annotated[list[str] | None, Option(help="Text to judge it on. Repeatable.")] = None,
    file: Annotated[list[str] | None, Option(help="A file to judge it on. Repeatable.")] = None,
    image: Annotated[list[str] | None, Option(hidden=True)] = None,
    library: Annotated[bool, Option("--library", help="Search the library as well.")] = False,
    speaker: Annotated[str, Option(help="Who made the claim.")] = "",
    date: Annotated[str, Option(help="When it was made, as YYYY-MM-DD.")] = "",
    reasoner: Reasoner = ReasonerChoice.AUTO,
    as_json: AsJson = False,
) -> None:
    """Check one claim, against its evidence or else the library."""
    if image:
        raise FactdeskError(
            "factdesk reads only text evidence: type the picture's words as --evidence."
        )
    documents, problems = read_all(file or [])
    if problems:
        raise FactdeskError(problems[0])
    pasted = [given_evidence(number, text) for number, text in enumerate(evidence or [], start=1)]
    asked = Claim(
        clean_text(claim).strip(),
        (*pasted, *documents),
        clean_text(speaker),
        parse_date(date),
        library,
    )
    result = context.obj.check(asked, reasoner, ProgressLine())
    typer.echo(
        json.dumps(result.as_json(), indent=2) if as_json else "\n".join(result_lines(result))
    )


@commands.command()
def batch(
    context: Context,
    claims: Annotated[Path, Argument(help="A JSONL file with one claim a line.")],
    out: Annotated[Path, Option(help="Where to write one result a line.")],
    reasoner: Reasoner = ReasonerChoice.AUTO,
) -> None:
    """Check a file of claims."""
    rows = read_batch(claims)
    if out.exists() and out.samefile(claims):
        raise FactdeskError("--out is the file of claims itself: name another file.")
    if not out.parent.is_dir():
        raise FactdeskError(f"There is no folder at {out.parent}.")
    report = ProgressLine()
    context.obj.checker(report)  # Earlier results are overwritten only once the models are there.
    results, failed = run_batch(context.obj, rows, reasoner, report), 0
    try:
        with out.open("w", encoding="utf-8") as written:
            for result in results:
                print(json.dumps(result), file=written, flush=True)
                failed += "error" in result
    except OSError as error:
        raise FactdeskError(f"{out} cannot be written: {error.strerror}.") from error
    if failed:
        print(
            f'{failed} of {len(rows)} rows could not be checked: see "error" in {out}.',
            file=sys.stderr,
        )


@commands.command()
def history(
    context: Context,
    query: Annotated[str, Argument(help="Words in the claim, its speaker or its id.")] = "",
    as_json: AsJson = False,
) -> None:
    """List past checks, newest first."""
    opened: Desk = context.obj
    results = opened.history.search(clean_text(query))
    if as_json:
        typer.echo(json.dumps([result.as_json() for result in results], indent=2))
    else:
        typer.echo("\n".join(map(history_line, results)) or "No checks found.")


commands.command()(models.train)
commands.command()(models.evaluate)
