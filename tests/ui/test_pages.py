import os
import re
import shutil
import subprocess

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from run import BROWSERS

HOSTILE = '<img src=x onerror="window.hacked=1"> ${window.hacked=1} {{7*7}}'


@pytest.fixture(scope="module")
def address(loaded, program, tmp_path_factory):
    environment = os.environ | {"FACTDESK_HOME": str(tmp_path_factory.mktemp("desk"))}
    command = [program, "serve", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(
                m[0] for line in server.stderr if (m := re.search(r"http://[\d.]+:\d+", line))
            )
        finally:
            server.terminate()


@pytest.fixture
def page(address):
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, BROWSERS)), None)
        )
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(address)
        expect(page.locator("#samples button.row").first).to_be_visible()
        yield page
        assert [url for url in requests if not url.startswith((address, "data:", "blob:"))] == []


def check(page, claim):
    page.get_by_role("tab", name="Check").click()
    page.get_by_label("Claim", exact=True).fill(claim)
    page.get_by_role("button", name="Check", exact=True).click()
    return page.locator("#result")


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
    (upload := tmp_path / "port.md").write_text("# Port report\n\nThe Quarle dock has two cranes.")
    page.get_by_role("tab", name="Library").click()
    page.locator("#uploads input[type=file]").set_input_files(upload)
    expect(page.locator("#uploads .file-preview")).to_be_visible()
    page.get_by_role("button", name="Add to the library").click()
    expect(page.locator("#documents")).to_contain_text("Port report")
    expect(check(page, "The Quarle dock has two cranes.").locator("h2")).to_contain_text(
        "Supported"
    )

    page.get_by_role("tab", name="Library").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.locator(".document", has_text="Port report").get_by_role("button", name="Remove").click()
    expect(page.locator("#documents")).not_to_contain_text("Port report")

    page.get_by_role("tab", name="History").click()
    page.get_by_label("Search past checks").fill("quarle cranes")
    expect(page.locator("#checks button.row")).to_have_count(1)
    page.locator("#checks button.row").click()
    expect(page.locator("#past-result blockquote").first).to_have_text(
        "The Quarle dock has two cranes."
    )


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
    "headers", [{"Host": "rebound.example"}, {"Origin": "http://other.example"}]
)
def test_other_web_pages_are_turned_away(address, headers):
    assert httpx.get(f"{address}/config", trust_env=False).status_code == 200
    assert httpx.get(f"{address}/config", headers=headers, trust_env=False).status_code == 403
