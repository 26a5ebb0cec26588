"""A panel that shows one check, with all that can be done to it."""

import hashlib
from collections.abc import Iterator, Sequence

import gradio as gr

from engine.domain.errors import FactdeskError
from engine.domain.result import PassageMark, Result
from engine.domain.verdicts import Verdict
from storage.accounts import Person
from ui.pages.panel import caller, listen, panel
from ui.services.bundle import Services
from ui.services.log import for_the_user
from ui.views.render import message, problem, receipt, render

MARKS: dict[str, PassageMark | None] = {
    "irrelevant": "irrelevant",
    "misread": "misread",
    "unmark": None,
}
SHOWN = "() => document.querySelector('#%s [data-shown]')?.dataset.shown ?? ''"


class ResultPanel:
    """Shows a check and acts on its buttons. It is brought up to date when its tab is opened."""

    def __init__(self, services: Services, tab: gr.Tab, name: str, waiting: str) -> None:
        self._services, self._name = services, name
        self.view = panel(message(waiting), name)
        self.acted = listen([self.view.click], self._act, None, self.view)
        listen([tab.select], self._refresh, gr.Textbox(visible=False), self.view, js=SHOWN % name)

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

    def _refresh(self, shown: str, request: gr.Request) -> object:
        if not shown:
            return gr.skip()
        html = self.stored(shown.partition(" ")[0], caller(request))
        return gr.skip() if f'data-shown="{shown}"' in html else html

    def _act(self, request: gr.Request, event: gr.EventData) -> Iterator[str]:
        reviews, by = self._services.reviews, caller(request)
        action, fields = event.action, event.fields
        check_id, _, passage = event.value.partition(" ")
        changes: Sequence[str] = ()
        try:
            if action in ("again", "without", "with", "put-back"):
                yield message("Checking…")
                without = [passage] if action == "without" else []
                put_back = [passage] if action == "put-back" else []
                added = fields.get("passage", "")
                result, changes = reviews.check_again(check_id, by, without, added, put_back)
            elif action == "delete":
                reviews.delete([check_id], by)
                yield message("The check is deleted.")
                return
            else:
                result = self._reviewed(action, check_id, fields, by)
            is_saved = action in ("flag", "confirm", "with")
            yield self.html(result, by, changes) + (receipt(event.receipt) if is_saved else "")
        except Exception as error:  # noqa: BLE001  It is logged.
            yield problem(for_the_user(error)) + self.stored(check_id, by)

    def _reviewed(self, action: str, check_id: str, fields: dict[str, str], by: Person) -> Result:
        services = self._services
        if action == "open":
            return services.history.get(check_id)
        seen = int(fields["seen"])
        if action == "withdraw":
            return services.reviews.withdraw(check_id, by, seen)
        if action == "restore":
            return services.reviews.restore(check_id, by, seen)
        result = services.history.get(check_id)
        verdict = result.verdict if action == "confirm" else fields.get("verdict", "")
        if verdict not in tuple(Verdict):
            raise FactdeskError("Choose the right verdict.")
        # One that the form came with was not said by this person, nor of this verdict.
        note, rating = (
            None if fields[name] == getattr(result.flag, name, "") else fields[name]
            for name in ("note", "rating")
        )
        marks = {name[5:]: MARKS[mark] for name, mark in fields.items() if name.startswith("mark-")}
        return services.reviews.flag(check_id, by, Verdict(verdict), note, rating, marks, seen)


def _fingerprint(result: Result) -> str:
    return f"{result.check_id} {hashlib.sha256(result.model_dump_json().encode()).hexdigest()[:12]}"
