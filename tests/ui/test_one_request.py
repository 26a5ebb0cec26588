"""The command line, the API and a batch make the same claim of the same input."""

import json

import pytest
from fastapi.testclient import TestClient
from typer.testing import CliRunner

from app import build_services
from engine.domain.errors import FactdeskError
from engine.ingest.files import File
from engine.ingest.requests import build_claim
from storage.library.details import Details
from tests.making import mail_with, write
from tests.stand_ins import StandInModels
from tests.workbooks import png
from ui.api.app import build_api
from ui.cli.main import commands
from ui.cli.program import Program

CLAIM = "The Quarle dock has two cranes."


@pytest.fixture(scope="session")
def build():
    return lambda settings: build_services(settings, StandInModels(settings))


@pytest.fixture
def built(monkeypatch):
    """Every claim that `build_claim` makes."""
    claims = []

    def watched(request, ocr_context):
        claims.append(build_claim(request, ocr_context))
        return claims[-1]

    monkeypatch.setattr("ui.services.checks.build_claim", watched)
    return claims


@pytest.fixture
def command(desk):
    models = desk.checks.models
    program = Program(models.settings, models, desk.versions, lambda: desk, build_services)
    return lambda *arguments: CliRunner().invoke(
        commands, [*map(str, arguments)], obj=program, catch_exceptions=False
    )


@pytest.fixture
def api(desk):
    headers = {"Authorization": f"Bearer {desk.secret.read()}"}
    client = TestClient(build_api(desk, is_exposed=False), "http://127.0.0.1", headers=headers)
    return lambda **fields: client.post("/api/checks", json=fields)


@pytest.fixture
def batch(command, tmp_path):
    def batch(**row):
        claims = write(tmp_path / "claims.jsonl", json.dumps(row))
        command("batch", claims, "--out", tmp_path / "out.jsonl")
        return json.loads((tmp_path / "out.jsonl").read_text())

    return batch


def test_each_interface_builds_the_same_claim(command, api, batch, built):
    said = {"speaker": " Tom Berg ", "date": "2 May 2024"}
    options = [f"--{name}={value}" for name, value in said.items()]
    command("check", f" {CLAIM}\n", "--evidence", CLAIM, *options)
    api(claim=f" {CLAIM}\n", evidence=[{"text": CLAIM}], **said)
    batch(claim=f" {CLAIM}\n", evidence=[CLAIM], **said)
    assert built == [built[0]] * 3
    assert (built[0].text, built[0].speaker, str(built[0].date)) == (
        CLAIM,
        "Tom Berg",
        "2024-05-02",
    )
    assert not built[0].searches_library


def test_a_chosen_collection_is_searched_beside_pasted_evidence(desk, command, api, built):
    for name in ("Port", "Gossip"):
        file = File(f"{name}.txt", f"{CLAIM[:-1]}, says {name}.".encode())
        desk.library.add_files([file], Details(name, collection=name))
    printed = command("check", CLAIM, "--evidence", CLAIM, "--collection", "Port", "--json").stdout
    answered = api(claim=CLAIM, evidence=[{"text": CLAIM}], collection="Port")
    assert built == [built[0]] * 2
    for result in (json.loads(printed), answered.json()):
        assert sorted(quote["title"] for quote in result["evidence"]) == ["", "Port"]

    with pytest.raises(FactdeskError) as refusal:
        command("check", CLAIM, "--evidence", CLAIM, "--collection", "Gone")
    answered = api(claim=CLAIM, evidence=[{"text": CLAIM}], collection="Gone")
    assert (answered.status_code, answered.json()) == (400, {"detail": str(refusal.value)})


def test_a_rows_files_are_judged_as_check_file_judges_them(command, batch, built, tmp_path):
    write(tmp_path / "notes" / "dock.txt", CLAIM)
    write(tmp_path / "cranes.csv", "Dock,Cranes\nQuarle,2\nOstby,5")
    (tmp_path / "tip.eml").write_bytes(bytes(mail_with({"a.txt": "It rained.", "b.pdf": "Torn."})))
    (tmp_path / "dock.png").write_bytes(png())
    names = ["notes", "cranes.csv", "tip.eml", "dock.png"]
    options = [f"--file={tmp_path / name}" for name in names]
    alone = json.loads(
        command("check", CLAIM, "--evidence", "It is busy.", *options, "--json").stdout
    )
    row = batch(claim=CLAIM, evidence=["It is busy."], files=names)
    assert built == [built[0]] * 2
    assert (len(built[0].evidence), len(built[0].pictures), len(built[0].unread)) == (5, 1, 1)
    for field in ("verdict", "evidence", "documents", "notes"):
        assert row[field] == alone[field]

    with pytest.raises(FactdeskError) as refusal:
        command("check", CLAIM, "--file", tmp_path / "gone.txt")
    assert batch(claim=CLAIM, files=["gone.txt"]) == {"id": "row-1", "error": str(refusal.value)}
