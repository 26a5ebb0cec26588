import pytest

from engine.domain.settings import Settings


@pytest.fixture(scope="session")
def build(models):
    """Builds the services as the program does, on the real models."""
    from app import build_services

    return lambda settings: build_services(settings, models)


@pytest.fixture
def open_desk(build, tmp_path):
    """Opens the services on a folder of this test's."""
    desks = []

    def open_desk(folder="home", **settings):
        desks.append(desk := build(Settings(home=tmp_path / folder, **settings)))
        return desk

    yield open_desk
    for desk in desks:
        desk.database.close()


@pytest.fixture
def desk(open_desk):
    return open_desk()


@pytest.fixture
def any_desk(open_desk, back_end):
    """A desk on each back end."""
    return open_desk(**back_end)
