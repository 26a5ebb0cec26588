"""The commands that train and measure the models."""

import json
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Context, Option

from engine.errors import FactdeskError
from engine.readers.files import read_json_lines
from engine.types import Claim, ReasonerChoice
from ui.batch import read_batch, run_batch
from ui.commands.terminal import ProgressLine
from ui.desk import Desk


class Stage(StrEnum):
    DECOMPOSER = "decomposer"
    ENCODER = "encoder"
    REASONERS = "reasoners"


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
    """Train both adapters and both reasoners. Run it again to go on where it stopped."""
    from training.pipeline import Run, data_folders

    desk: Desk = context.obj
    folders = data_folders(data, without or [])
    settings = desk.settings.model_copy(update={"weights": out, "decomposer_adapter": None})
    work = work or out.resolve().with_name(f"{out.resolve().name}-work")
    run, stages = Run(settings, folders, work, ProgressLine(), seed, share), only or list(Stage)
    for stage, trained in ((Stage.DECOMPOSER, run.decomposer), (Stage.ENCODER, run.encoder)):
        if stage in stages:
            trained()
        elif Stage.REASONERS in stages:
            run.borrow(stage, desk.settings.weights)
    if Stage.REASONERS in stages:
        run.reasoners()
    typer.echo(f"The weights are in {out}.")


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
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Measure verdicts against labels. Nothing is added to the history."""
    from training.evaluation.report import report_lines, save_plot
    from training.evaluation.scores import labelled_rows, score

    rows = labelled_rows(claims)
    if plot and (plot.suffix.lower() not in (".png", ".svg", ".pdf") or not plot.parent.is_dir()):
        raise FactdeskError("--plot must be a .png, .svg or .pdf file in a folder that exists.")
    if results:
        by_id = {str(row.get("id")): row for _, row in read_json_lines(results)}
        answers = [by_id.get(str(row["id"]), {}) for row in rows if "id" in row]
        if len(answers) < len(rows):
            raise FactdeskError(
                f'To be matched with results, each row of {claims.name} needs an "id".'
            )
    else:
        batch = [
            (row_id, replace(claim, evidence=()) if library and isinstance(claim, Claim) else claim)
            for row_id, claim in read_batch(claims)
        ]
        answers = list(run_batch(context.obj, batch, reasoner, ProgressLine(), keep=False))
    scores = score(rows, answers)
    if plot:
        save_plot(scores, plot)
    typer.echo(json.dumps(scores.as_json()) if as_json else "\n".join(report_lines(scores)))
