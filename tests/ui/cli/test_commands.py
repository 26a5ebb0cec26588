import csv
import io
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from benchmarks.oversized import OVERSIZED, cap_memory
from engine.domain.claims import Claim

ROOT = Path(__file__).parents[3]
HEAVY_LIBRARIES = {
    "torch", "transformers", "peft", "open_clip", "timm", "torch_geometric", "ctranslate2",
    "onnxruntime", "rapidocr", "tokenizers", "sklearn", "chromadb", "gradio", "ray",
}  # fmt: skip
CORPUS = [
    {"id": "port", "title": "Port report", "text": "The Quarle dock has two cranes."},
    {"id": "farm", "title": "Farm report", "text": "The pear harvest was late."},
]


def write_lines(path, rows):
    path.write_text("\n".join(row if isinstance(row, str) else json.dumps(row) for row in rows))


@pytest.fixture
def dead_hub():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{unused.getsockname()[1]}"


def test_add_batch_history_and_evaluate(checker, factdesk, tmp_path):
    write_lines(tmp_path / "corpus.jsonl", CORPUS)
    added = factdesk("add", "corpus.jsonl", "missing.txt")
    assert (added.returncode, added.stdout) == (
        2,
        "2 documents added: corpus.jsonl (port), corpus.jsonl (farm).\n",
    )
    assert added.stderr.endswith("There is no file at missing.txt.\n")

    rows = [
        {"id": "a", "claim": "The Quarle dock has nine cranes.", "label": "refuted"},
        {"id": 2, "claim": " ", "label": "refuted"},
        {
            "id": "c",
            "claim": "It rained.",
            "evidence": [{"text": "It rained."}],
            "label": "supported",
        },
    ]
    write_lines(tmp_path / "claims.jsonl", [*rows, "not json"])
    assert factdesk("batch", "claims.jsonl", "--out", "out.jsonl").returncode == 0
    results = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [(row["id"], row.get("verdict"), "error" in row) for row in results] == [
        ("a", "refuted", False),
        (2, None, True),
        ("c", "supported", False),
        ("line-4", None, True),
    ]
    assert results[0]["documents"] == ["port", "farm"]
    (found,) = json.loads(factdesk("history", "cranes", "--json").stdout)
    assert found.pop("excerpt") == {"text": results[0]["claim"], "marks": [[25, 31]]}
    assert found == results[0] | {"id": results[0]["check_id"]}

    write_lines(tmp_path / "claims.jsonl", rows)
    scored = factdesk("evaluate", "claims.jsonl", "--results", "out.jsonl", "--plot", "plot.png")
    assert "accuracy    0.667" in scored.stdout
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "  "], "The claim is empty"),
        (["check", "x" * 1501], "the limit is 1,500"),
        (["check", "It rained.", "--file", "gone.txt"], "no file at gone.txt"),
        (["check", "It rained.", "--date", "03/04/2024"], "two ways"),
        (["batch", "gone.jsonl", "--out", "out.jsonl"], "no file at gone.jsonl"),
        (["serve", "--host", "0.0.0.0"], "needs accounts"),
        (["check", "It rained.", "--image", "gone.png"], "no file at gone.png"),
        (["flag", "gone", "--verdict", "refuted"], "no check with the id"),
        (["models", "use", "v9"], "no model version"),
        (["restore", "gone.backup"], "No such file"),
    ],
)
def test_bad_input_gets_one_sentence(factdesk, arguments, cause):
    done = factdesk(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr


@pytest.mark.parametrize("case", OVERSIZED, ids=lambda case: case.name)
@pytest.mark.posix
def test_input_past_a_limit_is_refused_in_little_memory(factdesk, tmp_path, case):
    case.write(tmp_path / case.name)
    done = factdesk(*case.command, case.name, before=cap_memory)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert case.refusal in done.stderr


def test_a_failed_download_gets_one_sentence_and_loses_nothing(desk, factdesk, tmp_path, dead_hub):
    stored = desk.checks.check(Claim("It rained."))
    write_lines(tmp_path / "claims.jsonl", [{"claim": ""}, {"claim": "It snowed."}])
    (tmp_path / "out.jsonl").write_text("earlier results")
    empty = {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_ENDPOINT": dead_hub, "FACTDESK_MODELS": ""}
    done = factdesk("batch", "claims.jsonl", "--out", "out.jsonl", **empty)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "could not be downloaded" in done.stderr
    assert desk.history.search() == [stored]
    assert (tmp_path / "out.jsonl").read_text() == "earlier results"


@pytest.mark.parametrize("name", ["google/flan-t5-bsae", "models/of/mine"])
def test_a_mistyped_model_is_not_blamed_on_the_connection(site, tmp_path, name):
    hub = site({f"/api/models/{name}/revision/main": (401, {"X-Error-Code": "RepoNotFound"}, "")})
    fetch = "import sys; from engine.models.hub import *; "
    fetch += "fetch(language_model(sys.argv[1]), None, print)"
    settings = os.environ | {"HF_HUB_CACHE": str(tmp_path), "HF_ENDPOINT": hub.url}
    done = subprocess.run([sys.executable, "-c", fetch, name], env=settings, capture_output=True)
    assert done.stderr.rstrip().endswith(b"check its spelling, then try again.")


def test_a_check_opens_no_connection_once_the_models_are_there(checker, factdesk, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, sys\n"
        "outward = ('socket.connect', 'socket.getaddrinfo')\n"
        "sys.addaudithook(lambda event, _: event in outward and os._exit(9))"
    )
    path = os.pathsep.join([str(tmp_path), str(ROOT)])
    evidence = ["--evidence", "It rained \x1b[2J all day."]
    done = factdesk("check", "It rained.", *evidence, "--library", PYTHONPATH=path)
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.startswith("✓ Supported")
    assert "\x1b" not in done.stdout


def test_flags_and_exports_lead_with_the_person_and_import_no_model(desk, factdesk):
    check_id = desk.checks.check(Claim("=1+1 it rained </script>")).check_id

    def run(*arguments):
        done = factdesk(*arguments, PYTHONPROFILEIMPORTTIME="1")
        imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
        assert (done.returncode, "torch" in done.stderr) == (0, False)
        assert ("typer" in imported, imported & HEAVY_LIBRARIES) == (True, set())
        return done.stdout

    run("--help")
    assert "no person has confirmed" in run("export", check_id, "--format", "csv")
    run("flag", check_id, "--verdict", "Refuted", "--note", "@dry", "--rating", "Misleading")
    assert "Refuted (corrected from Not enough evidence" in run("history")
    (row,) = csv.DictReader(io.StringIO(run("export", check_id, "--format", "csv")))
    assert (row["claim"][:2], row["note"]) == ("'=", "'@dry")
    assert (row["verdict"], row["model_verdict"]) == ("refuted", "not_enough_evidence")
    markup = run("export", check_id, "--format", "claimreview")
    assert json.loads(markup)["reviewRating"]["alternateName"] == "Misleading"
    assert "</script>" not in markup + run("export", check_id, "--format", "html")
    run("flag", check_id, "--withdraw")
    assert json.loads(run("export", check_id, "--format", "json"))[0]["flag"] is None
    other = desk.checks.check(Claim("It rained.")).check_id
    assert run("flag", check_id, other, "--confirm").count("(confirmed") == 2


def test_a_sheet_of_claims_comes_back_with_its_verdicts(checker, factdesk, tmp_path):
    (tmp_path / "claims.csv").write_text(
        "To check\n\nOwner;Statement;Evidence\n=A1;It rained, hard.;It rained hard.\nBo;;Nothing\n"
    )
    assert factdesk("batch", "claims.csv", "--out", "out.xlsx").returncode == 0
    _, _, header, first, second = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    assert [cell.value for cell in header[:4]] == ["Owner", "Statement", "Evidence", "verdict"]
    assert (first[0].value, first[0].data_type, first[3].value) == ("=A1", "s", "supported")
    assert "claim is empty" in second[-1].value
    assert sorted(path.name for path in tmp_path.iterdir()) == ["claims.csv", "home", "out.xlsx"]


def test_an_article_gives_each_claim_with_its_sentence(checker, factdesk, tmp_path):
    (tmp_path / "draft.txt").write_text(
        "Mia Voss took office in 2019. She earns £90,000 a year. Why?"
    )
    results = json.loads(factdesk("article", "draft.txt", "--json").stdout)
    first, result = results
    assert result["story_id"] == first["story_id"] != ""
    assert result["sentence"] == result["claim"] == "She earns £90,000 a year."
    assert result["annotations"] == [{"start": 0, "end": 3, "kind": "name", "meaning": "Mia Voss"}]
    assert [part["statement"] for part in result["parts"]] == ["Mia Voss earns £90,000 a year."]


def test_the_wheel_alone_checks_a_claim(checker, factdesk, installed_elsewhere):
    arguments = ["check", "It rained.", "--evidence", "It rained.", "--json"]
    done = factdesk(*arguments, PYTHONPATH=str(installed_elsewhere), PYTHONVERBOSE="1")
    assert json.loads(done.stdout)["verdict"] == "supported"
    assert str(installed_elsewhere / "engine" / "check.py") in done.stderr
    assert (installed_elsewhere / "ui" / "views" / "templates" / "result.html").is_file()
    assert (installed_elsewhere / "training" / "written" / "retraining" / "gate.jsonl").is_file()


def test_a_documents_versions_and_files_from_the_command_line(checker, factdesk, tmp_path):
    for dues in (3, 4):
        (tmp_path / "dues.txt").write_bytes(f"Dues are £{dues}.\r\n".encode("cp1252"))
        added = factdesk("add", "dues.txt")
    (listed,) = json.loads(factdesk("documents", "--json").stdout)
    assert (listed["name"], listed["version"], listed["id"] in added.stdout) == (
        "dues.txt",
        2,
        True,
    )
    factdesk("original", listed["id"], "--out", "copy")
    assert (tmp_path / "copy").read_bytes() == (tmp_path / "dues.txt").read_bytes()
    assert factdesk("original", listed["id"], "--version", 1, "--out", "copy").returncode == 2
    assert "\n* 1 " in factdesk("versions", listed["id"], "--restore", 1).stdout
    assert "with 1 earlier version" in factdesk("remove", listed["id"], "--everywhere").stdout
