"""The Sheet tab: many claims in, and the same sheet back with their verdicts."""

from dataclasses import replace
from functools import partial

import gradio as gr

from engine.domain.errors import FactdeskError
from ui.pages.live import OPEN, Asked, Said, live_panel
from ui.pages.panel import caller, columns, discard, listen, paged, panel, text_box, uploaded
from ui.services.bundle import Services
from ui.services.sheet_runs import UNCHECKED
from ui.views.render import message, problem, render

ADVICE = (
    "Give a CSV or Excel sheet with a column headed “claim”. Columns headed speaker, date and "
    "evidence are used too. You get the sheet back with a verdict in each row."
)
ROWS_SHOWN = 100


def sheet_tab(services: Services, tab: gr.Tab) -> None:
    """Builds the tab, which has an uploaded sheet checked in the background and offers it back."""
    left, right = columns()
    with left:
        file = gr.File(label="A sheet of claims", elem_id="claims-sheet", elem_classes="low")
        button = gr.Button("Check every row", variant="primary")
        outcome, started = panel(message(ADVICE), "sheet-started"), text_box(visible=False)
    with right:
        live_panel("sheet", tab, partial(_answer, services))

    def start(path: str | None, request: gr.Request) -> tuple[str, str, object]:
        try:
            if not path:
                raise FactdeskError("Choose a sheet first.")
            run_id = services.sheet_runs.start(next(uploaded([path])), caller(request))
        except FactdeskError as error:
            return problem(error), "", gr.skip()
        discard([path])
        return message(ADVICE), f"sheet={run_id}", None

    listen([button.click], start, file, [outcome, started, file]).then(None, started, js=OPEN)


def _answer(services: Services, asked: Asked) -> str:
    runs, said = services.sheet_runs, asked.said
    try:
        asked = _acted(services, asked)
    except FactdeskError as error:
        said = Said(problem=str(error))
    try:
        if run_id := asked.address.get("sheet"):
            run, results = runs.store.get(run_id), runs.results(run_id, ROWS_SHOWN)
            values = {"downloads": runs.downloads(run_id), "person": asked.by, "said": said}
            return render("sheet", run=run, results=results, unchecked=UNCHECKED, **values)
    except FactdeskError as error:
        said = Said(problem=str(error))
    return paged("sheets", asked.number("page"), runs.store.count(), runs.store.latest, said=said)


def _acted(services: Services, asked: Asked) -> Asked:
    runs = services.sheet_runs
    if asked.action == "cancel":
        runs.store.cancel(asked.subject)
    elif asked.action == "resume":
        runs.resume(asked.subject, asked.by)
    elif asked.action == "delete":
        runs.delete(asked.subject, asked.by)
        return replace(asked, address={})
    return replace(asked, address={"page": asked.value}) if asked.action == "page" else asked
