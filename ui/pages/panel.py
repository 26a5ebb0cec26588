"""A region of HTML whose buttons call back into Python, and what the tabs share."""

import queue
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, TypeVar

import gradio as gr

from engine.errors import FactdeskError
from engine.progress import Report
from engine.readers.files import File
from storage.accounts import Person
from storage.library.plans import Item
from ui.desk import Desk
from ui.pages.render import message, progress, render

PAGE_SIZE = 15
# Work that ends this soon shows only its result: drawing its steps would slow it, and flicker.
UNNOTICED_SECONDS = 0.1
WHOLE_LIBRARY = ("The whole library", "")
PRIVATE = {"api_visibility": "private", "show_progress": "hidden", "concurrency_limit": None}
Row = TypeVar("Row")

SCRIPT = Path(__file__).with_name("panel.js")
# On a phone the result is below the form, and on a desk this moves nothing.
BRING_INTO_VIEW = """() => setTimeout(() => {
  const box = document.getElementById('%s');
  const top = box.getBoundingClientRect().top;
  if (top < 0 || top > innerHeight / 2) box.scrollIntoView({behavior: 'smooth'});
}, 100)"""


def panel(value: str = "", name: str | None = None) -> gr.HTML:
    return gr.HTML(
        value,
        js_on_load=SCRIPT.read_text(encoding="utf-8"),
        apply_default_css=False,
        elem_id=name,
        elem_classes="panel",
    )


def text_box(**options: Any) -> gr.Textbox:
    """Without a value, a box that was never on screen sends None in place of text."""
    return gr.Textbox(value="", **options)


def collections(desk: Desk, *, hides: bool = False) -> gr.Dropdown:
    """The choice of collections. One that `hides` shows only where there is any."""
    choices = [(name, name) for name in desk.shelf.collections()]
    return gr.Dropdown([WHOLE_LIBRARY, *choices], visible=bool(choices) or not hides)


def listen(
    triggers: Sequence[Any],
    action: Callable[..., Any] | None,
    inputs: Any,
    outputs: Any,
    **options: Any,
) -> Any:
    """An event of the page alone, kept out of Gradio's public API."""
    return gr.on(list(triggers), action, inputs, outputs, **(PRIVATE | options))


def after(event: Any, action: Callable[..., Any], inputs: Any, outputs: Any) -> None:
    event.then(action, inputs, outputs, **PRIVATE)


def caller(request: gr.Request) -> Person:
    person: Person = request.request.scope["person"]  # type: ignore[union-attr]
    return person


def uploaded(paths: Sequence[str] | None) -> Iterator[Item]:
    for path in paths or ():
        if not Path(path).exists():
            raise FactdeskError(f"{Path(path).name} is no longer here: upload it again.")
        yield Item(File.at(Path(path)))


def discard(paths: Sequence[str] | None) -> None:
    """An upload is confidential, so it is not left on the disk once it has been read."""
    for path in paths or ():
        Path(path).unlink(missing_ok=True)


def streamed(work: Callable[[Callable[[str], None]], str]) -> Iterator[str]:
    """Gives each piece of HTML that the work shows on its way, and last its result or problem."""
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
        except FactdeskError as error:
            yield message(error, problem=True)


def reporting(show: Callable[[str], None]) -> Report:
    return lambda task, done, total: show(progress(task, done, total))


def paged(
    template: str,
    page: int,
    total: int,
    rows: Callable[[int, int], Sequence[Row]],
    **values: object,
) -> str:
    """`rows` takes how many to give and how many to skip."""
    page = max(0, min(page, (total - 1) // PAGE_SIZE))
    shown = rows(PAGE_SIZE, page * PAGE_SIZE)
    return render(template, page=page, size=PAGE_SIZE, total=total, rows=shown, **values)
