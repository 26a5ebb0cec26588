"""Asks the sources that are switched on, side by side. One that fails becomes a note."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial

from engine.errors import FactdeskError
from engine.result import Sent
from engine.sources.choices import Choices
from engine.sources.errand import Errand
from engine.sources.google import search_fact_checks
from engine.sources.mediawiki import search_wiki
from engine.sources.searxng import search_web
from engine.sources.web import Web
from engine.types import Document

SECONDS = 20.0
NAMES = {"wiki": "The wiki", "searxng": "The web search", "google": "Google's fact-check search"}


class OnlineInquiry:
    def __init__(self, choices: Choices, web: Web) -> None:
        self._choices, self._web = choices, web
        self._failed: set[str] = set()
        self.documents: list[Document] = []
        self.sent: list[Sent] = []
        self.notes: list[str] = []

    def ask(self, words: str, *, again: bool = False) -> list[Document]:
        """Earlier fact-checks are asked for only once."""
        skipped = self._failed | ({"google"} if again else set())
        found: dict[str, list[Document]] = {
            name: [] for name in self._choices.switched_on if name not in skipped
        }
        pool = ThreadPoolExecutor(len(NAMES))
        jobs = {name: pool.submit(self._run, name, words, own) for name, own in found.items()}
        wait(jobs.values(), SECONDS)
        pool.shutdown(wait=False)
        for name, job in jobs.items():
            if problem := job.result() if job.done() else f"It took over {SECONDS:g} seconds.":
                self._failed.add(name)
                self.notes.append(f"{NAMES[name]} could not be used in full: {problem}")
        known = {document.id for document in self.documents}
        new = {one.id: one for own in found.values() for one in list(own) if one.id not in known}
        self.documents += new.values()
        return [document for document in new.values() if document.kind == "text"]

    def _run(self, name: str, words: str, found: list[Document]) -> str:
        """What went wrong, if anything. The pages that came before it are kept."""
        choices = self._choices
        searches: dict[str, Callable[[str, Errand], Iterator[Document]]] = {
            "wiki": partial(search_wiki, choices.wiki),
            "searxng": partial(search_web, choices.searxng),
            "google": partial(search_fact_checks, choices.google, choices.google_key),
        }
        try:
            for document in searches[name](words, Errand(name, self._web, self.sent, self.notes)):
                found.append(document)
        except FactdeskError as error:
            return str(error)
        except (LookupError, TypeError, AttributeError):
            return "Its answer was not in the form that was expected."
        return ""
