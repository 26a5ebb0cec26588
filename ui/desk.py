"""The desk: its stores and models, and the check that every interface calls."""

import getpass
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from engine.errors import FactdeskError
from engine.progress import Report, Watch, silent, unwatched
from engine.result import Checked, Evidence, Result
from engine.screening import screen
from engine.settings import Settings
from engine.sources.choices import host_of
from engine.types import Claim, Document, ReasonerChoice
from storage.accounts import OWNER, Accounts, Person
from storage.database import Database
from storage.history.checks import History
from storage.history.likeness import PastClaims
from storage.library.adding import Indexer, embed_again, indexer
from storage.library.records import Embedded
from storage.library.search import StoredLibrary
from storage.library.shelf import Shelf
from storage.secret import Secret
from storage.versions import Versions
from ui.models import Models
from ui.services.sources import SourceService

if TYPE_CHECKING:
    from engine.check import Checker

PRECEDENTS_WEIGHED, PRECEDENTS_SHOWN = 5, 3


class Desk:
    """Opens nothing until it is needed."""

    def __init__(self, settings: Settings, report: Report = silent) -> None:
        self.settings, self.home = settings, settings.home.expanduser()
        self.models, self.versions = Models(settings, report), Versions(self.home, settings.weights)
        self._fitting, self._is_fitted = threading.Lock(), False

    @cached_property
    def database(self) -> Database:
        if self.settings.chroma_url:
            host_of(self.settings.chroma_url)
        return Database(self.home, self.settings.database_url)

    @cached_property
    def history(self) -> History:
        return History(self.database)

    @cached_property
    def shelf(self) -> Shelf:
        return Shelf(self.database)

    @cached_property
    def library(self) -> StoredLibrary:
        return StoredLibrary(self.shelf, self.settings.chroma_url)

    @cached_property
    def accounts(self) -> Accounts:
        return Accounts(self.database)

    @cached_property
    def sources(self) -> SourceService:
        return SourceService(self.database, self.settings.allowed_hosts)

    @cached_property
    def secret(self) -> Secret:
        return Secret(self.database.home)

    @cached_property
    def _past(self) -> PastClaims:
        return PastClaims(self.database)

    def checker(self) -> "Checker":
        return self.models.checker(self.versions.active())

    def operator(self) -> Person:
        """Whoever runs the command line. On a shared desk they go by their login's name."""
        return Person(getpass.getuser(), is_admin=True) if self.accounts.all() else OWNER

    def check(
        self,
        claim: Claim,
        choice: ReasonerChoice = ReasonerChoice.AUTO,
        by: Person = OWNER,
        watch: Watch = unwatched,
        left_out: Sequence[Evidence] = (),
    ) -> Result:
        """Checks a claim and stores it. `left_out` are the quotes that it is told to pass over."""
        screen(claim)
        if claim.collection and claim.collection not in self.shelf.collections():
            raise FactdeskError(f'There is no collection named "{claim.collection}".')
        self.load_for(claim)
        started = time.perf_counter()
        checked = self.with_precedents(claim, self.judge(claim, choice, watch))
        checked = replace(checked, result=checked.result.without(left_out))
        return self.keep(claim, checked, by, time.perf_counter() - started)

    def load_for(self, claim: Claim) -> None:
        """Loads what the claim needs first, so that its time is that of the check alone."""
        self.checker()
        self.fit_to_embedder()
        has_pictures = (claim.searches_library or claim.pictures) and self.library.has_pictures()
        if claim.pictures:
            _ = self.models.eyes.ocr
        if claim.pictures or has_pictures:
            _ = self.models.eyes.vit

    def judge(self, claim: Claim, choice: ReasonerChoice, watch: Watch = unwatched) -> Checked:
        return self.checker().check(claim, self.library, choice, self.sources.inquiry(claim), watch)

    def with_precedents(self, claim: Claim, checked: Checked) -> Checked:
        from engine.precedents import is_same_claim
        from engine.text.pairs import standalone

        encoder, statement = self.checker().researcher.encoder, standalone(claim)
        near = self.history.statements(self._past.nearest(checked.vector)[:PRECEDENTS_WEIGHED])
        sameness = {text: is_same_claim(statement, text, encoder) for text in set(near.values())}
        shown = sorted(near, key=lambda check_id: not sameness[near[check_id]])[:PRECEDENTS_SHOWN]
        seen = self.history.seen_before({check_id: sameness[near[check_id]] for check_id in shown})
        return replace(checked, result=checked.result.model_copy(update={"seen_before": seen}))

    def keep(self, claim: Claim, checked: Checked, by: Person, seconds: float) -> Result:
        stamps = {"made_by": by.name, "seconds": round(seconds, 4)}
        checked = replace(checked, result=checked.result.model_copy(update=stamps))
        self.history.save(claim, checked)
        return checked.result

    def indexer(self, elsewhere: Indexer | None = None) -> Indexer:
        """Embeds here unless a cluster does. No model is loaded until there is work for it."""

        def index(groups: Iterable[Sequence[Document]]) -> Iterator[Sequence[Embedded]]:
            self.fit_to_embedder()
            return (elsewhere or indexer(self.models.embedder))(groups)

        return index

    def fit_to_embedder(self) -> None:
        """Vectors that another embedding model made are made again from the stored text."""
        with self._fitting:
            embedder, name = self.models.named_embedder()
            if not self._is_fitted and self.database.value("embedder") != name:
                embed_again(self.shelf, indexer(lambda: embedder), self.models.report)
                self._past.embed_again(embedder)
                self.database.set_value("embedder", name)
            self._is_fitted = True

    def forget(self) -> None:
        """Empties what is held in memory of pictures and fetched pages."""
        self.models.eyes.forget()
        self.sources.forget()

    def close(self) -> None:
        """The last to close SQLite moves its log into the one file."""
        if "database" in vars(self):
            self.database.close()
