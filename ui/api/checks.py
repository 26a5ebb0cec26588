"""The API's checks, history and flags."""

from typing import Annotated

from fastapi import APIRouter, Query, Response

from engine.errors import FactdeskError
from engine.pictures.picture import Picture
from engine.readers.claims import given_evidence
from engine.readers.fields import parse_date
from engine.result import Result
from engine.types import Claim, Verdict
from storage import files
from storage.history.checks import Filter, Review
from ui.api.shapes import (
    PRIVATE,
    Again,
    Caller,
    CheckedAgain,
    Checks,
    Limit,
    NewCheck,
    NewFlag,
    Seen,
    Share,
    Skip,
    Text,
    TheDesk,
)
from ui.work import exports, review

routes = APIRouter(tags=["checks"])


@routes.post("/checks", status_code=201)
def check(desk: TheDesk, by: Caller, asked: NewCheck) -> Result:
    """Check one claim, against its evidence or else the library, and keep it in the history."""
    claim = Claim(
        asked.claim.strip(),
        tuple(given_evidence(n, one.model_dump()) for n, one in enumerate(asked.evidence, start=1)),
        asked.speaker,
        parse_date(asked.date),
        asked.library or bool(asked.collection),
        tuple(Picture(one.name, one.data) for one in asked.pictures),
        asked.collection,
        asked.only_earlier,
    )
    return desk.check(claim, asked.reasoner, by)


@routes.get("/checks")
def history(
    desk: TheDesk,
    _: Caller,
    query: Annotated[Text, Query(max_length=500)] = "",
    verdict: Verdict | None = None,
    since: Text = "",
    until: Text = "",
    min_confidence: Share = 0,
    max_confidence: Share = 1,
    flag: Review | None = None,
    queue: bool = False,
    limit: Limit = 50,
    skip: Skip = 0,
) -> Checks:
    """Past checks, newest first. `queue` gives the unreviewed ones, least sure first."""
    wanted = Filter(
        query=query,
        verdict=verdict,
        since=parse_date(since),
        until=parse_date(until),
        least=min_confidence,
        most=max_confidence,
        review=flag,
        queue=queue,
    )
    return Checks(
        total=desk.history.count(wanted), results=desk.history.search(wanted, limit, skip)
    )


@routes.get("/checks/{check_id}")
def past_check(desk: TheDesk, _: Caller, check_id: Text) -> Result:
    return desk.history.get(check_id)


@routes.delete("/checks/{check_id}", status_code=204)
def delete_check(desk: TheDesk, by: Caller, check_id: Text) -> None:
    """With its flags and pictures. For admins."""
    review.delete_checks(desk, [check_id], by)


@routes.post("/checks/{check_id}/again", status_code=201)
def check_again(desk: TheDesk, by: Caller, check_id: Text, asked: Again) -> CheckedAgain:
    """A new check on today's library and model, with passages left out, put back or added."""
    result, changes = review.check_again(
        desk, check_id, by, asked.without, asked.evidence, asked.put_back
    )
    return CheckedAgain(result=result, changes=changes)


@routes.put("/checks/{check_id}/flag")
def flag(desk: TheDesk, by: Caller, check_id: Text, asked: NewFlag) -> Result:
    """Correct the verdict, or confirm it by giving the model's own.

    `seen` is how many `decisions` the check had when it was read. With more, nothing is saved.
    """
    return review.flag(
        desk, check_id, by, asked.verdict, asked.note, asked.rating, asked.passages, asked.seen
    )


@routes.delete("/checks/{check_id}/flag")
def withdraw_flag(desk: TheDesk, by: Caller, check_id: Text, seen: Seen | None = None) -> Result:
    """Take the flag back. It stays among the check's decisions."""
    return review.withdraw(desk, check_id, by, seen)


@routes.post("/checks/{check_id}/flag/restore")
def restore_flag(desk: TheDesk, by: Caller, check_id: Text, seen: Seen | None = None) -> Result:
    """Undo the withdrawal of its flag."""
    return review.restore(desk, check_id, by, seen)


@routes.get(
    "/checks/{check_id}/export/{form}",
    response_class=Response,
    responses={200: {"content": {kind: {} for kind, _ in exports.MEDIA.values()}}},
)
def export(desk: TheDesk, _: Caller, check_id: Text, form: exports.Format) -> Response:
    written, (kind, suffix) = exports.export(desk, [check_id], form), exports.MEDIA[form]
    saved = {"Content-Disposition": f'attachment; filename="check-{check_id}.{suffix}"'}
    encoding = "utf-8-sig" if form is exports.Format.CSV else "utf-8"  # Excel needs the mark.
    return Response(written.encode(encoding), media_type=kind, headers=saved | PRIVATE)


@routes.get(
    "/checks/{check_id}/originals/{digest}",
    response_class=Response,
    responses={200: {"content": {"application/octet-stream": {}}}},
)
def original(desk: TheDesk, _: Caller, check_id: Text, digest: Text) -> Response:
    """A picture of this check as it was given, with its metadata."""
    if digest not in desk.history.get(check_id).picture_digests:
        raise FactdeskError("That check has no such picture.", "missing")
    data, saved = (
        files.stored(desk.database, digest, "original"),
        {"Content-Disposition": "attachment"},
    )
    return Response(data, media_type="application/octet-stream", headers=saved | PRIVATE)


@routes.get(
    "/pictures/{digest}", response_class=Response, responses={200: {"content": {"image/jpeg": {}}}}
)
def preview(desk: TheDesk, _: Caller, digest: Text) -> Response:
    """A stored picture as a JPEG without metadata."""
    return Response(
        files.stored(desk.database, digest, "preview"), media_type="image/jpeg", headers=PRIVATE
    )
