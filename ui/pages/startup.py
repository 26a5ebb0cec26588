"""Loads the models behind the open page, and shows how far that has got."""

import threading

import gradio as gr

from engine.domain.claims import Claim
from engine.models.hub import DECOMPOSER, EMBEDDER, ENCODER
from ui.pages.panel import listen, panel
from ui.services.checks import CheckService
from ui.services.log import for_the_user
from ui.views.render import render

MEGABYTES = sum(model.megabytes for model in (EMBEDDER, DECOMPOSER, ENCODER))


class Startup:
    """Loads the models in a thread, and keeps its progress for the banner."""

    def __init__(self, checks: CheckService) -> None:
        self._checks = checks
        self._report_to_terminal = checks.models.report
        checks.models.report = self._report
        self._tasks: dict[str, tuple[int, int]] = {}
        self._loading, self._problem = False, ""

    def begin(self) -> None:
        """Starts loading, unless that is under way."""
        if not self._loading:
            self._loading, self._problem, self._tasks = True, "", {}
            threading.Thread(target=self._load, daemon=True).start()

    def _load(self) -> None:
        try:
            self._checks.load_for(Claim("Anything"))
        except Exception as error:  # noqa: BLE001  It is logged.
            self._problem = str(for_the_user(error))
        finally:
            self._loading = False

    def _report(self, task: str, done: int, total: int) -> None:
        self._tasks = {**self._tasks, task: (done, total)}
        self._report_to_terminal(task, done, total)

    def banner(self, page: gr.Blocks) -> None:
        """Builds the banner that shows the progress, or the problem with a button to try again."""
        shown, timer = panel(name="startup"), gr.Timer(0.5)

        def state() -> tuple[gr.HTML, gr.Timer]:
            loading = self._loading
            html = render(
                "startup",
                loading=loading,
                problem=self._problem,
                tasks=self._tasks,
                megabytes=MEGABYTES,
            )
            return gr.HTML(html, visible=bool(html.strip())), gr.Timer(active=loading)

        def retry() -> tuple[gr.HTML, gr.Timer]:
            self.begin()
            return state()

        listen([page.load, timer.tick], state, None, [shown, timer])
        listen([shown.click], retry, None, [shown, timer])
