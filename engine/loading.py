"""Loads the models that the settings name, each when it is first needed, and builds the checker.

Importing this loads no model library, so that `--help` and `history` stay quick.
"""

import json
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from engine.domain.errors import FactdeskError
from engine.domain.progress import Report, silent
from engine.domain.protocols import Embedder, Encoder, Writer
from engine.domain.settings import Settings
from engine.models import hub
from engine.models.cache import (
    ConvertedModelCache,
    fingerprint,
    own_or_shipped,
    verifier_adapter,
)
from engine.pictures.analyzer import PictureAnalyzer

if TYPE_CHECKING:
    from engine.check import Checker
    from engine.models.vit import Vit
    from engine.verify.tables import TableVerifier


class Models:
    """The pretrained models of one process. `report` hears of downloads and conversions."""

    def __init__(self, settings: Settings, report: Report = silent) -> None:
        self.settings, self.report = settings, report
        self._cache = ConvertedModelCache(settings.cache, self._tell, settings.full_precision)
        self.analyzer = PictureAnalyzer(self._load_vit, self._cache)
        self._loading = threading.RLock()
        self._embedder: Embedder | None = None
        self._adapted: tuple[str, Writer, Encoder] | None = None
        self._verifier: tuple[str, Encoder] | None = None
        self._checker: Checker | None = None

    def embedder(self) -> Embedder:
        """The search model."""
        with self._loading:
            if self._embedder is None:
                from engine.models.embedder import E5Embedder

                self._embedder = E5Embedder(self._fetch(hub.EMBEDDER), self._cache)
            return self._embedder

    def embedder_name(self) -> str:
        """A fingerprint of the search model's weights."""
        return fingerprint([self._fetch(hub.EMBEDDER)])

    def adapted(self, weights: Path) -> tuple[Writer, Encoder]:
        """The decomposer's model and the first-pass one, with the adapters in a folder."""
        from engine.models.encoder import DebertaEncoder

        adapters = fingerprint([weights / "decomposer", weights / "encoder"])
        with self._loading:
            if not (self._adapted and self._adapted[0] == adapters):
                writer, base = self._load_writer(weights), self._fetch(hub.ENCODER)
                encoder = DebertaEncoder(
                    "reading model", base, _adapter(weights / "encoder"), self._cache
                )
                self._adapted = adapters, writer, encoder
            return self._adapted[1:]

    def verifier(self, weights: Path) -> Encoder:
        """The large NLI model. Weights that have no adapter for it get the one that ships."""
        from engine.models.encoder import DebertaEncoder

        adapter = _adapter(verifier_adapter(weights))
        with self._loading:
            if not (self._verifier and self._verifier[0] == fingerprint([adapter])):
                base = self._fetch(hub.VERIFIER)
                model = DebertaEncoder("large reading model", base, adapter, self._cache)
                self._verifier = fingerprint([adapter]), model
            return self._verifier[1]

    def word_vectors(self) -> Embedder:
        """The search model's vectors of single words."""
        from engine.models.word_vectors import WordVectors

        return WordVectors(self._fetch(hub.EMBEDDER))

    def table_verifier(self, weights: Path, verifier: Encoder) -> "TableVerifier":
        """The table verifier of a folder of weights, which reads with this model."""
        from engine.models.table_reader import TableReader
        from engine.models.weights import load_network
        from engine.verify.tables import TableVerifier

        folder = own_or_shipped(weights, "tables.safetensors")
        reader = load_network(TableReader(), folder, "tables")
        return TableVerifier(reader, self.word_vectors(), verifier)

    def checker(self, weights: Path, version: str) -> "Checker":
        """The checker for a folder of weights. Versions that share adapters share their models."""
        with self._loading:
            if not (self._checker and self._checker.version == version):
                self._checker = self._build_checker(weights, version)
            return self._checker

    def _build_checker(self, weights: Path, version: str) -> "Checker":
        from engine.check import Checker
        from engine.decompose.decomposer import Decomposer
        from engine.models.photo_reader import PhotoReader
        from engine.models.weights import load_network
        from engine.reason.ensemble import load_ensemble
        from engine.retrieve.retriever import Retriever
        from engine.verify.photos import PhotoVerifier
        from engine.verify.verifiers import build_verifiers

        reasoner = load_ensemble(weights)
        photo_reader = load_network(PhotoReader(), weights, "photos")
        retriever = Retriever(self.embedder(), self.analyzer)
        writer, encoder = self.adapted(weights)
        photos, verifier = (
            PhotoVerifier(self.analyzer, encoder, photo_reader),
            self.verifier(weights),
        )
        verifiers = build_verifiers(
            encoder, verifier, photos, self.table_verifier(weights, verifier)
        )
        steps = Decomposer(writer, encoder), retriever, verifiers, reasoner
        return Checker(self.analyzer, *steps, version)

    def _load_writer(self, weights: Path) -> Writer:
        from engine.decompose.server import ServerWriter
        from engine.decompose.writers import load_writer

        settings = self.settings
        if settings.decomposer_url:
            return ServerWriter(settings.decomposer_url, settings.decomposer_model)
        adapter = _adapter(settings.decomposer_adapter or weights / "decomposer")
        base = json.loads((adapter / "adapter_config.json").read_bytes())["base_model_name_or_path"]
        if base != settings.decomposer_model:
            raise FactdeskError(
                f"The adapter in {adapter} was trained on {base}, and "
                f"FACTDESK_DECOMPOSER_MODEL is {settings.decomposer_model}."
            )
        return load_writer(self._fetch(hub.language_model(base)), adapter, self._cache)

    def _load_vit(self) -> "Vit":
        from engine.models.vit import Vit

        return Vit(self._fetch(hub.VIT), self._fetch(hub.ENCODER), self._cache)

    def _fetch(self, model: hub.Pretrained) -> Path:
        return hub.fetch(model, self.settings.models, self.report)

    def _tell(self, task: str, done: int, total: int) -> None:
        """The page takes `report` over once it is served."""
        self.report(task, done, total)


def _adapter(folder: Path) -> Path:
    if not all(
        (folder / f"adapter_{name}").is_file() for name in ("config.json", "model.safetensors")
    ):
        raise FactdeskError(f"There is no trained adapter in {folder}.")
    return folder
