"""Keeps the 8-bit form of a model, made once for each set of weights."""

import gc
import hashlib
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from engine.domain.progress import Report
from engine.domain.settings import SHIPPED_WEIGHTS

# Raise this when the way that models are converted changes.
FORMAT = 4
NEWER_WEIGHTS = ("verifier", "tables.safetensors")
# Of each model, so many converted forms are kept: the first weights, those in use, and a trial's.
MOST_KEPT = 3


def fingerprint(places: Sequence[Path]) -> str:
    """A short digest of weights. A large file is known by its size and first megabyte."""
    digest = hashlib.sha256()
    for path in (path for place in places for path in _weights_in(place)):
        with path.open("rb") as file:
            size = path.stat().st_size
            digest.update(str(size).encode() + file.read(-1 if size < 50_000_000 else 1_000_000))
    return digest.hexdigest()[:12]


def _weights_in(place: Path) -> list[Path]:
    return [place] if place.is_file() else sorted(place.rglob("*.safetensors"))


def own_or_shipped(weights: Path, name: str) -> Path:
    """The folder of weights that has this file or adapter. One that 0.1.0 made lacks the newer."""
    is_lacking = name in NEWER_WEIGHTS and not (weights / name).exists()
    return SHIPPED_WEIGHTS if is_lacking else weights


def verifier_adapter(weights: Path) -> Path:
    """The large model's adapter."""
    return own_or_shipped(weights, "verifier") / "verifier"


@dataclass(frozen=True)
class ConvertedModelCache:
    """The folder of converted models. With `full_precision`, none is converted."""

    cache: Path
    report: Report
    full_precision: bool = False

    def prepared(
        self, name: str, weights: Sequence[Path], convert: Callable[[Path], None], variant: str = ""
    ) -> Path:
        """A folder that `convert` has filled. It appears whole or not at all."""
        key = hashlib.sha256(f"{FORMAT} {variant} {fingerprint(weights)}".encode()).hexdigest()
        folder = self.cache / f"{name.replace(' ', '-')}-{key[:12]}"
        if not folder.is_dir():
            self.cache.mkdir(parents=True, exist_ok=True)
            with FileLock(self.cache / "prepare.lock"):
                if not folder.is_dir():
                    task = f"Preparing the {name} for this computer (once)"
                    self.report(task, 0, 1)
                    scratch = folder.with_suffix(".part")
                    shutil.rmtree(scratch, ignore_errors=True)
                    scratch.mkdir()
                    convert(scratch)
                    gc.collect()  # Or gigabytes of the full weights stay, held in cycles.
                    scratch.rename(folder)
                    _discard_older(folder)
                    self.report(task, 1, 1)
        with suppress(OSError):  # The cache may be shared and read-only.
            os.utime(folder)
        return folder


def _discard_older(newest: Path) -> None:
    """Deletes the forms of its model that were used least lately. Each retraining adds 800 MB."""
    name, _, key = newest.name.rpartition("-")
    forms = newest.parent.glob(f"{name}-{'[0-9a-f]' * len(key)}")
    for folder in sorted(forms, key=lambda form: form.stat().st_mtime)[:-MOST_KEPT]:
        with suppress(OSError):  # Windows keeps one that is in use.
            shutil.rmtree(folder.rename(folder.with_suffix(".part")))
