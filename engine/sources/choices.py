"""Which online sources the user has switched on, and where they are."""

from typing import Any
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, model_validator

from engine.domain.errors import FactdeskError
from engine.sources.registry import SOURCES

WIKIPEDIA = SOURCES["wiki"].usual_address


class Choices(BaseModel):
    """The user's choice of sources.

    Each source has a field for its address, such as `wiki`, and may have one for its key, such as
    `google_key`. `own_addresses` keeps the newsroom's own servers while they are not in use.
    """

    model_config = ConfigDict(frozen=True, extra="allow")

    contact: str = ""
    own_addresses: dict[str, str] = {}

    @model_validator(mode="before")
    @classmethod
    def _with_every_source(cls, stored: dict[str, Any]) -> dict[str, Any]:
        """A source that nothing is stored for is off."""
        off = {}
        for source in SOURCES.values():
            off[source.name] = source.usual_address
            off[source.switch] = ""  # Without a key, this is the address itself.
        return off | stored

    @property
    def switched_on(self) -> dict[str, str]:
        """The name and address of each source that is on."""
        return {
            name: getattr(self, name)
            for name, source in SOURCES.items()
            if getattr(self, name) and getattr(self, source.switch)
        }

    def key_for(self, name: str) -> str:
        """Returns a source's key, or "" if it takes none."""
        return getattr(self, f"{name}_key", "")

    def address_for(self, name: str) -> str:
        """Returns where a source goes if it is switched on with no address given."""
        return getattr(self, name) or self.own_addresses.get(name, SOURCES[name].usual_address)

    def still_allows(self, name: str, earlier: "Choices") -> bool:
        """Returns whether a search that began under the earlier choices may go on."""
        return (
            self.switched_on.get(name) == earlier.switched_on[name]
            and self.key_for(name) == earlier.key_for(name)
            and earlier.contact in ("", self.contact)
        )

    def changed(self, **changes: str) -> "Choices":
        """Returns these choices with the named fields changed. An empty value switches one off."""
        changes = {name: value.strip() for name, value in changes.items()}
        for name in SOURCES.keys() & changes.keys():
            if changes[name]:
                host_of(changes[name])
        if not all(value.isascii() and value.isprintable() for value in changes.values()):
            raise FactdeskError("An address, key or contact may hold plain ASCII letters only.")
        remembered = dict(self.own_addresses)
        for name, address in self.switched_on.items():
            if not SOURCES[name].needs_key and address != SOURCES[name].usual_address:
                remembered[name] = address
        return self.model_copy(update={**changes, "own_addresses": remembered})


def host_name(address: str) -> str:
    """Returns an address's host without its port, for messages."""
    return host_of(address).rpartition(":")[0]


def host_of(address: str) -> str:
    """Returns an address's host and port: a host trusted on one port need not be on another."""
    try:
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname:
            return f"{parts.hostname}:{parts.port or (443 if parts.scheme == 'https' else 80)}"
    except ValueError:
        pass
    raise FactdeskError(f'"{address}" is not an http or https address.')
