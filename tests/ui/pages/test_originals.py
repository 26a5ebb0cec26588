from pathlib import Path

from playwright.sync_api import expect

from engine.ingest.files import File
from tests.ui.api.pdf_files import pdf_of
from tests.ui.pages.browsing import check

FINES = "Quarle issued 90 parking fines in May."


def test_a_quote_opens_in_a_new_tab_at_its_place_in_the_pdf(page, served):
    data = pdf_of(["The council met on Monday.", FINES, "Nothing else was decided."])
    served.library.add_files([File("minutes.pdf", data)])
    result = check(page, FINES)
    with page.context.expect_page() as opened:
        result.get_by_role("link", name="See it in the original").first.click()
    viewer = opened.value
    viewer.wait_for_load_state()
    expect(viewer.locator("rect#quote")).to_be_in_viewport()
    assert viewer.locator("img").evaluate("(image) => image.naturalWidth") > 1500
    viewer.get_by_role("spinbutton").fill("3")
    viewer.keyboard.press("Enter")
    expect(viewer.locator(".block")).to_have_text("Nothing else was decided.")
    viewer.get_by_role("link", name="Back to the quote").click()
    expect(viewer.locator("mark")).to_have_text(FINES)
    with viewer.expect_download() as saving:
        viewer.get_by_role("link", name="Download").click()
    saved = saving.value
    assert (saved.suggested_filename, Path(saved.path()).read_bytes()) == ("minutes.pdf", data)


def test_a_long_given_sheet_shows_progress_and_opens_at_its_row(page):
    rows = [f"Ward {n},Library,{n} loans were made in the year" for n in range(300)]
    sheet = "\n".join(["Place,Service,Record", *rows[:150], f"Quarle,Parking,{FINES}", *rows[150:]])
    upload = {"name": "wards.csv", "mimeType": "text/csv", "buffer": sheet.encode()}
    page.locator("#given input[type=file]").set_input_files(upload)
    expect(page.locator("#given")).to_contain_text("KB")
    result = check(page, FINES)
    expect(result).to_contain_text("words that you gave")
    with page.context.expect_page() as opened:
        result.get_by_role("link", name="See it in the original").first.click()
    for shown in (opened.value.locator("mark", has_text=FINES), opened.value.locator("thead")):
        expect(shown).to_be_in_viewport()
