import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.servers import desk_server
from engine.domain.settings import Settings
from run import BROWSERS
from tests.ui.pages.browsing import visit


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("desk")


@pytest.fixture(scope="module")
def served(build, home):
    """The services on the server's data, as a colleague would have them."""
    yield (desk := build(Settings(home=home)))
    desk.database.close()


@pytest.fixture(scope="module")
def address(served, home):
    with desk_server(home) as (address, _):
        yield address


@pytest.fixture
def blank_page():
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, BROWSERS)), None)
        )
        (page := browser.new_page()).set_default_timeout(60_000)
        yield page


@pytest.fixture
def page(blank_page, address, served):
    """The desk, open on its Check tab. It must ask no other host for anything."""
    requests = []
    blank_page.on("request", lambda request: requests.append(request.url))
    visit(blank_page, address, served.secret.read())
    yield blank_page
    assert [url for url in requests if not url.startswith((address, "data:", "blob:"))] == []
