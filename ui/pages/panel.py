"""A region of HTML whose buttons call back into Python, and what the tabs share."""

import queue
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import replace
from functools import wraps
from html import escape
from inspect import isgeneratorfunction
from pathlib import Path
from typing import Any

import gradio as gr

from engine.domain.errors import FactdeskError
from engine.domain.progress import Report
from engine.ingest.files import File
from storage.accounts import Person
from ui.services.bundle import Services
from ui.services.log import for_the_user
from ui.views.render import problem, progress, render

PAGE_SIZE = 15
# Work that ends this soon shows only its result: drawing its steps would slow it, and flicker.
UNNOTICED_SECONDS = 0.1
PRIVATE = {"api_visibility": "private", "show_progress": "hidden", "concurrency_limit": None}

SCRIPTS = Path(__file__).with_name("scripts")
# On a phone the result is below the form, and on a desk this moves nothing.
BRING_INTO_VIEW = """() => setTimeout(() => {
  const box = document.getElementById('%s');
  const top = box.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight / 2) box.scrollIntoView({behavior: 'smooth'});
}, 100)"""


def script(name: str) -> str:
    """The text of one of the pages' scripts."""
    return (SCRIPTS / name).read_text(encoding="utf-8")


def panel(
    value: str = "", name: str | None = None, tab: gr.Tab | None = None, scripts: Sequence[str] = ()
) -> gr.HTML:
    """A region of HTML whose `data-action` buttons fire its click event. `name` is its id.

    Further `scripts` run after panel.js and in its scope, where `ownTab` is the id of the `tab`.
    """
    own_tab = f"const ownTab = '{tab.id if tab else ''}';"
    return gr.HTML(
        value,
        js_on_load="\n".join([own_tab, *map(script, ("panel.js", *scripts))]),
        apply_default_css=False,
        elem_id=name,
        elem_classes="panel",
    )


def text_box(**options: Any) -> gr.Textbox:
    """A text box that starts empty, or one that was never on screen would send None."""
    return gr.Textbox(value="", **options)


def keep_typed(page: gr.Blocks, box: gr.Textbox, name: str) -> None:
    """Keeps what is typed in a box through a reload, such as Gradio's when the server stops."""
    key = f"'factdesk-{name}'"
    box.change(None, box, js=f"(text) => sessionStorage.setItem({key}, text)")
    page.load(None, box, box, js=f"(text) => text || (sessionStorage.getItem({key}) ?? '')")


def date_box(label: str) -> gr.Textbox:
    """A narrow box for a date, to share a row."""
    return text_box(label=label, placeholder="YYYY-MM-DD", min_width=120)


def columns(left: int = 2, right: int = 3) -> tuple[gr.Column, gr.Column]:
    """Two columns with widths in this ratio. On a phone the second goes below the first."""
    with gr.Row():
        return gr.Column(scale=left, min_width=300), gr.Column(scale=right, min_width=300)


def collections(services: Services, chosen: str, hides: bool = False, **options: Any) -> Any:
    """The choice of collections as they are now. One that `hides` shows only if there are any.

    A `chosen` one that has gone gives way to the whole library, or Gradio would refuse the form.
    """
    names = services.documents.collections()
    if chosen and chosen not in names:
        options["value"] = ""
    choices = [("The whole library", ""), *((name, name) for name in names)]
    return gr.Dropdown(choices, visible=bool(names) or not hides, **options)


def listen(
    triggers: Sequence[Any], action: Callable[..., Any], inputs: Any, outputs: Any, **options: Any
) -> Any:
    """Runs the action on each trigger, and keeps it out of Gradio's public API."""
    return gr.on(list(triggers), _logging(action), inputs, outputs, **(PRIVATE | options))


def after(event: Any, action: Callable[..., Any], inputs: Any, outputs: Any) -> None:
    """Runs the action once an event has ended."""
    event.then(_logging(action), inputs, outputs, **PRIVATE)


def _logging(action: Callable[..., Any]) -> Callable[..., Any]:
    """Gradio would print an unexpected error whole, with any text that it quotes."""

    @contextmanager
    def guarded() -> Iterator[None]:
        try:
            yield
        except Exception as error:  # noqa: BLE001  It is logged.
            raise gr.Error(escape(str(for_the_user(error))), print_exception=False) from None

    @wraps(action)
    def in_steps(*arguments: object) -> Iterator[object]:
        with guarded():
            yield from action(*arguments)

    return in_steps if isgeneratorfunction(action) else guarded()(action)


def caller(request: gr.Request) -> Person:
    """The person who sent the request, as the guard identified them."""
    person: Person = request.request.scope["person"]  # type: ignore[union-attr]
    return person


def uploaded(paths: Sequence[str] | None) -> Iterator[File]:
    """The uploaded files, without their temporary paths. Refuses one that has expired."""
    for path in paths or ():
        if not Path(path).exists():
            raise FactdeskError(f"{Path(path).name} is no longer here: upload it again.")
        yield replace(File.at(Path(path)), origin="", path=None)


def discard(paths: Sequence[str] | None) -> None:
    """Deletes uploads once they have been read, since they may be confidential."""
    for path in paths or ():
        Path(path).unlink(missing_ok=True)


def streamed(work: Callable[[Callable[[str], None]], str]) -> Iterator[str]:
    """Runs the work, and yields the HTML that it shows on its way, then its result or problem."""
    shown: queue.SimpleQueue[str | None] = queue.SimpleQueue()
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(work, shown.put)
        job.add_done_callback(lambda _: shown.put(None))
        wait([job], UNNOTICED_SECONDS)
        while (html := shown.get()) is not None:
            if shown.empty():
                yield html
        try:
            yield job.result()
        except Exception as error:  # noqa: BLE001  It is logged.
            yield problem(for_the_user(error))


def reporting(show: Callable[[str], None]) -> Report:
    """A progress callback that shows a progress bar."""
    return lambda task, done, total: show(progress(task, done, total))


def paged(
    template: str, page: int, total: int, rows: Callable[[int, int], object], **values: object
) -> str:
    """Renders one page of a list. `rows` takes how many to give and how many to skip."""
    page = max(0, min(page, (total - 1) // PAGE_SIZE))
    shown = rows(PAGE_SIZE, page * PAGE_SIZE)
    return render(template, page=page, size=PAGE_SIZE, total=total, rows=shown, **values)
