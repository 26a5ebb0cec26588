"""What the person and the terminal see when the server fails, stops or starts again."""

import signal

import pytest
from playwright.sync_api import expect
from sqlalchemy import update

from storage.library.details import Details
from storage.tables import trails
from tests.ui.filling import upload
from tests.ui.pages.browsing import check, choose, open_tab, visit
from ui.services.log import FILE_NAME, UNEXPECTED

CLAIM = "The Zanzibar dock has two cranes."


def printed(tmp_path):
    """What the server printed, but for its greeting."""
    lines = (tmp_path / "terminal.txt").read_text().splitlines()
    return [line for line in lines if not line.startswith(("The desk is at", "Press Ctrl+C"))]


def stop(server, how):
    server.send_signal(how)
    return server.wait(60)


def spoil_trails(desk, **columns):
    with desk.database.transaction() as connection:
        connection.execute(update(trails).values(**columns))


def test_an_unexpected_error_is_logged_without_the_users_text(blank_page, desk, serve, tmp_path):
    """Each damaged trail raises a ValidationError, whose message quotes the claim."""
    page, result = blank_page, blank_page.locator("#result")
    with serve() as (address, _):
        visit(page, address, desk.secret.read())
        expect(check(page, CLAIM).locator("h2")).to_be_visible()
        spoil_trails(desk, asked={"claim": CLAIM})
        result.get_by_role("button", name="Check again").click()
        expect(result.get_by_role("alert")).to_have_text(UNEXPECTED)
        expect(result.locator(".claim")).to_have_text(CLAIM)

        spoil_trails(desk, result={"claim": CLAIM})
        expect(check(page, CLAIM).locator("h2")).to_have_count(0)
        expect(result.get_by_role("alert")).to_have_text(UNEXPECTED)
        open_tab(page, "History")
        expect(page.locator(".toast-body")).to_contain_text(UNEXPECTED)

    log = (tmp_path / "home" / FILE_NAME).read_text()
    assert "ValidationError" in log
    assert all(f", in {handler}\n" in log for handler in ("_act", "work", "listing"))
    assert "Zanzibar" not in log
    assert printed(tmp_path) == []


@pytest.mark.posix
def test_an_open_page_outlasts_a_stop_and_a_start(blank_page, desk, serve, tmp_path):
    upload(desk, "dock.txt", CLAIM, Details(collection="Harbour"))
    page, result = blank_page, blank_page.locator("#result")
    section = page.get_by_role("button", name="Evidence, speaker")
    claim = page.get_by_label("Claim", exact=True)
    button = page.get_by_role("button", name="Check", exact=True)
    with serve() as (address, server):
        visit(page, address, desk.secret.read())
        page.evaluate("window.neverReloaded = true")
        choose(page, "Search in", "Harbour")
        section.click()
        page.get_by_label("Speaker", exact=True).fill("Mia Voss")
        section.click()
        expect(check(page, "It snowed.")).to_contain_text("Claimed by Mia Voss")
        claim.fill(CLAIM)
        stop(server, signal.SIGINT)
    button.click()
    expect(page.locator(".toast-body")).to_contain_text("The desk did not answer")

    with serve() as (_, server):
        expect(claim).to_have_value(CLAIM)
        button.click()
        expect(result.locator("h2")).to_contain_text("Supported", timeout=180_000)
        expect(result).to_contain_text("speaker and date of your last claim were not used")
        assert desk.history.asked(desk.history.search()[0].check_id).collection == "Harbour"
        result.get_by_role("button", name="Check again").click()
        expect(result.locator(".changes")).to_contain_text("The verdict is the same")
        assert page.evaluate("window.neverReloaded")
        page.reload()
        expect(claim).to_have_value(CLAIM)
        assert stop(server, signal.SIGTERM) == 0
    assert printed(tmp_path) == []
    assert not (tmp_path / "home" / FILE_NAME).exists()
