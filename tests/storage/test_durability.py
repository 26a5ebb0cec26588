import gzip
import json
import resource
import shutil
import signal
import sqlite3
from pathlib import Path

import pytest

from benchmarks.kills import survive_kills
from benchmarks.screenshots import post, saved
from engine.errors import FactdeskError
from engine.types import Claim, Document, Verdict
from storage.accounts import OWNER
from storage.backup import back_up, restore
from storage.database import FILE_NAME, Database, known_formats
from ui.work import review
from ui.work.doctor import examine
from ui.work.intake import add_documents
from ui.work.library import remove_documents

CLAIM = Claim("The Quarle dock has nine cranes.")
DOCK = Document(id="dock", text=CLAIM.text)


def fill(desk):
    add_documents(desk, [DOCK])
    result = desk.check(Claim(CLAIM.text, use_library=True, pictures=(saved(post()),)))
    return review.flag(desk, result.check_id, OWNER, Verdict.REFUTED, "Two were sold.")


def garble(path):
    path.write_bytes(b"garbage" * 999)


@pytest.mark.parametrize(
    "harm",
    [
        lambda home: shutil.rmtree(home / "chroma"),
        lambda home: garble(next(home.rglob("chroma.sqlite3"))),
        lambda home: next(home.rglob("chroma.sqlite3")).unlink(),
        lambda home: [garble(path) for path in home.rglob("*.bin")],
        lambda home: shutil.rmtree(next(home.rglob("*.bin")).parent),
        lambda home: [garble(path) for path in home.glob("chroma/**/*") if path.is_file()],
        lambda home: sqlite3.connect(home / FILE_NAME).executescript(
            "DROP TABLE keywords_passages_text"
        ),
    ],
)
def test_a_deleted_or_damaged_index_is_rebuilt(desk, tmp_path, open_desk, harm):
    add_documents(desk, [DOCK])
    desk.database.close()
    harm(shutil.copytree(desk.home, tmp_path / "harmed"))
    harmed = open_desk("harmed")
    assert harmed.check(CLAIM).verdict == "supported"
    assert all(is_well for is_well, _ in examine(harmed))


def test_vectors_of_another_embedding_model_are_made_again(desk, open_desk):
    add_documents(desk, [DOCK])
    first = desk.check(CLAIM)
    with sqlite3.connect(desk.database.path) as connection:
        connection.execute("UPDATE state SET value = 'other' WHERE name = 'embedder'")
        for table in ("passages", "trails"):
            connection.execute(f"UPDATE {table} SET vector = zeroblob(1536)")
    second = open_desk().check(CLAIM)
    assert (second.probabilities, second.seen_before[0].same) == (first.probabilities, True)


def test_a_backup_brings_everything_back(store, open_desk, tmp_path):
    flagged = fill(store)
    (store.home / "models/v1-a").mkdir(parents=True)
    (store.home / "models/v1-a/model.json").write_text("{}")
    back_up(store.home, backup := tmp_path / "desk.backup", store.settings.database_url)
    with pytest.raises(FactdeskError, match="holds data already"):
        restore(backup, store.home, store.settings.database_url, replace=False)
    remove_documents(store, ["dock"], OWNER)
    for target in (store, open_desk("elsewhere")):
        restore(backup, target.home, target.settings.database_url, replace=True)
        assert target.history.search() == [flagged]
        assert target.history.asked(flagged.check_id).pictures == (saved(post()),)
        assert target.check(CLAIM).verdict == "supported"
        assert (target.home / "models/v1-a/model.json").exists()


def test_a_file_that_is_no_backup_replaces_nothing(desk, tmp_path):
    add_documents(desk, [DOCK])
    for content in (b"", b"not a database" * 99):
        (path := tmp_path / "other").write_bytes(content)
        with pytest.raises(FactdeskError, match=r"^other "):
            restore(path, desk.home, replace=True)
    assert desk.shelf.count() == 1


def test_one_command_copies_a_laptop_to_the_newsroom(desk, newsroom, open_desk, factdesk):
    flagged = fill(desk)
    done = factdesk(
        "upload", **{f"FACTDESK_{name.upper()}": value for name, value in newsroom.items()}
    )
    assert done.stdout == "Copied. Documents: 1. Checks: 1.\n"
    colleague = open_desk("colleague", **newsroom)
    assert colleague.history.search() == [flagged]
    add_documents(colleague, [Document(id="pears", text="Pears ripen late.")])
    assert colleague.check(CLAIM).seen_before[0].flag == flagged.flag


@pytest.mark.parametrize("stored_format", known_formats())
def test_a_folder_of_each_stored_format_opens_whole(open_desk, tmp_path, stored_format):
    fixtures = Path(__file__).with_name("formats")
    (tmp_path / "old").mkdir()
    (tmp_path / "old" / FILE_NAME).write_bytes(
        gzip.decompress((fixtures / f"{stored_format}.sqlite.gz").read_bytes())
    )
    desk, expected = open_desk("old"), json.loads((fixtures / f"{stored_format}.json").read_bytes())
    (result,) = desk.history.search()
    assert result.as_json().items() >= expected.items()
    assert desk.history.asked(result.check_id).pictures[0].digest == result.pictures[0].digest
    assert desk.check(CLAIM).verdict == "supported"


def test_data_from_a_newer_release_is_refused_untouched(tmp_path):
    (database := Database(tmp_path)).close()
    (connection := sqlite3.connect(database.path)).executescript(
        "UPDATE alembic_version SET version_num = '9999'"
    )
    connection.close()
    before = database.path.read_bytes()
    with pytest.raises(FactdeskError, match="newer factdesk"):
        Database(tmp_path)
    assert database.path.read_bytes() == before


def test_what_is_removed_is_in_no_file_of_a_private_folder(desk):
    add_documents(desk, [Document(id="zanzibar", text="The informant is called Zanzibar."), DOCK])
    result = desk.check(Claim("The informant is called Zanzibar."))
    remove_documents(desk, ["zanzibar"], OWNER)
    review.delete_checks(desk, [result.check_id], OWNER)
    assert [
        path
        for path in desk.home.rglob("*")
        if path.is_file() and b"zanzibar" in path.read_bytes().lower()
    ] == []
    assert desk.home.stat().st_mode & 0o077 == 0


def test_a_full_disk_gives_one_sentence_and_leaves_the_data_whole(desk, factdesk, tmp_path):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    add_documents(desk, [DOCK])
    (tmp_path / "long.txt").write_text("\n\n".join(f"Pear {n} is ripe." for n in range(600)))
    done = factdesk("add", "long.txt", before=small_disk)
    assert done.returncode == 2
    assert done.stderr.endswith("make room on the disk.\n")
    assert desk.shelf.ids() == ["dock"]
    assert all(is_well for is_well, _ in examine(desk))


def test_killing_each_command_loses_nothing(desk):
    assert survive_kills(desk, kills=5, seed=1)["checks kept"] > 0
