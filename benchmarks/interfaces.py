"""Does what a journalist does, through each interface, up to the whole answer."""

import shutil
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import httpx
from playwright import sync_api

from benchmarks.common import factdesk
from benchmarks.servers import desk_server
from run import BROWSERS
from storage.secret import Secret

PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class CommandLine:
    """The command line. Each command is a cold start."""

    home: Path

    def picture(self, path: Path) -> None:
        """Checks the claim that is the picture's name."""
        factdesk(self.home, "check", path.stem, "--image", path)

    def add(self, path: Path) -> None:
        """Adds a file to the library."""
        factdesk(self.home, "add", path)

    def article(self, path: Path) -> None:
        """Checks the claims of an article."""
        factdesk(self.home, "article", path)

    def sheet(self, path: Path) -> None:
        """Checks a sheet of claims."""
        factdesk(self.home, "batch", path, "--out", self.home / "checked.csv")


@dataclass(frozen=True)
class Api:
    """The HTTP API of a running desk."""

    client: httpx.Client

    def check(self, claim: str, **given: object) -> Any:
        """Checks a claim, with any further fields of the request, and returns its result."""
        return self.client.post("checks", json={"claim": claim, **given}).raise_for_status().json()

    def picture(self, path: Path) -> None:
        """Checks the claim that is the picture's name."""
        data = b64encode(path.read_bytes()).decode()
        self.check(path.stem, pictures=[{"name": path.name, "data": data}])

    def add(self, path: Path) -> None:
        """Adds a file to the library."""
        self.client.post("files", files={"file": (path.name, path.read_bytes())}).raise_for_status()


@dataclass(frozen=True)
class Page:
    """The page of a running desk, in a browser."""

    page: sync_api.Page

    def open(self) -> None:
        """Loads the page afresh, and waits until it can be used."""
        self.page.goto(urljoin(self.page.url, "/?tab=check"))
        self.page.locator("#samples button").first.wait_for()

    def type_claim(self, claim: str) -> None:
        """Types a claim without sending it."""
        self.page.get_by_label("Claim", exact=True).fill(claim)

    def send(self, claim: str) -> None:
        """Sends the typed claim, and waits for its result."""
        self.page.keyboard.press("Enter")
        shown = "document.querySelector('#result .claim')?.textContent"
        self._wait(f"{shown} === wanted", claim.strip())

    def picture(self, path: Path) -> None:
        """Checks the claim that is the picture's name."""
        self._upload("#given", path)
        self.type_claim(path.stem)
        self.send(path.stem)

    def add(self, path: Path) -> None:
        """Adds a file to the library."""
        self.page.get_by_role("tab", name="Library").click()
        self._upload("#uploads", path)
        self.page.get_by_role("button", name="Add to the library").click()
        self._wait_for_text("1 document added")

    def article(self, path: Path) -> None:
        """Checks the claims of an article."""
        self.page.get_by_role("tab", name="Stories").click()
        self.page.get_by_label("Draft", exact=True).fill(path.read_text())
        self.page.get_by_role("button", name="Check the story").click()
        self.page.locator(".story:not([data-running])").wait_for()

    def sheet(self, path: Path) -> None:
        """Checks a sheet of claims."""
        self.page.get_by_role("tab", name="Sheet").click()
        self._upload("#claims-sheet", path)
        self.page.get_by_role("button", name="Check every row").click()
        self._wait_for_text("Each is in the history too")

    def _upload(self, box: str, path: Path) -> None:
        self.page.locator(f"{box} input[type=file]").set_input_files(path)
        self.page.locator(f"{box} .file-preview").wait_for()

    def _wait_for_text(self, text: str) -> None:
        self._wait("document.body.textContent.includes(wanted)", text, milliseconds=50)

    def _wait(self, condition: str, wanted: str, milliseconds: int = 10) -> None:
        self.page.wait_for_function(f"wanted => {condition}", arg=wanted, polling=milliseconds)


@contextmanager
def through_the_api(home: Path) -> Iterator[Api]:
    """Serves a data folder, and gives its API once the models have loaded."""
    with desk_server(home) as (address, _), httpx.Client(trust_env=False) as client:
        client.base_url, client.timeout = f"{address}/api", PATIENCE_SECONDS
        client.headers["Authorization"] = f"Bearer {Secret(home).read()}"
        (api := Api(client)).check("The models have loaded.")
        yield api


@contextmanager
def on_the_page(home: Path) -> Iterator[Page]:
    """Serves a data folder, and gives its page in Chromium once the models have loaded."""
    with through_the_api(home) as api, sync_api.sync_playwright() as driver:
        program = next(filter(None, map(shutil.which, BROWSERS)), None)
        tab = driver.chromium.launch(executable_path=program).new_page()
        tab.set_default_timeout(1000 * PATIENCE_SECONDS)
        tab.goto(str(api.client.base_url.join(f"/?token={Secret(home).read()}")))
        (page := Page(tab)).open()
        yield page
