"""The pictures' nodes in the graph: each photo's content, and each copy that is too old."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import torch

from engine.pictures.evidence import Examined, older_copy, predating
from engine.pictures.eyes import Eyes
from engine.pictures.likeness import PhotoReader, photo_features
from engine.ports import Encoder, Matrix
from engine.reasoning.case import Case, Reading, chances_of
from engine.text.pairs import Pair
from engine.types import Passage, Source


def picture_readings(
    case: Case,
    pictures: Sequence[Examined],
    is_scene: bool,
    eyes: Eyes,
    encoder: Encoder,
    reader: PhotoReader,
) -> Iterator[Reading]:
    statements = [part.statement for part in case.parts]
    for one in pictures:
        if older := older_copy(one, statements[0], case.date):
            reading = predating(*older, statements[0])
            dated = [n for n, text in enumerate(statements) if older_copy(one, text, case.date)]
            yield from (replace(reading, part=part) for part in dated)
        if is_scene and one.look.sort == "photo":
            pairs = [(one.look.vector, statement) for statement in statements]
            features = photo_features(pairs, eyes.vit, encoder, reader.usual.numpy())
            yield from photo_readings(one.source("picture_content"), statements, features, reader)


@torch.no_grad()
def photo_readings(
    source: Source, statements: Sequence[str], features: Matrix, reader: PhotoReader
) -> list[Reading]:
    rows = reader(torch.from_numpy(features)).numpy()
    return [
        Reading(
            part=part,
            passages=(
                Passage(source, 0, f"What {source.name} looks like, beside the claim's words."),
            ),
            pair=Pair("", statement),
            chances=chances_of(row[:3]),
            token=row[3:],
            origin="photo",
        )
        for part, (statement, row) in enumerate(zip(statements, rows, strict=True))
    ]
