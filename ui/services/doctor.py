"""Reports on the models, the device, the data, its indexes and the sources."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import get_args

from engine.domain.documents import DocumentKind
from engine.domain.errors import FactdeskError
from engine.domain.settings import Settings
from engine.models import hub
from engine.models.hardware import WORKERS, device, has_gpu
from engine.models.quantise import quantisation_scheme
from engine.reason.ensemble import load_ensemble
from engine.sources.registry import SOURCES
from storage.damage import Damage, drop_keyword_tables, find_damage, has_garbled_log
from storage.database import FILE_NAME
from storage.library import framing
from storage.library.rows import IndexKind
from storage.library.vector_store import VectorStoreError
from storage.model_versions import ModelVersions
from ui.services.bundle import Services

REPAIR = "run factdesk doctor --repair"
RESTORE = "restore a backup with factdesk restore FILE --replace"
Finding = tuple[bool, str]
"""Whether all is well, and a sentence."""


@dataclass(frozen=True)
class Doctor:
    """Examines and repairs a desk. `services` opens its data, so damage is looked for first."""

    settings: Settings
    versions: ModelVersions
    services: Callable[[], Services]

    def examine(self) -> Iterator[Finding]:
        """Reports on each part of the desk. What depends on a damaged file is left out."""
        yield from _reported(self._models)
        yield from _reported(self._log)
        faults = list(_reported(self._file))
        yield from faults
        if not faults:
            for step in (self._data, self._vector_index, self._keyword_index, self._sources):
                yield from _reported(step)

    def repair(self) -> None:
        """Rebuilds both indexes, unless the data that they are made from is damaged.

        The tables' frames need a model, and so are made again by the next check.
        """
        if damage := self._damage():
            if damage.in_data:
                return
            drop_keyword_tables(self.settings.home / FILE_NAME)
        services = self.services()
        keywords = services.documents.keywords  # Opening them may write: not in the transaction.
        with services.database.transaction(writes=True) as connection:
            keywords.rebuild(connection)
            framing.clear(connection)
        services.checks.library.index.rebuild()

    def _models(self) -> Iterator[Finding]:
        numbers = "half precision" if has_gpu() else f"8 bits, scaled as {quantisation_scheme()}"
        numbers = "float32" if self.settings.full_precision else numbers
        yield True, f"Device: {device().type}, {WORKERS} cores, in {numbers}."
        for model in (hub.EMBEDDER, hub.DECOMPOSER, hub.ENCODER, hub.VERIFIER, hub.VIT):
            yield self._model(model)
        load_ensemble((version := self.versions.active()).folder)
        yield True, f"Weights: {version.name}."

    def _model(self, model: hub.Pretrained) -> Finding:
        if folder := self.settings.models:
            is_here = (folder / model.name).is_dir()
            return is_here, f"Model {model.name}: {'in' if is_here else 'missing from'} {folder}."
        state = "downloaded" if hub.downloaded(model) else "will be downloaded when first needed"
        return True, f"Model {model.name}: {state}."

    def _damage(self) -> Damage | None:
        return None if self.settings.database_url else find_damage(self.settings.home / FILE_NAME)

    def _log(self) -> Iterator[Finding]:
        if not self.settings.database_url and has_garbled_log(self.settings.home / FILE_NAME):
            lost = "The log of the latest changes is damaged, and they are lost"
            yield False, f"{lost}: if something is missing, add it again or {RESTORE}."

    def _file(self) -> Iterator[Finding]:
        damage = self._damage()
        if damage and damage.in_data:
            yield False, f"The data is damaged ({damage.reason}): {RESTORE}."
        elif damage:
            yield False, f"The data is whole, but an index is damaged ({damage.reason}): {REPAIR}."

    def _data(self) -> Iterator[Finding]:
        services = self.services()
        counts = f"{services.documents.count():,} documents and {services.history.count():,} checks"
        yield True, f"Data: {counts} in {services.database.name}."

    def _vector_index(self) -> Iterator[Finding]:
        index = self.services().checks.library.index
        if index.is_rebuilding():
            yield True, "Vector index: being rebuilt. Checks work meanwhile, more slowly."
            return
        try:
            yield self._agreement("Vector", {kind: index.ids(kind) for kind in get_args(IndexKind)})
        except VectorStoreError as error:
            yield False, f"{error} Checks work without it. If that lasts, {REPAIR}."

    def _keyword_index(self) -> Iterator[Finding]:
        index = self.services().documents.keywords
        yield self._agreement("Keyword", {kind: index.ids(kind) for kind in get_args(DocumentKind)})

    def _agreement(self, name: str, ids: Mapping[IndexKind, set[int]]) -> Finding:
        entries = f"{name} index: {sum(map(len, ids.values())):,} entries"
        rows = self.services().checks.library.rows
        if all(held == rows.ids(kind) for kind, held in ids.items()):
            return True, f"{entries}, which agree with the data."
        return False, f"{entries}, which do not agree: {REPAIR}."

    def _sources(self) -> Iterator[Finding]:
        """Lists the sources without contacting them: nothing leaves the computer for a report."""
        switched_on = self.services().sources.choices().switched_on
        for name, source in SOURCES.items():
            state = f"on, at {switched_on[name]}" if name in switched_on else "off"
            yield True, f"{source.title}: {state}."


def _reported(step: Callable[[], Iterator[Finding]]) -> Iterator[Finding]:
    try:
        yield from step()
    except FactdeskError as error:
        yield False, str(error)
