"""Does what a journalist does, through each interface, up to the whole answer."""

import shutil
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
from playwright import sync_api

from benchmarks.common import factdesk
from benchmarks.servers import desk_server
from run import BROWSERS
from storage.secret import Secret

PATIENCE_SECONDS = 120


@dataclass(frozen=True)
class CommandLine:
    """Each command is a cold start."""

    home: Path

    def picture(self, path: Path) -> None:
        factdesk(self.home, "check", path.stem, "--image", path)

    def add(self, path: Path) -> None:
        factdesk(self.home, "add", path)

    def article(self, path: Path) -> None:
        factdesk(self.home, "article", path)

    def sheet(self, path: Path) -> None:
        factdesk(self.home, "batch", path, "--out", self.home / "checked.csv")


@dataclass(frozen=True)
class Api:
    client: httpx.Client

    def check(self, claim: str, **given: object) -> None:
        self.client.post("checks", json={"claim": claim, **given}).raise_for_status()

    def picture(self, path: Path) -> None:
        data = b64encode(path.read_bytes()).decode()
        self.check(path.stem, pictures=[{"name": path.name, "data": data}])

    def add(self, path: Path) -> None:
        self.client.post("files", files={"file": (path.name, path.read_bytes())}).raise_for_status()


@dataclass(frozen=True)
class Page:
    page: sync_api.Page

    def open(self) -> None:
        self.page.reload()
        self.page.locator("#samples button").first.wait_for()

    def type_claim(self, claim: str) -> None:
        self.page.get_by_label("Claim", exact=True).fill(claim)

    def send(self, claim: str) -> None:
        self.page.keyboard.press("Enter")
        self._wait(
            "document.querySelector('#result .claim')?.textContent === wanted", claim.strip()
        )

    def picture(self, path: Path) -> None:
        self._upload("#given", path)
        self.type_claim(path.stem)
        self.send(path.stem)

    def add(self, path: Path) -> None:
        self.page.get_by_role("tab", name="Library").click()
        self._upload("#uploads", path)
        self.page.get_by_role("button", name="Add to the library").click()
        self._wait_for_text("1 document added")

    def article(self, path: Path) -> None:
        self.page.get_by_role("tab", name="Article").click()
        self.page.get_by_label("Draft, speech or address").fill(path.read_text())
        self.page.get_by_role("button", name="Find and check").click()
        self._wait_for_text("A sentence without a verdict was not checked")

    def sheet(self, path: Path) -> None:
        self.page.get_by_role("tab", name="Sheet").click()
        self._upload("#claims-sheet", path)
        self.page.get_by_role("button", name="Check every row").click()
        self._wait_for_text("-checked.csv")

    def _upload(self, box: str, path: Path) -> None:
        self.page.locator(f"{box} input[type=file]").set_input_files(path)
        self.page.locator(f"{box} .file-preview").wait_for()

    def _wait_for_text(self, text: str) -> None:
        self._wait("document.body.textContent.includes(wanted)", text, milliseconds=50)

    def _wait(self, condition: str, wanted: str, milliseconds: int = 10) -> None:
        self.page.wait_for_function(f"wanted => {condition}", arg=wanted, polling=milliseconds)


@contextmanager
def through_the_api(home: Path) -> Iterator[Api]:
    with desk_server(home) as (address, _), _loaded(address, home) as api:
        yield api


@contextmanager
def on_the_page(home: Path) -> Iterator[Page]:
    with (
        desk_server(home) as (address, _),
        _loaded(address, home),
        sync_api.sync_playwright() as driver,
    ):
        program = next(filter(None, map(shutil.which, BROWSERS)), None)
        tab = driver.chromium.launch(executable_path=program).new_page()
        tab.set_default_timeout(1000 * PATIENCE_SECONDS)
        tab.goto(f"{address}/?token={Secret(home).read()}")
        (page := Page(tab)).open()
        yield page


@contextmanager
def _loaded(address: str, home: Path) -> Iterator[Api]:
    token = {"Authorization": f"Bearer {Secret(home).read()}"}
    with httpx.Client(
        base_url=f"{address}/api", headers=token, timeout=PATIENCE_SECONDS, trust_env=False
    ) as client:
        (api := Api(client)).check("The models have loaded.")
        yield api
