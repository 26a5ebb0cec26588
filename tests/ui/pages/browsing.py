"""Steps that several tests of the pages take."""

from playwright.sync_api import expect


def visit(page, address, secret):
    page.goto(f"{address}/?token={secret}")
    expect(page.locator("#samples button.row").first).to_be_visible()


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    # Gradio builds a tab when it is first opened, and resets its fields.
    page.wait_for_timeout(500)


def check(page, claim):
    open_tab(page, "Check")
    page.get_by_label("Claim", exact=True).fill(claim)
    page.get_by_role("button", name="Check", exact=True).click()
    return page.locator("#result")


def choose(page, label, option):
    page.get_by_label(label, exact=True).click()
    page.get_by_role("option", name=option).click()
