"""The Stories tab: a form that starts one beside the list, or else the story that is open."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import gradio as gr

from engine.domain.errors import FactdeskError
from ui.pages.live import OPEN, live_panel
from ui.pages.panel import (
    caller,
    columns,
    date_box,
    discard,
    keep_typed,
    listen,
    panel,
    streamed,
    text_box,
    uploaded,
)
from ui.pages.story_actions import source_from, text_or_page
from ui.pages.story_view import answer
from ui.samples import sample_documents, sample_draft
from ui.services.bundle import Services
from ui.services.stories import TypedDetails
from ui.views.render import message

OPEN_STORY = "(files) => [files, factdesk.here().get('story')]"
LOOK_AGAIN = "() => document.dispatchEvent(new Event('factdesk-address'))"


def stories_tab(services: Services, page: gr.Blocks, tab: gr.Tab) -> None:
    """Builds the tab."""
    left, right = columns(1, 1)
    left.elem_id = "new-story"
    with left:
        _start_form(services, page)
    with right:
        live_panel("story", tab, partial(answer, services), ["story.js"])
    _upload_buttons(services)


def _start_form(services: Services, page: gr.Blocks) -> None:
    draft = text_box(
        label="Draft",
        placeholder="Paste the draft, a speech, or the address of a web page",
        lines=7,
        max_lines=14,
    )
    file = gr.File(
        label="Or a file, or a screenshot of a post",
        elem_id="draft-file",
        elem_classes=["takes-pastes", "low"],
    )
    files = gr.File(
        label="Its sources (optional)",
        file_count="multiple",
        elem_id="story-sources",
        elem_classes="low",
    )
    with gr.Accordion("A pasted source, the title, speaker and date (optional)", open=False):
        source = text_box(label="A source's text or address", lines=3, max_lines=8)
        title = text_box(label="Title of the story")
        with gr.Row():
            speaker = text_box(label="Who is speaking", min_width=120)
            date = date_box("Date of the draft")
        only_sources = gr.Checkbox(label="Search only its own sources")
    with gr.Row():
        button = gr.Button("Check the story", variant="primary", scale=2)
        sample = gr.Button("Try a sample story")
    outcome, started = panel(name="started"), text_box(visible=False)
    boxes = {"draft": draft, "source": source, "title": title, "speaker": speaker, "date": date}
    emptied = {file: None, files: None, only_sources: False} | dict.fromkeys(boxes.values(), "")

    def start(form: dict[Any, Any], request: gr.Request) -> Iterator[list[object]]:
        query, paths = "", [form[file]] if form[file] else []

        def work(show: Callable[[str], None]) -> str:
            nonlocal query
            if paths and form[draft].strip():
                raise FactdeskError("There is both a file and pasted text: take one of them away.")
            show(message("Reading the draft…"))
            given = next(uploaded(paths)) if paths else text_or_page(services, form[draft])
            pasted = [source_from(services, form[source])] if form[source].strip() else []
            typed = TypedDetails(form[title], form[speaker], form[date], form[only_sources])
            sources = [*uploaded(form[files]), *pasted]
            query = f"story={services.stories.start(given, caller(request), typed, sources).id}"
            discard([*paths, *(form[files] or ())])
            return ""

        for html in streamed(work):
            yield [html, query, *(emptied.values() if query else [gr.skip()] * len(emptied))]

    def start_sample(request: gr.Request) -> Iterator[tuple[str, str]]:
        query = ""

        def work(show: Callable[[str], None]) -> str:
            nonlocal query
            show(message("Adding the samples…"))
            services.library.add_documents(sample_documents())
            query = f"story={services.stories.start(sample_draft(), caller(request)).id}"
            return ""

        for html in streamed(work):
            yield html, query

    for done in (
        listen([button.click], start, set(emptied), [outcome, started, *emptied]),
        listen([sample.click], start_sample, None, [outcome, started]),
    ):
        done.then(None, started, js=OPEN)
    for name, box in boxes.items():
        keep_typed(page, box, f"story-{name}")


def _upload_buttons(services: Services) -> None:
    """The open story's own buttons press these, which are not shown."""
    story_id = text_box(visible=False)

    def take(paths: Sequence[str], story_id: str, request: gr.Request, *, is_draft: bool) -> None:
        try:
            if is_draft:
                services.stories.save(story_id, next(uploaded(paths)), caller(request))
            else:
                services.stories.add_sources(story_id, [*uploaded(paths)], caller(request))
        finally:
            discard(paths)

    def add_sources(paths: list[str], story_id: str, request: gr.Request) -> None:
        take(paths, story_id, request, is_draft=False)

    def save_draft(path: str, story_id: str, request: gr.Request) -> None:
        take([path], story_id, request, is_draft=True)

    hidden = partial(gr.UploadButton, elem_classes="pressed-by-a-panel")
    for button, action in (
        (hidden(file_count="multiple", elem_id="more-sources"), add_sources),
        (hidden(elem_id="next-version"), save_draft),
    ):
        done = listen([button.upload], action, [button, story_id], None, js=OPEN_STORY)
        done.then(None, js=LOOK_AGAIN)
