import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings as hypothesis_settings

from app import DEFAULTS, QUIET

os.environ.update(DEFAULTS | QUIET)

from engine.settings import Settings
from engine.types import Claim, Document
from ui.desk import Desk

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session")
def loaded(tmp_path_factory):
    """A desk whose models are loaded once for every test."""
    desk = Desk(Settings(home=tmp_path_factory.mktemp("models")))
    desk.checker()
    return desk


@pytest.fixture
def desk(loaded, tmp_path, monkeypatch):
    """A desk with an empty data folder."""
    desk = Desk(Settings(home=tmp_path / "home"))
    monkeypatch.setattr(desk, "embedder", loaded.embedder)
    monkeypatch.setattr(desk, "checker", loaded.checker)
    return desk


@pytest.fixture(scope="session")
def judge(loaded):
    """Checks a claim on evidence, each item a text or a dict of a document's fields."""

    def judge(claim, *evidence, choice=None, **details):
        documents = tuple(
            Document(id=f"given-{n}", **(item if isinstance(item, dict) else {"text": item}))
            for n, item in enumerate(evidence)
        )
        chosen = [choice] if choice else []
        return loaded.checker().check(Claim(claim, documents, **details), None, *chosen)

    return judge


@pytest.fixture(scope="session")
def program():
    return str(Path(sys.executable).with_name("factdesk"))


@pytest.fixture
def factdesk(program, tmp_path):
    """Runs the installed command in a scratch folder, on the data folder of `desk`."""

    def run(*arguments, **environment):
        return subprocess.run(
            [program, *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | {"FACTDESK_HOME": str(tmp_path / "home")} | environment,
            capture_output=True,
            encoding="utf-8",
            timeout=600,
        )

    return run
