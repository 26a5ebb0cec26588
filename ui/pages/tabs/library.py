"""The Library tab."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import gradio as gr

from engine.errors import FactdeskError
from engine.readers.documents import pasted_document
from engine.readers.fields import clean_text
from engine.types import Trust
from storage.library.adding import Added
from ui.desk import Desk
from ui.pages.panel import (
    WHOLE_LIBRARY,
    after,
    caller,
    collections,
    discard,
    listen,
    paged,
    panel,
    reporting,
    streamed,
    text_box,
    uploaded,
)
from ui.pages.render import message
from ui.work.details import Details
from ui.work.intake import add_documents, add_items, fetch
from ui.work.review import remove_documents

TRUST = [(trust.value.title(), trust.value) for trust in Trust]


def library_tab(desk: Desk, tab: gr.Tab) -> None:
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            files = gr.File(
                label="PDF, Word, web, e-mail, subtitle, sheet, text or picture files",
                file_count="multiple",
                elem_id="uploads",
                elem_classes=["takes-pastes", "low"],
            )
            with gr.Accordion("Or a folder, an address or pasted text", open=False):
                folder = gr.File(label="A folder", file_count="directory", elem_classes="low")
                address = text_box(label="Address", placeholder="https://")
                text = text_box(label="Text", lines=5)
            title = text_box(label="Title or caption", placeholder="Optional")
            with gr.Row():
                source = text_box(label="Source", placeholder="Optional", min_width=120)
                date = text_box(label="Published on", placeholder="YYYY-MM-DD", min_width=120)
            group = text_box(label="Collection", placeholder="Optional")
            trust = gr.Radio(TRUST, value=Trust.ORDINARY.value, label="Trust")
            button = gr.Button("Add to the library", variant="primary")
            outcome = panel(name="added")
        with gr.Column(scale=3, min_width=300):
            with gr.Row():
                query = text_box(
                    label="Search the library", placeholder="Words in a title or text", scale=2
                )
                within = gr.Dropdown([WHOLE_LIBRARY], value="", label="In", min_width=120)
            shelf = panel(name="documents")

    def listing(words: str, collection: str, request: gr.Request, page: int = 0) -> str:
        words, collection = clean_text(words).strip(), collection or ""
        rows, total = (
            partial(desk.shelf.listings, words, collection),
            desk.shelf.count(words, collection),
        )
        return paged(
            "library", page, total, rows, query=words or collection, person=caller(request)
        )

    def act(words: str, collection: str, request: gr.Request, event: gr.EventData) -> str:
        said, page = "", int(event.value if event.action == "page" else event.fields.pop("page", 0))
        try:
            if event.action == "remove":
                remove_documents(desk, [event.value], caller(request))
            elif event.action == "save":
                Details(**event.fields | {"trust": Trust(event.fields["trust"])}).edit(
                    desk, event.value
                )
                said = message("Saved.")
        except FactdeskError as error:
            said = message(error, problem=True)
        return said + listing(words, collection, request, page)

    def add(form: dict[Any, Any]) -> Iterator[list[object]]:
        paths, finished = [*(form[files] or ()), *(form[folder] or ())], list[Added]()

        def work(show: Callable[[str], None]) -> str:
            report = reporting(show)
            report("Adding to the library", 0, 1)
            typed = [form[field].strip() or None for field in (title, date, source, group)]
            trusted = Trust(form[trust]) if form[trust] != Trust.ORDINARY else None
            details = Details(typed[0], typed[1], typed[2], trusted, typed[3])
            fetched = [fetch(desk, form[address])] if form[address].strip() else []
            added = add_items(desk, chain(fetched, uploaded(paths)), details, report)
            if form[text].strip() or not (paths or fetched):
                added += add_documents(
                    desk, [pasted_document(form[title], form[text])], details, report
                )
            discard(paths)
            finished.append(added)
            return message(added) + message(*added.problems, problem=True)

        for html in streamed(work):
            yield [
                html,
                *(
                    [None, None, "", "", "", "", "", "", "ordinary"]
                    if finished
                    else [gr.skip()] * 9
                ),
            ]

    form = [files, folder, address, text, title, source, date, group, trust]
    adding = listen([button.click], add, set(form), [outcome, *form])
    acting = listen([shelf.click], act, [query, within], shelf)
    changes = [tab.select, query.change, within.change]
    listen(changes, listing, [query, within], shelf, trigger_mode="always_last")
    listen([tab.select], partial(collections, desk), None, within)
    after(adding, listing, [query, within], shelf)
    for done in (adding, acting):
        after(done, partial(collections, desk), None, within)
