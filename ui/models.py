"""Loads each model when it is first needed, so that `--help` and `history` load none."""

import threading
from typing import TYPE_CHECKING

from engine.models.prepared import features_of, fingerprint
from engine.pictures.eyes import Eyes
from engine.ports import Embedder
from engine.progress import Report, silent
from engine.settings import Settings
from storage.versions import Version

if TYPE_CHECKING:
    from engine.check import Checker
    from engine.models.vit import Vit


class Models:
    """`report` hears of downloads and conversions."""

    def __init__(self, settings: Settings, report: Report = silent) -> None:
        self.settings, self.report, self.eyes = settings, report, Eyes(self._load_vit)
        self._loading = threading.RLock()
        self._embedder: tuple[Embedder, str] | None = None
        self._checker: Checker | None = None
        self._adapters = ""

    def embedder(self) -> Embedder:
        return self.named_embedder()[0]

    def named_embedder(self) -> tuple[Embedder, str]:
        """With a fingerprint of its weights."""
        with self._loading:
            if self._embedder is None:
                from engine.models import hub
                from engine.models.loading import load_embedder

                name = fingerprint([hub.fetch(hub.EMBEDDER, self.settings.models, self.report)])
                self._embedder = load_embedder(self.settings, self.report), name
            return self._embedder

    def checker(self, version: Version) -> "Checker":
        """Versions that share their adapters share the loaded models too."""
        with self._loading:
            if not (self._checker and self._checker.version == version.name):
                from engine.check import Checker
                from engine.models.loading import load_researcher
                from engine.reasoning.panel import load_panel

                panel = load_panel(version.folder)
                adapters = fingerprint(
                    [version.folder / name for name in ("decomposer", "encoder")]
                )
                if self._checker and adapters == self._adapters:
                    researcher = self._checker.researcher
                else:
                    settings = self.settings.model_copy(update={"weights": version.folder})
                    researcher = load_researcher(settings, self.embedder(), self.eyes, self.report)
                self._checker = Checker(
                    researcher, panel, version.name, features_of(version.folder)
                )
                self._adapters = adapters
            return self._checker

    def _load_vit(self) -> "Vit":
        from engine.models.loading import load_vit

        return load_vit(self.settings, self.report)
