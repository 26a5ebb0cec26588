"""Times the refusal of input past each limit, and how cost grows below the limits."""

import csv
import io
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import docx
import openpyxl
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from benchmarks.common import (
    Table,
    open_desk,
    print_table,
    run_with_models,
    seconds_of,
    try_factdesk,
)
from benchmarks.oversized import OVERSIZED, cap_memory
from benchmarks.screenshots import post, saved
from benchmarks.servers import scratch_folder
from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.ingest.documents import read_file
from engine.ingest.files import File
from engine.language.passages import split_document
from storage.accounts import OWNER
from training.generate.world import World
from ui.services.bundle import Services

PATIENCE_SECONDS, LINES_A_PAGE = 20, 40
READINGS = 3  # They are quick and nothing of them is cached, so the best of several is taken.
Work = Callable[[], object]
Lines = Sequence[str]


def refusals(work: Path) -> Table:
    """For each oversized input, whether the command refused it and how long that took."""
    table = {}
    for case in OVERSIZED:
        case.write(path := work / case.name)
        started = time.perf_counter()
        line = [*case.command, path]
        done = try_factdesk(work / "home", *line, preexec_fn=cap_memory, timeout=PATIENCE_SECONDS)
        is_refused = done.returncode == 2 and case.refusal in done.stderr.decode()
        table[case.name] = {"refused": is_refused, "seconds": time.perf_counter() - started}
    return table


def _rows(lines: Lines) -> list[list[object]]:
    body = [[line, number * 1.5, "3 March 2021"] for number, line in enumerate(lines)]
    return [["Entry", "Cost", "Date"], *body]


def _word(lines: Lines, data: io.BytesIO) -> None:
    document = docx.Document()
    for line in lines:
        document.add_paragraph(line)
    document.save(data)


def _excel(lines: Lines, data: io.BytesIO) -> None:
    book = openpyxl.Workbook()
    for row in _rows(lines):
        book.worksheets[0].append(row)
    book.save(data)


def _csv(lines: Lines, data: io.BytesIO) -> None:
    csv.writer(text := io.StringIO()).writerows(_rows(lines))
    data.write(text.getvalue().encode())


def _pdf(lines: Lines, data: io.BytesIO) -> None:
    with rc_context({"pdf.use14corefonts": True}), PdfPages(data) as pdf:
        for start in range(0, len(lines), LINES_A_PAGE):
            page = "\n".join(lines[start : start + LINES_A_PAGE])
            (figure := Figure()).text(0, 0, page, size=5, parse_math=False)
            pdf.savefig(figure)


def _subtitles(lines: Lines, data: io.BytesIO) -> None:
    for number, line in enumerate(lines):
        moment = time.strftime("%H:%M:%S", time.gmtime(number))
        data.write(f"{number + 1}\n{moment},000 --> {moment},900\n{line}\n\n".encode())


WRITERS: dict[str, Callable[[Lines, io.BytesIO], object]] = {
    ".txt": lambda lines, data: data.write(" ".join(lines).encode()),
    ".html": lambda lines, data: data.write(f"<article><p>{'<p>'.join(lines)}".encode()),
    ".docx": _word,
    ".pdf": _pdf,
    ".csv": _csv,
    ".xlsx": _excel,
    ".srt": _subtitles,
}


def reading(suffix: str, lines: Lines) -> Work:
    """The work of parsing such a file into passages. Embedding them would hide the rest."""
    WRITERS[suffix](lines, data := io.BytesIO())
    file = File(f"file{suffix}", data.getvalue())
    return lambda: split_document(read_file(file, "id").documents[0])


def growth(desk: Services) -> Table:
    """The time of each kind of work at a usual size, and at ten times that."""
    world, check = World(0), desk.checks.check

    def adding(lines: Lines) -> Work:
        document = Document.plain(" ".join(lines), id=str(len(lines)))
        return partial(desk.library.add_documents, [document])

    def evidence(lines: Lines) -> Work:
        return partial(check, Claim(lines[0], (Document.plain(" ".join(lines), id="given"),)))

    def article(lines: Lines) -> Work:
        def work() -> None:
            desk.stories.start(" ".join(lines), OWNER)
            desk.story_worker.finish()

        return work

    def picture(lines: Lines) -> Work:
        image = post().resize([round(side * len(lines) ** 0.5) for side in post().size])
        return partial(check, Claim(lines[0], pictures=(saved(image),)))

    kinds: dict[str, tuple[Callable[[Lines], Work], int]] = {
        **{f"reading {suffix}": (partial(reading, suffix), 2000) for suffix in WRITERS},
        "adding": (adding, 500),
        "evidence": (evidence, 500),
        "an article": (article, 20),
        "a picture": (picture, 3),
    }
    table = {}
    for name, (prepare, size) in kinds.items():
        runs = READINGS if name.startswith("reading") else 1
        works = (prepare([world.fact().proof for _ in range(n)]) for n in (2, size, 10 * size))
        _warming, usual, large = (min(seconds_of(work) for _ in range(runs)) for work in works)
        table[name] = {"size": size, "seconds": usual, "at ten times": large}
        table[name]["ratio"] = large / usual
    return table


def main() -> None:
    """A size is in sentences, and a picture's in screenshots of 0.38 million pixels."""
    with scratch_folder() as scratch:
        print_table(("refused", "seconds"), refusals(scratch))
        desk = open_desk(scratch / "growing")
        print_table(("size", "seconds", "at ten times", "ratio"), growth(desk))


if __name__ == "__main__":
    run_with_models(main)
