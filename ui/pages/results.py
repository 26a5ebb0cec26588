"""A panel that shows one check, with all that can be done to it."""

import hashlib
from collections.abc import Iterator, Sequence

import gradio as gr

from engine.domain.result import Result
from engine.domain.text import clean_text
from storage.accounts import Person
from ui.pages.panel import caller, listen, panel
from ui.pages.reviewing import CHECKING_AGAIN, SAVING_A_FORM, review
from ui.services.bundle import Services
from ui.services.log import for_the_user
from ui.views.render import message, problem, receipt, render

SHOWN = "() => document.querySelector('#%s [data-shown]')?.dataset.shown ?? ''"


class ResultPanel:
    """Shows the check that the address names, and acts on its buttons.

    It is brought up to date when its tab is opened.
    """

    def __init__(self, services: Services, tab: gr.Tab, name: str, waiting: str) -> None:
        self._services, self._name, self._waiting = services, name, message(waiting)
        self.view = panel(self._waiting, name, tab, ["result.js"])
        self.acted = listen([self.view.click], self._act, None, self.view)
        listen([tab.select], self._refresh, gr.Textbox(visible=False), self.view, js=SHOWN % name)
        listen([self.view.select], self._follow, None, self.view, trigger_mode="always_last")

    def html(self, result: Result, by: Person, changes: Sequence[str] = ()) -> str:
        """The HTML of a result, after what changed since the check that it repeats."""
        values = {"changes": changes, "scope": self._name, "shown": _fingerprint(result)}
        return render("check", result=result, person=by, **values)

    def stored(self, check_id: str, by: Person) -> str:
        """The HTML of a past check, or of the reason why it cannot be shown."""
        try:
            return self.html(self._services.history.get(check_id), by)
        except Exception as error:  # noqa: BLE001  It is logged.
            return problem(for_the_user(error))

    def _follow(self, request: gr.Request, event: gr.EventData) -> str:
        check_id = clean_text(event.value)
        return self.stored(check_id, caller(request)) if check_id else self._waiting

    def _refresh(self, shown: str, request: gr.Request) -> object:
        if not shown:
            return gr.skip()
        html = self.stored(shown.partition(" ")[0], caller(request))
        return gr.skip() if f'data-shown="{shown}"' in html else html

    def _act(self, request: gr.Request, event: gr.EventData) -> Iterator[str]:
        by = caller(request)
        try:
            if event.action in CHECKING_AGAIN:
                yield message("Checking…")
            result, changes = review(self._services, event.action, event.value, event.fields, by)
            html = self.html(result, by, changes) if result else render("deleted")
            yield html + (receipt(event.receipt) if event.action in SAVING_A_FORM else "")
        except Exception as error:  # noqa: BLE001  It is logged.
            yield problem(for_the_user(error)) + self.stored(event.value.partition(" ")[0], by)


def _fingerprint(result: Result) -> str:
    return f"{result.check_id} {hashlib.sha256(result.model_dump_json().encode()).hexdigest()[:12]}"
