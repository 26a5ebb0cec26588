"""The Sheet tab: many claims in, and the same sheet back with their verdicts."""

from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath

import gradio as gr

from engine.errors import FactdeskError
from engine.readers.files import File
from engine.readers.sheets import EXCEL_SUFFIXES
from engine.types import ReasonerChoice
from ui.desk import Desk
from ui.pages.panel import caller, listen, panel, reporting, streamed, uploaded
from ui.pages.render import message, render
from ui.work.batch import Batch, Row, read_batch, run_batch
from ui.work.many import in_threads
from ui.work.sheets import left_out, results_sheet

ADVICE = (
    "Give a CSV or Excel sheet with a column headed “claim”. Columns headed speaker, date and "
    "evidence are used too. You get the sheet back with a verdict in each row."
)


def sheet_tab(desk: Desk) -> None:
    """Builds the tab, which checks an uploaded sheet and offers it back."""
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
            downloads = list(_downloads(item.file, batch, results))
            return render("sheet", results=results, downloads=downloads)

        yield from streamed(work)

    listen([button.click], check, file, outcome)


def _downloads(file: File, batch: Batch, results: Sequence[Row]) -> Iterator[tuple[str, str, str]]:
    """The name, the Base64 and what is left out of each download, the user's own format first."""
    own = file.suffix if batch.sheet else ".xlsx"
    for suffix in (own, ".csv" if own in EXCEL_SUFFIXES else ".xlsx"):
        yield (
            f"{PurePath(file.name).stem}-checked{suffix}",
            b64encode(results_sheet(batch.sheet, results, suffix)).decode(),
            left_out(batch.sheet, suffix) if batch.sheet else "",
        )
