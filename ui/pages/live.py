"""A panel that shows what the address names, and is drawn again whenever that changes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from urllib.parse import parse_qsl

import gradio as gr
from pydantic import BaseModel

from engine.domain.text import clean_text
from storage.accounts import Person
from ui.pages.panel import caller, listen, panel

DRAWN = "() => document.dispatchEvent(new CustomEvent('factdesk-drawn', {detail: '%s'}))"
OPEN = "(query) => { if (query) factdesk.go(query); }"


class Said(BaseModel):
    """What the last action had to say. It stays on the screen while work goes on behind it."""

    problem: str = ""
    changes: Sequence[str] = ()
    receipt: str = ""


@dataclass(frozen=True)
class Asked:
    """What the panel is asked to do. `subject` is the id of what it showed at the click."""

    by: Person
    address: dict[str, str]
    action: str
    value: str
    fields: dict[str, str]
    subject: str
    receipt: str
    said: Said

    @property
    def only_shows(self) -> bool:
        """Whether it changes nothing."""
        return self.action in ("show", "refresh")

    def number(self, name: str) -> int:
        """A number in the address, or 0 where it has none."""
        written = self.address.get(name, "")
        return int(written) if written.isdecimal() and len(written) < 10 else 0


def live_panel(
    name: str, tab: gr.Tab, answer: Callable[[Asked], str], scripts: Sequence[str] = ()
) -> gr.HTML:
    """Builds the panel. `answer` does what is asked, and returns the HTML of what is then open."""
    view = panel("", name, tab, ["live.js", *scripts])

    def draw(request: gr.Request, event: gr.EventData) -> str:
        is_kept = event.action == "refresh" and event.said
        return answer(
            Asked(
                by=caller(request),
                address=dict(parse_qsl(clean_text(event.address).replace("%00", ""))),
                action=event.action,
                value=clean_text(event.value),
                fields=event.fields,
                subject=clean_text(event.subject),
                receipt=event.receipt,
                said=Said.model_validate_json(event.said) if is_kept else Said(),
            )
        )

    listen([view.click], draw, None, view, trigger_mode="multiple").then(None, js=DRAWN % tab.id)
    return view
