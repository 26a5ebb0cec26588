"""Loads the models behind the open page, and shows how far that has got."""

import threading

import gradio as gr

from engine.errors import FactdeskError
from engine.models.hub import DECOMPOSER, EMBEDDER, ENCODER
from engine.types import Claim
from ui.desk import Desk
from ui.pages.panel import listen, panel
from ui.pages.render import render

MEGABYTES = sum(model.megabytes for model in (EMBEDDER, DECOMPOSER, ENCODER))


class Startup:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._also = desk, desk.models.report
        desk.models.report = self._report
        self._tasks: dict[str, tuple[int, int]] = {}
        self._loading, self._problem = False, ""

    def begin(self) -> None:
        if not self._loading:
            self._loading, self._problem, self._tasks = True, "", {}
            threading.Thread(target=self._load, daemon=True).start()

    def _load(self) -> None:
        try:
            self._desk.load_for(Claim("Anything"))
        except FactdeskError as error:
            self._problem = str(error)
        finally:
            self._loading = False

    def _report(self, task: str, done: int, total: int) -> None:
        self._tasks = {**self._tasks, task: (done, total)}
        self._also(task, done, total)

    def banner(self, page: gr.Blocks) -> None:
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
