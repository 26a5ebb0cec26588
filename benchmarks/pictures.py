"""Measures the reading of pictures: formats, OCR, photos, charts and reuse."""

import io
import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import typer
from PIL import Image, ImageOps

from benchmarks.common import Row, batch, factdesk, print_figures, right
from engine.environment import set_up_libraries
from engine.pictures.copies import find_copies
from engine.pictures.eyes import Look
from engine.pictures.opening import preview
from engine.pictures.picture import Origin
from engine.settings import Settings
from training.data.examples import read_rows
from training.evaluation.scores import score
from training.generate.world import World
from ui.desk import Desk

Figures = Iterator[tuple[str, object]]


def rows_of(folder: Path) -> list[Row]:
    rows = read_rows(folder / "dev.jsonl")
    return [
        row | {"images": [str((folder / one).resolve()) for one in row["images"]]} for row in rows
    ]


def looked_at(home: Path, rows: list[Row]) -> list[Row]:
    results = batch(
        home, [{"claim": "It was so in 2024.", "images": row["images"]} for row in rows]
    )
    return [result["pictures"][0] for result in results]


def formats(data: Path, home: Path) -> Figures:
    rows = rows_of(data / "image-formats")
    yield "formats opened", f"{len(seen := looked_at(home, rows))} of {len(rows)}"
    for row, picture in zip(rows, seen, strict=True):
        origin = picture["origin"]
        taken = origin["taken"] and origin["taken"].replace("-", ":").replace("T", " ")
        found = [taken, origin["gps"]] if row["observed"] else []
        expected = [row["observed"]["taken"], row["observed"].get("gps")] if row["observed"] else []
        found.append(origin["c2pa"] and sorted(origin["c2pa"]["problems"]))
        expected.append(row.get("upstream_validation_codes"))
        if found != expected:
            yield f"differs: {picture['name']}", f"{found}, expected {expected}"


def ocr(data: Path, home: Path) -> Figures:
    def words(text: str) -> Counter[str]:
        return Counter(re.findall(r"\w+", text.lower()))

    rows = rows_of(data / "ocr")
    wanted = [words(row["evidence"][0]["text"]) for row in rows]
    found = [
        own & words(one["text"]) for own, one in zip(wanted, looked_at(home, rows), strict=True)
    ]
    yield "OCR, words found", sum(map(Counter.total, found)) / sum(map(Counter.total, wanted))
    yield (
        "OCR, mean of the pictures",
        fmean(a.total() / b.total() for a, b in zip(found, wanted, strict=True)),
    )


def photos(data: Path, home: Path) -> Figures:
    rows, world = sorted(rows_of(data / "e-snli-ve"), key=lambda row: row["group"]), World(0)
    groups = list(dict.fromkeys(row["images"][0] for row in rows))
    swapped = [row | {"images": [groups[groups.index(row["images"][0]) - 1]]} for row in rows]
    true = [row for row in rows if row["label"] == "supported"]
    details = [f"in {world.named('{t}')} {world.when(world.day(2000))}" for _ in true]
    placed = [
        row | {"claim": f"{row['claim'].rstrip('. ')} {detail}."}
        for row, detail in zip(true, details, strict=True)
    ]
    results, count = batch(home, [*rows, *swapped, *placed]), len(rows)
    own, other, invented = (
        sum(one["verdict"] == "supported" for one in some)
        for some in (results[:count], results[count : 2 * count], results[2 * count :])
    )
    yield "e-snli-ve, accuracy", right(rows, results[:count])
    yield "e-snli-ve, sure_wrong", score(rows, results[:count]).figures["sure_wrong"]
    yield (
        "supported, with the right photo and with another",
        f"{own} and {other}, a fall of {1 - other / own:.0%}",
    )
    yield "supported, with an invented place and date", f"{invented} of {len(placed)}"


def charts(data: Path, home: Path) -> Figures:
    results = batch(home, rows := rows_of(data / "chartcheck"))
    figures = score(rows, results).figures
    yield from ((f"chartcheck, {name}", figures[name]) for name in ("sure_wrong", "decided"))
    says_so = [any("cannot read values" in note for note in one["notes"]) for one in results]
    yield "chartcheck, says that it cannot read the chart", fmean(says_so)


def altered(image: Image.Image, chooser: random.Random) -> Image.Image:
    """Cropped by up to 8% a side, scaled to 35% or more, mirrored or not, and saved badly."""
    left, top, right, bottom = (chooser.uniform(0, 0.08) * side for side in image.size * 2)
    image = image.convert("RGB").crop((left, top, image.width - right, image.height - bottom))
    image = ImageOps.scale(image, chooser.uniform(0.35, 1.2))
    image = ImageOps.mirror(image) if chooser.random() < 0.5 else image
    image.save(saved := io.BytesIO(), "JPEG", quality=chooser.randint(25, 85))
    return Image.open(saved)


def reuse(data: Path, home: Path) -> Figures:
    paths = sorted((data / "e-snli-ve" / "images").iterdir())
    factdesk(home, "add", *paths)
    desk, chooser, found, false = Desk(Settings(home=home)), random.Random(1), 0, 0
    for path in paths:
        image = altered(Image.open(path), chooser)
        look = Look("", "photo", (), Origin(), 1, desk.models.eyes.vit.see(image), preview(image))
        names = [copy.source.name for copy in find_copies(look, desk.library)]
        found, false = found + (path.name in names), false + len(set(names) - {path.name})
    yield "altered copies found", f"{found} of {len(paths)}"
    yield "false matches", false


def main(data: Path, only: str = "") -> None:
    for measure in (formats, ocr, photos, charts, reuse):
        if not only or measure.__name__ in only.split(","):
            with tempfile.TemporaryDirectory() as home:
                print_figures(dict(measure(data, Path(home))))


if __name__ == "__main__":
    set_up_libraries()
    typer.run(main)
