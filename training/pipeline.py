"""Rebuilds every shipped weight from data folders."""

import hashlib
import random
import shutil
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch

from engine.check import Checker
from engine.domain.errors import FactdeskError
from engine.domain.progress import Report
from engine.domain.settings import SHIPPED_WEIGHTS, Settings
from engine.loading import Models
from engine.models import hub
from engine.models.cache import fingerprint, verifier_adapter
from engine.models.photo_reader import PhotoReader
from engine.models.table_reader import TableReader
from engine.models.weights import save_network
from engine.reason.ensemble import REASONERS, ReasonerEnsemble, save_ensemble
from engine.reason.projections import PcaProjections
from engine.verify.tables import TableVerifier
from training.adapters import save_adapter
from training.cache import CachedEmbedder, CachedEncoder, CachedWriter, Memo
from training.data.decomposition import prompts_and_answers
from training.data.examples import Example
from training.data.graphs import Task, labelled_graph, read_cases
from training.data.mix import build_mix, held_out_sample, training_files
from training.data.natural_pairs import verifier_pairs
from training.data.pairs import first_pass_pairs, thinned
from training.data.tasks import TaskSource, table_claims
from training.data.weighting import Labelled
from training.decomposer import train_decomposer
from training.encoder import Pass, train_encoder
from training.photos import photo_examples, with_older_copies, with_photos
from training.reasoners import train_ensemble
from training.table_judge import judging_examples, train_judge
from training.table_ranker import ranking_examples, train_ranker
from training.variants import reading_only
from training.worthiness import labelled_sentences, train_worthiness

READ_WITH = ("decomposer", "encoder", "verifier", "tables.safetensors")


def data_folders(paths: Sequence[Path], leave_out: Collection[str] = ()) -> list[Path]:
    """The sets at these paths. A path is one set with a train.jsonl, or a folder of sets."""
    found = [file.parent for path in paths for file in sorted(path.glob("*/train.jsonl"))]
    found += [path for path in paths if not any(path.glob("*/train.jsonl"))]
    folders = [folder.resolve() for folder in found if folder.name not in leave_out]
    training_files(folders)
    return folders


def cached_checker(models: Models, work: Path) -> Checker:
    """The check up to its readings, with what each model gives remembered in the work folder."""
    weights, adapter = models.settings.weights, models.settings.decomposer_adapter
    writer, encoder = models.adapted(weights)

    def memo(name: str, adapter: Path) -> Memo:
        return Memo(work / f"{name}-{fingerprint([adapter])}.sqlite")

    return reading_only(
        CachedWriter(writer, memo("writer", adapter or weights / "decomposer")),
        CachedEmbedder(models.embedder(), Memo(work / "embedder.sqlite")),
        CachedEncoder(encoder, memo("encoder", weights / "encoder")),
        models.table_verifier(weights, cached_verifier(models, work)),
        models.analyzer,
    )


def cached_verifier(models: Models, work: Path) -> CachedEncoder:
    """The large model, with its readings remembered in the work folder."""
    adapter = fingerprint([verifier_adapter(weights := models.settings.weights)])
    return CachedEncoder(models.verifier(weights), Memo(work / f"verifier-{adapter}.sqlite"))


@dataclass(frozen=True)
class Run:
    """One training, into `settings.weights`. The same data and options resume it.

    `share` thins the data, and `fallback` has the weights that it does not train.
    """

    settings: Settings
    sets: Sequence[Path]
    work: Path
    report: Report
    seed: int = 0
    share: float = 1.0
    fallback: Path = SHIPPED_WEIGHTS

    @property
    def folders(self) -> list[Path]:
        """The sets of text."""
        return [folder for folder in self.sets if folder not in self.photo_folders]

    @property
    def photo_folders(self) -> list[Path]:
        """The sets of photos."""
        return [folder for folder in self.sets if (folder / "images").is_dir()]

    @cached_property
    def checkpoints(self) -> Path:
        """The folder of checkpoints for this data and these options."""
        options = f"{self.seed} {self.share} {self.settings.decomposer_model}"
        digest = hashlib.sha256(options.encode())
        for path in training_files(self.sets):
            digest.update(path.read_bytes())
        folder = self.work / f"checkpoints-{digest.hexdigest()[:10]}"
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    @cached_property
    def mix(self) -> list[Example]:
        """The labelled and generated claims to learn from."""
        self.report("Building the training mix", 0, 1)
        mix = build_mix(self.folders, self.seed, self.share)
        self.report("Building the training mix", 1, 1)
        return mix

    def decomposer(self) -> None:
        """Trains and saves the decomposer's adapter."""
        name = self.settings.decomposer_model
        base = hub.fetch(hub.language_model(name), self.settings.models, self.report)
        examples = prompts_and_answers(self.folders, self.seed, self.share)
        checkpoint = self.checkpoints / "decomposer.pt"
        model = train_decomposer(base, examples, checkpoint, self.report, self.seed)
        save_adapter(model, self.settings.weights / "decomposer", name)

    def encoder(self) -> None:
        """Trains and saves the first-pass model's adapter, on two draws of the mix."""
        base = hub.fetch(hub.ENCODER, self.settings.models, self.report)
        first, second = (
            [example for example in mix if example.fold == "encoder"]
            for mix in (self.mix, build_mix(self.folders, self.seed + 1, self.share))
        )
        chooser = random.Random(self.seed)
        plan = [
            Pass("encoder", first_pass_pairs(first, chooser), 3e-4),
            Pass("encoder again", first_pass_pairs(thinned(second, chooser), chooser), 2e-4),
        ]
        model = train_encoder(base, plan, self.checkpoints, self.report, self.seed)
        save_adapter(model, self.settings.weights / "encoder", hub.ENCODER.name)

    def verifier(self) -> None:
        """Trains and saves the text verifier's adapter."""
        base = hub.fetch(hub.VERIFIER, self.settings.models, self.report)
        plan = [Pass("verifier", verifier_pairs(self.mix, self.seed, self.share), 4e-4)]
        model = train_encoder(base, plan, self.checkpoints, self.report, self.seed)
        save_adapter(model, self.settings.weights / "verifier", hub.VERIFIER.name)

    def tables(self) -> None:
        """Trains and saves the table reader: its ranker, and on other claims its judge."""
        models, reader = Models(self.settings, self.report), TableReader()
        learned, held_out = table_claims(self.folders, self.share)
        vectors, options = models.word_vectors(), (self.report, self.seed)
        examples = [*ranking_examples(learned, vectors, *options)]
        reader.ranker = train_ranker(examples, self.checkpoints / "table ranker.pt", *options)
        verifier = TableVerifier(reader, vectors, cached_verifier(models, self.work))
        train_judge(reader, [*judging_examples(held_out, verifier, self.report)])
        save_network(reader, self.settings.weights, "tables")

    def worthiness(self) -> None:
        """Trains and saves the classifier of checkable sentences, if a set labels any."""
        if labelled := labelled_sentences(self.folders, self.seed):
            embedder = Models(self.settings, self.report).embedder()
            train_worthiness(labelled, embedder, self.settings.weights / "worthiness.safetensors")
        else:
            self.borrow("worthiness.safetensors")

    def reasoners(self) -> None:
        """Trains and saves the reasoners and the photo reader."""
        checker = cached_checker(Models(self.settings, self.report), self.work)
        blank, photo_reader, labelled = self.graphs(checker)
        if {example.fold == "tuning" for example, _ in labelled} != {True, False}:
            raise FactdeskError("There are too few claims to train and calibrate the reasoners on.")
        training = self.reasoner_checkpoints, self.report, self.seed
        ensemble = train_ensemble(blank, REASONERS, labelled, *training)
        save_ensemble(ensemble, self.settings.weights)
        save_network(photo_reader, self.settings.weights, "photos")

    @property
    def reasoner_checkpoints(self) -> Path:
        """The folder of the reasoners' checkpoints, which hold only for the present adapters."""
        adapters = fingerprint([self.settings.weights / name for name in READ_WITH])
        (folder := self.checkpoints / adapters).mkdir(exist_ok=True)
        return folder

    def borrow(self, name: str) -> None:
        """Copies a file or folder that this run does not train from the fallback weights."""
        source, target = self.fallback / name, self.settings.weights / name
        if not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copytree(source, target) if source.is_dir() else shutil.copy(source, target)

    def tasks(self, checker: Checker) -> list[Task]:
        """The claims for the reasoners, each with the library to search if it has no evidence."""
        embedder = checker.retriever.embedder
        source = TaskSource(self.folders, self.work, embedder, self.report, self.seed, self.share)
        sample = held_out_sample(self.mix, self.seed, self.share)
        tasks: list[Task] = [(example, None) for example in sample]
        return [*tasks, *source.on_corpora(), *source.on_prose(), *source.on_tables()]

    def graphs(self, checker: Checker) -> tuple[ReasonerEnsemble, PhotoReader, Labelled]:
        """An ensemble without its reasoners, the photo reader, and the graphs to train those on."""
        tasks = self.tasks(checker)
        cases = read_cases(checker, tasks, self.report)
        texts = [(task[0], case) for task, case in zip(tasks, cases, strict=True) if case.edges]
        projections = PcaProjections()
        tokens = [edge.token for _, case in texts for edge in case.edges if edge.token is not None]
        projections.token.fit(torch.from_numpy(np.stack(tokens)))
        projections.topic.fit(torch.from_numpy(np.stack([case.topic for _, case in texts])))
        if self.photo_folders:
            shown = photo_examples(self.photo_folders, texts, checker, self.seed, self.share)
            checkpoint = self.reasoner_checkpoints / "photo reader.pt"
            reader, pictured = with_photos(shown, checker, checkpoint, self.report, self.seed)
        else:
            reader, pictured = PhotoReader().undecided(), []
        pictured += with_older_copies(texts, self.seed, self.share)
        labelled = [(pair[0], labelled_graph(*pair, projections)) for pair in texts + pictured]
        return ReasonerEnsemble({}, {}, "", projections), reader, labelled
