"""The commands that check claims."""

import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

from engine.errors import FactdeskError
from engine.pictures.picture import Picture
from engine.readers.claims import given_evidence
from engine.readers.fields import clean_text, parse_date
from engine.readers.files import File
from engine.result import Result
from engine.types import Claim, ReasonerChoice
from ui.commands.options import AsJson, ClaimDate, Reasoner, Speaker
from ui.commands.terminal import plain, print_json, result_lines, verdict_label
from ui.desk import Desk
from ui.wording import SENTENCE_WORDS, percent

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
    from ui.work.intake import gather, read_given

    desk: Desk = context.obj
    read = read_given(desk, gather(desk, file or []))
    read.pictures += [Picture(one.name, one.data) for one in map(File.at, image or [])]
    pasted = [given_evidence(number, text) for number, text in enumerate(evidence or [], start=1)]
    asked = Claim(
        clean_text(claim).strip(),
        (*pasted, *read.documents),
        clean_text(speaker),
        parse_date(date),
        library or bool(collection),
        tuple(read.pictures),
        clean_text(collection),
        only_earlier,
        unread=tuple(read.problems),
    )
    result = desk.check(asked, reasoner, desk.operator())
    print_json(result.as_json()) if as_json else typer.echo("\n".join(result_lines(result)))


@commands.command()
def batch(
    context: Context,
    claims: Annotated[Path, Argument(help="A JSONL file, or a CSV or Excel sheet.")],
    out: Annotated[Path, Option(help="Where the results go: .jsonl, .csv or .xlsx.")],
    reasoner: Reasoner = ReasonerChoice.AUTO,
) -> None:
    """Check a file of claims. If it is stopped, run it again and it goes on."""
    from ui.work.batch import write_batch
    from ui.work.cluster import on_cluster
    from ui.work.many import Submit, in_threads

    desk: Desk = context.obj
    with ExitStack() as stack:
        if desk.settings.ray_address:
            submit: Submit = stack.enter_context(on_cluster(desk)).submit
        else:
            submit = stack.enter_context(in_threads(desk))
        rows, failed = write_batch(desk, claims, out, submit, reasoner, desk.models.report)
    if failed:
        print(
            f'{failed} of {rows} rows could not be checked: see "error" in {out}.', file=sys.stderr
        )


@commands.command()
def article(
    context: Context,
    place: Annotated[str, Argument(metavar="PATH|URL", help="A draft, a speech or a web page.")],
    speaker: Speaker = "",
    date: ClaimDate = "",
    as_json: AsJson = False,
) -> None:
    """Find the checkable claims in a text, and check each against the library."""
    from storage.library.plans import Item
    from ui.work.articles import check_article, read_article
    from ui.work.intake import fetch

    desk: Desk = context.obj
    item = fetch(desk, place) if "://" in place else Item(File.at(Path(place)))
    read = read_article(desk, item, speaker, parse_date(date))
    results, printed = check_article(desk, read, desk.operator()), []
    for sentence in read.sentences:
        result = next(results)[1] if sentence.kind == "claim" else None
        if isinstance(result, Result):
            label = (
                f"{verdict_label(result.verdict)} ({percent(result.confidence)}, {result.check_id})"
            )
            printed.append(result.as_json() | {"sentence": sentence.text})
        elif isinstance(result, FactdeskError):
            label = str(result)
            printed.append({"id": None, "error": label, "sentence": sentence.text})
        else:
            label = SENTENCE_WORDS[sentence.kind]
        if not as_json:
            typer.echo(f"{label}: {plain(sentence.claim or sentence.text)}")
        elif result:
            desk.models.report("Checking claims", len(printed), len(read.claims))
    if as_json:
        print_json(printed)
