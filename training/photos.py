"""Trains the photo reader, and gives the reasoners cases with pictures in them."""

import datetime as dt
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from engine.check import Checker
from engine.domain.claims import Claim
from engine.domain.documents import Source
from engine.domain.pictures import Picture
from engine.domain.progress import Report
from engine.domain.readings import Case
from engine.domain.vectors import Matrix
from engine.domain.verdicts import VERDICTS, Verdict
from engine.language.scenes import is_a_scene
from engine.models.embedding import embed_queries
from engine.models.photo_reader import PhotoReader
from engine.pictures.opening import opened, upright
from engine.verify.older_copies import older_copy_reading
from engine.verify.photos import PhotoVerifier
from training.data.examples import Example, fold_of, read_rows
from training.loop import fit

YES, NO, UNKNOWN, CONFLICTING = VERDICTS
# The wording alone gives most labels away, so some statements are shown another photo. A photo
# of something else shows nothing of them, either way.
SWAPPED = 0.4
IDLE_PHOTOS, OLDER_COPIES = 500, 300
IDLE = "idle photo"
EPOCHS, BATCH = 24, 64
LabelledCases = Sequence[tuple[Example, Case]]


@dataclass(frozen=True)
class PhotoExample:
    """A statement beside a photo. `case` is the statement's case before the photo is added."""

    example: Example
    case: Case
    photo: Matrix


def photo_examples(
    folders: Sequence[Path], texts: LabelledCases, checker: Checker, seed: int, share: float
) -> list[PhotoExample]:
    """The sets' statements with their photos or others, and text cases with an idle photo."""
    chooser, vit = random.Random(seed), checker.analyzer.vit
    rows = [
        (folder / row["images"][0], row)
        for folder in folders
        for row in read_rows(folder / "train.jsonl")
        if chooser.random() < share and is_a_scene(row["claim"], vit.is_name)
    ]
    paths = dict.fromkeys(path for path, _ in rows)
    photos = {path: _photo_vector(path, checker) for path in paths}
    topics = embed_queries([row["claim"] for _, row in rows], checker.retriever.embedder)
    shown = []
    for (path, row), topic in zip(rows, topics, strict=True):
        claim, label = Claim(row["claim"]), Verdict(row["label"])
        example = Example("photos", claim, label, fold=fold_of(path.name))
        case = Case([claim.text], [], topic)
        shown.append(PhotoExample(example, case, photos[path]))
        if chooser.random() < SWAPPED and (other := chooser.choice(list(photos))) != path:
            example = replace(example, source="other photo", label=UNKNOWN)
            shown.append(PhotoExample(example, case, photos[other]))
    # A photo beside a claim that no photo can show says nothing, and changes nothing.
    scenes = [pair for pair in texts if is_a_scene(pair[1].statements[0], vit.is_name)]
    for example, case in chooser.sample(scenes, min(len(scenes), round(IDLE_PHOTOS * share))):
        photo = photos[chooser.choice(list(photos))]
        if chooser.random() >= 0.5:
            example = Example(IDLE, example.claim, UNKNOWN, fold=fold_of(example.claim.text))
            case = replace(case, statements=case.statements[:1], readings=[])
        shown.append(PhotoExample(replace(example, source=IDLE), case, photo))
    return shown


def _photo_vector(path: Path, checker: Checker) -> Matrix:
    with opened(Picture(path.name, path.read_bytes())) as image:
        return checker.analyzer.vit.see(upright(image))


def with_photos(
    shown: Sequence[PhotoExample], checker: Checker, checkpoint: Path, report: Report, seed: int
) -> tuple[PhotoReader, list[tuple[Example, Case]]]:
    """Trains the photo reader. Returns it, and the held-out cases with its readings added."""
    torch.manual_seed(seed)
    reader, features = PhotoReader(), []
    reader.usual = torch.from_numpy(np.mean([item.photo for item in shown], axis=0))
    verifier = PhotoVerifier(checker.analyzer, checker.decomposer.encoder, reader)
    for start in range(0, len(shown), BATCH):
        some = shown[start : start + BATCH]
        pairs = [(item.photo, text) for item in some for text in item.case.statements]
        rows = verifier.features(pairs)
        features += np.split(rows, np.cumsum([len(item.case.statements) for item in some])[:-1])
        report("Reading the photos", len(features), len(shown))
    of_claims = torch.from_numpy(np.stack([rows[0] for rows in features]))
    labels = torch.tensor([VERDICTS.index(item.example.label) for item in shown])
    learned = torch.tensor([n for n, item in enumerate(shown) if item.example.fold == "encoder"])
    epochs = (learned[torch.randperm(len(learned))] for _ in range(EPOCHS))
    batches = [batch for order in epochs for batch in order.split(BATCH)]

    def loss_of(chosen: Tensor) -> Tensor:
        return cross_entropy(reader(of_claims[chosen])[:, :3], labels[chosen])

    fit(reader, batches, loss_of, rate=4e-3, checkpoint=checkpoint, report=report, seed=seed)
    reader.eval()
    source, cases = Source(id="photo", kind="picture_content"), []
    for item, rows in zip(shown, features, strict=True):
        if item.example.fold != "encoder":
            readings = [*verifier.readings(source, rows), *item.case.readings]
            cases.append((item.example, replace(item.case, readings=readings)))
    return reader, cases


def with_older_copies(
    texts: LabelledCases, seed: int, share: float
) -> Iterator[tuple[Example, Case]]:
    """Invented cases with an older copy of their photo added.

    It refutes as often as its reading says, and conflicts with text that supports.
    """
    chooser = random.Random(seed)
    invented = [pair for pair in texts if pair[0].source == "invented"]
    invented = [(example, case) for example, case in invented if example.label is not CONFLICTING]
    for example, case in chooser.sample(invented, min(len(invented), round(OLDER_COPIES * share))):
        if chooser.random() < 0.6:
            example, case = replace(example, label=UNKNOWN), replace(case, readings=[])
        wording = chooser.choice(["", "The photo shows that "]) + case.statements[0]
        reading = older_copy_reading(Source(id="copy", date=dt.date(2000, 1, 1)), "2020", wording)
        if chooser.random() < reading.chances[1]:
            example = replace(example, label=CONFLICTING if example.label is YES else NO)
        example = replace(example, source="older copy")
        yield example, replace(case, readings=[reading, *case.readings])
