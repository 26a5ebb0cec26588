"""Every route of stories, sheet runs and the newsroom, on the stand-in models."""

import base64
import datetime as dt
import io

import docx
import pytest
from fastapi.testclient import TestClient

from app import build_services
from engine.domain.verdicts import Verdict
from engine.ingest.files import File
from engine.ingest.requests import CheckRequest
from tests.stand_ins import StandInModels
from tests.ui.services.drafting import (
    BOATS,
    CRANES,
    DRAFT,
    FARM,
    FERRY,
    MARIA,
    PEARS,
    PORT,
    REFUTED,
    SENTENCES,
    SUPPORTED,
    UNSETTLED,
    text_file,
    without_libraries,
)
from ui.api.app import build_api
from ui.services.checks import with_fields


@pytest.fixture
def build(monkeypatch):
    without_libraries(monkeypatch)
    return lambda settings: build_services(settings, StandInModels(settings))


@pytest.fixture
def clients(desk):
    """An admin's client, a reporter's and a stranger's."""
    app, headers = build_api(desk, is_exposed=False), []
    for name in ("editor", "maria"):
        desk.accounts.put(name, "a long test password", is_admin=name == "editor")
        headers.append({"Authorization": f"Bearer {desk.accounts.new_token(name)}"})
    return [TestClient(app, "http://127.0.0.1/api", headers=own) for own in (*headers, {})]


def answer(response, status=200):
    assert response.status_code == status, response.text
    return response.json()


def given(file):
    return {"file": {"name": file.name, "data": base64.b64encode(file.data).decode()}}


def started(desk, client, draft=DRAFT):
    asked = {"draft": given(text_file("draft", draft)), "sources": [given(PORT)], "title": "A/B"}
    story = answer(client.post("/stories", json=asked), 201)
    assert story["is_running"]
    desk.story_worker.finish()
    return f"/stories/{story['id']}"


def verdicts(desk, client, path):
    desk.story_worker.finish()
    return [claim["standing_verdict"] for claim in answer(client.get(path))["claims"]]


def test_a_story_is_started_revised_exported_and_deleted(desk, clients):
    editor, maria, stranger = clients
    path = started(desk, maria)
    story, status = (answer(maria.get(address)) for address in (path, f"{path}/status"))
    assert [claim["sentence"] for claim in story["claims"]] == SENTENCES
    check = answer(maria.get(f"/checks/{story['claims'][0]['check_id']}"))
    assert (check["story_id"], check["made_by"]) == (story["id"], "maria")
    listed = answer(editor.get("/stories"))
    assert (listed["total"], listed["stories"][0]["progress"]["verdicts"][SUPPORTED]) == (1, 1)
    assert answer(editor.get("/stories?skip=1"))["stories"] == []

    saves = [
        user.post(f"{path}/versions", json={"text": text, "seen": 1})
        for user, text in ((editor, f"{CRANES} It rained."), (maria, FERRY))
    ]
    assert [save.status_code for save in saves] == [201, 409]
    assert answer(maria.post(f"{path}/cancel"))["progress"]["stopped"] == 1
    assert answer(maria.post(f"{path}/resume"))["progress"]["due"] == 1
    now = answer(maria.get(f"{path}/status"))
    assert (status["is_running"], now["is_running"]) == (False, True)
    assert now["stamp"] != status["stamp"]
    assert answer(maria.post(f"{path}/again"))["progress"]["due"] == 2
    described = answer(maria.patch(path, json={"date": "2 May 2024"}))
    assert (described["title"], described["date"]) == ("A/B", "2024-05-02")
    assert verdicts(desk, maria, path) == [SUPPORTED, UNSETTLED]
    for address in (f"{path}/versions/1", f"{path}/versions/1/original"):
        assert maria.get(address).text == DRAFT
    assert maria.get(f"{path}/versions/2/original").status_code == 404

    word = maria.get(f"{path}/export/docx")
    assert word.headers["content-disposition"] == "attachment; filename*=UTF-8''A%2FB.docx"
    assert len(docx.Document(io.BytesIO(word.content)).comments) == 2
    assert "It rained." in maria.get(f"{path}/export/html").text
    statuses = [user.delete(path).status_code for user in (stranger, maria, editor, editor)]
    assert statuses == [401, 403, 204, 404]


def test_sources_are_added_answered_for_and_taken_out(desk, clients):
    path = started(desk, maria := clients[1])
    answer(maria.post(f"{path}/sources", json={"text": BOATS.data.decode()}), 202)
    for file in (FARM, File("../torn.pdf", b"Torn")):
        answer(maria.post(f"{path}/files", files={"file": (file.name, file.data)}), 202)
    assert verdicts(desk, maria, path) == [SUPPORTED, REFUTED, SUPPORTED]
    story = answer(maria.get(path))
    (upload,), port = story["uploads"], f"{path}/documents/{story['documents'][0]['id']}"
    assert (upload["name"], bool(upload["problem"])) == ("torn.pdf", True)
    assert answer(maria.delete(f"{path}/uploads/{upload['id']}"))["uploads"] == []
    assert answer(maria.put(port, json={"is_source": False}))["documents"][0]["role"] == "copy"
    assert verdicts(desk, maria, path)[0] == UNSETTLED
    assert len(answer(maria.delete(port))["documents"]) == 2
    assert verdicts(desk, maria, path)[0] == SUPPORTED
    assert maria.delete(port).status_code == 404
    assert maria.put(f"{path}/documents/a/b", json={"is_source": True}).status_code == 404


def test_a_draft_is_one_text_file_or_public_address(desk, clients, site):
    server = site({"/": (200, {}, f"<p>{DRAFT}</p>")})
    drafts = [{}, {"text": DRAFT, **given(PORT)}, {"url": server.url}, {"text": "?"}]
    answers = [clients[1].post("/stories", json={"draft": draft}) for draft in drafts]
    assert [response.status_code for response in answers] == [400] * 4
    assert (server.requests, desk.stories.store.count()) == ([], 0)


def test_a_sentence_is_checked_read_discussed_and_signed(desk, clients):
    editor, maria, _ = clients
    path = started(desk, maria, f"{PEARS} Why is that so?")
    story = answer(maria.get(path))
    claim, question = (
        f"{path}/claims/{story[kind][0]['id']}" for kind in ("claims", "passed_over")
    )
    assert answer(maria.post(f"{question}/check"))["state"] == "due"
    assert answer(maria.put(f"{claim}/reading", json={"text": CRANES}))["reading"] == CRANES
    selection = answer(maria.post(f"{path}/claims", json={"start": 4, "end": 16, "seen": 1}), 201)
    assert selection["sentence"] == "pear harvest"
    assert maria.delete(f"{path}/claims/{selection['id']}").status_code == 204
    assert verdicts(desk, maria, path) == [SUPPORTED, UNSETTLED]

    said = answer(editor.post(f"{claim}/comments", json={"text": "Sure?"}), 201)
    assert [(one["made_by"], one["text"]) for one in said["remarks"]] == [("editor", "Sure?")]
    assert editor.post(f"{claim}/comments", json={"text": " "}).status_code == 400
    stale = f"{story['claims'][0]['check_id']}:{UNSETTLED}"
    assert maria.put(f"{claim}/sign-off", json={"seen": stale}).status_code == 409
    answer(maria.put(f"{claim}/sign-off", json={"seen": f"{said['check_id']}:{SUPPORTED}"}))
    signed = answer(editor.put(f"{claim}/sign-off"))
    assert [one["made_by"] for one in signed["sign_offs"]] == ["maria", "editor"]
    assert answer(editor.delete(f"{claim}/sign-off"))["is_open"]

    answer(maria.put(f"{claim}/sign-off"))
    for settle, is_taken in ((maria.delete, False), (maria.put, True)):
        desk.reviews.check_again(said["check_id"], MARIA, adding="It rained.")
        settled = answer(settle(f"{claim}/newer"))
        assert (settled["check_id"] != said["check_id"], settled["is_open"]) == (is_taken, is_taken)
    assert maria.put(f"{claim}/newer").status_code == 409


def test_a_sheet_run_is_watched_and_downloaded(desk, clients):
    _, maria, stranger = clients
    sheet = File("claims.csv", f"Claim\n{PEARS}".encode())
    path = f"/sheets/{desk.sheet_runs.start(sheet, MARIA)}"
    assert answer(maria.get(f"{path}/status"))["is_running"]
    desk.worker.finish()
    assert not answer(maria.get(f"{path}/status"))["is_running"]
    assert UNSETTLED in maria.get(f"{path}/checked.csv").text
    assert stranger.get(f"{path}/checked.csv").status_code == 401
    for missing in (f"{path}/checked.pdf", "/sheets/gone/status", "/sheets/gone/checked.csv"):
        assert maria.get(missing).status_code == 404


def test_an_admin_names_the_newsroom_that_signs_each_review(clients):
    editor, maria, _ = clients
    puts = [user.put("/newsroom", json={"name": "Quarle Post"}) for user in (maria, editor)]
    assert [put.status_code for put in puts] == [403, 200]
    assert answer(maria.get("/newsroom")) == {"name": "Quarle Post", "url": ""}
    check_id = answer(maria.post("/checks", json={"claim": PEARS}), 201)["check_id"]
    review = answer(maria.get(f"/checks/{check_id}/export/claimreview?url=https://post.example/1"))
    assert (review["author"]["name"], review["author"]["url"], review["url"]) == (
        "Quarle Post",
        "https://post.example",
        "https://post.example/1",
    )


def test_the_queue_honours_the_flag_filter_and_a_month_runs_to_its_end(desk, clients):
    maria, claim = clients[1], desk.checks.claim_of(CheckRequest(PEARS))
    days = ["2027-01-02", "2027-01-31", "2027-02-01"]
    ids = []
    for day in days:
        at = dt.datetime.fromisoformat(f"{day}T23:00").astimezone()
        checked = with_fields(desk.checks.unkept(claim), checked_at=at)
        ids.append(desk.checks.keep(claim, checked, MARIA).check_id)
    desk.reviews.flag(ids[0], MARIA, Verdict.REFUTED)

    def found(query):
        return [one["check_id"] for one in answer(maria.get(f"/checks?{query}"))["results"]]

    assert (found("queue=true"), found("queue=true&flag=corrected")) == (ids[1:], ids[:1])
    assert (found("until=2027-01"), found("until=2027-01-30")) == (ids[1::-1], ids[:1])
    assert found("since=2027-02&until=2027") == ids[2:]
