"""The Article tab."""

from collections.abc import Callable, Iterator

import gradio as gr

from engine.errors import FactdeskError
from engine.readers.fields import parse_date
from engine.result import Result
from storage.library.plans import Item
from ui.desk import Desk
from ui.pages.panel import BRING_INTO_VIEW, caller, listen, panel, streamed, text_box, uploaded
from ui.pages.render import message, render
from ui.pages.results import ResultPanel
from ui.work.articles import check_article, read_article
from ui.work.intake import fetch


def article_tab(desk: Desk, tab: gr.Tab) -> None:
    with gr.Row():
        with gr.Column(scale=1, min_width=300):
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
                    date = text_box(
                        label="Date of the text", placeholder="YYYY-MM-DD", min_width=120
                    )
            button = gr.Button("Find and check the claims", variant="primary")
            marked = panel(name="article")
        with gr.Column(scale=1, min_width=300):
            opened = ResultPanel(desk, tab, "article-result", "Choose a claim to see its evidence.")

    def check(
        pasted: str, path: str | None, who: str, when: str, request: gr.Request
    ) -> Iterator[str]:
        def work(show: Callable[[str], None]) -> str:
            show(message("Reading the text…"))
            given: Item | str = pasted.strip()
            if path and given:
                raise FactdeskError("There is both a file and pasted text: take one of them away.")
            if path:
                (given,) = uploaded([path])
            elif pasted.split()[1:] == [] and "://" in pasted:
                given = fetch(desk, pasted)
            article, results = (
                read_article(desk, given, who, parse_date(when)),
                dict[int, Result | str](),
            )
            show(html := render("article", article=article, results=results))
            for sentence, result in check_article(desk, article, caller(request)):
                results[sentence.start] = result if isinstance(result, Result) else str(result)
                show(html := render("article", article=article, results=results))
            return html

        yield from streamed(work)

    def open_claim(request: gr.Request, event: gr.EventData) -> str:
        return opened.stored(event.value, caller(request))

    listen([button.click], check, [text, file, speaker, date], marked)
    listen([marked.click], open_claim, None, opened.view).then(
        None, js=BRING_INTO_VIEW % "article-result"
    )
