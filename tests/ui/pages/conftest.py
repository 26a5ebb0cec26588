import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.servers import desk_server, free_port, running
from engine.domain.settings import Settings
from run import BROWSERS
from storage.accounts import OWNER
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
def no_earlier_checks(served):
    """A correction from another test would lead a check of the same claim."""
    served.reviews.delete([result.check_id for result in served.history.search()], OWNER)


@pytest.fixture
def blank_page():
    expect.set_options(timeout=120_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=next(filter(None, map(shutil.which, BROWSERS)), None)
        )
        (page := browser.new_page()).set_default_timeout(120_000)
        yield page


@pytest.fixture
def page(blank_page, address, served):
    """The desk, open on its Check tab. It must ask no other host for anything."""
    requests = []
    blank_page.on("request", lambda request: requests.append(request.url))
    visit(blank_page, address, served.secret.read())
    yield blank_page
    assert [url for url in requests if not url.startswith((address, "data:", "blob:"))] == []


@pytest.fixture
def serve(program, desk, tmp_path):
    """Serves `desk`, always at one address, with all that it prints in terminal.txt."""
    port = free_port()

    @contextmanager
    def serve():
        command = [program, "serve", "--no-browser", "--port", port]
        environment = os.environ | {"FACTDESK_HOME": str(tmp_path / "home")}
        with (
            (tmp_path / "terminal.txt").open("a") as terminal,
            running(command, port, env=environment, stdout=terminal, stderr=terminal) as server,
        ):
            yield f"http://127.0.0.1:{port}", server

    return serve
