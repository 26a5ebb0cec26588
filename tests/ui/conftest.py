import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.servers import desk_server
from engine.settings import Settings
from run import BROWSERS
from ui.desk import Desk


@pytest.fixture(scope="module")
def served(loaded, tmp_path_factory):
    desk = Desk(Settings(home=tmp_path_factory.mktemp("desk")))
    desk.models = loaded.models
    return desk


@pytest.fixture(scope="module")
def address(served):
    with desk_server(served.home) as (address, _):
        yield address


@pytest.fixture
def page(address, served):
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, BROWSERS)), None)
        )
        page, requests = browser.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(f"{address}/?token={served.secret.read()}")
        expect(page.locator("#samples button.row").first).to_be_visible()
        yield page
        assert [url for url in requests if not url.startswith((address, "data:", "blob:"))] == []
