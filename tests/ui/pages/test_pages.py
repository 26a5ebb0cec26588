import base64
import shutil

import httpx
import pytest
from playwright.sync_api import expect

from benchmarks.screenshots import post, saved
from engine.domain.verdicts import Verdict
from storage.accounts import OWNER
from storage.library.details import Details
from tests.ui.filling import flag_by_a_house_rule, in_house_jargon, upload
from tests.ui.pages.browsing import HOSTILE, PASSWORD, check, choose, open_tab, press, sign_in
from training.retraining.gate import Compared, desk_tests
from training.retraining.report import report_of


def test_samples_come_in_one_click_and_go_in_one(page):
    page.get_by_role("button", name="opened in 1934 and has 12 lanes").click()
    result = page.locator("#result")
    expect(result.locator("h2")).to_contain_text("Refuted")
    expect(result.locator(".part.supported h3")).to_contain_text("opened in 1934")
    expect(result.locator(".part.refuted h3")).to_contain_text("12 lanes")
    quote = result.locator(".quote.refutes").first
    expect(quote).to_contain_text("Sample")
    quote.get_by_text("See it in context").click()
    expect(quote.locator("mark")).to_be_visible()

    page.get_by_role("button", name="Remove the samples").click()
    expect(result).to_contain_text("samples are gone")
    expect(check(page, "The Marrowby lido opened in 1934.")).to_contain_text("What to do next")


def test_from_an_upload_to_a_verdict_and_the_history(page, tmp_path):
    expect(check(page, " ").get_by_role("alert")).to_contain_text("The claim is empty")
    (report := tmp_path / "port.md").write_text("# Port report\n\nThe Quarle dock has two cranes.")
    open_tab(page, "Library")
    page.locator("#uploads input[type=file]").set_input_files(report)
    expect(page.locator("#uploads .file-preview")).to_be_visible()
    page.get_by_role("button", name="Add to the library").click()
    expect(page.locator("#documents")).to_contain_text("Port report")
    expect(check(page, "The Quarle dock has two cranes.").locator("h2")).to_contain_text(
        "Supported"
    )

    open_tab(page, "Library")
    page.on("dialog", lambda dialog: dialog.accept())
    document = page.locator(".document", has_text="Port report")
    document.get_by_text("Edit or remove").click()
    document.get_by_label("Trust").select_option("primary")
    document.get_by_role("button", name="Save").click()
    expect(document).to_contain_text("Primary source")
    document.get_by_text("Edit or remove").click()
    document.get_by_role("button", name="Remove", exact=True).click()
    expect(page.locator(".document", has_text="Port report")).to_have_count(0)

    open_tab(page, "History")
    page.get_by_label("Search past checks").fill("quarle cranes")
    expect(page.locator("#checks button.row")).to_have_count(1)
    page.locator("#checks button.row").click()
    expect(page.locator("#past-result blockquote").first).to_have_text(
        "The Quarle dock has two cranes."
    )


def test_the_review_queue_confirms_a_verdict_at_a_key(page, served):
    claims = [in_house_jargon(town, "has a full crew") for town in ("Harnby", "Harnwick")]
    ids = [served.checks.check(claim).check_id for claim in claims]
    open_tab(page, "History")
    page.get_by_label("Search past checks").fill("lifeboat")
    page.get_by_label("Review queue").check()
    expect(rows := page.locator("#checks .queued")).to_have_count(2)
    expect(rows.first).to_contain_text("has a full crew")
    press(page, rows.first.get_by_role("button", name="Confirm:"))
    expect(rows).to_have_count(1)
    page.keyboard.press("Enter")
    expect(rows).to_have_count(0)
    assert [served.history.get(check_id).flag.verdict for check_id in ids] == ["refuted"] * 2


def test_a_users_text_stays_text(page):
    page.get_by_text("Evidence, speaker and date").click()
    page.get_by_placeholder("Paste the text that should settle it").fill(f"It rained. {HOSTILE}")
    page.get_by_label("Speaker", exact=True).fill(HOSTILE)
    page.get_by_label("Bottleneck (VIB)").check()
    result = check(page, f"It rained. {HOSTILE}")
    expect(result.locator(".claim")).to_have_text(f"It rained. {HOSTILE}")
    expect(result.locator("footer")).to_contain_text("· vib ·")
    assert result.locator("img").count() == 0
    assert page.evaluate("window.hacked") is None


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Origin": "http://other.example"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_web_pages_are_turned_away(address, served, headers):
    owners = {"Authorization": f"Bearer {served.secret.read()}"}
    assert httpx.get(f"{address}/config", headers=owners, trust_env=False).status_code == 200
    assert (
        httpx.get(f"{address}/config", headers=owners | headers, trust_env=False).status_code == 403
    )


def test_from_paste_to_flag_retrain_roll_back_and_export_by_keyboard(page, served):
    def tab(name):
        press(page, page.get_by_role("tab", name=name))

    claim, result = "The Quarle lifeboat station is short of crew.", page.locator("#result")
    press(page, page.get_by_role("button", name="Evidence, speaker and date"))
    press(page, page.get_by_placeholder("Paste the text that should settle it"), "End")
    page.keyboard.insert_text("The Quarle lifeboat station is on code amber.")
    press(page, page.get_by_label("Claim", exact=True), "End")
    page.keyboard.insert_text(claim)
    page.keyboard.press("Enter")
    expect(result.locator("h2")).to_contain_text("Not enough evidence")

    press(page, result.get_by_text("The graph that the reasoner used"))
    press(page, result.locator("svg a[href*=node-0]"))
    expect(result.locator(".picked:visible blockquote")).to_contain_text("code amber")

    press(page, result.get_by_text("Correct the verdict"))
    press(page, result.get_by_role("radio", name="Not enough evidence"), "ArrowLeft")
    page.keyboard.press("ArrowLeft")
    press(page, result.get_by_label("Note"), "End")
    page.keyboard.type("Amber means that.")
    press(page, result.get_by_role("button", name="Save the flag"))
    expect(result.locator("h2")).to_contain_text("Supported")
    expect(result.locator("header")).to_contain_text("corrected the model's verdict")

    taught, *_ = flag_by_a_house_rule(served, 12)
    tab("Model")
    press(page, page.get_by_role("button", name="Retrain"))
    expect(page.locator("#retraining")).to_contain_text("Reading your checks again")
    press(page, page.get_by_role("button", name="Cancel"))
    expect(page.locator("#retraining")).to_contain_text("Retraining was cancelled")

    # A whole retraining takes minutes, and has its own test.
    with served.versions.drafting() as draft:
        right = taught.model_copy(update={"verdict": Verdict.SUPPORTED})
        compared = [Compared(Verdict.SUPPORTED, taught, right, check_id=taught.check_id)]
        report = report_of([], desk_tests(compared), compared, [], "base")
        served.versions.keep(shutil.copytree(served.versions.base.folder, draft / "new"), report)
    tab("Check")
    tab("Model")
    expect(page.locator(".change")).to_contain_text("Better at seeing that the evidence supports")
    expect(page.locator(".version a.row")).to_contain_text(taught.claim)
    press(page, page.get_by_role("button", name="Use v1"))
    expect(page.locator(".version").first).to_contain_text("In use")
    press(page, page.get_by_role("button", name="Use base"))
    expect(page.locator(".version").last).to_contain_text("In use")

    tab("Check")
    with page.expect_download() as download:
        press(page, result.get_by_role("link", name="Report for an editor"))
    assert "Amber means that." in download.value.path().read_text(encoding="utf-8")
    press(page, result.get_by_role("link", name="Link to this check"))
    expect(page.locator("#past-result .claim")).to_have_text(claim)


def test_a_pasted_picture_is_quoted_and_a_passage_can_be_left_out(page):
    page.evaluate(
        """(data) => {
          const clipboardData = new DataTransfer();
          const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
          clipboardData.items.add(new File([bytes], 'image.png', {type: 'image/png'}));
          document.dispatchEvent(new ClipboardEvent('paste', {clipboardData}));
        }""",
        base64.b64encode(saved(post()).data).decode(),
    )
    expect(page.locator("#given .file-preview")).to_contain_text("pasted-")
    result = check(page, "Fares will rise to 5.80.")
    expect(result.locator("h2")).to_contain_text("Refuted")
    expect(result.locator(".marked .box").first).to_be_visible()
    result.get_by_role("button", name="Leave out").first.click()
    expect(result.locator(".changes")).to_contain_text("changed from Refuted")


def test_wikipedia_is_offered_in_one_click_and_switched_off_in_one(page, served):
    offer = page.locator("#samples")
    expect(offer).to_contain_text("go to en.wikipedia.org")
    offer.get_by_role("button", name="Use Wikipedia").click()
    try:
        expect(offer).to_contain_text("is also sent to https://en.wikipedia.org")
        open_tab(page, "Sources")
        page.get_by_role("button", name="Switch off").click()
        expect(page.locator("#sources")).not_to_contain_text("Switch off")
        assert served.sources.choices().switched_on == {}
    finally:
        served.sources.choose(OWNER, wiki="")  # No later check may go to the real one.


def test_a_reporter_signs_in_and_cannot_do_what_only_an_admin_may(page, served, address):
    served.accounts.put("reporter", PASSWORD, is_admin=False)
    try:
        sign_in(page, f"{address}/?tab=check", "reporter")
        expect(page.locator("#samples button.row").first).to_be_visible()
        result = check(page, "It snowed.")
        expect(result.locator("footer")).to_contain_text("by reporter")
        result.get_by_role("button", name="Check again").evaluate(
            "button => button.dataset.action = 'delete'"
        )
        result.get_by_role("button", name="Check again").click()
        expect(result.get_by_role("alert")).to_contain_text("Only an admin")
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_label("Password")).to_be_visible()
        page.go_back()
        expect(page.get_by_label("Password")).to_be_visible()
        assert "It snowed" not in page.content()
    finally:
        served.accounts.remove("reporter")


def test_a_chosen_collection_is_searched_beside_pasted_evidence(page, served):
    claim = "The Ostrey ferry carries 40 cars."
    (chosen,) = upload(served, "ferry.txt", claim, Details(collection="Ferries")).documents
    (other,) = upload(served, "gossip.txt", "The Ostrey ferry carries 90 cars.").documents
    page.reload()
    page.get_by_role("button", name="Evidence, speaker and date").click()
    page.get_by_placeholder("Paste the text that should settle it").fill("The Ostrey ferry is red.")
    choose(page, "Search in", "Ferries")
    result = check(page, claim)
    expect(result.locator("h2")).to_contain_text("Supported")
    expect(result.locator(".quote.supports").first).to_contain_text("carries 40 cars")
    stored = served.history.get(served.history.search()[0].check_id)
    assert {quote.doc_id for quote in stored.evidence} == {"given-1", chosen.id}

    served.library.remove([chosen.id, other.id], OWNER)
    open_tab(page, "History")
    expect(check(page, "The Ostrey ferry is red.").locator("footer")).to_contain_text(
        "of the given evidence alone"
    )


def test_a_chosen_collection_that_is_emptied_gives_way_to_the_whole_library(page, served):
    (only,) = upload(served, "tides.txt", "Tides are high.", Details(collection="Tides")).documents
    page.reload()
    choose(page, "Search in", "Tides")
    open_tab(page, "Library")
    choose(page, "In", "Tides")
    page.on("dialog", lambda dialog: dialog.accept())
    document = page.locator(".document", has_text="tides.txt")
    document.get_by_text("Edit or remove").click()
    document.get_by_role("button", name="Remove", exact=True).click()
    expect(page.get_by_label("In", exact=True)).to_have_value("The whole library")
    page.get_by_label("Search the library", exact=True).fill("tides")
    expect(check(page, "Tides are high.").locator("h2")).to_contain_text("Not enough evidence")
    expect(page.locator(".toast-body")).to_have_count(0)
    assert only.id not in served.documents.ids()
