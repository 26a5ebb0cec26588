"""Times the other features through each interface that has them, on a small and a large input."""

import csv
import shutil
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from pathlib import Path

from PIL import Image

from benchmarks.common import Table, seconds_of
from benchmarks.interfaces import CommandLine, Page, on_the_page, through_the_api
from benchmarks.screenshots import NOTICE, post
from training.generate.world import World

PHONE = (1170, 2532)


def inputs(folder: Path, claims: Sequence[str]) -> dict[str, tuple[str, Path]]:
    """Writes the files, and returns each case's feature and file. The first only loads models."""
    world, made = World(0), {}
    folder.mkdir()
    feed = Image.new("RGB", PHONE)
    for number in range(5):
        feed.paste(post(world.fact().statement[:45]).resize((1170, 546)), (0, 506 * number))
    pictures = {"": post("Loading"), "a small screenshot": post(NOTICE), "a phone's screen": feed}
    for number, (name, image) in enumerate(pictures.items()):
        image.save(path := folder / f"Fares will rise to {number + 2}.20.png")
        made[name] = "picture", path
    unused = iter(claims)
    for count in (5, 100):
        (path := folder / f"article-{count}.txt").write_text("\n\n".join(islice(unused, count)))
        made[f"an article of {count} claims"] = "article", path
        with (path := folder / f"sheet-{count}.csv").open("w", newline="") as sheet:
            csv.writer(sheet).writerows([claim] for claim in ["claim", *islice(unused, count)])
        made[f"a sheet of {count} claims"] = "sheet", path
    for count in (10, 1000):
        text = " ".join(world.fact().proof for _ in range(count))
        (path := folder / f"document-{count}.txt").write_text(text)
        made[f"adding {count:,} sentences"] = "add", path
    return made


def time_features(home: Path, work: Path, claims: Sequence[str]) -> Table:
    """Times each case in each interface, on its own copy of the data so that all is new."""
    cases = inputs(work / "inputs", claims)
    table: Table = {name: {} for name in cases}
    interfaces: dict[str, Callable[[Path], AbstractContextManager[object]]] = {
        "command line": lambda copy: nullcontext(CommandLine(copy)),
        "page": on_the_page,
        "API": through_the_api,
    }
    for title, opening in interfaces.items():
        with opening(shutil.copytree(home, work / f"features {title}")) as interface:
            for name, (feature, path) in cases.items():
                if isinstance(interface, Page):
                    interface.open()
                if act := getattr(interface, feature, None):
                    table[name][title] = seconds_of(act, path)
    return {name: row for name, row in table.items() if name}
