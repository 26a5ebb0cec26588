"""Nothing is lost to a damaged index, a full disk, a kill or a move to another database."""

import shutil
import signal
import sqlite3
import sys

import pytest

from benchmarks.kills import survive_kills
from benchmarks.screenshots import post, saved
from engine.domain.claims import Claim
from engine.domain.documents import Document
from engine.domain.errors import FactdeskError
from engine.domain.verdicts import Verdict
from storage.accounts import OWNER
from storage.backup import back_up, restore
from storage.database import FILE_NAME
from tests.making import holders_of, is_private, write
from tests.ui.doctoring import faults

CLAIM = Claim("The Quarle dock has nine cranes.")


DOCK = Document.plain(CLAIM.text, id="dock")


def fill(desk):
    desk.library.add_documents([DOCK])
    result = desk.checks.check(Claim(CLAIM.text, use_library=True, pictures=(saved(post()),)))
    return desk.reviews.flag(result.check_id, OWNER, Verdict.REFUTED, "Two were sold.")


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
    desk.library.add_documents([DOCK])
    desk.database.close()
    harm(shutil.copytree(desk.database.home, tmp_path / "harmed"))
    harmed = open_desk("harmed")
    assert harmed.checks.check(CLAIM).verdict == "supported"
    assert faults(harmed) == []


def test_vectors_of_another_embedding_model_are_made_again(desk, open_desk):
    desk.library.add_documents([DOCK])
    first = desk.checks.check(CLAIM)
    with sqlite3.connect(desk.database.path) as connection:
        connection.execute("UPDATE state SET value = 'other' WHERE name = 'embedder'")
        for table in ("passages", "trails"):
            connection.execute(f"UPDATE {table} SET vector = zeroblob(1536)")
    second = open_desk().checks.check(CLAIM)
    assert (second.probabilities, second.seen_before[0].same) == (first.probabilities, True)


def test_a_backup_brings_everything_back(any_desk, open_desk, tmp_path):
    flagged = fill(any_desk)
    (any_desk.database.home / "models/v1-a").mkdir(parents=True)
    (any_desk.database.home / "models/v1-a/model.json").write_text("{}")
    back_up(any_desk.database.home, backup := tmp_path / "desk.backup", any_desk.database.url)
    with pytest.raises(FactdeskError, match="holds data already"):
        restore(backup, any_desk.database.home, any_desk.database.url, replace=False)
    any_desk.library.remove(["dock"], OWNER)
    for target in (any_desk, open_desk("elsewhere")):
        restore(backup, target.database.home, target.database.url, replace=True)
        assert target.history.search() == [flagged]
        assert target.history.asked(flagged.check_id).pictures == (saved(post()),)
        assert target.checks.check(CLAIM).verdict == "supported"
        assert (target.database.home / "models/v1-a/model.json").exists()


def test_one_command_copies_a_laptop_to_the_newsroom(desk, newsroom, open_desk, factdesk):
    flagged = fill(desk)
    done = factdesk(
        "upload", **{f"FACTDESK_{name.upper()}": value for name, value in newsroom.items()}
    )
    assert done.stdout == "Copied. Documents: 1. Checks: 1.\n"
    colleague = open_desk("colleague", **newsroom)
    assert colleague.history.search() == [flagged]
    colleague.library.add_documents([Document.plain("Pears ripen late.", id="pears")])
    assert colleague.checks.check(CLAIM).seen_before[0].flag == flagged.flag


def test_what_is_removed_is_in_no_file_of_a_private_folder(desk):
    desk.library.add_documents(
        [Document.plain("The informant is called Zanzibar.", id="zanzibar"), DOCK]
    )
    result = desk.checks.check(Claim("The informant is called Zanzibar."))
    desk.library.remove(["zanzibar"], OWNER)
    desk.reviews.delete([result.check_id], OWNER)
    assert holders_of(desk.database.home, "zanzibar") == []
    assert is_private(desk.database.home)


@pytest.mark.posix
def test_a_full_disk_gives_one_sentence_and_leaves_the_data_whole(desk, factdesk, tmp_path):
    import resource

    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    desk.library.add_documents([DOCK])
    (tmp_path / "long.txt").write_text("\n\n".join(f"Pear {n} is ripe." for n in range(600)))
    done = factdesk("add", "long.txt", before=small_disk)
    assert done.returncode == 2
    assert done.stderr.endswith("make room on the disk.\n")
    assert desk.documents.ids() == ["dock"]
    assert faults(desk) == []


def test_killing_each_command_loses_nothing(desk):
    assert survive_kills(desk, kills=5, seed=1, retrain=15)["checks kept"] > 0


def test_an_open_desk_sees_what_another_process_adds(any_desk, back_end, factdesk, tmp_path):
    any_desk.library.add_documents(
        [Document.plain(f"Orchard {n} grows pears.", id=f"other-{n}") for n in range(2)]
    )
    assert any_desk.checks.check(CLAIM).verdict == "not_enough_evidence"
    (tmp_path / "port.txt").write_text(CLAIM.text)
    shared = {
        "FACTDESK_DATABASE_URL": any_desk.database.url,
        "FACTDESK_CHROMA_URL": back_end.get("chroma_url", ""),
    }
    assert factdesk("add", "port.txt", "--source", "Port", **shared).returncode == 0
    result = any_desk.checks.check(CLAIM)
    assert (result.verdict, result.evidence[0].source) == ("supported", "Port")


def test_doctor_advises_a_repair_while_chroma_cannot_work(desk, tmp_path, monkeypatch):
    desk.library.add_documents([DOCK])
    desk.database.close()
    before = set(desk.database.home.rglob("*.bin"))
    broken = write(tmp_path / "broken/chromadb.py", "raise MemoryError")
    monkeypatch.setattr(sys, "path", [str(broken.parent), *sys.path])
    assert any("doctor --repair" in said for said in faults(desk))
    assert set(desk.database.home.rglob("*.bin")) == before


def test_doctor_reports_an_old_index_that_cannot_be_deleted(desk, monkeypatch):
    def refuse(path, ignore_errors=False):
        if not ignore_errors:
            raise PermissionError(13, "It is being used by another process")

    desk.library.add_documents([DOCK])
    with monkeypatch.context() as windows:
        windows.setattr(shutil, "rmtree", refuse)
        with pytest.raises(FactdeskError, match="may hold removed passages"):
            desk.library.remove(["dock"], OWNER)
        assert any("cannot be deleted" in said for said in faults(desk))
