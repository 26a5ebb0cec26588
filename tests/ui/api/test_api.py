import base64
import json
import subprocess
import time

import httpx
import pytest

from benchmarks.screenshots import post, saved
from benchmarks.servers import PROGRAMS, desk_server
from engine.domain.settings import Settings

PASSWORD = "a long test password"
RAIN = {"claim": "It rained.", "evidence": [{"text": "It rained."}]}
# Fuzzed text can spell an address, at any depth, and nothing here may go beyond loopback.
HOOKS = """
import schemathesis

def defuse(value):
    if isinstance(value, dict):
        if isinstance(value.get("url"), str):
            value["url"] = value["url"].replace(":", "").replace("/", "")
        value = list(value.values())
    for inner in value if isinstance(value, list) else ():
        defuse(inner)

@schemathesis.hook
def before_call(context, case, kwargs):
    defuse(case.body)
"""


@pytest.fixture(scope="module")
def shared(build, checker, tmp_path_factory):
    desk = build(Settings(home=tmp_path_factory.mktemp("shared")))
    for name in ("editor", "reporter", "forgetful"):
        desk.accounts.put(name, PASSWORD, is_admin=name == "editor")
    with desk_server(desk.database.home) as (address, _):
        yield desk, address
    desk.database.close()


@pytest.fixture
def client(shared):
    def client(name=None):
        desk, address = shared
        token = {"Authorization": f"Bearer {desk.accounts.new_token(name)}"} if name else {}
        return httpx.Client(base_url=address, headers=token, timeout=120, trust_env=False)

    return client


def test_a_check_is_made_flagged_and_found_under_its_makers_names(client):
    reporter, editor = client("reporter"), client("editor")
    sheet = {"file": ("../fines.csv", "Town,Year,Fines\nQuarle,2021,90\nOstby,2021,12")}
    assert reporter.post("/api/files", files=sheet).json()["new"] == 1
    made = reporter.post("/api/checks", json={"claim": "Quarle issued 12 fines in 2021."}).json()
    assert (made["verdict"], made["made_by"]) == ("refuted", "reporter")
    working, *quotes = made["evidence"]
    assert [quote["place"] for quote in quotes if quote["id"] in working["inputs"]] == ["row 2"]
    editor.put(f"/api/checks/{made['check_id']}/flag", json={"verdict": "conflicting"})
    (found,) = reporter.get("/api/checks", params={"flag": "corrected"}).json()["results"]
    assert (found["verdict"], found["flag"]["made_by"]) == ("refuted", "editor")
    for path in (f"/api/checks/{made['check_id']}", f"/api/documents/{made['documents'][0]}"):
        statuses = [user.delete(path).status_code for user in (reporter, editor, editor)]
        assert statuses == [403, 204, 404]


def test_a_stale_save_is_refused_and_a_replaced_version_is_for_admins_to_delete(client):
    reporter, editor = client("reporter"), client("editor")
    flag = f"/api/checks/{reporter.post('/api/checks', json=RAIN).json()['check_id']}/flag"
    saves = [user.put(flag, json={"verdict": "refuted", "seen": 0}) for user in (editor, reporter)]
    assert [save.status_code for save in saves] == [200, 409]

    added = editor.post("/api/files", files={"file": ("a b.txt", "Sold.")}).json()
    doc_id = added["documents"][0]["id"]
    reporter.post("/api/files", files={"file": ("a.txt", "Let.")}, params={"replaces": doc_id})
    edit = {"trust": "primary", "seen": {"trust": "unreliable"}}
    assert reporter.patch(f"/api/documents/{doc_id}", json=edit).status_code == 409
    assert reporter.get(f"/api/originals/{doc_id}?version=1").content == b"Sold."
    version = f"/api/versions/{doc_id}?version=1"
    statuses = [user.delete(version).status_code for user in (reporter, editor, editor)]
    assert statuses == [403, 204, 404]


def test_a_speech_is_uploaded_with_its_speaker_and_found_by_a_phrase(client):
    reporter, speech = client("reporter"), {"file": ("speech.txt", "The café was\nsold.")}
    reporter.post("/api/files", files=speech, params={"speaker": "Mia Voss"})
    found = reporter.get("/api/documents", params={"query": '"cafe was sold"'}).json()
    (listed,) = found["documents"]
    assert (listed["speaker"], listed["notes"]) == ("Mia Voss", [])
    assert found["excerpts"] == {listed["id"]: {"text": "The café was sold.", "marks": [[4, 17]]}}
    edited = reporter.patch(f"/api/documents/{listed['id']}", json={"speaker": "Zoë"}).json()
    assert edited["speaker"] == "Zoë"
    check_id = reporter.post("/api/checks", json=RAIN | {"speaker": "Zoë"}).json()["check_id"]
    excerpts = reporter.get("/api/checks", params={"query": "zoe"}).json()["excerpts"]
    assert excerpts == {check_id: {"text": "Zoë", "marks": [[0, 3]]}}


def test_a_stranger_gets_nothing_and_no_route_serves_a_path(client, shared):
    picture, reporter = saved(post()), client("reporter")
    given = {"name": "p.png", "data": base64.b64encode(picture.data).decode()}
    made = reporter.post("/api/checks", json=RAIN | {"pictures": [given]}).json()
    original = f"/api/checks/{made['check_id']}/originals/{picture.digest}"
    assert reporter.get(original).content == picture.data
    for path in (original, f"/api/pictures/{picture.digest}", "/api/checks", "/config"):
        assert client().get(path).status_code == 401
    assert client().post("/gradio_api/upload").status_code == 401
    assert client().get("/").headers["location"].startswith("/sign-in")
    assert reporter.get(f"/gradio_api/file={shared[0].database.path}").status_code == 404
    assert (
        reporter.post(
            "/api/documents", json={"url": f"file://{shared[0].database.path}"}
        ).status_code
        == 400
    )
    assert (
        reporter.post(
            "/api/checks", json=RAIN, headers={"Origin": "http://other.example"}
        ).status_code
        == 403
    )


def test_the_page_adds_no_file_from_the_servers_disk(client, shared, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("The informant is called Zanzibar.")
    reporter = client("reporter")
    page = reporter.get("/config").json()
    (uploads,) = (
        part["id"] for part in page["components"] if part["props"].get("elem_id") == "uploads"
    )
    (adding,) = (event for event in page["dependencies"] if uploads in event["inputs"])
    values = {part["id"]: part["props"].get("value") for part in page["components"]}
    values[uploads] = [{"path": str(secret), "meta": {"_type": "gradio.FileData"}}]
    asked = {"data": [values[part] for part in adding["inputs"]], "fn_index": adding["id"]}
    reporter.post("/gradio_api/queue/join", json=asked | {"session_hash": "own"}).raise_for_status()
    assert '"success":false' in reporter.get("/gradio_api/queue/data?session_hash=own").text
    assert (shared[0].documents.count("zanzibar"), secret.exists()) == (0, True)


def test_no_uploaded_row_or_check_names_a_file_on_the_server(client, shared, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("The informant is called Zanzibar.")
    reporter, row = client("reporter"), {"claim": "There is an informant.", "files": [str(secret)]}
    assert reporter.post("/api/checks", json=row).status_code == 422

    page = reporter.get("/config").json()
    (field,) = (
        part["id"] for part in page["components"] if part["props"].get("elem_id") == "claims-sheet"
    )
    (checking,) = (event for event in page["dependencies"] if field in event["inputs"])
    sheet = {"files": ("claims.jsonl", json.dumps(row))}
    (path,) = reporter.post("/gradio_api/upload", files=sheet).json()
    data = [{"path": path, "meta": {"_type": "gradio.FileData"}}]
    asked = {"data": data, "fn_index": checking["id"], "session_hash": "sheet"}
    reporter.post("/gradio_api/queue/join", json=asked).raise_for_status()
    assert '"success":true' in reporter.get("/gradio_api/queue/data?session_hash=sheet").text
    (run,), deadline = shared[0].sheet_runs.store.latest(), time.monotonic() + 120
    while reporter.get(f"/api/sheets/{run.id}/status").json()["is_running"]:
        assert time.monotonic() < deadline
        time.sleep(0.1)
    checked = reporter.get(f"/api/sheets/{run.id}/checked.csv").text
    assert "only the command line reads them" in checked
    assert reporter.get("/api/checks", params={"query": "informant"}).json()["total"] == 0


def test_an_upload_takes_its_details_from_the_query(client):
    reporter, file = client("reporter"), {"file": ("dues.txt", "Dues rose.")}
    details = {"title": "Dues", "date": "2024-05-02", "publisher": "Port", "trust": "primary"}
    (added,) = reporter.post("/api/files", files=file, params=details).json()["documents"]
    stored = reporter.get(f"/api/documents/{added['id']}").json()
    assert stored.items() >= (details | {"text": "Dues rose."}).items()
    answers = [reporter.post("/api/files", files=file, params={name: "no"}) for name in details]
    assert [response.status_code for response in answers] == [200, 400, 200, 422]


def test_signing_in_is_limited_and_signing_out_ends_the_session(client, shared):
    browser = client()

    def sign_in(name, password):
        return browser.post("/sign-in", data={"name": name, "password": password}).status_code

    assert [sign_in("forgetful", word) for word in (*"abcde", PASSWORD)] == [403] * 6
    assert sign_in("Reporter", PASSWORD) == 303
    cookie = {"Cookie": f"factdesk={browser.cookies['factdesk']}"}
    assert client().get("/api/checks", headers=cookie).status_code == 200
    browser.post("/sign-out")
    assert client().get("/api/checks", headers=cookie).status_code == 401
    assert not any(
        PASSWORD.encode() in path.read_bytes() for path in shared[0].database.home.glob("*.sqlite*")
    )
    assert browser.post("/sign-in", content=bytes(10_001)).status_code == 413


def test_the_api_keeps_to_its_description(client, shared, tmp_path):
    editor = client("editor")
    (tmp_path / "hooks.py").write_text(HOOKS)
    kinds = ("status_code", "content_type", "response_schema")
    checks = ",".join(["not_a_server_error", *(f"{kind}_conformance" for kind in kinds)])
    done = subprocess.run(
        [
            PROGRAMS / "schemathesis", "run", f"{shared[1]}/api/openapi.json", "--checks", checks,
            "--header", f"Authorization: {editor.headers['Authorization']}", "--seed", "1",
            "--max-examples", "15", "--phases", "coverage,fuzzing", "--request-timeout", "120",
        ],
        cwd=tmp_path,
        env={"SCHEMATHESIS_HOOKS": "hooks", "PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )  # fmt: skip
    assert done.returncode == 0, done.stdout + done.stderr
