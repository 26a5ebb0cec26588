"""Loads the models that the settings name, fetching and preparing them on first use."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from engine.errors import FactdeskError
from engine.models import hub
from engine.models.embedder import E5Embedder
from engine.models.encoder import DebertaEncoder
from engine.models.prepared import Workshop
from engine.models.writers import ServerWriter, load_writer
from engine.pictures.eyes import Eyes
from engine.ports import Embedder, Writer
from engine.progress import Report
from engine.research import Researcher
from engine.settings import Settings

if TYPE_CHECKING:
    from engine.models.vit import Vit


def load_embedder(settings: Settings, report: Report) -> Embedder:
    base = hub.fetch(hub.EMBEDDER, settings.models, report)
    return E5Embedder(base, _workshop(settings, report))


def load_vit(settings: Settings, report: Report) -> "Vit":
    from engine.models.vit import Vit

    base, cased = (hub.fetch(one, settings.models, report) for one in (hub.VIT, hub.ENCODER))
    return Vit(base, cased, _workshop(settings, report))


def load_researcher(
    settings: Settings, embedder: Embedder, eyes: Eyes, report: Report
) -> Researcher:
    workshop = _workshop(settings, report)
    writer = _load_decomposer(settings, workshop)
    base = hub.fetch(hub.ENCODER, settings.models, report)
    encoder = DebertaEncoder(base, _adapter(settings.weights / "encoder"), workshop)
    return Researcher(writer, embedder, encoder, eyes)


def _workshop(settings: Settings, report: Report) -> Workshop:
    return Workshop(settings.cache, report, settings.full_precision)


def _load_decomposer(settings: Settings, workshop: Workshop) -> Writer:
    if settings.decomposer_url:
        return ServerWriter(settings.decomposer_url, settings.decomposer_model)
    adapter = _adapter(settings.decomposer_adapter or settings.weights / "decomposer")
    trained_on = json.loads((adapter / "adapter_config.json").read_bytes())[
        "base_model_name_or_path"
    ]
    if trained_on != settings.decomposer_model:
        raise FactdeskError(
            f"The adapter in {adapter} was trained on {trained_on}, and "
            f"FACTDESK_DECOMPOSER_MODEL is {settings.decomposer_model}."
        )
    base = hub.fetch(hub.language_model(trained_on), settings.models, workshop.report)
    return load_writer(base, adapter, workshop)


def _adapter(folder: Path) -> Path:
    if not all(
        (folder / f"adapter_{name}").is_file() for name in ("config.json", "model.safetensors")
    ):
        raise FactdeskError(f"There is no trained adapter in {folder}.")
    return folder
