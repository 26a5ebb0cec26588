"""Steps that several tests of the pages take."""


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()
    page.wait_for_timeout(
        500
    )  # Gradio builds a tab when it is first opened, and resets its fields.


def check(page, claim):
    open_tab(page, "Check")
    page.get_by_label("Claim", exact=True).fill(claim)
    page.get_by_role("button", name="Check", exact=True).click()
    return page.locator("#result")
