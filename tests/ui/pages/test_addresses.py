"""The address names what is open, so a reload, Back and a link all show it again."""

import re

from playwright.sync_api import expect

from engine.domain.claims import Claim
from tests.ui.pages.browsing import button, check, open_tab


def test_a_reload_and_back_show_the_tab_and_the_check_that_were_open(page, served):
    expect(check(page, "It hailed.").locator(".claim")).to_have_text("It hailed.")
    expect(page).to_have_url(re.compile(f"tab=check&check={served.history.search()[0].check_id}"))
    expect(check(page, "It thawed.").locator(".claim")).to_have_text("It thawed.")
    open_tab(page, "Library")
    page.reload()
    expect(button(page, "Add to the library")).to_be_visible()
    page.go_back()
    expect(page.locator("#result .claim")).to_have_text("It thawed.")
    page.go_back()
    expect(page.locator("#result .claim")).to_have_text("It hailed.")


def test_on_a_phone_a_link_to_a_check_opens_at_the_check(page, served, address):
    checks = [served.checks.check(Claim(f"It rained on {day} days.")) for day in range(2, 17)]
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(f"{address}/?check={checks[0].check_id}")
    expect(page.locator("#checks button.row")).to_have_count(15)
    expect(page.locator("#past-result .verdict")).to_be_in_viewport()


def test_a_sheet_is_cancelled_reloaded_taken_up_again_and_downloaded(page, served):
    rows = [f"The dock has {n} cranes.,The dock has {n} cranes." for n in range(2, 22)]
    sheet = "\n".join(["Claim,Evidence", *rows]).encode()
    open_tab(page, "Sheet")
    upload = {"name": "claims.csv", "mimeType": "text/csv", "buffer": sheet}
    page.locator("#claims-sheet input[type=file]").set_input_files(upload)
    expect(page.locator("#claims-sheet .file-preview")).to_be_visible()
    button(page, "Check every row").click()
    button(shown := page.locator("#sheet"), "Cancel").click()
    expect(shown).to_contain_text("The rest were stopped")
    page.reload()
    button(shown, "Check the rest").click()
    expect(shown).to_contain_text("Checked 20 of 20 rows")
    with page.expect_download() as download:
        page.get_by_role("link", name="claims-checked.csv").click()
    assert download.value.path().read_text(encoding="utf-8").count('"supported"') >= 20
    shown.get_by_role("link", name="The dock has 2 cranes.").click()
    page.locator("#past-result").get_by_text("Correct the verdict").click()
    page.get_by_role("radio", name="Refuted").check()
    button(page, "Save the flag").click()
    expect(page.locator("#past-result h2")).to_contain_text("Refuted")
    page.go_back()
    expect(shown.locator(".badge").first).to_contain_text("Refuted")
    page.get_by_role("link", name="All sheets").click()
    expect(shown.locator("a.row")).to_contain_text("20 of 20 rows checked")
