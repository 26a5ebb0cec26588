"""The secret that opens a desk without accounts. Only the data folder's owner can read it."""

import hashlib
import secrets
import tempfile
from pathlib import Path

from filelock import FileLock


class Secret:
    """Keeps the secret from one start to the next, so that links and API clients keep working."""

    def __init__(self, home: Path) -> None:
        self._path, self._lock = home / "secret", FileLock(home / "secret.lock", mode=0o600)
        # A browser sends a cookie to every port, so two desks need two names.
        self.cookie = f"factdesk-{hashlib.sha256(bytes(home.resolve())).hexdigest()[:8]}"

    def read(self) -> str:
        """Returns the secret, which is made on first use."""
        if stored := self._stored():
            return stored
        with self._lock:
            return self._stored() or self.renew()

    def renew(self) -> str:
        """Makes a new one, which ends the old one at once."""
        secret = secrets.token_urlsafe(32)
        with tempfile.NamedTemporaryFile("w", dir=self._path.parent, delete=False) as file:
            file.write(secret)
        Path(file.name).replace(self._path)
        return secret

    def matches(self, given: str) -> bool:
        """Says whether this is the secret, in a time that gives nothing away."""
        return secrets.compare_digest(given.encode(errors="replace"), self.read().encode())

    def _stored(self) -> str:
        return self._path.read_text().strip() if self._path.exists() else ""
