"""Which online sources the user has switched on, and where they are."""

from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict

from engine.errors import FactdeskError

WIKIPEDIA = "https://en.wikipedia.org/w/api.php"
FACT_CHECK_TOOLS = "https://factchecktools.googleapis.com/v1alpha1/claims:search"


class Choices(BaseModel):
    """The user's choice of sources. One is on when it has an address, or for Google a key.

    `own_addresses` keeps the newsroom's own wiki and SearXNG while they are not in use.
    """

    model_config = ConfigDict(frozen=True)

    wiki: str = ""
    searxng: str = ""
    google_key: str = ""
    google: str = FACT_CHECK_TOOLS
    contact: str = ""
    own_addresses: dict[str, str] = {}

    @property
    def switched_on(self) -> dict[str, str]:
        """Each source's name, and its address."""
        addresses = {"wiki": self.wiki, "searxng": self.searxng}
        addresses["google"] = self.google if self.google_key else ""
        return {name: address for name, address in addresses.items() if address}

    def address_for(self, name: str) -> str:
        """Returns where the wiki or SearXNG goes if it is switched on with no address given."""
        default = WIKIPEDIA if name == "wiki" else ""
        return self.switched_on.get(name) or self.own_addresses.get(name, default)

    def still_allows(self, name: str, earlier: "Choices") -> bool:
        """Returns whether a search that began under the earlier choices may go on."""
        return (
            self.switched_on.get(name) == earlier.switched_on[name]
            and (name != "google" or self.google_key == earlier.google_key)
            and earlier.contact in ("", self.contact)
        )

    def changed(self, **changes: str) -> "Choices":
        """Returns these choices with the named fields changed. An empty value switches one off."""
        changes = {name: value.strip() for name, value in changes.items()}
        for name in {"wiki", "searxng", "google"} & changes.keys():
            if changes[name]:
                host_of(changes[name])
        if not all(value.isascii() and value.isprintable() for value in changes.values()):
            raise FactdeskError("An address, key or contact may hold plain ASCII letters only.")
        own = dict(self.own_addresses)
        for name, address in (("wiki", self.wiki), ("searxng", self.searxng)):
            if address not in ("", WIKIPEDIA):
                own[name] = address
        return self.model_copy(update={**changes, "own_addresses": own})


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
