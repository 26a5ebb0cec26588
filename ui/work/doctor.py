"""Reports on the models, the device, the data, its indexes and the sources."""

from collections.abc import Iterator
from typing import get_args

from engine.errors import FactdeskError
from engine.models import hub
from engine.models.hardware import WORKERS, device, has_gpu
from engine.models.quantise import way
from engine.reasoning.panel import load_panel
from engine.sources.online import NAMES
from engine.types import DocumentKind
from storage.library.rows import Shelving
from ui.desk import Desk

Finding = tuple[bool, str]
"""Whether all is well, and a sentence."""


def examine(desk: Desk) -> Iterator[Finding]:
    for step in (_models, _data, _indexes, _sources):
        try:
            yield from step(desk)
        except FactdeskError as error:
            yield False, str(error)


def repair(desk: Desk) -> None:
    with desk.database.transaction(writes=True) as connection:
        desk.shelf.keywords.rebuild(connection)
    desk.library.index.rebuild()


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


def _data(desk: Desk) -> Iterator[Finding]:
    counts = f"{desk.shelf.count():,} documents and {desk.history.count():,} checks"
    yield True, f"Data: {counts} in {desk.database.name}."
    if desk.database.is_sqlite:
        with desk.database.transaction() as connection:
            if (state := connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()) != "ok":
                yield False, f"The data is damaged ({state}): restore a backup."


def _indexes(desk: Desk) -> Iterator[Finding]:
    rows, advice = desk.library.rows, ": run factdesk doctor --repair."
    held = {
        "Vector": {one: desk.library.index.ids(one) for one in get_args(Shelving)},
        "Keyword": {one: desk.shelf.keywords.ids(one) for one in get_args(DocumentKind)},
    }
    for name, ids in held.items():
        agrees = all(own == rows.ids(shelving) for shelving, own in ids.items())
        entries = f"{name} index: {sum(map(len, ids.values())):,} entries"
        yield (
            agrees,
            f"{entries}, which {'agree with the data.' if agrees else f'do not agree{advice}'}",
        )


def _sources(desk: Desk) -> Iterator[Finding]:
    """None is asked, because nothing leaves the computer for a report."""
    switched_on = desk.sources.choices().switched_on
    for name, title in NAMES.items():
        yield True, f"{title}: {f'on, at {switched_on[name]}' if name in switched_on else 'off'}."
