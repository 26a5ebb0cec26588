"""The Library page."""

from dataclasses import replace
from functools import partial

import gradio as gr

from engine.errors import FactdeskError
from engine.readers.documents import SUFFIXES, pasted_document, read_all
from engine.readers.fields import clean_text, parse_date
from ui.desk import Desk
from ui.pages.panel import listen, paged, panel, text_box
from ui.pages.render import message


def library_page(desk: Desk, tab: gr.Tab) -> None:
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            files = gr.File(
                label="Text, Markdown or JSONL files",
                file_count="multiple",
                file_types=list(SUFFIXES),
                height=150,
                elem_id="uploads",
            )
            with gr.Accordion("Or paste a document", open=False):
                title = text_box(label="Title")
                text = text_box(label="Text", lines=6)
            with gr.Row():
                source = text_box(label="Source", placeholder="Optional", min_width=120)
                date = text_box(label="Published on", placeholder="YYYY-MM-DD", min_width=120)
            button = gr.Button("Add to the library", variant="primary")
            outcome = panel(name="added")
        with gr.Column(scale=3, min_width=300):
            query = text_box(label="Search the library", placeholder="Words in a title or text")
            shelf = panel(name="documents")

    def listing(words: str, page: int = 0) -> str:
        return paged(
            "library", words, page, desk.shelf.count(words), partial(desk.shelf.listings, words)
        )

    def act(words: str, event: gr.EventData) -> str:
        if event.action == "page":
            return listing(words, int(event.value))
        desk.shelf.remove(event.value)
        return listing(words)

    def add(
        paths: list[str] | None,
        heading: str,
        pasted: str,
        publisher: str,
        published: str,
        progress: gr.Progress = gr.Progress(),  # noqa: B008  Gradio looks for this default.
    ) -> list[object]:
        try:
            documents, problems = read_all(paths or [], uploads=True)
            if pasted.strip() or not paths:
                documents.append(pasted_document(heading, pasted))
            who, when = clean_text(publisher).strip(), parse_date(published)
            described = [
                replace(one, publisher=who or one.publisher, date=when or one.date)
                for one in documents
            ]
            added = desk.add(
                described, lambda task, done, total: progress(done / (total or 1), task)
            )
        except FactdeskError as error:
            return [message(error, problem=True), *[gr.skip()] * 5]
        return [message(added) + message(*problems, problem=True), None, "", "", "", ""]

    form = [files, title, text, source, date]
    adding = listen(
        [button.click], add, form, [outcome, *form], show_progress="full", show_progress_on=files
    )
    listen([tab.select, query.change], listing, query, shelf, trigger_mode="always_last")
    adding.then(listing, query, shelf, api_visibility="private", show_progress="hidden")
    listen([shelf.click], act, query, shelf)
