"""The History page."""

import gradio as gr

from ui.desk import Desk
from ui.pages.panel import BRING_INTO_VIEW, listen, paged, panel, text_box
from ui.pages.render import message, render_result


def history_page(desk: Desk, tab: gr.Tab) -> None:
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            query = text_box(
                label="Search past checks", placeholder="Words in a claim, or a speaker"
            )
            checks = panel(name="checks")
        with gr.Column(scale=3, min_width=300):
            opened = panel(message("Choose a check to see it as it was given."), "past-result")

    def listing(words: str, page: int = 0) -> str:
        return paged(
            "history",
            words,
            page,
            desk.history.count(words),
            lambda limit, skip: desk.history.search(words, limit=limit, skip=skip),
        )

    def act(words: str, event: gr.EventData) -> tuple[object, object]:
        if event.action == "page":
            return listing(words, int(event.value)), gr.skip()
        return gr.skip(), render_result(desk.history.get(event.value))

    listen([tab.select, query.change], listing, query, checks, trigger_mode="always_last")
    listen([checks.click], act, query, [checks, opened])
    opened.change(None, js=BRING_INTO_VIEW % "past-result")
