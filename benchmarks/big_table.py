"""Times claims on a large made-up table against claims on prose, in turn on one desk."""

import csv
import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import typer

from benchmarks import common
from benchmarks.common import factdesk, seconds_of, spread
from benchmarks.interfaces import through_the_api
from benchmarks.servers import scratch_folder
from training.data.examples import read_rows
from training.generate.world import World

YEARS = range(1975, 2025)
SERVICES = ("Bus", "Tram", "Ferry", "Rail", "Coach")


def write_table(path: Path, rows: int, chooser: random.Random) -> list[str]:
    """Writes passengers by town, service and year, and returns the towns."""
    world, towns = World(0), dict[str, None]()
    while len(towns) * len(YEARS) * len(SERVICES) < rows:
        towns[f"{chooser.choice(('North', 'South', 'East', 'West'))} {world.named('{t}')}"] = None
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["Town", "Service", "Year", "Passengers", "Complaints"])
        writer.writerows(
            [town, service, year, chooser.randrange(10_000, 900_000), chooser.randrange(400)]
            for town in towns
            for service in SERVICES
            for year in YEARS
        )
    return list(towns)


def table_claims(towns: list[str], chooser: random.Random) -> Iterator[str]:
    """Look-ups, changes, ranks and totals, without end."""
    while True:
        town, year = chooser.choice(towns), chooser.choice(YEARS[5:])
        yield f"The trams of {town} carried 412,000 passengers in {year}."
        yield f"Bus passengers in {town} doubled between {year - 5} and {year}."
        yield f"{town} had the most ferry complaints of any town in {year}."
        yield f"Rail services carried more than 150 million passengers in all in {year}."


def main(folder: Path, rows: int = 100_000, most: int = 40) -> None:
    """FOLDER is a set with a corpus, whose claims are the checks of text."""
    chooser, prose = random.Random(0), common.sample(folder, most + 1, searchable=True)
    cited = {item["doc_id"] for row in prose for item in row["evidence"]}
    corpus = [row for row in read_rows(folder / "corpus.jsonl") if row["id"] in cited]
    with scratch_folder() as work:
        home, table = work / "home", work / "Passengers by town.csv"
        factdesk(home, "add", common.write_rows(work / "corpus.jsonl", corpus))
        claims = table_claims(write_table(table, rows, chooser), chooser)
        common.print_figures({"seconds to add the table": factdesk(home, "add", table).seconds})
        with through_the_api(home) as api:
            _, *warm = [
                (seconds_of(api.check, row["claim"]), seconds_of(api.check, next(claims)))
                for row in prose
            ]
            results = [api.check(claim) for claim in islice(claims, most)]
    worked = [any(item["kind"] == "computed" for item in row["evidence"]) for row in results]
    common.print_figures({"table claims with a working": f"{sum(worked)} of {most}"})
    on_prose, on_the_table = zip(*warm, strict=True)
    times = {"on prose": spread(on_prose), "on the table": spread(on_the_table)}
    common.print_table(["median_s", "p95_s"], times)


if __name__ == "__main__":
    typer.run(main)
