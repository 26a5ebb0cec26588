"""The Sources tab, where each online source is switched on or off, and the newsroom is named."""

import gradio as gr

from engine.domain.errors import FactdeskError
from engine.sources.registry import SOURCES
from storage.newsroom import Newsroom
from ui.pages.panel import caller, listen, panel
from ui.services.bundle import Services
from ui.views.render import message, problem, receipt, render

FIELDS = (*(source.switch for source in SOURCES.values()), "contact")


def sources_tab(services: Services, tab: gr.Tab) -> None:
    """Builds the tab, which reads the choices afresh each time that it is opened."""
    shown = panel(name="sources")

    def state(request: gr.Request) -> str:
        return render(
            "sources",
            choices=services.sources.choices(),
            sources=SOURCES.values(),
            newsroom=services.exports.newsroom(),
            person=caller(request),
        )

    def act(request: gr.Request, event: gr.EventData) -> str:
        value = "" if event.action == "off" else event.fields.get("value", "").strip()
        try:
            if event.action == "newsroom":
                services.exports.name_newsroom(Newsroom(**event.fields), caller(request))
                return state(request) + message("The newsroom is saved.") + receipt(event.receipt)
            if event.value not in FIELDS or (event.action == "on" and not value):
                raise FactdeskError("Fill in the box first.")
            services.sources.choose(caller(request), **{event.value: value})
        except FactdeskError as error:
            return problem(error) + state(request)
        return state(request)

    listen([tab.select], state, None, shown)
    listen([shown.click], act, None, shown)
