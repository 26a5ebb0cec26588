"""Reports on the models, the device, the data, its indexes and the sources."""

from collections.abc import Callable, Iterator, Mapping
from typing import get_args

from engine.errors import FactdeskError
from engine.models import hub
from engine.models.hardware import WORKERS, device, has_gpu
from engine.models.quantise import way
from engine.reasoning.panel import load_panel
from engine.sources.online import NAMES
from engine.types import DocumentKind
from storage.damage import Damage, drop_keyword_tables, find_damage, has_garbled_log
from storage.database import FILE_NAME
from storage.library.rows import Shelving
from storage.library.vector_store import VectorStoreError
from ui.desk import Desk

REPAIR = "run factdesk doctor --repair"
RESTORE = "restore a backup with factdesk restore FILE --replace"
Finding = tuple[bool, str]
"""Whether all is well, and a sentence."""


def examine(desk: Desk) -> Iterator[Finding]:
    """Reports on each part of the desk. What depends on a damaged file is left out."""
    yield from _reported(_models, desk)
    yield from _reported(_log, desk)
    faults = list(_reported(_file, desk))
    yield from faults
    if not faults:
        for step in (_data, _vector_index, _keyword_index, _sources):
            yield from _reported(step, desk)


def repair(desk: Desk) -> None:
    """Rebuilds both indexes, unless the data that they are made from is damaged."""
    if damage := _damage(desk):
        if damage.in_data:
            return
        drop_keyword_tables(desk.home / FILE_NAME)
    keywords = desk.shelf.keywords  # Opening them may write, so not inside the transaction.
    with desk.database.transaction(writes=True) as connection:
        keywords.rebuild(connection)
    desk.library.index.rebuild()


def _reported(step: Callable[[Desk], Iterator[Finding]], desk: Desk) -> Iterator[Finding]:
    try:
        yield from step(desk)
    except FactdeskError as error:
        yield False, str(error)


def _models(desk: Desk) -> Iterator[Finding]:
    numbers = "half precision" if has_gpu() else f"8 bits, scaled as {way()}"
    numbers = "float32" if desk.settings.full_precision else numbers
    yield True, f"Device: {device().type}, {WORKERS} cores, in {numbers}."
    for model in (hub.EMBEDDER, hub.DECOMPOSER, hub.ENCODER, hub.VIT):
        if folder := desk.settings.models:
            is_here = (folder / model.name).is_dir()
            yield is_here, f"Model {model.name}: {'in' if is_here else 'missing from'} {folder}."
        else:
            state = (
                "downloaded" if hub.downloaded(model) else "will be downloaded when first needed"
            )
            yield True, f"Model {model.name}: {state}."
    load_panel((version := desk.versions.active()).folder)
    yield True, f"Weights: {version.name}."


def _damage(desk: Desk) -> Damage | None:
    return None if desk.settings.database_url else find_damage(desk.home / FILE_NAME)


def _log(desk: Desk) -> Iterator[Finding]:
    if not desk.settings.database_url and has_garbled_log(desk.home / FILE_NAME):
        lost = "The log of the latest changes is damaged, and they are lost"
        yield False, f"{lost}: if something is missing, add it again or {RESTORE}."


def _file(desk: Desk) -> Iterator[Finding]:
    damage = _damage(desk)
    if damage and damage.in_data:
        yield False, f"The data is damaged ({damage.reason}): {RESTORE}."
    elif damage:
        yield False, f"The data is whole, but an index is damaged ({damage.reason}): {REPAIR}."


def _data(desk: Desk) -> Iterator[Finding]:
    counts = f"{desk.shelf.count():,} documents and {desk.history.count():,} checks"
    yield True, f"Data: {counts} in {desk.database.name}."


def _vector_index(desk: Desk) -> Iterator[Finding]:
    index = desk.library.index
    if index.is_rebuilding():
        yield True, "Vector index: being rebuilt. Checks work meanwhile, more slowly."
        return
    try:
        yield _agreement(desk, "Vector", {kind: index.ids(kind) for kind in get_args(Shelving)})
    except VectorStoreError as error:
        yield False, f"{error} Checks work without it. If that lasts, {REPAIR}."


def _keyword_index(desk: Desk) -> Iterator[Finding]:
    ids = {kind: desk.shelf.keywords.ids(kind) for kind in get_args(DocumentKind)}
    yield _agreement(desk, "Keyword", ids)


def _agreement(desk: Desk, name: str, ids: Mapping[Shelving, set[int]]) -> Finding:
    entries = f"{name} index: {sum(map(len, ids.values())):,} entries"
    if all(held == desk.library.rows.ids(shelving) for shelving, held in ids.items()):
        return True, f"{entries}, which agree with the data."
    return False, f"{entries}, which do not agree: {REPAIR}."


def _sources(desk: Desk) -> Iterator[Finding]:
    """None is asked, because nothing leaves the computer for a report."""
    switched_on = desk.sources.choices().switched_on
    for name, title in NAMES.items():
        yield True, f"{title}: {f'on, at {switched_on[name]}' if name in switched_on else 'off'}."
