"""The commands that go back over past checks."""

import re
import sys
from dataclasses import asdict
from typing import Annotated

import typer
from typer import Argument, Context, Option

from engine.domain.errors import FactdeskError
from engine.domain.flags import PassageMark
from engine.domain.text import clean_text
from engine.domain.verdicts import Verdict
from engine.language.document_dates import last_day
from engine.language.written_dates import parse_date
from storage.accounts import OWNER
from storage.history.checks import Filter, Review
from storage.history.words import excerpts_of
from ui.cli.options import AsJson
from ui.cli.program import operator, read_library_again, services_of
from ui.cli.terminal import (
    excerpt_line,
    history_line,
    local_time,
    plain,
    print_json,
    print_lines,
    result_lines,
)
from ui.services.exports import Format
from ui.views.wording import decision_words

commands = typer.Typer()

CheckId = Annotated[str, Argument(metavar="ID", help="A check's id, as `history` lists it.")]
CheckIds = Annotated[list[str], Argument(metavar="ID...", help="Ids, as `history` lists them.")]
VERDICT_NAMES = ", ".join(Verdict)


def _verdict(written: str) -> Verdict | None:
    name = re.sub("[ -]", "_", written.strip().lower())
    if name and name not in tuple(Verdict):
        raise FactdeskError(f'"{written}" is not a verdict: give one of {VERDICT_NAMES}.')
    return Verdict(name) if name else None


@commands.command()
def history(
    context: Context,
    query: Annotated[
        str, Argument(help='Words or a "phrase" in the claim, its speaker, note or id.')
    ] = "",
    verdict: Annotated[str, Option(help=f"The verdict that stands: {VERDICT_NAMES}.")] = "",
    since: Annotated[str, Option(help="Checked on this day or later.")] = "",
    until: Annotated[str, Option(help="Checked in this day, month or year, or earlier.")] = "",
    min_confidence: Annotated[float, Option(min=0, max=1)] = 0.0,
    max_confidence: Annotated[float, Option(min=0, max=1)] = 1.0,
    flag: Annotated[Review | None, Option(case_sensitive=False)] = None,
    queue: Annotated[bool, Option("--queue", help="Unreviewed checks, least sure first.")] = False,
    limit: Annotated[int | None, Option(min=1, help="By default 50, or with --json all.")] = None,
    skip: Annotated[int, Option(min=0, help="Pass over this many first.")] = 0,
    as_json: AsJson = False,
) -> None:
    """List past checks, newest first."""
    wanted = Filter(
        query=clean_text(query),
        verdict=_verdict(verdict),
        since=parse_date(since),
        until=last_day(until),
        least=min_confidence,
        most=max_confidence,
        review=flag,
        queue=queue,
    )
    results = services_of(context).history.search(wanted, limit or (None if as_json else 50), skip)
    excerpts = excerpts_of(results, wanted.query)
    if as_json:
        found = {check_id: {"excerpt": asdict(text)} for check_id, text in excerpts.items()}
        print_json([result.as_json() | found.get(result.check_id, {}) for result in results])
        return
    for result in results:
        typer.echo(history_line(result))
        if excerpt := excerpts.get(result.check_id):
            typer.echo(excerpt_line(excerpt))
    if not results:
        typer.echo("No checks found.")
    if (rest := services_of(context).history.count(wanted) - skip - len(results)) > 0:
        typer.echo(f"{rest:,} more: add --skip {skip + len(results)}.", err=True)


@commands.command()
def flag(
    context: Context,
    ids: CheckIds,
    verdict: Annotated[str, Option(help=f"The right verdict: {VERDICT_NAMES}.")] = "",
    note: Annotated[str | None, Option(help="Why.")] = None,
    rating: Annotated[
        str | None, Option(help='The rating to publish, such as "misleading".')
    ] = None,
    irrelevant: Annotated[list[str] | None, Option(help="A passage's id, such as e1.")] = None,
    misread: Annotated[list[str] | None, Option(help="A passage's id, such as e1.")] = None,
    confirm: Annotated[bool, Option("--confirm", help="The model's verdict is right.")] = False,
    withdraw: Annotated[bool, Option("--withdraw", help="Take the flag back.")] = False,
    restore: Annotated[bool, Option("--restore", help="Undo the withdrawal.")] = False,
) -> None:
    """Correct or confirm the verdicts of checks."""
    services, by = services_of(context), operator(context)
    checks = [services.history.get(clean_text(check_id)) for check_id in dict.fromkeys(ids)]
    actions = sum(map(bool, (verdict, confirm, withdraw, restore)))
    if actions > 1 or not (actions or all(past.flag for past in checks)):
        raise FactdeskError("Give one of --verdict, --confirm, --withdraw and --restore.")
    marks: dict[str, PassageMark | None] = dict.fromkeys(irrelevant or (), "irrelevant")
    marks |= dict.fromkeys(misread or (), "misread")
    if marks and len(checks) > 1:
        raise FactdeskError("A passage belongs to one check: give one id to mark it.")
    for past in checks:
        if withdraw:
            result = services.reviews.withdraw(past.check_id, by)
        elif restore:
            result = services.reviews.restore(past.check_id, by)
        else:
            right = past.verdict if confirm else _verdict(verdict)
            result = services.reviews.flag(past.check_id, by, right, note, rating, marks)
        if past.flag:
            typer.echo(plain(f"In place of: {decision_words(past, past.decisions[-1])}"), err=True)
        typer.echo(history_line(result))


@commands.command()
def decisions(context: Context, check_id: CheckId) -> None:
    """List who decided what on a check, oldest first."""
    result = services_of(context).history.get(clean_text(check_id))
    for step in result.decisions:
        typer.echo(f"{local_time(step.made_at)}  {plain(decision_words(result, step))}")
    if not result.decisions:
        typer.echo("No person has decided on this check.")


@commands.command()
def again(
    context: Context,
    check_id: CheckId,
    without: Annotated[list[str] | None, Option(help="Leave out this passage, such as e1.")] = None,
    put_back: Annotated[list[str] | None, Option(help="Put this one back, such as x1.")] = None,
    evidence: Annotated[str, Option(help="Add this passage.")] = "",
    as_json: AsJson = False,
) -> None:
    """Check a past claim again on today's library and model, and show what changed."""
    read_library_again(context)
    result, changes = services_of(context).reviews.check_again(
        clean_text(check_id), operator(context), without or (), evidence, put_back or ()
    )
    if as_json:
        print_json(result.as_json() | {"changes": changes})
    else:
        print_lines([*map(plain, changes), "", *result_lines(result)])


@commands.command()
def delete(context: Context, ids: CheckIds) -> None:
    """Delete checks, with their flags, pictures and files."""
    services_of(context).reviews.delete([*map(clean_text, ids)], OWNER)


@commands.command()
def export(
    context: Context,
    ids: CheckIds,
    form: Annotated[Format, Option("--format", case_sensitive=False)] = Format.HTML,
    url: Annotated[str, Option(help="For ClaimReview: where it will be published.")] = "",
) -> None:
    """Write checks to standard output as a report, ClaimReview, CSV or JSON."""
    written = services_of(context).exports.export([*map(clean_text, ids)], form, clean_text(url))
    sys.stdout.buffer.write(written.encode())
    if form is Format.CLAIMREVIEW and not services_of(context).exports.newsroom().name:
        typer.echo("Its author has no name: give one with factdesk newsroom NAME.", err=True)


@commands.command()
def newsroom(
    context: Context,
    name: Annotated[str | None, Argument(help="The name that it publishes under.")] = None,
    url: Annotated[str | None, Option(help="Its home page.")] = None,
) -> None:
    """Show or set the newsroom, which is the author of each ClaimReview."""
    exports = services_of(context).exports
    if given := {key: text for key, text in (("name", name), ("url", url)) if text is not None}:
        exports.name_newsroom(exports.newsroom().model_copy(update=given), OWNER)
    now = exports.newsroom()
    typer.echo(plain(f"{now.name or 'The newsroom has no name.'} {now.url}").strip())
