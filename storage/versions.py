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

from engine.errors import FactdeskError
from engine.models.prepared import fingerprint
from engine.settings import SHIPPED_WEIGHTS

REPORT = "retraining.json"


@dataclass(frozen=True)
class Version:
    name: str
    folder: Path

    @property
    def report(self) -> dict[str, Any] | None:
        path = self.folder / REPORT
        return json.loads(path.read_bytes()) if path.exists() else None


class Versions:
    """A version is a whole folder of weights, which appears at once and never changes."""

    def __init__(self, home: Path, weights: Path) -> None:
        self.folder, self._weights = home / "models", weights

    @cached_property
    def base(self) -> Version:
        origin = "base" if self._weights == SHIPPED_WEIGHTS else "own"
        return Version(f"{origin}-{fingerprint([self._weights])[:8]}", self._weights)

    @property
    def _pointer(self) -> Path:
        """Weights that the settings name have their own, so that they are not overridden."""
        is_shipped = self._weights == SHIPPED_WEIGHTS
        return self.folder / ("active" if is_shipped else f"active-for-{self.base.name}")

    def all(self) -> list[Version]:
        folders = [one for one in self.folder.glob("[!.]*") if one.is_dir()]
        kept = [Version(one.name, one) for one in folders if one.name != self.base.name]
        return [self.base, *sorted(kept, key=lambda one: (len(one.name), one.name))]

    def active(self) -> Version:
        return self.named(self._pointer.read_text()) if self._pointer.exists() else self.base

    def named(self, name: str) -> Version:
        """By its whole name, or by what stands before the dash."""
        for version in self.all():
            if name in (version.name, version.name.partition("-")[0]):
                return version
        raise FactdeskError(f'There is no model version "{name}": see factdesk models.', "missing")

    def use(self, name: str) -> Version:
        if (version := self.named(name)) == self.base:
            self._pointer.unlink(missing_ok=True)
        else:
            self._pointer.with_suffix(".part").write_text(version.name)
            self._pointer.with_suffix(".part").replace(self._pointer)
        return version

    @contextmanager
    def drafting(self) -> Iterator[Path]:
        """An empty folder for the one retraining that may run at a time."""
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
        (weights / REPORT).write_text(json.dumps(report, indent=2))
        number = 1 + sum(one.name.startswith("v") for one in self.all())
        return self._publish(weights, f"v{number}-{fingerprint([weights])[:8]}")

    def _publish(self, weights: Path, name: str) -> Version:
        for path in (one for one in weights.rglob("*") if one.is_file()):
            with path.open("ab") as file:
                os.fsync(file.fileno())
        return Version(name, weights.rename(self.folder / name))
