import logging
import threading

import pytest

from tests.making import is_private
from ui.services.log import FILE_NAME, MOST_BYTES, UNEXPECTED, logged, start_log

PRIVATE = "Zanzibar"


@pytest.fixture
def start(monkeypatch):
    """Starts the log in place of pytest's own handlers, and gives its file."""
    handlers = []

    def start(home):
        monkeypatch.setattr(logging.root, "handlers", handlers)
        monkeypatch.setattr(logging.root, "level", logging.root.level)
        monkeypatch.setattr(logging, "raiseExceptions", logging.raiseExceptions)
        monkeypatch.setattr(threading, "excepthook", threading.excepthook)
        start_log(home)
        return home / FILE_NAME

    yield start
    for handler in handlers:
        handler.close()


def fail_on(name):
    try:
        {}[name]
    except KeyError as error:
        error.add_note(name)
        raise OSError(5, name, f"{name}.pdf") from error


def failure():
    with pytest.raises(OSError, match=PRIVATE) as caught:
        fail_on(PRIVATE)
    return caught.value


def test_an_error_is_logged_by_its_types_and_places_alone(start, tmp_path, capsys):
    log = start(tmp_path)
    assert str(logged(failure())) == UNEXPECTED
    written = log.read_text()
    assert all(word in written for word in ("OSError", "KeyError", "in fail_on", "test_log.py"))
    assert (PRIVATE in written, capsys.readouterr().err) == (False, "")


def test_a_librarys_message_and_a_threads_error_are_logged_without_their_words(start, tmp_path):
    log = start(tmp_path)
    logging.getLogger("library").error("Failed on %s", PRIVATE, exc_info=failure())
    (thread := threading.Thread(target=fail_on, args=[PRIVATE], name=PRIVATE)).start()
    thread.join()
    assert (log.read_text().count("KeyError\n"), PRIVATE in log.read_text()) == (2, False)


def test_nothing_is_made_until_there_is_an_error(start, tmp_path, capsys):
    log = start(home := tmp_path / "new" / "home")
    logging.error("No traceback.")
    logging.error("Stopped.", exc_info=KeyboardInterrupt())
    assert (home.exists(), capsys.readouterr().err) == (False, "No traceback.\n")
    logged(failure())
    assert (log.exists(), is_private(home)) == (True, True)


def test_a_log_that_cannot_be_written_prints_nothing(start, tmp_path, capsys):
    (tmp_path / "file").touch()
    start(tmp_path / "file" / "home")
    assert str(logged(failure())) == UNEXPECTED
    assert capsys.readouterr().err == ""


def test_a_full_log_makes_room(start, tmp_path):
    (tmp_path / FILE_NAME).write_text("x" * MOST_BYTES)
    log = start(tmp_path)
    logged(failure())
    assert ("OSError" in log.read_text(), log.stat().st_size < 10_000) == (True, True)
