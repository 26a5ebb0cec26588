"""The Library and History pages: speakers, notes, searching, and files that are read again."""

import pytest
from playwright.sync_api import expect

from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.verdicts import Verdict
from storage.accounts import OWNER
from tests.making import mail_with, write
from tests.storage.folders import old_folder
from tests.ui.filling import upload
from tests.ui.pages.browsing import open_tab


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return old_folder(tmp_path_factory.mktemp("desk") / "old", "0003-tables")


def test_the_desk_reads_an_older_library_again_behind_its_pages(page):
    open_tab(page, "Library")
    listed = page.locator("#documents")
    expect(listed).to_contain_text("Fines by town")
    for _ in range(240):
        if not listed.get_by_role("button", name="Refresh").count():
            break
        open_tab(page, "Check")
        open_tab(page, "Library")
    expect(listed.locator(".document", has_text="lido.rtf")).to_contain_text(
        "attached to notes.eml"
    )


def test_a_speech_gets_its_speaker_and_a_search_marks_its_words(page, tmp_path):
    speech = write(tmp_path / "remarks.txt", "Thank you. " * 40 + "Anne’s <b>café</b> was\nsold.")
    open_tab(page, "Library")
    page.locator("#uploads input[type=file]").set_input_files(speech)
    expect(page.locator("#uploads")).to_contain_text("remarks")
    page.get_by_role("textbox", name="Speaker, if a speech").fill("Mia Voss")
    page.get_by_role("button", name="Add to the library").click()
    expect(page.locator("#added")).to_contain_text("1 document added")
    page.get_by_label("Search the library", exact=True).fill('anne\'s CAFE "was sold"')
    found = page.locator("#documents .document")
    expect(found.locator("mark")).to_have_text(["Anne’s", "café", "was sold"])
    expect(found).to_contain_text("<b>café</b>")
    expect(found).to_contain_text("spoken by Mia Voss")
    found.get_by_text("Edit or remove").click()
    found.get_by_label("Speaker, if a speech").fill("Zoë Tarn")
    found.get_by_role("button", name="Save").click()
    expect(found).to_contain_text("spoken by Zoë Tarn")
    with page.expect_popup() as opened:
        found.get_by_role("link", name="remarks", exact=True).click()
    expect(opened.value.locator("body")).to_contain_text("Anne’s")


def test_a_document_shows_what_was_not_read(page, served):
    upload(served, "plans.eml", mail_with({"plan.dwg": "Lines."}).as_bytes())
    open_tab(page, "Library")
    mail = page.locator("#documents .document", has_text="plans.eml")
    expect(mail.get_by_role("note")).to_contain_text("plan.dwg is not of a kind")


def test_the_history_marks_a_claims_words_and_shows_a_matching_note(page, served):
    evidence = (Document.plain("The lido shut.", id="given-1"),)
    result = served.checks.check(Claim("The crêperie shut.", evidence))
    served.reviews.flag(result.check_id, OWNER, Verdict.REFUTED, "The owner says <otherwise>.")
    open_tab(page, "History")
    page.get_by_label("Search past checks").fill('creperie "owner says"')
    expect(page.locator("#checks mark")).to_have_text(["crêperie", "owner says"])
    expect(page.locator("#checks .excerpt")).to_have_text("The owner says <otherwise>.")
