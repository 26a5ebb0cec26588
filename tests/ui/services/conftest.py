import pytest

from app import build_services
from tests.stand_ins import StandInModels


@pytest.fixture(scope="session")
def build():
    """Here `desk` and `open_desk` run on the stand-in models."""
    return lambda settings: build_services(settings, StandInModels(settings))
