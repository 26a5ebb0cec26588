"""The Model tab: retraining on the flags, and the versions."""

import gradio as gr

from engine.errors import FactdeskError
from storage.history.checks import Filter, Review
from ui.desk import Desk
from ui.pages.panel import caller, listen, panel
from ui.pages.render import message, progress, render
from ui.work.retraining import BackgroundRetraining


def model_tab(desk: Desk, tab: gr.Tab) -> None:
    retraining = BackgroundRetraining(desk)
    bar, shown, timer = panel(name="retraining"), panel(name="model"), gr.Timer(0.5, active=False)

    def state(request: gr.Request, said: str = "") -> tuple[str, str, gr.Timer]:
        is_running = retraining.is_running
        html = render(
            "model",
            is_running=is_running,
            corrected=desk.history.count(Filter(review=Review.CORRECTED)),
            confirmed=desk.history.count(Filter(review=Review.CONFIRMED)),
            versions=desk.versions.all(),
            active=desk.versions.active(),
            person=caller(request),
        )
        if is_running:
            said = progress(*retraining.progress)
        elif retraining.problem and not said:
            said = message(retraining.problem, problem=True)
        return said, html, gr.Timer(active=is_running)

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
                return state(
                    request, message(f"The model in use is {desk.versions.use(event.value).name}.")
                )
        except FactdeskError as error:
            return state(request, message(error, problem=True))
        return state(request)

    listen([timer.tick], tick, None, [bar, shown, timer])
    listen([tab.select], state, None, [bar, shown, timer])
    listen([shown.click], act, None, [bar, shown, timer])
