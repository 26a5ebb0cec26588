"""Background work: cancelling it, taking it up again, and what changes while it is under way."""

import csv
import datetime as dt
import io
import time

import openpyxl
import pytest

from engine.domain.errors import FactdeskError
from engine.domain.verdicts import Verdict
from engine.ingest.files import File
from storage import work
from storage.accounts import OWNER
from storage.tables import story_claims, story_uploads
from tests.making import holders_of
from tests.stand_ins import StandInModels
from tests.ui.services.drafting import (
    BOATS,
    CRANES,
    DRAFT,
    FERRY,
    MARIA,
    PEARS,
    PORT,
    REFUTED,
    SUPPORTED,
    TOM,
    UNSETTLED,
    checked,
    finished,
    verdicts,
)
from ui.services.checks import CheckService
from ui.services.sheet_runs import DELETED, UNCHECKED

pytestmark = pytest.mark.usefixtures("quickly")

SHEET = File("claims.csv", f"Owner,Claim\nBo,{CRANES}\nZanzibar,\nAl,{FERRY}\n".encode())


@pytest.fixture
def meanwhile(monkeypatch):
    """Has something happen once, after the next claim is judged and before it is stored."""
    waiting, judge = [], CheckService.judge

    def interrupted(*arguments):
        judged = judge(*arguments)
        if waiting:
            waiting.pop()()
        return judged

    monkeypatch.setattr(CheckService, "judge", interrupted)
    monkeypatch.setattr("ui.services.worker.at_once", lambda: 1)
    return waiting.append


def test_cancelling_keeps_what_is_done_and_resuming_does_the_rest(desk, judged):
    story = checked(desk, CRANES, [PORT])
    desk.stories.save(story.id, DRAFT, MARIA)
    desk.stories.add_sources(story.id, [BOATS], MARIA)
    story = finished(desk, desk.stories.cancel(story.id))
    assert (story.is_running, story.progress.stopped, judged) == (False, 2, [CRANES])
    assert [upload.state for upload in story.uploads] == ["stopped"]
    story = finished(desk, desk.stories.resume(story.id, TOM))
    assert (verdicts(story), story.is_stopped) == ([SUPPORTED, REFUTED, UNSETTLED], False)


def test_the_work_of_a_killed_worker_passes_to_the_next(open_desk, back_end, monkeypatch):
    monkeypatch.setattr(work, "TAKEN_FOR", dt.timedelta(seconds=0.5))
    monkeypatch.setattr("ui.services.worker.LOOK_EVERY", 0.05)
    killed = open_desk(**back_end)
    story = killed.stories.start(DRAFT, MARIA, sources=[BOATS])
    queues = [work.Queue(killed.database, table) for table in (story_uploads, story_claims)]
    assert [bool(queue.take(None, [])) for queue in (*queues, queues[0])] == [True, True, False]
    killed.database.close()
    desk = open_desk(**back_end)
    assert verdicts(finished(desk, story)) == [UNSETTLED, REFUTED, UNSETTLED]
    assert desk.history.count() == 3


def test_holding_a_row_does_not_delay_what_was_asked_of_it_since(any_desk):
    story, queue = (
        any_desk.stories.start(CRANES, MARIA),
        work.Queue(any_desk.database, story_claims),
    )
    queue.hold([first := queue.take(None, [])], longer=False)
    queue.hold([queue.take(None, [])])
    assert queue.take(None, []) is None
    any_desk.stories.check_again(story.id, TOM)
    queue.hold([first])
    assert queue.take(None, []).number == first.number


@pytest.mark.parametrize("change", ["cancel", "edit", "delete"])
def test_a_check_that_is_no_longer_wanted_is_not_stored(desk, meanwhile, change):
    story = desk.stories.start(CRANES, MARIA)
    changes = {
        "cancel": lambda: desk.stories.cancel(story.id),
        "edit": lambda: desk.stories.save(story.id, "Why is that so?", TOM),
        "delete": lambda: desk.stories.delete(story.id, OWNER),
    }
    meanwhile(changes[change])
    desk.story_worker.finish()
    assert desk.history.count() == 0


def test_a_document_erased_during_a_check_is_not_quoted(desk, meanwhile):
    doc_id = desk.library.add_files([BOATS]).documents[0].id
    meanwhile(lambda: desk.library.remove([doc_id], OWNER, everywhere=True))
    assert verdicts(checked(desk, f"{FERRY} {PEARS}", [])) == [UNSETTLED] * 2
    assert holders_of(desk.database.home, "not painted") == []


def test_a_passage_added_during_a_check_is_not_lost(desk, meanwhile):
    story = checked(desk, PEARS, [])
    meanwhile(lambda: desk.reviews.check_again(story.claims[0].check_id, TOM, adding=PEARS))
    desk.library.add_files([File("farm.txt", b"The pear harvest was not late. Growers are glad.")])
    story = finished(desk, desk.stories.check_again(story.id, MARIA))
    assert verdicts(story) == [Verdict.CONFLICTING]


def test_a_fault_fails_one_claim_and_a_missing_model_stops_them_all(desk, meanwhile, monkeypatch):
    def missing(*_):
        raise FactdeskError("The model could not be downloaded.")

    with monkeypatch.context() as patched:
        patched.setattr(StandInModels, "checker", missing)
        story = checked(desk)
    assert {(one.state, one.problem[:9]) for one in story.claims} == {("stopped", "The model")}
    meanwhile(lambda: {}["Zanzibar"])
    failed, *rest = finished(desk, desk.stories.resume(story.id, TOM)).claims
    assert (failed.check_id, failed.problem[:20]) == (None, "Something went wrong")
    assert [claim.verdict for claim in rest] == [REFUTED, UNSETTLED]


def test_the_desks_worker_outlives_a_fault_of_its_own(desk, monkeypatch):
    faults, take = [RuntimeError()], work.Queue.take

    def failing(*arguments):
        if faults:
            raise faults.pop()
        return take(*arguments)

    monkeypatch.setattr(work.Queue, "take", failing)
    monkeypatch.setattr("ui.services.worker.HOLD_EVERY", 0.05)
    desk.worker.begin()
    story, deadline = desk.stories.start(DRAFT, MARIA, sources=[PORT]), time.monotonic() + 30
    while (story := desk.stories.store.get(story.id)).is_running and time.monotonic() < deadline:
        time.sleep(0.02)
    desk.worker.stop()
    assert verdicts(story) == [SUPPORTED, UNSETTLED, UNSETTLED]


def test_a_sheet_run_is_cancelled_resumed_and_given_back_as_it_stands(any_desk):
    any_desk.library.add_files([PORT])
    runs = any_desk.sheet_runs
    runs.store.cancel(run_id := runs.start(SHEET, MARIA))
    any_desk.worker.finish()
    assert [row["error"] for row in runs.results(run_id)] == [UNCHECKED] * 3
    runs.resume(run_id, TOM)
    any_desk.worker.finish()
    (run,) = runs.store.latest()
    assert (run.id, run.made_by, run.total, run.done) == (run_id, "maria", 3, 3)
    cranes, empty, ferry = runs.results(run_id)
    assert (cranes["verdict"], "claim is empty" in empty["error"]) == (SUPPORTED, True)

    any_desk.reviews.flag(cranes["check_id"], TOM, Verdict.REFUTED)
    any_desk.reviews.delete([ferry["check_id"]], OWNER)
    name, data = runs.checked_sheet(run_id, ".csv")
    first, _, last = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert (name, first["Owner"], first["verdict"]) == ("claims-checked.csv", "Bo", REFUTED)
    assert (first["confidence"], first["quotes"], first["notes"]) == ("", "", "Decided by tom.")
    assert last["error"] == DELETED
    book = openpyxl.load_workbook(io.BytesIO(runs.checked_sheet(run_id, ".xlsx")[1]))
    assert book.active["C2"].value == REFUTED


def test_deleting_a_sheet_run_leaves_its_checks_and_not_its_file(desk):
    run_id = desk.sheet_runs.start(SHEET, MARIA)
    desk.worker.finish()
    with pytest.raises(FactdeskError, match="admin"):
        desk.sheet_runs.delete(run_id, MARIA)
    desk.sheet_runs.delete(run_id, OWNER)
    assert (desk.sheet_runs.store.count(), desk.history.count()) == (0, 2)
    assert holders_of(desk.database.home, "zanzibar") == []
