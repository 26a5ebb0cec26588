"""Real servers on loopback, for the benchmarks and the tests: the desk, MediaWiki and others."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import psutil

from run import MEDIAWIKI, POSTGRESQL

PROGRAMS = Path(sys.executable).parent
FACTDESK = PROGRAMS / "factdesk"
QUIETLY: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Gives an empty folder, and deletes it at the end."""
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def _run(*command: object, **options: Any) -> None:
    subprocess.run([*map(str, command)], check=True, stdout=subprocess.DEVNULL, **options)


def free_port() -> int:
    """A port on loopback that nothing listens on."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


@contextmanager
def running(command: Sequence[object], port: int, **options: Any) -> Iterator[psutil.Popen]:
    """Starts a server, waits until it listens, and at the end stops it and its children."""
    server = psutil.Popen([*map(str, command)], **QUIETLY | options)
    try:
        deadline = time.monotonic() + 120
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
                break
            time.sleep(0.1)
        else:
            raise RuntimeError(f"{command[0]} did not start")
        yield server
    finally:
        family = [server, *server.children(recursive=True)] if server.poll() is None else []
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        for process in psutil.wait_procs(family, 10)[1]:
            process.kill()


@contextmanager
def desk_server(home: Path, **settings: str) -> Iterator[tuple[str, psutil.Popen]]:
    """Runs `factdesk serve` on a data folder, and gives its address and its process."""
    command = [FACTDESK, "serve", "--no-browser", "--port", port := free_port()]
    environment = os.environ | {"FACTDESK_HOME": str(home)} | settings
    with running(command, port, env=environment, stderr=None) as server:
        yield f"http://127.0.0.1:{port}", server


@contextmanager
def mediawiki(pages: Mapping[str, str]) -> Iterator[str]:
    """Runs Debian's MediaWiki on SQLite with these pages, and gives its api.php's address."""
    with scratch_folder() as folder:
        address = f"http://127.0.0.1:{(port := free_port())}"
        environment = os.environ | {"MW_CONFIG_FILE": str(folder / "LocalSettings.php")}

        def maintain(script: str, *arguments: object) -> None:
            _run("php", MEDIAWIKI / "maintenance" / f"{script}.php", *arguments, env=environment)

        maintain(
            "install", "--dbtype=sqlite", f"--dbpath={folder}", f"--confpath={folder}",
            f"--server={address}", "--scriptpath=", "--pass=a-long-test-password", "Wiki", "Admin",
        )  # fmt: skip
        with (folder / "LocalSettings.php").open("a") as settings:
            settings.write("\n$wgJobRunRate = 0;\n$wgPingback = false;\n")
        entries = "".join(
            f"<page><title>{escape(re.sub(r'[][#<>|{}]', '', title))}</title><ns>0</ns><revision>"
            f"<timestamp>2024-01-01T00:00:00Z</timestamp><text>{escape(text)}</text></revision></page>"
            for title, text in pages.items()
        )
        (folder / "pages.xml").write_text(f"<mediawiki>{entries}</mediawiki>", encoding="utf-8")
        maintain("importDump", "--quiet", "--no-updates", folder / "pages.xml")
        maintain("rebuildtextindex")
        command = ["php", "-d", "opcache.enable_cli=1", "-S", f"127.0.0.1:{port}", "-t", MEDIAWIKI]
        with running(command, port, env=environment):
            yield f"{address}/api.php"


@contextmanager
def postgresql() -> Iterator[str]:
    """Runs PostgreSQL, and gives its address without a database's name."""
    programs, port = max(POSTGRESQL.glob("*/bin")), free_port()
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        start = [programs / "initdb", "-D", folder, "-U", "desk", "-A", "trust", "-E", "UTF8", "-N"]
        _run(*start, user=user, cwd=folder)
        command = [programs / "postgres", "-D", folder, "-p", port, "-k", folder, "-h", "127.0.0.1"]
        with running(command, port, user=user, cwd=folder):
            ready = [str(programs / "pg_isready"), "-h", "127.0.0.1", "-p", str(port)]
            while subprocess.call(ready, **QUIETLY) == 1:
                time.sleep(0.1)
            yield f"postgresql://desk@127.0.0.1:{port}"


@contextmanager
def chroma_server() -> Iterator[str]:
    """Runs a Chroma server, and gives its address."""
    with tempfile.TemporaryDirectory() as folder:
        command = [PROGRAMS / "chroma", "run", "--path", folder, "--host", "127.0.0.1"]
        with running([*command, "--port", port := free_port()], port, cwd=folder):
            yield f"http://127.0.0.1:{port}"


# Without this, Ray listens on the machine's outward address.
RAY_ON_LOOPBACK = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(),
}


@contextmanager
def ray_cluster(workers: int, **variables: str) -> Iterator[tuple[str, psutil.Popen]]:
    """Runs a Ray node with these environment variables, and gives its address and its process."""
    from huggingface_hub.constants import HF_HUB_CACHE

    with tempfile.TemporaryDirectory() as folder:
        # Unless it finds this file, Ray asks a cloud's metadata address about the machine.
        (Path(folder) / "ray_bootstrap_config.yaml").write_text("{}")
        own = {"HOME": folder, "HF_HUB_CACHE": HF_HUB_CACHE} | variables
        command = [
            PROGRAMS / "ray", "start", "--head", "--block", "--include-dashboard=false",
            "--disable-usage-stats", "--node-ip-address=127.0.0.1", f"--num-cpus={workers}",
            f"--port={(port := free_port())}", f"--temp-dir={folder}",
            "--object-store-memory=200000000",
        ]  # fmt: skip
        with running(command, port, env=os.environ | RAY_ON_LOOPBACK | own) as head:
            yield f"127.0.0.1:{port}", head
