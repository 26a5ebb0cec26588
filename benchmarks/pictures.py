"""Measures the reading of pictures: formats, OCR, photos, charts and reuse."""

import io
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import fmean

from PIL import Image, ImageOps

from benchmarks.common import Row, batch, factdesk, open_desk, print_figures, run_with_models
from benchmarks.servers import scratch_folder
from engine.domain.pictures import Origin, PictureAnalysis
from engine.pictures.copies import find_copies
from engine.pictures.opening import preview
from training.data.examples import read_rows
from training.evaluation.scores import score
from training.generate.world import World
from ui.services.checks import CheckService

Figures = Iterator[tuple[str, object]]

# The size of each centre crop, from the photo's width and height.
CROPS: dict[str, Callable[[int, int], tuple[float, float]]] = {
    "half the width and height": lambda width, height: (width / 2, height / 2),
    "half the area": lambda width, height: (width / 2**0.5, height / 2**0.5),
    "9:16": lambda width, height: (min(width, height * 9 / 16), min(height, width * 16 / 9)),
}


def rows_of(folder: Path) -> list[Row]:
    """A set's dev rows, with the full paths of their pictures."""
    rows = read_rows(folder / "dev.jsonl")
    for row in rows:
        row["images"] = [str((folder / name).resolve()) for name in row["images"]]
    return rows


def analysed(home: Path, rows: list[Row]) -> list[Row]:
    """What a check says of each row's first picture."""
    asked = [{"claim": "It was so in 2024.", "images": row["images"]} for row in rows]
    return [result["pictures"][0] for result in batch(home, asked)]


def formats(data: Path, home: Path) -> Figures:
    """How many formats open, and where the metadata that is read differs from the set's."""
    rows = rows_of(data / "image-formats")
    yield "formats opened", f"{len(seen := analysed(home, rows))} of {len(rows)}"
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
    """The share of each picture's words that OCR finds."""

    def words(text: str) -> Counter[str]:
        return Counter(re.findall(r"\w+", text.lower()))

    rows = rows_of(data / "ocr")
    wanted = [words(row["evidence"][0]["text"]) for row in rows]
    read = [words(picture["text"]) for picture in analysed(home, rows)]
    shares = [(true & got).total() / true.total() for true, got in zip(wanted, read, strict=True)]
    yield "OCR, words found", fmean(shares, weights=[true.total() for true in wanted])
    yield "OCR, mean of the pictures", fmean(shares)


def photos(data: Path, home: Path) -> Figures:
    """Accuracy on photos, and how often another photo or an invented detail is supported."""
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
    supported = [result["verdict"] == "supported" for result in results]
    right, other = sum(supported[:count]), sum(supported[count : 2 * count])
    figures = score(rows, results[:count]).figures
    yield from ((f"e-snli-ve, {name}", figures[name]) for name in ("accuracy", "sure_wrong"))
    fall = f"{right} and {other}, a fall of {1 - other / right:.0%}"
    yield "supported, with the right photo and with another", fall
    invented = sum(supported[2 * count :])
    yield "supported, with an invented place and date", f"{invented} of {len(placed)}"


def charts(data: Path, home: Path) -> Figures:
    """How often a claim about a chart is decided, and how often the check says it cannot be."""
    results = batch(home, rows := rows_of(data / "chartcheck"))
    figures = score(rows, results).figures
    yield from ((f"chartcheck, {name}", figures[name]) for name in ("sure_wrong", "decided"))
    says_so = ["cannot read values" in " ".join(result["notes"]) for result in results]
    yield "chartcheck, says that it cannot read the chart", fmean(says_so)


def centre(image: Image.Image, width: float, height: float) -> Image.Image:
    """The middle of the image, of this size."""
    left, top = (image.width - width) / 2, (image.height - height) / 2
    return image.crop((left, top, left + width, top + height))


def reposted(image: Image.Image, chooser: random.Random, least_scale: float) -> Image.Image:
    """A copy scaled to at most 120%, mirrored half of the time, and saved badly."""
    image = ImageOps.scale(image, chooser.uniform(least_scale, 1.2))
    image = ImageOps.mirror(image) if chooser.random() < 0.5 else image
    image.save(saved := io.BytesIO(), "JPEG", quality=chooser.randint(25, 85))
    return Image.open(saved)


def altered(image: Image.Image, chooser: random.Random) -> Image.Image:
    """A reposted copy, cropped by up to 8% a side and scaled to 35% or more."""
    left, top, right, bottom = (chooser.uniform(0, 0.08) * side for side in image.size * 2)
    image = image.crop((left, top, image.width - right, image.height - bottom))
    return reposted(image, chooser, 0.35)


def matched(checks: CheckService, images: dict[str, Image.Image]) -> str:
    """Counts the images that are matched with the library's file of their name, and with others."""
    found, false = 0, 0
    for name, image in images.items():
        vector = checks.models.analyzer.vit.see(image)
        analysis = PictureAnalysis("", "photo", (), Origin(), 1, vector, preview(image))
        names = {copy.source.name for copy in find_copies(analysis, checks.library)}
        found, false = found + (name in names), false + len(names - {name})
    return f"{found} of {len(images)} found, false matches: {false}"


def reuse(data: Path, home: Path) -> Figures:
    """How many altered copies and centre crops are matched, whichever of the two is held."""
    paths, chooser = sorted((data / "e-snli-ve" / "images").iterdir()), random.Random(1)
    whole = {path.name: Image.open(path).convert("RGB") for path in paths}
    factdesk(home / "whole", "add", *paths)
    checks = open_desk(home / "whole").checks
    copies = {name: altered(image, chooser) for name, image in whole.items()}
    yield "altered copies", matched(checks, copies)
    for number, (kind, size_of) in enumerate(CROPS.items()):
        # The photos are 200 pixels long, so a crop that is scaled to 35% shows next to nothing.
        crops = {
            name: reposted(centre(image, *size_of(*image.size)), chooser, 0.7)
            for name, image in whole.items()
        }
        yield f"{kind}, the claim's is the crop", matched(checks, crops)
        (folder := home / f"crops-{number}").mkdir()
        for name, crop in crops.items():
            crop.save(folder / name, quality=95)
        factdesk(folder / "home", "add", *(folder / name for name in crops))
        holding_crops = open_desk(folder / "home", checks.models).checks
        yield f"{kind}, the library's is the crop", matched(holding_crops, whole)


def main(data: Path, only: str = "") -> None:
    """DATA holds the sets. --only lists some of formats, ocr, photos, charts and reuse."""
    for measure in (formats, ocr, photos, charts, reuse):
        if not only or measure.__name__ in only.split(","):
            with scratch_folder() as home:
                print_figures(dict(measure(data, home)))


if __name__ == "__main__":
    run_with_models(main)
