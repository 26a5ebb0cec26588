"""The Check tab."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import gradio as gr

from engine.domain.documents import Passage
from engine.domain.verdicts import ReasonerChoice
from engine.ingest.requests import CheckRequest, build_claim
from engine.sources.choices import WIKIPEDIA
from storage.accounts import Person
from ui.pages.panel import (
    BRING_INTO_VIEW,
    caller,
    collections,
    columns,
    date_box,
    keep_typed,
    listen,
    panel,
    reporting,
    streamed,
    text_box,
    uploaded,
)
from ui.pages.results import ResultPanel
from ui.samples import sample_claims, sample_documents
from ui.services.bundle import Services
from ui.views.render import message, progress, render

REASONERS = [("Automatic", "auto"), ("Graph attention (m-GAT)", "gat"), ("Bottleneck (VIB)", "vib")]
WAITING = "The verdict will appear here, with the passages behind it."
NOT_USED = (
    "The evidence, speaker and date of your last claim were not used. "
    "Open their section to use them for this one."
)


def check_tab(services: Services, page: gr.Blocks, tab: gr.Tab) -> None:
    """Builds the tab, which checks one claim and offers the samples."""
    left, right = columns()
    with left:
        claim = text_box(
            label="Claim",
            placeholder="Paste the statement to check",
            max_lines=8,
            elem_id="claim",
            autofocus=True,
        )
        files = gr.File(
            label="Pictures or files to judge it on (optional). You can paste a picture.",
            file_count="multiple",
            elem_id="given",
            elem_classes=["takes-pastes", "low"],
        )
        with gr.Accordion("Evidence, speaker and date (optional)", open=False) as section:
            evidence = text_box(
                label="Evidence",
                info="Used alone, unless you choose a collection or tick the box below.",
                placeholder="Paste the text that should settle it",
                lines=4,
            )
            also = gr.Checkbox(label="Search the library as well")
            with gr.Row():
                speaker = text_box(label="Speaker", placeholder="Who said it", min_width=120)
                date = date_box("Date of the claim")
            earlier = gr.Checkbox(label="Leave out evidence published after that date")
            reasoner = gr.Radio(REASONERS, value="auto", label="Reasoner")
        collection = collections(services, "", hides=True, value="", label="Search in")
        button = gr.Button("Check", variant="primary")
        offers = panel(name="samples")
    with right:
        result = ResultPanel(services, tab, "result", WAITING)

    # The section must not decide a claim unseen. While it is closed, what it holds belongs to the
    # claim that it was used for. The browser keeps that, since a gr.State ends with the server.
    is_open, used_for = gr.Checkbox(visible=False), text_box(visible=False)
    blanks = {evidence: "", speaker: "", date: "", also: False, earlier: False}

    def run(asked: CheckRequest, choice: str, by: Person, show: Callable[[str], None]) -> str:
        checks = services.checks
        if asked.files:
            show(progress(f"Reading {', '.join(file.name for file in asked.files)}", 0, 1))
        given = build_claim(asked, checks.ocr_context._replace(report=reporting(show)))
        words = sum(len(document.text.split()) for document in given.evidence)

        def watch(statements: Sequence[str], passages: Sequence[Passage]) -> None:
            parts = statements[1:] or statements
            show(render("underway", statements=parts, passages=passages, words=words))

        if asked.files:
            watch((), ())
        return result.html(checks.check(given, ReasonerChoice(choice), by, watch), by)

    def offer(request: gr.Request) -> str:
        return render(
            "offers",
            claims=sample_claims(),
            samples=len(services.documents.ids(sample=True)),
            is_empty=not services.documents.count(),
            online=services.sources.choices().switched_on,
            person=caller(request),
        )

    def check(form: dict[Any, Any], request: gr.Request) -> Iterator[tuple[str, object]]:
        remark, used = "", gr.skip()
        applies = form[is_open] or form[used_for] in ("", form[claim])
        if not applies and any(form[field] for field in blanks):
            form, remark = form | blanks, message(NOT_USED)

        def work(show: Callable[[str], None]) -> str:
            nonlocal used
            show(message("Checking…"))
            asked = CheckRequest(
                form[claim],
                evidence=[form[evidence]] if form[evidence].strip() else [],
                files=list(uploaded(form[files])),
                speaker=form[speaker],
                date=form[date],
                library=form[also],
                collection=form[collection] or "",
                only_earlier=form[earlier],
            )
            html = run(asked, form[reasoner], caller(request), show)
            if not remark:
                used = form[claim]
            return remark + html

        for html in streamed(work):
            yield html, used

    def take_offer(
        choice: str, request: gr.Request, event: gr.EventData
    ) -> Iterator[tuple[object, str, str]]:
        by = caller(request)

        def work(show: Callable[[str], None]) -> str:
            if event.action == "wikipedia":
                services.sources.choose(by, wiki=WIKIPEDIA)
                return message("Wikipedia is on. You can switch it off under Sources.")
            if event.action == "remove":
                services.library.remove(services.documents.ids(sample=True), by)
                return message("The samples are gone from the library.")
            show(message("Checking…"))
            services.library.add_documents(sample_documents())
            return run(CheckRequest(event.value), choice, by, show)

        for html in streamed(work):
            yield event.value or gr.skip(), offer(request), html

    form = {claim, files, collection, reasoner, is_open, used_for, *blanks}
    for done in (
        listen([button.click, claim.submit], check, form, [result.view, used_for]),
        listen([offers.click], take_offer, reasoner, [claim, offers, result.view]),
    ):
        done.then(None, js=BRING_INTO_VIEW % "result")
    listen([page.load, tab.select], offer, None, offers)
    refresh = partial(collections, services, hides=True)
    listen([page.load, tab.select], refresh, collection, collection)
    section.expand(None, None, [is_open, used_for], js="() => [true, '']")
    section.collapse(None, None, is_open, js="() => false")
    keep_typed(page, claim, "claim")
