import os
import shutil
import subprocess
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from hypothesis import settings as hypothesis_settings

from engine.models.environment import set_up_libraries

set_up_libraries()

from benchmarks import servers
from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.settings import Settings
from engine.domain.verdicts import ReasonerChoice
from engine.loading import Models
from run import MEDIAWIKI, POSTGRESQL, ROOT

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if sys.platform == "win32" and item.get_closest_marker("posix"):
        pytest.skip("needs a POSIX system")


def require(is_installed, program):
    if not is_installed:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs Debian's {program}")


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    """The real models, loaded once, for the tests of verdicts, training and the interfaces."""
    return Models(Settings(home=tmp_path_factory.mktemp("models")))


@pytest.fixture(scope="session")
def checker(models):
    """The real checker, with the weights that ship."""
    return models.checker(models.settings.weights, "base")


@pytest.fixture(scope="session")
def newsroom_servers():
    require(any(POSTGRESQL.glob("*/bin/initdb")), "postgresql")
    with servers.postgresql() as database, servers.chroma_server() as chroma:
        yield database, chroma


@pytest.fixture
def newsroom(newsroom_servers):
    """The two settings of a newsroom, with an empty database."""
    import psycopg

    (database, chroma), name = newsroom_servers, f"test_{uuid.uuid4().hex}"
    with psycopg.connect(f"{database}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return {"database_url": f"{database}/{name}", "chroma_url": chroma}


@pytest.fixture(params=["laptop", "newsroom"])
def back_end(request):
    """The settings of each back end."""
    return request.getfixturevalue("newsroom") if request.param == "newsroom" else {}


@pytest.fixture(scope="session")
def has_mediawiki():
    require(MEDIAWIKI.is_dir() and shutil.which("php"), "mediawiki")


@pytest.fixture(scope="session")
def judge(checker):
    """Checks a claim on evidence, each item a text or a dict of a document's fields."""

    def judge(claim, *evidence, choice=ReasonerChoice.AUTO, **details):
        documents = tuple(
            Document.plain(id=f"given-{n}", **(item if isinstance(item, dict) else {"text": item}))
            for n, item in enumerate(evidence)
        )
        return checker.check(Claim(claim, documents, **details), None, choice).result

    return judge


@pytest.fixture
def site():
    """Starts a server on loopback. A route is (status, headers, body), or a function giving one."""
    started = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.requests.append((self.path, self.headers))
            route = self.server.routes.get(urlsplit(self.path).path, (404, {}, ""))
            status, headers, body = route() if callable(route) else route
            self.send_response(status)
            for name, value in ({"Content-Type": "text/html"} | headers).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode() if isinstance(body, str) else body)

        def log_message(self, *_):
            pass

    def start(routes):
        started.append(server := ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        server.routes, server.requests, server.host = routes, [], f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.host}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        return server

    yield start
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture(scope="session")
def program():
    return str(Path(sys.executable).with_name("factdesk"))


@pytest.fixture
def installed_elsewhere(tmp_path):
    """A folder into which the wheel is installed."""
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "-q"]
    subprocess.run([*pip, "--no-compile", "--target", tmp_path / "site", ROOT], check=True)
    return tmp_path / "site"


@pytest.fixture
def factdesk(program, tmp_path):
    """Runs the installed command in a scratch folder, with its data in `home` there."""

    def run(*arguments, typed=None, before=None, **environment):
        return subprocess.run(
            [program, *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | {"FACTDESK_HOME": str(tmp_path / "home")} | environment,
            input=typed,
            preexec_fn=before,
            start_new_session=True,
            capture_output=True,
            encoding="utf-8",
            timeout=1800,
        )

    return run
