"""What a person typed or decided survives colleagues, refusals and a lost connection."""

import pytest
from playwright.sync_api import expect

from engine.domain.claims import Claim
from engine.domain.documents import Document, Trust
from engine.domain.verdicts import Verdict
from storage.accounts import Person
from storage.library.details import Details
from tests.ui.filling import upload
from tests.ui.pages.browsing import check, open_tab
from ui.services.exports import Format

pytestmark = pytest.mark.usefixtures("no_earlier_checks")
MARIA = Person("maria", is_admin=True)
SAYS, DENIES = (
    Document.plain(f"The mill opened in {year}.", id=str(year)) for year in (1840, 1902)
)


def open_check(page, served, address, *evidence):
    check_id = served.checks.check(Claim(SAYS.text, evidence or (SAYS,))).check_id
    page.goto(f"{address}/?check={check_id}")
    (result := page.locator("#past-result")).get_by_text("Correct the verdict").click()
    return check_id, result


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_confirm_on_a_stale_page_keeps_the_correction_and_the_typed_note(page, served, address):
    check_id, result = open_check(page, served, address)
    result.get_by_label("Note").fill("Looks right to me.")
    corrected = served.reviews.flag(check_id, MARIA, Verdict.REFUTED, "It was 1841.")
    press(result, "Confirm this verdict")
    expect(result.get_by_role("alert")).to_contain_text("maria corrected it to Refuted")
    expect(result.get_by_label("Note")).to_have_value("Looks right to me.")
    expect(result.get_by_role("radio", name="Refuted")).to_be_checked()
    assert served.history.get(check_id) == corrected

    press(result, "Withdraw the flag")
    press(result, "Undo the withdrawal")
    expect(result.locator(".decisions p")).to_have_count(3)
    expect(result.locator("h2")).to_contain_text("Refuted")


def test_a_note_survives_a_refusal_a_lost_connection_and_a_reload(page, served, address):
    check_id, result = open_check(page, served, address)
    result.get_by_label("Note").fill(long := "word " * 2001)
    press(result, "Save the flag")
    expect(result.get_by_role("alert")).to_contain_text("the limit is 10,000")
    expect(result.get_by_label("Note")).to_have_value(long)

    result.get_by_label("Note").fill("The deeds agree.")
    page.context.set_offline(True)
    press(result, "Save the flag")
    expect(page.get_by_text("not saved")).to_be_visible()
    expect(result.get_by_label("Note")).to_have_value("The deeds agree.")
    page.context.set_offline(False)
    page.reload()
    expect(result.get_by_label("Note")).to_have_value("The deeds agree.")
    press(result, "Confirm this verdict")
    expect(result.locator("header .note")).to_have_text("The deeds agree.")
    assert served.history.get(check_id).flag.note == "The deeds agree."
    assert page.evaluate("Object.keys(sessionStorage).filter(key => key.includes('draft'))") == []


def test_a_rating_goes_with_the_verdict_that_it_was_for(page, served, address):
    check_id, result = open_check(page, served, address)
    result.get_by_role("radio", name="Refuted").check()
    result.get_by_label("Rating to publish").fill("False")
    press(result, "Save the flag")
    expect(result.locator("h2")).to_contain_text("Refuted")
    result.get_by_text("Correct the verdict").click()
    result.get_by_role("radio", name="Supported").check()
    expect(result.get_by_label("Rating to publish")).to_have_value("")
    press(result, "Save the flag")
    expect(result.locator("h2")).to_contain_text("Supported")
    assert "False" not in served.exports.export([check_id], Format.CLAIMREVIEW)


def test_a_passage_that_was_left_out_is_shown_and_put_back(page, served, address):
    _, result = open_check(page, served, address, SAYS, DENIES)
    press(result.locator(".quote.refutes").first, "Leave out")
    expect(result.locator("header")).to_contain_text("left out a passage that refuted")
    press(result.locator(".left-out"), "Put back")
    expect(result.locator("h2")).to_contain_text("Conflicting")


def test_the_check_tab_follows_a_correction_and_hidden_evidence_decides_nothing(page, served):
    section, result = page.get_by_role("button", name="Evidence, speaker"), page.locator("#result")
    section.click()
    page.get_by_placeholder("Paste the text that should settle it").fill("It snowed at noon.")
    page.get_by_label("Speaker", exact=True).fill("Mia Voss")
    section.click()
    expect(check(page, "It snowed.").locator("h2")).to_contain_text("Supported")
    open_tab(page, "History")
    served.reviews.flag(served.history.search()[0].check_id, MARIA, Verdict.REFUTED)
    open_tab(page, "Check")
    expect(result.locator("h2")).to_contain_text("Refuted")

    expect(check(page, "It snowed at noon.")).to_contain_text("were not used")
    latest = served.history.search()[0]
    assert (latest.speaker, latest.searched_library) == ("", True)
    section.click()
    expect(check(page, "It snowed at noon.")).to_contain_text("Claimed by Mia Voss")


def test_a_refused_library_edit_stays_open_and_undoes_nothing(page, served):
    (stored,) = upload(served, "rumour.txt", "The lido will shut.").documents
    open_tab(page, "Library")
    document = page.locator(".document", has_text="rumour.txt")
    document.get_by_text("Edit or remove").click()
    document.get_by_label("Title").fill("Lido rumour")
    document.get_by_label("Date").fill("03/04/2024")
    press(document, "Save")
    expect(document.get_by_role("alert")).to_contain_text("two ways")
    document.get_by_label("Date").fill("2024-04-03")
    served.library.edit(stored.id, Details(trust=Trust.UNRELIABLE))
    press(document, "Save")
    expect(document.get_by_role("alert")).to_contain_text("its trust is now “unreliable”")
    press(document, "Save")
    expect(document).to_contain_text("Saved rumour.txt")
    saved = served.documents.get(stored.id)
    assert (saved.title, str(saved.date), saved.trust) == (
        "Lido rumour",
        "2024-04-03",
        "unreliable",
    )


def test_a_version_is_added_brought_back_and_erased_with_its_quotes(page, served, tmp_path):
    upload(served, "dues.txt", "Harbour dues are 3 pounds.")
    check_id = served.checks.check(Claim("Harbour dues are 3 pounds.")).check_id
    (path := tmp_path / "dues.txt").write_text("Harbour dues are 4 pounds.")
    open_tab(page, "Library")
    page.on("dialog", lambda dialog: dialog.accept())
    document = page.locator(".document", has_text="dues.txt")
    document.get_by_text("Edit or remove").click()
    press(document, "Add a new version")
    expect(page.locator("#replacing")).to_contain_text("dues.txt")
    page.locator("#uploads input[type=file]").set_input_files(path)
    expect(page.locator("#uploads .file-preview")).to_be_visible()
    press(page, "Add to the library")
    expect(document).to_contain_text("4 pounds")
    expect(page.locator("#replacing")).not_to_contain_text("dues.txt")
    document.get_by_text("1 replaced version").click()
    press(document, "Bring back")
    expect(document).to_contain_text("3 pounds")
    with page.expect_download() as download:
        document.get_by_role("link", name="dues.txt").click()
    assert download.value.path().read_text() == "Harbour dues are 3 pounds."

    document.get_by_text("Edit or remove").click()
    press(document, "Remove")
    press(page, "Erase its quotes")
    expect(page.locator("#documents")).to_contain_text("Quotes were erased")
    assert served.history.get(check_id).evidence[0].erased
