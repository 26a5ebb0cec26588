"""The Sources tab, where each online source is switched on or off."""

import gradio as gr

from engine.errors import FactdeskError
from engine.sources.choices import WIKIPEDIA
from ui.desk import Desk
from ui.pages.panel import caller, listen, panel
from ui.pages.render import message, render

FIELDS = ("wiki", "searxng", "google_key", "contact")


def sources_tab(desk: Desk, tab: gr.Tab) -> None:
    """Builds the tab, which reads the choices afresh each time that it is opened."""
    shown = panel(name="sources")

    def state(request: gr.Request) -> str:
        return render(
            "sources", choices=desk.sources.choices(), wikipedia=WIKIPEDIA, person=caller(request)
        )

    def act(request: gr.Request, event: gr.EventData) -> str:
        value = "" if event.action == "off" else event.fields.get("value", "").strip()
        try:
            if event.value not in FIELDS or (event.action == "on" and not value):
                raise FactdeskError("Fill in the box first.")
            desk.sources.choose(caller(request), **{event.value: value})
        except FactdeskError as error:
            return message(error, problem=True) + state(request)
        return state(request)

    listen([tab.select], state, None, shown)
    listen([shown.click], act, None, shown)
