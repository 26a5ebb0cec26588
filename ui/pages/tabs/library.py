"""The Library tab."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import gradio as gr

from engine.domain.documents import Trust
from engine.domain.errors import FactdeskError
from engine.domain.text import clean_text
from engine.ingest.documents import pasted_document
from storage.accounts import Person
from storage.library.details import LABELS, Details, details_of
from storage.library.records import Record, name_of
from ui.pages.panel import (
    BRING_INTO_VIEW,
    after,
    caller,
    collections,
    columns,
    date_box,
    discard,
    listen,
    paged,
    panel,
    reporting,
    streamed,
    text_box,
    uploaded,
)
from ui.services.bundle import Services
from ui.views.render import message, problem, receipt, render

TRUST = [(trust.value.title(), trust.value) for trust in Trust]


@dataclass(frozen=True)
class Reply:
    """The message after an action. It is shown on the document named, or else above the list."""

    html: str
    doc_id: str = ""


def library_tab(services: Services, tab: gr.Tab) -> None:
    """Builds the tab: the form that adds documents, beside the list of them."""
    left, right = columns()
    with left:
        # The browser keeps which document is replaced, since a gr.State ends with the server.
        replacing, replaces = panel(name="replacing"), text_box(visible=False)
        files = gr.File(
            label="Documents, sheets, slides, e-mail, pictures or a ZIP",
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
            date = date_box("Published on")
        with gr.Row():
            speaker = text_box(label="Speaker, if a speech", placeholder="Optional", min_width=120)
            group = text_box(label="Collection", placeholder="Optional", min_width=120)
        trust = gr.Radio(TRUST, value=Trust.ORDINARY.value, label="Trust")
        button = gr.Button("Add to the library", variant="primary")
        outcome = panel(name="added")
    with right:
        with gr.Row():
            query = text_box(
                label="Search the library", placeholder='Words, or a "phrase"', scale=2
            )
            within = collections(services, "", value="", label="In", min_width=120)
        documents = panel(name="documents")

    def listing(words: str, collection: str, request: gr.Request) -> str:
        return _listing(services, words, collection, caller(request))

    def act(
        words: str, collection: str, request: gr.Request, event: gr.EventData
    ) -> tuple[object, object, object]:
        by = caller(request)
        page = event.value if event.action == "page" else event.fields.get("page", 0)
        try:
            if event.action == "new-version":
                notice = render("new_version", name=_name(services, event.value))
                return gr.skip(), notice, event.value
            reply = _act(services, by, event)
        except FactdeskError as error:
            reply = Reply(problem(error), event.value if event.action == "save" else "")
        return _listing(services, words, collection, by, int(page), reply), gr.skip(), gr.skip()

    def add(form: dict[Any, Any]) -> Iterator[list[object]]:
        paths, is_added = [*(form[files] or ()), *(form[folder] or ())], False

        def work(show: Callable[[str], None]) -> str:
            nonlocal is_added
            report, version_of = reporting(show), form[replaces]
            report("Adding to the library", 0, 1)
            boxes = {"title": title, "date": date, "publisher": source, "collection": group}
            boxes["speaker"] = speaker
            typed = {name: form[box].strip() or None for name, box in boxes.items()}
            trusted = Trust(form[trust]) if form[trust] != Trust.ORDINARY else None
            details = Details(**typed, trust=trusted)
            fetched = [services.sources.fetch(form[address])] if form[address].strip() else []
            if version_of and form[text].strip() and (paths or fetched):
                raise FactdeskError("A new version is a file or a text: take one of them away.")
            runs = []
            if paths or fetched:
                items = chain(fetched, uploaded(paths))
                runs.append(services.library.add_files(items, details, report, replaces=version_of))
            if form[text].strip() or not runs:
                pasted = pasted_document(form[title], form[text])
                runs.append(services.library.add_documents([pasted], details, report, version_of))
            if is_added := any(added.documents for added in runs):
                discard(paths)
            return "".join(
                message(*added.sentences(with_ids=False)) + problem(*added.problems)
                for added in runs
            )

        for html in streamed(work):
            yield [html, *(emptied.values() if is_added else [gr.skip()] * len(emptied))]

    emptied: dict[Any, object] = {files: None, folder: None, trust: Trust.ORDINARY.value}
    emptied |= dict.fromkeys((address, text, title, source, date, speaker, group), "")
    emptied |= {replacing: "", replaces: ""}
    adding = listen([button.click], add, set(emptied) - {replacing}, [outcome, *emptied])
    acting = listen([documents.click], act, [query, within], [documents, replacing, replaces])
    listen([replacing.click], lambda: ("", ""), None, [replacing, replaces])
    replacing.change(None, js=BRING_INTO_VIEW % "replacing")
    changes = [tab.select, query.change, within.change]
    listen(changes, listing, [query, within], documents, trigger_mode="always_last")
    listen([tab.select], partial(collections, services), within, within)
    after(adding, listing, [query, within], documents)
    for done in (adding, acting):
        after(done, partial(collections, services), within, within)


def _listing(
    services: Services,
    words: str,
    within: str,
    by: Person,
    page: int = 0,
    reply: Reply | None = None,
) -> str:
    words, collection = clean_text(words).strip(), within or ""
    rows = partial(services.documents.listings, words, collection)
    total = services.documents.count(words, collection)
    values = {"query": words or collection, "person": by, "reply": reply, "seen": _seen}
    values["outdated"] = services.library.outdated()
    return paged("library", page, total, rows, **values)


def _seen(record: Record) -> str:
    """What a document's form sends back with a save, to show what it was drawn from."""
    return json.dumps({**details_of(record.source), "version": str(record.version)})


def _act(services: Services, by: Person, event: gr.EventData) -> Reply | None:
    action, value, fields = event.action, event.value, event.fields
    if action == "save":
        typed = {name: fields[name] for name in LABELS if name in fields}
        typed["trust"] = Trust(fields["trust"])
        services.library.edit(value, Details(**typed), json.loads(fields["seen"]))
        return Reply(message(f"Saved {_name(services, value)}.") + receipt(event.receipt), value)
    if action in ("remove", "erase"):
        removed = services.library.remove([value], by, everywhere=action == "erase")
        offer = _quoted(services, removed.ids) if removed.checks and action == "remove" else ""
        return Reply(message(*removed.sentences) + offer)
    if action == "quoted":
        by.require_admin()
        return Reply(_quoted(services))
    if action in ("bring-back", "delete-version"):
        version, _, doc_id = value.partition(" ")
        if action == "bring-back":
            services.library.bring_back(doc_id, int(version))
        else:
            services.library.remove_version(doc_id, int(version), by)
        state = "is the evidence again" if action == "bring-back" else "is deleted"
        return Reply(message(f"Version {version} of {_name(services, doc_id)} {state}."), doc_id)
    return None


def _name(services: Services, doc_id: str) -> str:
    return name_of(services.documents.record(doc_id).source)


def _quoted(services: Services, ids: Sequence[str] = ()) -> str:
    return render("quoted", documents=services.library.still_quoted(ids))
