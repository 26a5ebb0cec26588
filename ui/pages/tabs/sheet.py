"""The Sheet tab: many claims in, and the same sheet back with their verdicts."""

from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath

import gradio as gr

from engine.domain.errors import FactdeskError
from engine.domain.verdicts import ReasonerChoice
from engine.ingest.files import File
from engine.ingest.sheets import EXCEL_SUFFIXES
from ui.pages.panel import caller, columns, listen, panel, reporting, streamed, uploaded
from ui.services.batches import Batch, Row, read_batch
from ui.services.bundle import Services
from ui.services.parallel import in_threads
from ui.views.render import message, render
from ui.views.sheets import left_out, results_sheet

ADVICE = (
    "Give a CSV or Excel sheet with a column headed “claim”. Columns headed speaker, date and "
    "evidence are used too. You get the sheet back with a verdict in each row."
)


def sheet_tab(services: Services) -> None:
    """Builds the tab, which checks an uploaded sheet and offers it back."""
    left, right = columns()
    with left:
        file = gr.File(label="A sheet of claims", elem_id="claims-sheet", elem_classes="low")
        button = gr.Button("Check every row", variant="primary")
    with right:
        outcome = panel(message(ADVICE), "sheet")

    def check(path: str | None, request: gr.Request) -> Iterator[str]:
        def work(show: Callable[[str], None]) -> str:
            if not path:
                raise FactdeskError("Choose a sheet first.")

            report, by = reporting(show), caller(request)
            (sheet,) = uploaded([path])
            batch = read_batch(sheet)
            report("Checking claims", 0, len(batch.rows))
            with in_threads(services.checks) as submit:
                results = list(services.batches.run(batch, submit, ReasonerChoice.AUTO, report, by))
            downloads = list(_downloads(sheet, batch, results))
            return render("sheet", results=results, downloads=downloads)

        yield from streamed(work)

    listen([button.click], check, file, outcome)


def _downloads(file: File, batch: Batch, results: Sequence[Row]) -> Iterator[tuple[str, str, str]]:
    """The name, the Base64 and what is left out of each download, the user's own format first."""
    first = file.suffix if batch.sheet else ".xlsx"
    for suffix in (first, ".csv" if first in EXCEL_SUFFIXES else ".xlsx"):
        yield (
            f"{PurePath(file.name).stem}-checked{suffix}",
            b64encode(results_sheet(batch.sheet, results, suffix)).decode(),
            left_out(batch.sheet, suffix) if batch.sheet else "",
        )
