import json

import pytest

from engine.domain.errors import FactdeskError
from engine.domain.progress import silent
from engine.domain.verdicts import ReasonerChoice
from engine.ingest.files import File
from tests.making import write
from tests.workbooks import CLAIM, as_text, csv_rows, png, with_macros
from ui.services.batches import read_batch
from ui.services.parallel import in_threads


def as_lines(rows):
    return "\n".join(map(json.dumps, rows))


def write_batch(desk, claims, out, report=silent):
    with in_threads(desk.checks) as submit:
        return desk.batches.write(claims, out, submit, ReasonerChoice.AUTO, report)


def results_of(desk, rows, folder, **options):
    batch = read_batch(File("claims.jsonl", as_lines(rows).encode()), folder)
    with in_threads(desk.checks) as submit:
        return list(desk.batches.run(batch, submit, ReasonerChoice.AUTO, silent, **options))


@pytest.mark.parametrize(
    ("field", "cause"), [({"date": "last week"}, "last week"), ({"images": ["none"]}, "no file at")]
)
def test_a_json_row_keeps_its_errors(desk, field, cause, tmp_path):
    (result,) = results_of(desk, [{"claim": CLAIM} | field], tmp_path)
    assert cause in result["error"]


def test_rows_come_back_in_order_and_a_bad_one_stops_no_other(desk, tmp_path):
    rows = [{"claim": f"Dock {n} has a crane.", "id": n} for n in range(20)]
    rows[3], rows[11] = {"text": "It rained."}, {"id": 11, "claim": " "}
    results = results_of(desk, rows, tmp_path)
    assert [result["id"] for result in results] == [0, 1, 2, "row-4", *range(4, 20)]
    assert [result.get("claim") for result in results if "error" not in result] == [
        f"Dock {n} has a crane." for n in range(20) if n not in (3, 11)
    ]
    assert desk.history.count() == 18


def test_an_evaluation_keeps_nothing(desk, tmp_path):
    (result,) = results_of(desk, [{"claim": CLAIM, "evidence": CLAIM}], tmp_path, keep=False)
    assert (result["verdict"], result["seconds"] > 0, desk.history.count()) == (
        "supported",
        True,
        0,
    )


def test_a_rows_files_are_found_from_the_batch_files_folder(desk, tmp_path, monkeypatch):
    write(tmp_path / "story" / "notes" / "lido.txt", CLAIM)
    write(tmp_path / "notes" / "lido.txt", "The lido has six lanes.")
    monkeypatch.chdir(tmp_path)
    forms = (["notes/lido.txt"], "notes/lido.txt", ["notes"])
    rows = [{"claim": CLAIM, "files": files} for files in forms]
    claims = write(tmp_path / "story" / "claims.jsonl", as_lines(rows))
    out = tmp_path / "out.jsonl"
    assert write_batch(desk, claims, out) == (3, 0)
    for result in map(json.loads, out.read_text().splitlines()):
        assert [quote["text"] for quote in result["evidence"]] == [CLAIM]
        assert (result["verdict"], result["searched_library"]) == ("supported", False)
    assert desk.documents.count() == 0


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (["lido.txt", "gone.txt"], "There is no file at {folder}/gone.txt."),
        (["broken.pdf"], "broken.pdf"),
        (["broken.png"], "broken.png"),
        (["empty"], "has no files"),
        (["x" * 5000], "cannot be read"),
        (["a\0b"], "cannot be read"),
        ([7], '"files" must list files'),
    ],
    ids=["missing", "broken", "picture", "folder", "long", "null", "number"],
)
def test_a_file_that_cannot_be_read_is_that_rows_error(desk, tmp_path, files, cause):
    for name in ("lido.txt", "broken.pdf", "broken.png"):
        write(tmp_path / name, CLAIM)
    (tmp_path / "empty").mkdir()
    rows = [{"claim": CLAIM, "files": files}, {"claim": CLAIM, "files": ["lido.txt"]}]
    failed, checked = results_of(desk, rows, tmp_path)
    assert cause.format(folder=tmp_path) in failed["error"]
    assert (checked["verdict"], desk.history.count()) == ("supported", 1)


@pytest.mark.parametrize(("field", "name"), [("files", "lido.txt"), ("images", "lido.png")])
def test_an_uploaded_batch_reads_no_file_and_tells_of_none(
    desk, tmp_path, monkeypatch, field, name
):
    write(tmp_path / "lido.txt", CLAIM)
    (tmp_path / "lido.png").write_bytes(png())
    monkeypatch.chdir(tmp_path)
    paths = (name, str(tmp_path / name), str(tmp_path), "gone.txt")
    results = results_of(desk, [{"claim": CLAIM, field: [path]} for path in paths], None)
    refusal = f'"{field}" must list files, and only the command line reads them.'
    assert [result["error"] for result in results] == [refusal] * len(paths)
    assert desk.history.count() == 0


def test_the_claims_are_never_overwritten_by_their_results(desk, tmp_path):
    claims = write(tmp_path / "claims.jsonl", as_lines([{"claim": CLAIM}]))
    with pytest.raises(FactdeskError, match="the file of claims itself"):
        write_batch(desk, claims, claims)
    assert json.loads(claims.read_text()) == {"claim": CLAIM}


def test_the_library_decides_a_row_of_remarks_and_nothing_is_fetched(desk, site, tmp_path):
    desk.library.add_files([File("lido.txt", b"The lido has not got 12 lanes.")])
    server = site({})
    rows = [
        ["Claim", "When", "Picture", "Evidence"],
        [CLAIM, "TBC", f"{server.url}/a.jpg", server.url],
        [CLAIM, "last week", "none", "Tom says this is true"],
        [CLAIM, "at the debate", "ask Tom", "Tom is on holiday."],
    ]
    (claims := tmp_path / "claims.csv").write_text(as_text(rows), newline="")
    assert write_batch(desk, claims, tmp_path / "out.csv") == (3, 0)
    back = csv_rows((tmp_path / "out.csv").read_bytes())[1:]
    assert [(row[4], row[8].count("in the column")) for row in back] == [("refuted", 3)] * 3
    assert not server.requests


@pytest.mark.parametrize(("suffix", "said"), [(".xlsx", "macros"), (".csv", "other tabs")])
def test_the_command_says_what_the_chosen_format_leaves_out(desk, tmp_path, capsys, suffix, said):
    (claims := tmp_path / "claims.xlsm").write_bytes(with_macros())
    write_batch(desk, claims, tmp_path / f"out{suffix}")
    assert said in capsys.readouterr().err


def test_a_stopped_batch_goes_on_and_a_finished_one_starts_afresh(desk, tmp_path):
    rows = [{"id": n, "claim": "It rained."} for n in range(5)]
    claims, out = write(tmp_path / "claims.jsonl", as_lines(rows)), tmp_path / "out"

    def stop(task, done, total):
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_batch(desk, claims, out, stop)
    with out.open("a") as written:
        written.write('{"id": 2, "half a li')
    for checks in (5, 10):
        write_batch(desk, claims, out)
        assert [json.loads(line)["id"] for line in out.read_text().splitlines()] == [*range(5)]
        assert desk.history.count() == checks
