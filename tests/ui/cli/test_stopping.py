"""Stopping `factdesk serve` prints no traceback, and leaves no uploads behind."""

import os
import re
import signal
import subprocess
import time

import httpx
import pytest

from benchmarks.servers import free_port, running
from ui.services.log import FILE_NAME


@pytest.mark.parametrize(
    ("signals", "moment"),
    [
        ([signal.SIGINT], "loading"),
        ([signal.SIGTERM], "loading"),
        ([signal.SIGINT], "in use"),
        ([signal.SIGTERM], "in use"),
        ([signal.SIGINT, signal.SIGINT], "in use"),
    ],
    ids=["SIGINT-loading", "SIGTERM-loading", "SIGINT-in-use", "SIGTERM-in-use", "SIGINT-twice"],
)
@pytest.mark.posix
def test_the_server_stops_quietly(program, tmp_path, signals, moment):
    (scratch := tmp_path / "scratch").mkdir()
    environment = os.environ | {"FACTDESK_HOME": str(tmp_path / "home"), "TMPDIR": str(scratch)}
    command = [program, "serve", "--no-browser", "--port", port := free_port()]
    with running(command, port, env=environment, stderr=subprocess.PIPE, text=True) as server:
        address, secret = re.search(r"(\S+)/\?token=(\S+)", server.stderr.readline()).groups()
        token = {"Authorization": f"Bearer {secret}"}
        with httpx.Client(base_url=address, headers=token, timeout=300, trust_env=False) as client:
            client.get("/api/checks").raise_for_status()
            if moment == "in use":
                client.post("/api/checks", json={"claim": "It rained."}).raise_for_status()
                # An open page holds this stream for as long as it is open.
                client.send(client.build_request("GET", "/gradio_api/heartbeat/tab"), stream=True)
            for number in signals:
                server.send_signal(number)
                time.sleep(0.05)
            status = server.wait(120)
        printed = server.stderr.read()
    assert printed == "Press Ctrl+C to stop it.\n"
    assert status in (0, 128 + signals[0])
    assert not (tmp_path / "home" / FILE_NAME).exists()
    assert not list(scratch.glob("factdesk-*"))
