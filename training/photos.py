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

from engine.pictures.evidence import predating
from engine.pictures.likeness import PhotoReader, is_a_scene, photo_features
from engine.pictures.nodes import photo_readings
from engine.pictures.opening import opened, upright
from engine.pictures.picture import Picture
from engine.ports import Matrix
from engine.progress import Report
from engine.reasoning.case import Case
from engine.research import Researcher
from engine.retrieval.embedding import embed_queries
from engine.types import VERDICTS, Claim, Part, Source, Verdict
from training.data.examples import Example, fold_of, read_rows
from training.loop import fit

YES, NO, UNKNOWN, CONFLICTING = VERDICTS
# The wording alone gives most labels away, so some statements are shown another photo.
SWAPPED = 0.3
BYSTANDING, PREDATING = 900, 500
EPOCHS, BATCH = 24, 64
Researched = Sequence[tuple[Example, Case]]


@dataclass(frozen=True)
class Shown:
    """A statement beside a photo. `case` is the statement's case before the photo is added."""

    example: Example
    case: Case
    photo: Matrix


def shown_photos(
    folders: Sequence[Path], texts: Researched, researcher: Researcher, seed: int, share: float
) -> list[Shown]:
    chooser, vit = random.Random(seed), researcher.eyes.vit
    rows = [
        (folder / row["images"][0], row)
        for folder in folders
        for row in read_rows(folder / "train.jsonl")
        if chooser.random() < share and is_a_scene(row["claim"], vit)
    ]
    photos = {path: _seen(path, researcher) for path in dict.fromkeys(path for path, _ in rows)}
    topics = embed_queries([row["claim"] for _, row in rows], researcher.embedder)
    shown = []
    for (path, row), topic in zip(rows, topics, strict=True):
        example = Example(
            "photos", Claim(row["claim"]), Verdict(row["label"]), fold=fold_of(path.name)
        )
        case = Case([Part("", row["claim"])], [], topic)
        shown.append(Shown(example, case, photos[path]))
        if chooser.random() < SWAPPED and (other := chooser.choice(list(photos))) != path:
            label = chooser.choice([NO, NO, UNKNOWN]) if example.label is not NO else NO
            shown.append(
                Shown(replace(example, source="other photo", label=label), case, photos[other])
            )
    # A photo beside a claim that no photo can show says nothing, and changes nothing.
    scenes = [one for one in texts if is_a_scene(one[1].parts[0].statement, vit)]
    for example, case in chooser.sample(scenes, min(len(scenes), round(BYSTANDING * share))):
        photo = photos[chooser.choice(list(photos))]
        if chooser.random() < 0.5:
            shown.append(Shown(replace(example, source="idle photo"), case, photo))
        else:
            alone = Example("idle photo", example.claim, UNKNOWN, fold=fold_of(example.claim.text))
            shown.append(Shown(alone, replace(case, parts=case.parts[:1], readings=[]), photo))
    return shown


def _seen(path: Path, researcher: Researcher) -> Matrix:
    with opened(Picture(path.name, path.read_bytes())) as image:
        return researcher.eyes.vit.see(upright(image))


def with_photos(
    shown: Sequence[Shown], researcher: Researcher, checkpoint: Path, report: Report, seed: int
) -> tuple[PhotoReader, list[tuple[Example, Case]]]:
    """The trained reader, and the cases that it did not learn from, with its readings in them."""
    usual, features = np.mean([one.photo for one in shown], axis=0), []
    for start in range(0, len(shown), BATCH):
        some = shown[start : start + BATCH]
        pairs = [(one.photo, part.statement) for one in some for part in one.case.parts]
        rows = photo_features(pairs, researcher.eyes.vit, researcher.encoder, usual)
        features += np.split(rows, np.cumsum([len(one.case.parts) for one in some])[:-1])
        report("Reading the photos", len(features), len(shown))
    own = list(zip(shown, features, strict=True))
    taught = [(rows[0], one.example.label) for one, rows in own if one.example.fold == "encoder"]
    reader = _train_reader(taught, checkpoint, report, seed)
    reader.usual = torch.from_numpy(usual)
    source, cases = Source(id="photo", kind="picture_content"), []
    for one, rows in (each for each in own if each[0].example.fold != "encoder"):
        statements = [part.statement for part in one.case.parts]
        readings = [*photo_readings(source, statements, rows, reader), *one.case.readings]
        cases.append((one.example, replace(one.case, readings=readings)))
    return reader, cases


def _train_reader(
    taught: Sequence[tuple[Matrix, Verdict]], checkpoint: Path, report: Report, seed: int
) -> PhotoReader:
    torch.manual_seed(seed)
    reader, features = PhotoReader(), torch.from_numpy(np.stack([row for row, _ in taught]))
    labels = torch.tensor([VERDICTS.index(label) for _, label in taught])
    batches = [one for _ in range(EPOCHS) for one in torch.randperm(len(taught)).split(BATCH)]

    def loss_of(chosen: Tensor) -> Tensor:
        return cross_entropy(reader(features[chosen])[:, :3], labels[chosen])

    fit(reader, batches, loss_of, rate=4e-3, checkpoint=checkpoint, report=report, seed=seed)
    return reader.eval()


def with_older_copies(texts: Researched, seed: int, share: float) -> Iterator[tuple[Example, Case]]:
    """An older copy refutes as often as its reading says, and conflicts with text that supports."""
    chooser = random.Random(seed)
    invented = [
        one for one in texts if one[0].source == "invented" and one[0].label is not CONFLICTING
    ]
    for example, case in chooser.sample(invented, min(len(invented), round(PREDATING * share))):
        if chooser.random() < 0.6:
            example, case = replace(example, label=UNKNOWN), replace(case, readings=[])
        wording = chooser.choice(["", "The photo shows that "]) + case.parts[0].statement
        reading = predating(Source(id="copy", date=dt.date(2000, 1, 1)), "2020", wording)
        if chooser.random() < reading.chances[1]:
            example = replace(example, label=CONFLICTING if example.label is YES else NO)
        example = replace(example, source="older copy")
        yield example, replace(case, readings=[reading, *case.readings])
