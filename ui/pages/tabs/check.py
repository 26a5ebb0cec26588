"""The Check tab."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import gradio as gr

from engine.progress import Watch
from engine.readers.claims import given_evidence
from engine.readers.fields import clean_text, parse_date
from engine.sources.choices import WIKIPEDIA
from engine.types import Claim, Part, Passage, ReasonerChoice
from ui.desk import Desk
from ui.pages.panel import (
    BRING_INTO_VIEW,
    WHOLE_LIBRARY,
    caller,
    collections,
    listen,
    panel,
    streamed,
    text_box,
    uploaded,
)
from ui.pages.render import message, render
from ui.pages.results import ResultPanel
from ui.samples import sample_claims, sample_documents
from ui.work.intake import add_documents, read_given
from ui.work.library import remove_documents

REASONERS = [("Automatic", "auto"), ("Graph attention (m-GAT)", "gat"), ("Bottleneck (VIB)", "vib")]
WAITING = "The verdict will appear here, with the passages behind it."
NOT_USED = (
    "The evidence, speaker and date of your last claim were not used. "
    "Open their section to use them for this one."
)
# Hands a pasted picture to the upload box of the tab that is open.
PASTE = """() => document.addEventListener('paste', (event) => {
  const open = [...document.querySelectorAll('.takes-pastes')].find((box) => box.offsetParent);
  const input = open?.querySelector('input[type=file]');
  if (!input || !event.clipboardData.files.length || event.clipboardData.getData('text')) return;
  const pasted = new DataTransfer();
  for (const file of event.clipboardData.files) {
    const name = file.name.replace(/^image\\./, `pasted-${Date.now()}.`);
    pasted.items.add(new File([file], name, {type: file.type}));
  }
  input.files = pasted.files;
  input.dispatchEvent(new Event('change', {bubbles: true}));
  event.preventDefault();
})"""


@dataclass
class OptionalSection:
    """The section for evidence, speaker and date, which must not decide a claim unseen."""

    is_open: bool = False
    used_for: str | None = None

    def close(self) -> None:
        self.is_open = False

    def applies_to(self, claim: str) -> bool:
        """While it is closed, what it holds belongs to the claim that it was first used for."""
        return self.is_open or self.used_for in (None, claim)


def _watching(show: Callable[[str], None]) -> Watch:
    def watch(parts: Sequence[Part], passages: Sequence[Passage]) -> None:
        show(render("underway", parts=parts[1:] or parts, passages=passages))

    return watch


def check_tab(desk: Desk, page: gr.Blocks, tab: gr.Tab) -> None:
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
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
                    info="With evidence, the claim is judged on that alone.",
                    placeholder="Paste the text that should settle it",
                    lines=4,
                )
                also = gr.Checkbox(label="Search the library as well")
                with gr.Row():
                    speaker = text_box(label="Speaker", placeholder="Who said it", min_width=120)
                    date = text_box(
                        label="Date of the claim", placeholder="YYYY-MM-DD", min_width=120
                    )
                earlier = gr.Checkbox(label="Leave out evidence published after that date")
                reasoner = gr.Radio(REASONERS, value="auto", label="Reasoner")
            collection = gr.Dropdown([WHOLE_LIBRARY], value="", label="Search in", visible=False)
            button = gr.Button("Check", variant="primary")
            offers = panel(name="samples")
        with gr.Column(scale=3, min_width=300):
            result = ResultPanel(desk, tab, "result", WAITING)

    optional, blanks = (
        gr.State(OptionalSection()),
        {evidence: "", speaker: "", date: "", also: False, earlier: False},
    )

    def offer(request: gr.Request) -> str:
        return render(
            "offers",
            claims=sample_claims(),
            samples=len(desk.shelf.ids(sample=True)),
            is_empty=not desk.shelf.count(),
            online=desk.sources.choices().switched_on,
            person=caller(request),
        )

    def check(form: dict[Any, Any], request: gr.Request) -> Iterator[str]:
        by, remark = caller(request), ""
        if any(form[field] for field in blanks) and not form[optional].applies_to(form[claim]):
            form, remark = form | blanks, message(NOT_USED)

        def work(show: Callable[[str], None]) -> str:
            show(message("Checking…"))
            read = read_given(desk, uploaded(form[files]))
            given = [given_evidence(1, form[evidence])] if form[evidence].strip() else []
            asked = Claim(
                clean_text(form[claim]).strip(),
                (*given, *read.documents),
                clean_text(form[speaker]).strip(),
                parse_date(form[date]),
                form[also],
                tuple(read.pictures),
                form[collection] or "",
                form[earlier],
                unread=tuple(read.problems),
            )
            checked = desk.check(asked, ReasonerChoice(form[reasoner]), by, _watching(show))
            if not remark:
                form[optional].used_for = form[claim]
            return remark + result.html(checked, by)

        yield from streamed(work)

    def take_offer(
        choice: str, request: gr.Request, event: gr.EventData
    ) -> Iterator[tuple[object, str, str]]:
        by = caller(request)

        def work(show: Callable[[str], None]) -> str:
            if event.action == "wikipedia":
                desk.sources.choose(by, wiki=WIKIPEDIA)
                return message("Wikipedia is on. You can switch it off under Sources.")
            if event.action == "remove":
                remove_documents(desk, desk.shelf.ids(sample=True), by)
                return message("The samples are gone from the library.")
            show(message("Checking…"))
            add_documents(desk, sample_documents())
            checked = desk.check(Claim(event.value), ReasonerChoice(choice), by, _watching(show))
            return result.html(checked, by)

        for html in streamed(work):
            yield event.value or gr.skip(), offer(request), html

    form = {claim, evidence, files, also, speaker, date, earlier, collection, reasoner, optional}
    for done in (
        listen([button.click, claim.submit], check, form, result.view),
        listen([offers.click], take_offer, reasoner, [claim, offers, result.view]),
    ):
        done.then(None, js=BRING_INTO_VIEW % "result")
    listen([page.load, tab.select], offer, None, offers)
    listen([page.load, tab.select], partial(collections, desk, hides=True), None, collection)
    listen([section.expand], lambda: OptionalSection(is_open=True), None, optional)
    listen([section.collapse], OptionalSection.close, optional, None)
    page.load(None, js=PASTE)
