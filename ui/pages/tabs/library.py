"""The Library tab."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import gradio as gr

from engine.errors import FactdeskError
from engine.readers.documents import pasted_document
from engine.readers.fields import clean_text
from engine.types import Trust
from storage.accounts import Person
from storage.history.quotes import still_quoted
from storage.library.details import LABELS, Details, details_of
from storage.library.records import Record, name_of
from ui.desk import Desk
from ui.pages.panel import (
    BRING_INTO_VIEW,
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
from ui.pages.render import message, receipt, render
from ui.work import library
from ui.work.intake import add_documents, add_items, fetch

TRUST = [(trust.value.title(), trust.value) for trust in Trust]


@dataclass(frozen=True)
class Said:
    """What an action came to. It is shown on the document that it names, or else above the list."""

    html: str
    doc_id: str = ""


def library_tab(desk: Desk, tab: gr.Tab) -> None:
    """The form that adds documents, beside the list of them."""
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            replacing, replaces = panel(name="replacing"), gr.State("")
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

    def listing(words: str, collection: str, request: gr.Request) -> str:
        return _listing(desk, words, collection, caller(request))

    def act(
        words: str, collection: str, request: gr.Request, event: gr.EventData
    ) -> tuple[object, object, object]:
        by, page = (
            caller(request),
            event.value if event.action == "page" else event.fields.get("page", 0),
        )
        try:
            if event.action == "new-version":
                name = name_of(desk.shelf.record(event.value).source)
                return gr.skip(), render("new_version", name=name), event.value
            said = _act(desk, by, event)
        except FactdeskError as error:
            said = Said(message(error, problem=True), event.value if event.action == "save" else "")
        return _listing(desk, words, collection, by, int(page), said), gr.skip(), gr.skip()

    def add(form: dict[Any, Any]) -> Iterator[list[object]]:
        paths, is_added = [*(form[files] or ()), *(form[folder] or ())], False

        def work(show: Callable[[str], None]) -> str:
            nonlocal is_added
            report, version_of = reporting(show), form[replaces]
            report("Adding to the library", 0, 1)
            typed = [form[field].strip() or None for field in (title, date, source, group)]
            trusted = Trust(form[trust]) if form[trust] != Trust.ORDINARY else None
            details = Details(typed[0], typed[1], typed[2], trusted, typed[3])
            fetched = [fetch(desk, form[address])] if form[address].strip() else []
            if version_of and form[text].strip() and (paths or fetched):
                raise FactdeskError("A new version is a file or a text: take one of them away.")
            runs = []
            if paths or fetched:
                items = chain(fetched, uploaded(paths))
                runs.append(add_items(desk, items, details, report, replaces=version_of))
            if form[text].strip() or not runs:
                pasted = pasted_document(form[title], form[text])
                runs.append(add_documents(desk, [pasted], details, report, version_of))
            if is_added := any(added.documents for added in runs):
                discard(paths)
            return "".join(
                message(*added.sentences(with_ids=False)) + message(*added.problems, problem=True)
                for added in runs
            )

        for html in streamed(work):
            yield [html, *(emptied.values() if is_added else [gr.skip()] * len(emptied))]

    emptied: dict[Any, object] = {files: None, folder: None, trust: Trust.ORDINARY.value}
    emptied |= dict.fromkeys((address, text, title, source, date, group, replacing, replaces), "")
    adding = listen([button.click], add, set(emptied) - {replacing}, [outcome, *emptied])
    acting = listen([shelf.click], act, [query, within], [shelf, replacing, replaces])
    listen([replacing.click], lambda: ("", ""), None, [replacing, replaces])
    replaces.change(None, js=BRING_INTO_VIEW % "replacing")
    changes = [tab.select, query.change, within.change]
    listen(changes, listing, [query, within], shelf, trigger_mode="always_last")
    listen([tab.select], partial(collections, desk), None, within)
    after(adding, listing, [query, within], shelf)
    for done in (adding, acting):
        after(done, partial(collections, desk), None, within)


def _listing(
    desk: Desk, words: str, collection: str, by: Person, page: int = 0, said: Said | None = None
) -> str:
    words, collection = clean_text(words).strip(), collection or ""
    rows, total = (
        partial(desk.shelf.listings, words, collection),
        desk.shelf.count(words, collection),
    )
    values = {"query": words or collection, "person": by, "said": said, "seen": _seen}
    return paged("library", page, total, rows, **values)


def _seen(record: Record) -> str:
    """What a document's form sends back with a save, to show what it was drawn from."""
    return json.dumps({**details_of(record.source), "version": str(record.version)})


def _act(desk: Desk, by: Person, event: gr.EventData) -> Said | None:
    action, value, fields = event.action, event.value, event.fields
    if action == "save":
        typed = {name: fields[name] for name in LABELS} | {"trust": Trust(fields["trust"])}
        library.edit_document(desk, value, Details(**typed), json.loads(fields["seen"]))
        name = name_of(desk.shelf.record(value).source)
        return Said(message(f"Saved {name}.") + receipt(event.receipt), value)
    if action in ("remove", "erase"):
        removed = library.remove_documents(desk, [value], by, everywhere=action == "erase")
        offer = _quoted(desk, removed.ids) if removed.checks and action == "remove" else ""
        return Said(message(*removed.sentences) + offer)
    if action == "quoted":
        by.require_admin()
        return Said(_quoted(desk))
    if action in ("bring-back", "delete-version"):
        version, _, doc_id = value.partition(" ")
        if action == "bring-back":
            library.bring_back(desk, doc_id, int(version))
        else:
            library.remove_version(desk, doc_id, int(version), by)
        state = "is the evidence again" if action == "bring-back" else "is deleted"
        name = name_of(desk.shelf.record(doc_id).source)
        return Said(message(f"Version {version} of {name} {state}."), doc_id)
    return None


def _quoted(desk: Desk, ids: Sequence[str] = ()) -> str:
    return render("quoted", documents=still_quoted(desk.database, ids))
