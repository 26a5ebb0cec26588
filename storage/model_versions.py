"""The model's versions: the weights that came with factdesk, and each retrained one."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from engine.domain.errors import FactdeskError
from engine.domain.settings import SHIPPED_WEIGHTS
from engine.models.cache import fingerprint

REPORT = "retraining.json"


@dataclass(frozen=True)
class Version:
    """A named folder of weights."""

    name: str
    folder: Path

    @property
    def report(self) -> dict[str, Any] | None:
        """The report of the retraining that made it, if one did."""
        path = self.folder / REPORT
        return json.loads(path.read_bytes()) if path.exists() else None


class ModelVersions:
    """Keeps the versions. Each is a folder of weights, which appears at once and never changes."""

    def __init__(self, home: Path, weights: Path) -> None:
        self.folder, self._weights = home / "models", weights

    @cached_property
    def base(self) -> Version:
        """The weights that came with factdesk, or those that the settings name."""
        origin = "base" if self._weights == SHIPPED_WEIGHTS else "own"
        return Version(f"{origin}-{fingerprint([self._weights])[:8]}", self._weights)

    @property
    def _pointer(self) -> Path:
        """Weights that the settings name have their own, so that they are not overridden."""
        is_shipped = self._weights == SHIPPED_WEIGHTS
        return self.folder / ("active" if is_shipped else f"active-for-{self.base.name}")

    def all(self) -> list[Version]:
        """Returns the base version, and then those that were kept."""
        folders = (path for path in self.folder.glob("[!.]*") if path.is_dir())
        kept = [Version(path.name, path) for path in folders if path.name != self.base.name]
        return [self.base, *sorted(kept, key=lambda version: (len(version.name), version.name))]

    def active(self) -> Version:
        """Returns the version that checks use."""
        return self.named(self._pointer.read_text()) if self._pointer.exists() else self.base

    def named(self, name: str) -> Version:
        """Finds a version by its whole name, or by what stands before the dash."""
        for version in self.all():
            if name in (version.name, version.name.partition("-")[0]):
                return version
        raise FactdeskError(f'There is no model version "{name}": see factdesk models.', "missing")

    def use(self, name: str) -> Version:
        """Makes a version the one that checks use."""
        if (version := self.named(name)) == self.base:
            self._pointer.unlink(missing_ok=True)
        else:
            self._pointer.with_suffix(".part").write_text(version.name)
            self._pointer.with_suffix(".part").replace(self._pointer)
        return version

    @contextmanager
    def drafting(self) -> Iterator[Path]:
        """Lends an empty folder to the one retraining that may run at a time."""
        self.folder.mkdir(mode=0o700, exist_ok=True)
        draft = self.folder / ".draft"
        try:
            with FileLock(self.folder / ".lock", timeout=0):
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                try:
                    # An upgrade replaces the shipped weights, and they must be there to go back to.
                    if not (self.folder / self.base.name).exists():
                        shutil.copytree(self.base.folder, draft / "base")
                        self._publish(draft / "base", self.base.name)
                    yield draft
                finally:
                    shutil.rmtree(draft, ignore_errors=True)
        except Timeout:
            raise FactdeskError("A retraining is running already.") from None

    def keep(self, weights: Path, report: dict[str, Any]) -> Version:
        """Moves a folder of new weights in as the next version, with its report."""
        (weights / REPORT).write_text(json.dumps(report, indent=2))
        number = 1 + sum(version.name.startswith("v") for version in self.all())
        return self._publish(weights, f"v{number}-{fingerprint([weights])[:8]}")

    def _publish(self, weights: Path, name: str) -> Version:
        for path in filter(Path.is_file, weights.rglob("*")):
            with path.open("ab") as file:
                os.fsync(file.fileno())
        return Version(name, weights.rename(self.folder / name))
