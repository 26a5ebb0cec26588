import pytest

from app import build_services
from tests.stand_ins import StandInModels
from tests.ui.services.drafting import without_libraries
from ui.services.checks import CheckService


@pytest.fixture(scope="session")
def build():
    """Here `desk` and `open_desk` run on the stand-in models."""
    return lambda settings: build_services(settings, StandInModels(settings))


@pytest.fixture
def quickly(monkeypatch):
    without_libraries(monkeypatch)


@pytest.fixture
def judged(monkeypatch):
    """The text of each claim that has been checked, whether or not its check was kept."""
    texts, judge = [], CheckService.judge

    def watched(self, claim, *rest):
        texts.append(claim.text)
        return judge(self, claim, *rest)

    monkeypatch.setattr(CheckService, "judge", watched)
    return texts
