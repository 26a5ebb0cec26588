"""The commands that train and measure the models."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

from engine.domain.errors import FactdeskError
from engine.domain.verdicts import ReasonerChoice
from engine.ingest.files import File, read_json_lines
from ui.cli.options import AsJson
from ui.cli.program import program_of, read_library_again, services_of
from ui.cli.terminal import comparison_lines, print_json, print_lines
from ui.services.batches import read_batch
from ui.services.parallel import in_threads

commands = typer.Typer()
versions = typer.Typer(rich_markup_mode=None)
commands.add_typer(versions, name="models")


class Stage(StrEnum):
    """The parts of the weights that `train` can rebuild."""

    DECOMPOSER = "decomposer"
    ENCODER = "encoder"
    VERIFIER = "verifier"
    TABLES = "tables"
    REASONERS = "reasoners"
    WORTHINESS = "worthiness"


@versions.callback(invoke_without_command=True)
def list_versions(context: Context) -> None:
    """List the model's versions. A star marks the one in use."""
    if context.invoked_subcommand is None:
        stored = program_of(context).versions
        for version in stored.all():
            said = version.report["summary"] if version.report else "The weights before retraining."
            typer.echo(f"{'*' if version == stored.active() else ' '} {version.name}  {said}")


@versions.command()
def use(context: Context, version: Annotated[str, Argument(help="Such as base or v1.")]) -> None:
    """Switch to a version."""
    typer.echo(f"The model in use is {program_of(context).versions.use(version).name}.")


@commands.command()
def retrain(
    context: Context,
    adapters: Annotated[
        bool, Option("--adapters", help="Tune the first-pass model and the decomposer too.")
    ] = False,
) -> None:
    """Learn from the checks that you reviewed, and switch to the result if it passes the gate."""
    services = services_of(context)
    version = services.retraining.retrain(program_of(context).models.report, adapters=adapters)
    print_lines(comparison_lines(version.report or {}))
    typer.echo(f"The model in use is {services.versions.active().name}.")


@commands.command()
def train(
    context: Context,
    data: Annotated[list[Path], Argument(help="Sets with a train.jsonl, or a folder of them.")],
    out: Annotated[Path, Option(help="Where the weights go. Use them with FACTDESK_WEIGHTS.")],
    work: Annotated[
        Path | None, Option(help="Checkpoints and features. By default beside --out.")
    ] = None,
    only: Annotated[list[Stage] | None, Option(help="Train this stage alone. Repeatable.")] = None,
    without: Annotated[list[str] | None, Option(help="Leave this set out. Repeatable.")] = None,
    seed: int = 0,
    share: Annotated[
        float, Option(min=0.001, max=1, help="Train on this share of the data.")
    ] = 1.0,
) -> None:
    """Rebuild the trained weights. Run it again to go on where it stopped."""
    from training.pipeline import Run, data_folders

    program, folders = program_of(context), data_folders(data, without or [])
    settings = program.settings.model_copy(update={"weights": out, "decomposer_adapter": None})
    work = work or out.resolve().with_name(f"{out.resolve().name}-work")
    run = Run(settings, folders, work, program.models.report, seed, share, program.settings.weights)
    stages = only or list(Stage)
    out.mkdir(parents=True, exist_ok=True)
    adapters = {
        Stage.DECOMPOSER: run.decomposer,
        Stage.ENCODER: run.encoder,
        Stage.VERIFIER: run.verifier,
    }
    for stage, trained in adapters.items():
        if stage in stages:
            trained()
        elif Stage.REASONERS in stages:
            run.borrow(stage)
    if Stage.TABLES in stages:
        run.tables()
    elif Stage.REASONERS in stages:
        run.borrow("tables.safetensors")
    if Stage.REASONERS in stages:
        run.reasoners()
    if Stage.WORTHINESS in stages:
        run.worthiness()
    else:
        run.borrow("worthiness.safetensors")
    typer.echo(f"The weights are in {out}.")


@commands.command()
def evaluate(
    context: Context,
    claims: Annotated[Path, Argument(help='A JSONL file of claims, each with a "label".')],
    results: Annotated[Path | None, Option(help="Score these results, and check nothing.")] = None,
    library: Annotated[
        bool, Option("--library", help="Search the library, not each claim's evidence.")
    ] = False,
    plot: Annotated[
        Path | None, Option(help="Save the reliability plot as a PNG, SVG or PDF.")
    ] = None,
    reasoner: Annotated[ReasonerChoice, Option(case_sensitive=False)] = ReasonerChoice.AUTO,
    as_json: AsJson = False,
) -> None:
    """Measure verdicts against labels. Nothing is added to the history."""
    from training.evaluation.report import report_lines, save_plot
    from training.evaluation.scores import labelled_rows, score

    rows = labelled_rows(claims)
    if plot and (plot.suffix.lower() not in (".png", ".svg", ".pdf") or not plot.parent.is_dir()):
        raise FactdeskError("--plot must be a .png, .svg or .pdf file in a folder that exists.")
    if results:
        by_id = {str(row.get("id")): row for _, row in read_json_lines(results)}
        if not all("id" in row for row in rows):
            raise FactdeskError(
                f'To be matched with results, each row of {claims.name} needs an "id".'
            )
        answers = [by_id.get(str(row["id"]), {}) for row in rows]
    else:
        services, report = services_of(context), program_of(context).models.report
        batch = read_batch(File.at(claims), claims.parent)
        if library:
            batch = replace(batch, rows=[{**row, "evidence": [], "files": []} for row in rows])
        read_library_again(context)
        with in_threads(services.checks) as submit:
            answers = list(services.batches.run(batch, submit, reasoner, report, keep=False))
    scores = score(rows, answers)
    if plot:
        save_plot(scores, plot)
    if as_json:
        print_json(scores.as_json())
    else:
        print_lines(report_lines(scores))
