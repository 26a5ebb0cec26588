"""A panel that shows one check, with all that can be done to it."""

from collections.abc import Iterator, Sequence

import gradio as gr

from engine.errors import FactdeskError
from engine.result import PassageMark, Result
from engine.types import Verdict
from storage.accounts import Person
from ui.desk import Desk
from ui.pages.panel import caller, listen, panel
from ui.pages.render import message, render
from ui.work import review

MARKS: dict[str, PassageMark | None] = {
    "irrelevant": "irrelevant",
    "misread": "misread",
    "unmark": None,
}


class ResultPanel:
    def __init__(self, desk: Desk, name: str, waiting: str) -> None:
        self._desk, self._name, self.view = desk, name, panel(message(waiting), name)
        self.acted = listen([self.view.click], self._act, None, self.view)

    def html(self, result: Result, by: Person, changes: Sequence[str] = ()) -> str:
        return render("check", result=result, person=by, changes=changes, scope=self._name)

    def stored(self, check_id: str, by: Person) -> str:
        try:
            return self.html(self._desk.history.get(check_id), by)
        except FactdeskError as error:
            return message(error, problem=True)

    def _act(self, request: gr.Request, event: gr.EventData) -> Iterator[str]:
        desk, by, action, fields = self._desk, caller(request), event.action, event.fields
        check_id, _, passage = event.value.partition(" ")
        changes: Sequence[str] = ()
        try:
            if action in ("again", "without", "with"):
                yield message("Checking…")
                left_out, added = [passage] * (action == "without"), fields.get("passage", "")
                result, changes = review.check_again(desk, check_id, by, left_out, added)
            elif action == "delete":
                review.delete_checks(desk, [check_id], by)
                yield message("The check is deleted.")
                return
            else:
                result = self._reviewed(action, check_id, fields, by)
            yield self.html(result, by, changes)
        except FactdeskError as error:
            yield message(error, problem=True) + self.stored(check_id, by)

    def _reviewed(self, action: str, check_id: str, fields: dict[str, str], by: Person) -> Result:
        desk = self._desk
        if action == "flag":
            if fields.get("verdict") not in tuple(Verdict):
                raise FactdeskError("Choose the right verdict.")
            marks = {
                name[5:]: MARKS[mark] for name, mark in fields.items() if name.startswith("mark-")
            }
            verdict = Verdict(fields["verdict"])
            return review.flag(desk, check_id, by, verdict, fields["note"], fields["rating"], marks)
        if action == "confirm":
            return review.flag(desk, check_id, by, desk.history.get(check_id).verdict)
        return (
            review.withdraw(desk, check_id) if action == "withdraw" else desk.history.get(check_id)
        )
