"""A fault in factdesk itself reaches the log, and the user's words do not."""

import os
import subprocess
import sys

import httpx
import pytest

from benchmarks.servers import free_port, running
from storage.secret import Secret
from tests.making import write
from ui.services.log import FILE_NAME, UNEXPECTED

CLAIM, EVIDENCE, FILE = "Zanzibar took a bribe.", "Quarle saw it.", "informant.txt"
FAULTY_PROGRAM = """
import app
from ui.services.checks import CheckService

def faulty_judge(self, claim, *_):
    raise RuntimeError(repr(claim))

CheckService.load_for = lambda *_: None
CheckService.judge = faulty_judge
app.main()
"""


@pytest.fixture
def faulty(tmp_path):
    """The command and environment of a factdesk whose error quotes all that it was given."""
    program = write(tmp_path / "faulty.py", FAULTY_PROGRAM)
    return [sys.executable, program], os.environ | {"FACTDESK_HOME": str(tmp_path / "home")}


def assert_logged_without_words(home, printed):
    log = (home / FILE_NAME).read_text()
    assert (log.count("RuntimeError\n"), "in faulty_judge" in log) == (1, True)
    assert "Traceback" not in printed
    assert [word for word in ("Zanzibar", "Quarle", "informant") if word in log + printed] == []


def test_from_the_command_line(faulty, tmp_path):
    program, environment = faulty
    arguments = ["check", CLAIM, "--evidence", EVIDENCE, "--file", write(tmp_path / FILE, EVIDENCE)]
    done = subprocess.run([*program, *arguments], env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (1, "", f"{UNEXPECTED}\n")
    assert_logged_without_words(tmp_path / "home", done.stderr)


def test_from_the_api(faulty, tmp_path):
    (program, environment), port = faulty, free_port()
    command = [*program, "serve", "--no-browser", "--port", port]
    with running(command, port, env=environment, stderr=subprocess.PIPE, text=True) as server:
        assert "The desk is at" in server.stderr.readline()
        token = {"Authorization": f"Bearer {Secret(tmp_path / 'home').read()}"}
        url, options = f"http://127.0.0.1:{port}/api/checks", {"timeout": 120, "trust_env": False}
        asked = {"claim": CLAIM, "evidence": [{"text": EVIDENCE, "title": FILE}]}
        answer = httpx.post(url, json=asked, headers=token, **options)
        assert (answer.status_code, answer.json()) == (500, {"detail": UNEXPECTED})
        assert httpx.get(url, headers=token, **options).json()["total"] == 0
    assert_logged_without_words(tmp_path / "home", server.stderr.read())
