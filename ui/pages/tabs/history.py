"""The History tab, with the review queue."""

from functools import partial
from typing import Any

import gradio as gr

from engine.domain.errors import FactdeskError
from engine.domain.result import Result
from engine.domain.text import MarkedText, clean_text
from engine.domain.verdicts import Verdict
from engine.language.document_dates import last_day
from engine.language.typed_search import marked, terms_of
from engine.language.written_dates import parse_date
from storage.accounts import Person
from storage.history.checks import Filter, Review
from storage.history.words import excerpt_of
from ui.pages.panel import (
    BRING_INTO_VIEW,
    after,
    caller,
    columns,
    date_box,
    listen,
    paged,
    panel,
    text_box,
)
from ui.pages.results import ResultPanel
from ui.services.bundle import Services
from ui.views.render import problem
from ui.views.wording import VERDICT_WORDS

ANY = ("Any", "")
VERDICTS = [ANY, *((words, verdict.value) for verdict, words in VERDICT_WORDS.items())]
REVIEWS = [ANY, *((review.value.title(), review.value) for review in Review)]
ORDERS = [("Newest first", "newest"), ("Review queue: least sure first", "queue")]
WAITING = "Choose a check to see it as it was given."
# Confirming a row leaves the reader in the queue.
SHOW_THE_OPENED = f"""() => {{
  if (window.factdeskAction !== 'confirm') ({BRING_INTO_VIEW % "past-result"})();
}}"""
CONFIDENCES = {"Under 60%": (0.0, 0.6), "60% to 80%": (0.6, 0.8), "Over 80%": (0.8, 1.0)}


def history_tab(services: Services, tab: gr.Tab) -> None:
    """Builds the tab, which lists past checks and opens the one that is chosen or linked to."""
    left, right = columns()
    with left:
        query = text_box(
            label="Search past checks",
            placeholder='Words or a "phrase" in a claim or note, or a speaker',
        )
        order = gr.Radio(ORDERS, value="newest", label="Order", show_label=False)
        with gr.Accordion("Filters", open=False):
            with gr.Row():
                verdict = gr.Dropdown(VERDICTS, value="", label="Verdict", min_width=120)
                sure = gr.Dropdown([ANY, *CONFIDENCES], value="", label="Confidence", min_width=120)
            with gr.Row():
                since, until = date_box("From"), date_box("To")
            review = gr.Dropdown(REVIEWS, value="", label="Flag")
        checks = panel(name="checks")
    with right:
        opened = ResultPanel(services, tab, "past-result", WAITING)
    shown_page = gr.State(0)

    def listing(form: dict[Any, Any]) -> str:
        try:
            least, most = CONFIDENCES.get(form[sure], (0.0, 1.0))
            wanted = Filter(
                query=clean_text(form[query]).strip(),
                verdict=Verdict(form[verdict]) if form[verdict] else None,
                since=parse_date(form[since]),
                until=last_day(form[until]),
                least=least,
                most=most,
                review=Review(form[review]) if form[review] else None,
                queue=form[order] == "queue",
            )
        except FactdeskError as error:
            return problem(error)
        total, rows = services.history.count(wanted), partial(services.history.search, wanted)
        page_number = form.get(shown_page, 0)
        values = {"is_filtered": wanted != Filter(), "found": partial(_found, wanted.query)}
        return paged("history", page_number, total, rows, is_queue=wanted.queue, **values)

    def first_page(form: dict[Any, Any]) -> tuple[str, int]:
        return listing(form), 0

    def confirm(value: str, by: Person) -> str:
        """Returns the HTML of a refusal, if there is one."""
        check_id, _, seen = value.partition(" ")
        try:
            services.reviews.flag(check_id, by, seen=int(seen))
        except FactdeskError as error:
            return problem(error)
        return ""

    def act(form: dict[Any, Any], request: gr.Request, event: gr.EventData) -> tuple[object, ...]:
        if event.action == "page":
            return listing(form | {shown_page: int(event.value)}), gr.skip(), int(event.value)
        if event.action == "confirm":
            return confirm(event.value, caller(request)) + listing(form), gr.skip(), gr.skip()
        return gr.skip(), opened.stored(event.value, caller(request)), gr.skip()

    filters: set[Any] = {query, order, verdict, sure, since, until, review}
    changes = [tab.select, *(field.change for field in filters)]
    listen(changes, first_page, filters, [checks, shown_page], trigger_mode="always_last")
    after(opened.acted, listing, filters | {shown_page}, checks)
    chosen = listen([checks.click], act, filters | {shown_page}, [checks, opened.view, shown_page])
    chosen.then(None, js=SHOW_THE_OPENED)


def _found(query: str, result: Result, shown: str) -> tuple[MarkedText, MarkedText]:
    """The claim as its row shows it, and an excerpt of the matching words that are not in that."""
    return marked(shown, terms_of(query)), excerpt_of(result, query, shown)
