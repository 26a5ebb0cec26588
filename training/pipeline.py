"""Rebuilds every shipped weight from data folders."""

import hashlib
import random
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from engine.check import Researcher
from engine.errors import FactdeskError
from engine.models import hub
from engine.models.loading import load_embedder, load_researcher
from engine.models.prepared import fingerprint
from engine.progress import Report
from engine.settings import Settings
from training.adapters import save_adapter
from training.cache import CachedEmbedder, CachedEncoder, CachedWriter, Memo
from training.data.decomposition import lessons
from training.data.examples import Example
from training.data.graphs import Task, labelled_graph, research_all
from training.data.mix import build_mix, training_files
from training.data.searched import SEARCHED, open_corpus, searched_examples
from training.decomposer import train_decomposer
from training.encoder import passes, train_encoder
from training.reasoners import SHIPPED, Labelled, save_panel, train_panel


def data_folders(paths: Sequence[Path], leave_out: Collection[str] = ()) -> list[Path]:
    """A path is one set with a train.jsonl, or a folder of sets. Picture sets are passed over."""
    found = [one.parent for path in paths for one in sorted(path.glob("*/train.jsonl"))]
    found += [path for path in paths if not any(path.glob("*/train.jsonl"))]
    folders = [
        one.resolve()
        for one in found
        if one.name not in leave_out and not (one / "images").is_dir()
    ]
    training_files(folders)
    return folders


def cached_researcher(settings: Settings, work: Path, report: Report) -> Researcher:
    plain = load_researcher(settings, load_embedder(settings, report), report)

    def memo(name: str, adapter: Path) -> Memo:
        return Memo(work / f"{name}-{fingerprint([adapter])}.sqlite")

    return Researcher(
        CachedWriter(
            plain.writer,
            memo("writer", settings.decomposer_adapter or settings.weights / "decomposer"),
        ),
        CachedEmbedder(plain.embedder, Memo(work / "embedder.sqlite")),
        CachedEncoder(plain.encoder, memo("encoder", settings.weights / "encoder")),
    )


@dataclass(frozen=True)
class Run:
    """Writes to `settings.weights`. The same data and options go on from the last checkpoint."""

    settings: Settings
    folders: Sequence[Path]
    work: Path
    report: Report
    seed: int = 0
    share: float = 1.0

    @cached_property
    def checkpoints(self) -> Path:
        digest = hashlib.sha256(
            f"{self.seed} {self.share} {self.settings.decomposer_model}".encode()
        )
        for path in training_files(self.folders):
            digest.update(path.read_bytes())
        folder = self.work / f"checkpoints-{digest.hexdigest()[:10]}"
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    @cached_property
    def mix(self) -> list[Example]:
        self.report("Building the training mix", 0, 1)
        mix = build_mix(self.folders, self.seed, self.share)
        self.report("Building the training mix", 1, 1)
        return mix

    def decomposer(self) -> None:
        name = self.settings.decomposer_model
        base = hub.fetch(hub.language_model(name), self.settings.models, self.report)
        taught = lessons(self.folders, self.seed, self.share)
        model = train_decomposer(
            base, taught, self.checkpoints / "decomposer.pt", self.report, self.seed
        )
        save_adapter(model, self.settings.weights / "decomposer", name)

    def encoder(self) -> None:
        base = hub.fetch(hub.ENCODER, self.settings.models, self.report)
        first, second = (
            [example for example in mix if example.fold == "encoder"]
            for mix in (self.mix, build_mix(self.folders, self.seed + 1, self.share))
        )
        plan = passes(first, second, self.seed)
        model = train_encoder(base, plan, self.checkpoints, self.report, self.seed)
        save_adapter(model, self.settings.weights / "encoder", hub.ENCODER.name)

    def reasoners(self) -> None:
        labelled = self.graphs(cached_researcher(self.settings, self.work, self.report))
        if {example.fold == "tuning" for example, _ in labelled} != {True, False}:
            raise FactdeskError("There are too few claims to train and calibrate the reasoners on.")
        panel = train_panel(SHIPPED, labelled, self.reasoner_checkpoints(), self.report, self.seed)
        save_panel(panel, self.settings.weights)

    def reasoner_checkpoints(self) -> Path:
        """A reasoner's checkpoint holds only for the adapters whose features it saw."""
        adapters = fingerprint([self.settings.weights / name for name in ("decomposer", "encoder")])
        (folder := self.checkpoints / adapters).mkdir(exist_ok=True)
        return folder

    def borrow(self, name: str, weights: Path) -> None:
        """Takes an adapter that this run does not train from existing weights."""
        if not (self.settings.weights / name).is_dir():
            shutil.copytree(weights / name, self.settings.weights / name)

    def tasks(self, researcher: Researcher) -> list[Task]:
        tasks: list[Task] = [(example, None) for example in self.mix if example.fold != "encoder"]
        chooser = random.Random(self.seed)
        for folder in self.folders:
            if folder.name in SEARCHED and (corpus := folder / "corpus.jsonl").is_file():
                library = open_corpus(
                    corpus, self.work / folder.name, researcher.embedder, self.report
                )
                tasks += searched_examples(folder, library, chooser, self.share)
        return tasks

    def graphs(self, researcher: Researcher) -> Labelled:
        tasks = self.tasks(researcher)
        cases = research_all(researcher, tasks, self.report)
        return [
            (example, labelled_graph(example, case))
            for (example, _), case in zip(tasks, cases, strict=True)
            if case.readings
        ]
