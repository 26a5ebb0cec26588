"""The Article tab."""

from collections.abc import Callable, Iterator

import gradio as gr

from engine.domain.errors import FactdeskError
from engine.domain.result import Result
from engine.ingest.files import File
from ui.pages.panel import (
    BRING_INTO_VIEW,
    caller,
    columns,
    date_box,
    listen,
    panel,
    streamed,
    text_box,
    uploaded,
)
from ui.pages.results import ResultPanel
from ui.services.bundle import Services
from ui.views.render import message, render


def article_tab(services: Services, tab: gr.Tab) -> None:
    """Builds the tab, which marks each claim of a text with its verdict."""
    left, right = columns(1, 1)
    with left:
        text = text_box(
            label="Draft, speech or address",
            placeholder="Paste the text, or the address of a web page",
            lines=5,
            max_lines=8,
        )
        with gr.Accordion("A file, the speaker and the date (optional)", open=False):
            file = gr.File(label="In place of pasted text", elem_classes="low")
            with gr.Row():
                speaker = text_box(label="Who is speaking", min_width=120)
                date = date_box("Date of the text")
        button = gr.Button("Find and check the claims", variant="primary")
        marked = panel(name="article")
    with right:
        opened = ResultPanel(services, tab, "article-result", "Choose a claim to see its evidence.")

    def check(
        pasted: str, path: str | None, who: str, when: str, request: gr.Request
    ) -> Iterator[str]:
        def work(show: Callable[[str], None]) -> str:
            show(message("Reading the text…"))
            given: File | str = pasted.strip()
            if path and given:
                raise FactdeskError("There is both a file and pasted text: take one of them away.")
            if path:
                (given,) = uploaded([path])
            elif len(pasted.split()) == 1 and "://" in pasted:
                given = services.sources.fetch(pasted)
            article = services.articles.read(given, who, when)
            results: dict[int, Result | str] = {}
            show(html := render("article", article=article, results=results))
            for sentence, result in services.articles.check(article, caller(request)):
                results[sentence.start] = result if isinstance(result, Result) else str(result)
                show(html := render("article", article=article, results=results))
            return html

        yield from streamed(work)

    def open_claim(request: gr.Request, event: gr.EventData) -> str:
        return opened.stored(event.value, caller(request))

    listen([button.click], check, [text, file, speaker, date], marked)
    chosen = listen([marked.click], open_claim, None, opened.view)
    chosen.then(None, js=BRING_INTO_VIEW % "article-result")
