"""Switches online sources on and off, and gives a check its way to them."""

from typing import TYPE_CHECKING

from engine.ports import Inquiry
from engine.sources.choices import Choices, host_of
from engine.types import Claim
from storage.accounts import Person
from storage.database import Database

if TYPE_CHECKING:
    from engine.sources.web import Web


class SourceService:
    """The online sources of one desk."""

    def __init__(self, database: Database, allowed_hosts: str) -> None:
        self._database, self._allowed_hosts = database, allowed_hosts
        self._web: tuple[Choices, Web] | None = None

    def choices(self) -> Choices:
        return Choices.model_validate_json(self._database.value("sources") or "{}")

    def choose(self, by: Person, **changes: str) -> None:
        by.require_admin()
        self._database.set_value("sources", self.choices().changed(**changes).model_dump_json())

    def web(self) -> "Web":
        from engine.sources.web import Web

        choices = self.choices()
        if not (self._web and self._web[0] == choices):
            allowed = self._allowed_hosts.lower().replace(",", " ").split()
            allowed += map(host_of, choices.switched_on.values())
            self._web = choices, Web(allowed, choices.contact)
        return self._web[1]

    def inquiry(self, claim: Claim) -> Inquiry | None:
        if not (claim.searches_library and (choices := self.choices()).switched_on):
            return None
        from engine.sources.online import OnlineInquiry

        return OnlineInquiry(choices, self.web())

    def forget(self) -> None:
        """Empties the fetched pages that are held in memory."""
        self._web = None
