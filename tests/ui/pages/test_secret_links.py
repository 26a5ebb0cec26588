from playwright.sync_api import expect

from engine.domain.claims import Claim


def test_links_work_in_a_browser_that_has_shown_the_secret(page, served, address):
    link = f"{address}/?check={served.checks.check(Claim('It rained.')).check_id}"
    assert "token" not in page.url
    stranger = page.context.browser.new_page()
    stranger.goto(link)
    stranger.get_by_label("Secret").fill(served.secret.read())
    stranger.keyboard.press("Enter")
    page.goto(link)
    for tab in (page, stranger):
        expect(tab.locator("#past-result .claim")).to_have_text("It rained.")
