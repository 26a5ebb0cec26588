import os
import re
import subprocess
import time
from pathlib import Path
from urllib.request import url2pathname

import httpx
import pytest

from benchmarks.servers import free_port, running


@pytest.mark.posix
def test_a_desk_without_accounts_opens_only_with_its_secret(desk, program, factdesk, tmp_path):
    (browser := tmp_path / "browser").write_text(f'#!/bin/sh\necho "$1" > {tmp_path}/opened\n')
    browser.chmod(0o700)
    environment = os.environ | {"FACTDESK_HOME": str(desk.database.home), "BROWSER": str(browser)}
    command = [program, "serve", "--port", port := free_port()]
    with running(command, port, env=environment, stderr=subprocess.PIPE, text=True) as server:
        address, secret = re.search(r"(\S+)/\?token=(\S+)", server.stderr.readline()).groups()
        client = httpx.Client(base_url=address, timeout=60, trust_env=False)

        def status(token, path="/api/documents"):
            return client.get(path, headers={"Authorization": f"Bearer {token}"}).status_code

        assert [status("guess", path) for path in ("/api/documents", "/config")] == [401, 401]
        assert client.get("/?token=guess").headers["location"].startswith("/sign-in")
        assert (factdesk("token").stdout, status(secret)) == (f"{secret}\n", 200)
        assert (desk.database.home / "secret").stat().st_mode & 0o077 == 0

        while not (opened := tmp_path / "opened").exists():
            time.sleep(0.05)
        # Other users can read a command line, so the secret is not in it.
        assert secret in Path(url2pathname(opened.read_text().strip()[7:])).read_text()
        renewed = factdesk("token", "--new").stdout.strip()
        assert (status(secret), status(renewed)) == (401, 200)
        desk.accounts.put("maria", "a long test password", is_admin=True)
        assert status(renewed) == 401
