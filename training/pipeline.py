"""Rebuilds every shipped weight from data folders."""

import hashlib
import random
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import torch

from engine.errors import FactdeskError
from engine.models import hub
from engine.models.loading import load_embedder, load_researcher, load_vit
from engine.models.prepared import fingerprint
from engine.pictures.eyes import Eyes
from engine.pictures.likeness import PhotoReader
from engine.progress import Report
from engine.reasoning.case import Case
from engine.reasoning.panel import Panel, save_panel
from engine.reasoning.summary import Summaries
from engine.research import Researcher
from engine.settings import SHIPPED_WEIGHTS, Settings
from training.adapters import save_adapter
from training.cache import CachedEmbedder, CachedEncoder, CachedWriter, Memo
from training.data.decomposition import lessons
from training.data.examples import Example
from training.data.graphs import Task, labelled_graph, research_all
from training.data.mix import build_mix, training_files
from training.data.searched import SEARCHED, open_corpus, searched_examples
from training.data.weighting import Labelled
from training.decomposer import train_decomposer
from training.encoder import passes, train_encoder
from training.photos import Researched, shown_photos, with_older_copies, with_photos
from training.reasoners import SHIPPED, save_keepsakes, train_panel, train_reasoner
from training.worthiness import labelled_sentences, train_worthiness


def data_folders(paths: Sequence[Path], leave_out: Collection[str] = ()) -> list[Path]:
    """A path is one set with a train.jsonl, or a folder of sets."""
    found = [one.parent for path in paths for one in sorted(path.glob("*/train.jsonl"))]
    found += [path for path in paths if not any(path.glob("*/train.jsonl"))]
    folders = [one.resolve() for one in found if one.name not in leave_out]
    training_files(folders)
    return folders


def cached_researcher(settings: Settings, work: Path, report: Report) -> Researcher:
    embedder, eyes = load_embedder(settings, report), Eyes(partial(load_vit, settings, report))
    plain = load_researcher(settings, embedder, eyes, report)

    def memo(name: str, adapter: Path) -> Memo:
        return Memo(work / f"{name}-{fingerprint([adapter])}.sqlite")

    return Researcher(
        CachedWriter(
            plain.writer,
            memo("writer", settings.decomposer_adapter or settings.weights / "decomposer"),
        ),
        CachedEmbedder(plain.embedder, Memo(work / "embedder.sqlite")),
        CachedEncoder(plain.encoder, memo("encoder", settings.weights / "encoder")),
        eyes,
    )


@dataclass(frozen=True)
class Run:
    """Writes to `settings.weights`. The same data and options go on from the last checkpoint."""

    settings: Settings
    sets: Sequence[Path]
    work: Path
    report: Report
    seed: int = 0
    share: float = 1.0
    lender: Path = SHIPPED_WEIGHTS

    @property
    def folders(self) -> list[Path]:
        return [folder for folder in self.sets if folder not in self.photo_folders]

    @property
    def photo_folders(self) -> list[Path]:
        return [folder for folder in self.sets if (folder / "images").is_dir()]

    @cached_property
    def checkpoints(self) -> Path:
        digest = hashlib.sha256(
            f"{self.seed} {self.share} {self.settings.decomposer_model}".encode()
        )
        for path in training_files(self.sets):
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

    def worthiness(self) -> None:
        if labelled := labelled_sentences(self.folders, self.seed):
            embedder = load_embedder(self.settings, self.report)
            train_worthiness(labelled, embedder, self.settings.weights / "worthiness.safetensors")
        else:
            self.borrow("worthiness.safetensors")

    def reasoners(self) -> None:
        blank, labelled = self.graphs(cached_researcher(self.settings, self.work, self.report))
        if {example.fold == "tuning" for example, _ in labelled} != {True, False}:
            raise FactdeskError("There are too few claims to train and calibrate the reasoners on.")
        checkpoints = self.reasoner_checkpoints()
        panel = train_panel(blank, SHIPPED, labelled, checkpoints, self.report, self.seed)
        # Real claims are few, so the reasoners are trained again with the tuning fold as well.
        final = {
            name: train_reasoner(
                build, labelled, checkpoints / f"final {name} reasoner.pt", self.report, self.seed
            )
            for name, build in SHIPPED.items()
        }
        panel = replace(panel, reasoners=final)
        save_panel(panel, self.settings.weights)
        save_keepsakes(panel, labelled, self.settings.weights, self.seed)

    def reasoner_checkpoints(self) -> Path:
        """A reasoner's checkpoint holds only for the adapters whose features it saw."""
        adapters = fingerprint([self.settings.weights / name for name in ("decomposer", "encoder")])
        (folder := self.checkpoints / adapters).mkdir(exist_ok=True)
        return folder

    def borrow(self, name: str) -> None:
        """Takes what this run does not train from the weights in use."""
        source, target = self.lender / name, self.settings.weights / name
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copytree(source, target) if source.is_dir() else shutil.copy(source, target)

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

    def graphs(self, researcher: Researcher) -> tuple[Panel, Labelled]:
        """A panel that has all but its reasoners, and the graphs to train those on."""
        tasks = self.tasks(researcher)
        cases = research_all(researcher, tasks, self.report)
        texts = [(task[0], case) for task, case in zip(tasks, cases, strict=True) if case.readings]
        summaries = Summaries()
        tokens = [one.token for _, case in texts for one in case.readings if one.token is not None]
        summaries.token.fit(torch.from_numpy(np.stack(tokens)))
        summaries.topic.fit(torch.from_numpy(np.stack([case.topic for _, case in texts])))
        reader, pictured = self._pictured(texts, researcher)
        pictured += with_older_copies(texts, self.seed, self.share)
        labelled = [(one, labelled_graph(one, case, summaries)) for one, case in texts + pictured]
        return Panel({}, {}, "", summaries, reader), labelled

    def _pictured(
        self, texts: Researched, researcher: Researcher
    ) -> tuple[PhotoReader, list[tuple[Example, Case]]]:
        """Without photos to learn from, the reader takes no side on any."""
        if not self.photo_folders:
            return PhotoReader().undecided(), []
        shown = shown_photos(self.photo_folders, texts, researcher, self.seed, self.share)
        checkpoint = self.reasoner_checkpoints() / "photo reader.pt"
        return with_photos(shown, researcher, checkpoint, self.report, self.seed)
