"""A region of HTML whose buttons call back into Python."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import gradio as gr

from ui.pages.render import render

PAGE_SIZE = 15
Row = TypeVar("Row")

BUTTONS = """
element.addEventListener('click', (event) => {
  const button = event.target.closest('button[data-action]');
  if (button && (!button.dataset.confirm || confirm(button.dataset.confirm))) {
    trigger('click', {action: button.dataset.action, value: button.dataset.value ?? ''});
  }
});
"""
# On a phone the result is below the form, and on a desk this moves nothing.
BRING_INTO_VIEW = """() => setTimeout(() => {
  const box = document.getElementById('%s');
  const top = box.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight / 2) box.scrollIntoView({behavior: 'smooth'});
}, 100)"""


def panel(value: str = "", name: str | None = None) -> gr.HTML:
    return gr.HTML(
        value, js_on_load=BUTTONS, apply_default_css=False, elem_id=name, elem_classes="panel"
    )


def text_box(**options: Any) -> gr.Textbox:
    """Without a value, a box that was never on screen sends None in place of text."""
    return gr.Textbox(value="", **options)


def listen(
    triggers: Sequence[Any],
    action: Callable[..., Any] | None,
    inputs: Any,
    outputs: Any,
    **options: Any,
) -> Any:
    """An event of the page alone, kept out of Gradio's public API."""
    defaults = {"api_visibility": "private", "show_progress": "hidden"}
    return gr.on(list(triggers), action, inputs, outputs, **(defaults | options))


def paged(
    template: str, query: str, page: int, total: int, rows: Callable[[int, int], Sequence[Row]]
) -> str:
    """`rows` takes how many to give and how many to skip."""
    page = max(0, min(page, (total - 1) // PAGE_SIZE))
    shown = rows(PAGE_SIZE, page * PAGE_SIZE)
    return render(template, query=query.strip(), page=page, size=PAGE_SIZE, total=total, rows=shown)
