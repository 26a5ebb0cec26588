"""Which online sources the user has switched on, and where they are."""

from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict

from engine.errors import FactdeskError

WIKIPEDIA = "https://en.wikipedia.org/w/api.php"
FACT_CHECK_TOOLS = "https://factchecktools.googleapis.com/v1alpha1/claims:search"


class Choices(BaseModel):
    """A source is on when it has an address, or for Google a key."""

    model_config = ConfigDict(frozen=True)

    wiki: str = ""
    searxng: str = ""
    google_key: str = ""
    google: str = FACT_CHECK_TOOLS
    contact: str = ""

    @property
    def switched_on(self) -> dict[str, str]:
        """Each source's name, and its address."""
        addresses = {"wiki": self.wiki, "searxng": self.searxng}
        addresses["google"] = self.google if self.google_key else ""
        return {name: address for name, address in addresses.items() if address}

    def changed(self, **changes: str) -> "Choices":
        changes = {name: value.strip() for name, value in changes.items()}
        for name in {"wiki", "searxng", "google"} & changes.keys():
            if changes[name]:
                host_of(changes[name])
        if not all(value.isascii() and value.isprintable() for value in changes.values()):
            raise FactdeskError("An address, key or contact may hold plain ASCII letters only.")
        return self.model_copy(update=changes)


def host_of(address: str) -> str:
    """With its port, because a host that is trusted on one port need not be on another."""
    try:
        parts = urlsplit(address)
        if parts.scheme in ("http", "https") and parts.hostname:
            return f"{parts.hostname}:{parts.port or (443 if parts.scheme == 'https' else 80)}"
    except ValueError:
        pass
    raise FactdeskError(f'"{address}" is not an http or https address.')
