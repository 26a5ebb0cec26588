"""The Model tab: retraining on the reviewed checks, and the versions."""

from collections.abc import Sequence

import gradio as gr

from engine.domain.errors import FactdeskError
from engine.domain.result import Result
from storage.history.checks import Filter, Review
from ui.pages.panel import caller, listen, panel
from ui.services.bundle import Services
from ui.views.model_changes import changes_in, sides_of
from ui.views.render import message, problem, progress, render

EXAMPLES = 2


def model_tab(services: Services, tab: gr.Tab) -> None:
    """Builds the tab, which retrains the model and switches between its versions."""
    retraining = services.retraining
    bar, shown, timer = panel(name="retraining"), panel(name="model"), gr.Timer(0.5, active=False)

    def examples(ids: Sequence[str]) -> list[Result]:
        return list(services.history.among(ids).values())[:EXAMPLES]

    def state(request: gr.Request, notice: str = "") -> tuple[str, str, gr.Timer]:
        is_running = retraining.is_running
        html = render(
            "model",
            is_running=is_running,
            corrected=services.history.count(Filter(review=Review.CORRECTED)),
            confirmed=services.history.count(Filter(review=Review.CONFIRMED)),
            versions=services.versions.all(),
            active=services.versions.active(),
            person=caller(request),
            to_review=retraining.most_to_teach(),
            examples=examples,
            changes_in=changes_in,
            sides_of=sides_of,
        )
        if is_running:
            notice = progress(*retraining.progress)
        elif retraining.problem and not notice:
            notice = problem(retraining.problem)
        return notice, html, gr.Timer(active=is_running)

    def tick(request: gr.Request) -> tuple[object, object, object]:
        """Only the bar moves meanwhile, so that the Cancel button keeps the focus."""
        if retraining.is_running:
            return progress(*retraining.progress), gr.skip(), gr.skip()
        return state(request)

    def act(request: gr.Request, event: gr.EventData) -> tuple[str, str, gr.Timer]:
        by = caller(request)
        try:
            if event.action == "retrain":
                retraining.start(by, adapters="adapters" in event.fields)
            elif event.action == "cancel":
                retraining.cancel(by)
            else:
                by.require_admin()
                version = services.versions.use(event.value)
                return state(request, message(f"The model in use is {version.name}."))
        except FactdeskError as error:
            return state(request, problem(error))
        return state(request)

    listen([timer.tick], tick, None, [bar, shown, timer])
    listen([tab.select], state, None, [bar, shown, timer])
    listen([shown.click], act, None, [bar, shown, timer])
