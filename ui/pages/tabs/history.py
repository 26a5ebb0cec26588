"""The History tab, with the review queue."""

from functools import partial
from typing import Any

import gradio as gr

from engine.errors import FactdeskError
from engine.readers.fields import clean_text, parse_date
from engine.types import Verdict
from storage.history.checks import Filter, Review
from ui.desk import Desk
from ui.pages.panel import BRING_INTO_VIEW, after, caller, listen, paged, panel, text_box
from ui.pages.render import message
from ui.pages.results import ResultPanel
from ui.wording import VERDICT_WORDS

ANY = ("Any", "")
ORDERS = [("Newest first", "newest"), ("Review queue: least sure first", "queue")]
SURENESS = {
    "": (0.0, 1.0),
    "Under 60%": (0.0, 0.6),
    "60% to 80%": (0.6, 0.8),
    "Over 80%": (0.8, 1.0),
}


def history_tab(desk: Desk, page: gr.Blocks, tabs: gr.Tabs, tab: gr.Tab) -> None:
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            query = text_box(
                label="Search past checks", placeholder="Words in a claim, or a speaker"
            )
            order = gr.Radio(ORDERS, value="newest", label="Order", show_label=False)
            with gr.Accordion("Filters", open=False):
                with gr.Row():
                    verdicts = [(words, verdict.value) for verdict, words in VERDICT_WORDS.items()]
                    verdict = gr.Dropdown(
                        [ANY, *verdicts], value="", label="Verdict", min_width=120
                    )
                    bands = [ANY, *((name, name) for name in SURENESS if name)]
                    sure = gr.Dropdown(bands, value="", label="Confidence", min_width=120)
                with gr.Row():
                    since = text_box(label="From", placeholder="YYYY-MM-DD", min_width=120)
                    until = text_box(label="To", placeholder="YYYY-MM-DD", min_width=120)
                reviews = [ANY, *((one.value.title(), one.value) for one in Review)]
                review = gr.Dropdown(reviews, value="", label="Flag")
            checks = panel(name="checks")
        with gr.Column(scale=3, min_width=300):
            opened = ResultPanel(
                desk, tab, "past-result", "Choose a check to see it as it was given."
            )
    shown_page = gr.State(0)

    def listing(form: dict[Any, Any]) -> str:
        try:
            least, most = SURENESS[form[sure] or ""]
            wanted = Filter(
                query=clean_text(form[query]).strip(),
                verdict=Verdict(form[verdict]) if form[verdict] else None,
                since=parse_date(form[since]),
                until=parse_date(form[until]),
                least=least,
                most=most,
                review=Review(form[review]) if form[review] else None,
                queue=form[order] == "queue",
            )
        except FactdeskError as error:
            return message(error, problem=True)
        total, rows = desk.history.count(wanted), partial(desk.history.search, wanted)
        return paged(
            "history", form.get(shown_page, 0), total, rows, is_filtered=wanted != Filter()
        )

    def afresh(form: dict[Any, Any]) -> tuple[str, int]:
        return listing(form), 0

    def act(form: dict[Any, Any], request: gr.Request, event: gr.EventData) -> tuple[object, ...]:
        if event.action == "page":
            return listing(form | {shown_page: int(event.value)}), gr.skip(), int(event.value)
        return gr.skip(), opened.stored(event.value, caller(request)), gr.skip()

    def follow_link(request: gr.Request) -> tuple[object, object]:
        if check_id := clean_text(request.query_params.get("check", "")):
            return gr.Tabs(selected="history"), opened.stored(check_id, caller(request))
        return gr.skip(), gr.skip()

    filters: set[Any] = {query, order, verdict, sure, since, until, review}
    linked = listen([page.load], follow_link, None, [tabs, opened.view])
    changes = [tab.select, *(field.change for field in filters)]
    listen(changes, afresh, filters, [checks, shown_page], trigger_mode="always_last")
    for done in (linked, opened.acted):
        after(done, listing, filters | {shown_page}, checks)
    chosen = listen([checks.click], act, filters, [checks, opened.view, shown_page])
    chosen.then(None, js=BRING_INTO_VIEW % "past-result")
