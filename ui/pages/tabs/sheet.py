"""The Sheet tab: many claims in, and the same sheet back with their verdicts."""

from base64 import b64encode
from collections.abc import Callable, Iterator
from pathlib import PurePath

import gradio as gr

from engine.errors import FactdeskError
from engine.types import ReasonerChoice
from ui.desk import Desk
from ui.pages.panel import caller, listen, panel, reporting, streamed, uploaded
from ui.pages.render import message, render
from ui.work.batch import read_batch, run_batch
from ui.work.many import in_threads
from ui.work.sheets import results_sheet

ADVICE = (
    "Give a CSV or Excel sheet with a column headed “claim”. Columns headed speaker, date and "
    "evidence are used too. You get the sheet back with a verdict in each row."
)


def sheet_tab(desk: Desk) -> None:
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            file = gr.File(label="A sheet of claims", elem_id="claims-sheet", elem_classes="low")
            button = gr.Button("Check every row", variant="primary")
        with gr.Column(scale=3, min_width=300):
            outcome = panel(message(ADVICE), "sheet")

    def check(path: str | None, request: gr.Request) -> Iterator[str]:
        def work(show: Callable[[str], None]) -> str:
            if not path:
                raise FactdeskError("Choose a sheet first.")

            report = reporting(show)
            (item,) = uploaded([path])
            batch = read_batch(item.file)
            report("Checking claims", 0, len(batch.rows))
            with in_threads(desk) as submit:
                results = list(
                    run_batch(desk, batch, submit, ReasonerChoice.AUTO, report, caller(request))
                )
            stem = PurePath(item.file.name).stem
            downloads = {
                f"{stem}-checked{suffix}": b64encode(
                    results_sheet(batch.sheet, results, suffix)
                ).decode()
                for suffix in (".xlsx", ".csv")
            }
            return render("sheet", results=results, downloads=downloads)

        yield from streamed(work)

    listen([button.click], check, file, outcome)
