"""Steps that several tests of the pages take."""

from playwright.sync_api import expect

PASSWORD = "a long test password"
HOSTILE = '<img src=x onerror="window.hacked=1"> ${window.hacked=1} {{7*7}}'


def visit(page, address, secret):
    page.goto(f"{address}/?token={secret}&tab=check")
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


def press(page, target, key="Enter"):
    """Reaches the target with Tab alone."""
    expect(target).to_be_visible()
    for _ in range(150):
        if target.evaluate("target => target === document.activeElement"):
            return page.keyboard.press(key)
        page.keyboard.press("Tab")
    raise AssertionError(f"{target} cannot be reached by keyboard")


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def sign_in(page, address, name):
    page.goto(address)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
