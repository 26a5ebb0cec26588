"""Switches online sources on and off, and gives a check its way to them."""

from typing import TYPE_CHECKING

from engine.domain.claims import Claim
from engine.domain.protocols import OnlineSearch
from engine.ingest.files import File
from engine.sources.choices import Choices, host_of
from storage.accounts import Person
from storage.database import Database
from storage.sources import StoredChoices, StoredRetryTimes

if TYPE_CHECKING:
    from engine.sources.web import Web


class SourceService:
    """The online sources of one desk."""

    def __init__(self, database: Database, allowed_hosts: str) -> None:
        self._choices, self._retry_times = StoredChoices(database), StoredRetryTimes(database)
        self._allowed_hosts = allowed_hosts
        self._web: tuple[Choices, Web] | None = None

    def choices(self) -> Choices:
        """Returns the stored choices, which another process may change at any time."""
        return self._choices.read()

    def choose(self, by: Person, **changes: str) -> None:
        """Sets fields of the choices, for an admin. An empty value switches a source off."""
        by.require_admin()
        self._choices.change(**changes)

    def web(self) -> "Web":
        """Returns the fetcher for the present choices. Its cache lasts until they change."""
        from engine.sources.web import Web

        choices, current = self.choices(), self._web
        if not (current and current[0] == choices):
            allowed = self._allowed_hosts.lower().replace(",", " ").split()
            allowed += map(host_of, choices.switched_on.values())
            self._web = current = choices, Web(allowed, choices.contact, self._retry_times)
        return current[1]

    def search_for(self, claim: Claim) -> OnlineSearch | None:
        """Returns a claim's way to the sources, or None if it is to go to none."""
        if claim.stays_offline or not claim.searches_library:
            return None
        if not (choices := self.choices()).switched_on:
            return None
        from engine.sources.online import OnlineSearcher

        return OnlineSearcher(choices, self.choices, self.web())

    def fetch(self, address: str) -> File:
        """Returns what is at an address that the user gave."""
        from engine.sources.pages import fetched_file

        return fetched_file(self.web().get(address.strip()), address.strip())

    def forget(self) -> None:
        """Empties the fetched pages that are held in memory."""
        self._web = None
