"""The Check page."""

from collections.abc import Iterator

import gradio as gr

from engine.errors import FactdeskError
from engine.readers.claims import given_evidence
from engine.readers.documents import SUFFIXES, read_all
from engine.readers.fields import clean_text, parse_date
from engine.types import Claim, ReasonerChoice
from ui.desk import Desk
from ui.pages.panel import BRING_INTO_VIEW, listen, panel, text_box
from ui.pages.render import message, render, render_result
from ui.samples import sample_claims, sample_documents

REASONERS = [("Automatic", "auto"), ("Graph attention (m-GAT)", "gat"), ("Bottleneck (VIB)", "vib")]
WAITING = "The verdict will appear here, with the passages behind it."


def check_page(desk: Desk, page: gr.Blocks, tab: gr.Tab) -> None:
    with gr.Row():
        with gr.Column(scale=2, min_width=300):
            claim = text_box(
                label="Claim",
                placeholder="Paste the statement to check",
                max_lines=8,
                elem_id="claim",
                autofocus=True,
            )
            with gr.Accordion("Evidence, speaker and date (optional)", open=False):
                evidence = text_box(
                    label="Evidence",
                    info="With evidence, the claim is judged on that alone.",
                    placeholder="Paste the text that should settle it",
                    lines=4,
                )
                files = gr.File(
                    label="Evidence files",
                    file_count="multiple",
                    file_types=list(SUFFIXES),
                    height=120,
                )
                also = gr.Checkbox(label="Search the library as well")
                with gr.Row():
                    speaker = text_box(label="Speaker", placeholder="Who said it", min_width=120)
                    date = text_box(
                        label="Date of the claim", placeholder="YYYY-MM-DD", min_width=120
                    )
                reasoner = gr.Radio(REASONERS, value="auto", label="Reasoner")
            button = gr.Button("Check", variant="primary")
            samples = panel(name="samples")
        with gr.Column(scale=3, min_width=300):
            result = panel(message(WAITING), "result")

    def offer() -> str:
        return render("samples", claims=sample_claims(), loaded=desk.shelf.count(samples=True))

    def check(
        text: str,
        pasted: str,
        paths: list[str] | None,
        library: bool,
        who: str,
        when: str,
        choice: str,
    ) -> Iterator[str]:
        try:
            documents, problems = read_all(paths or [], uploads=True)
            if problems:
                raise FactdeskError(problems[0])
            given = [given_evidence(1, pasted)] if pasted.strip() else []
            asked = Claim(
                clean_text(text).strip(),
                (*given, *documents),
                clean_text(who).strip(),
                parse_date(when),
                library,
            )
            yield message("Checking…")
            yield render_result(desk.check(asked, ReasonerChoice(choice)))
        except FactdeskError as error:
            yield message(error, problem=True)

    def use_samples(choice: str, event: gr.EventData) -> Iterator[tuple[object, str, str]]:
        if event.action == "remove":
            desk.shelf.remove_samples()
            yield gr.skip(), offer(), message("The samples are gone from the library.")
            return
        yield event.value, offer(), message("Checking…")
        try:
            desk.add(sample_documents())
            shown = render_result(desk.check(Claim(event.value), ReasonerChoice(choice)))
        except FactdeskError as error:
            shown = message(error, problem=True)
        yield gr.skip(), offer(), shown

    form = [claim, evidence, files, also, speaker, date, reasoner]
    for done in (
        listen([button.click, claim.submit], check, form, result),
        listen([samples.click], use_samples, reasoner, [claim, samples, result]),
    ):
        done.then(None, js=BRING_INTO_VIEW % "result")
    listen([page.load, tab.select], offer, None, samples)
