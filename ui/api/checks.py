"""The API's checks, history and flags."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Base64Bytes, BaseModel, Field

from engine.domain.flags import PassageMark
from engine.domain.result import Result
from engine.domain.text import MarkedText
from engine.domain.verdicts import ReasonerChoice, Verdict
from engine.ingest.files import File
from engine.ingest.requests import CheckRequest
from engine.language.document_dates import last_day
from engine.language.written_dates import parse_date
from storage.history.checks import Filter, Review
from storage.history.words import excerpts_of
from storage.newsroom import Newsroom
from ui.api.common import BYTES, Caller, Injected, Limit, Skip, Text, gives, private_file
from ui.services.exports import MEDIA, Format

routes = APIRouter(tags=["checks"])
Share = Annotated[float, Query(ge=0, le=1)]
Seen = Annotated[int, Field(ge=0)]


class GivenText(BaseModel, extra="forbid"):
    """A text to judge the claim on."""

    text: Text
    title: Text = ""
    question: Text = ""
    url: Text = ""
    date: Text = ""


class GivenPicture(BaseModel, extra="forbid"):
    """A picture, with its bytes in Base64."""

    name: Text
    data: Base64Bytes


class NewCheck(BaseModel, extra="forbid"):
    """A claim to check. A `collection` is searched whether or not there is `evidence`."""

    claim: Text
    evidence: list[GivenText] = []
    pictures: list[GivenPicture] = []
    speaker: Text = ""
    date: Text = ""
    library: bool = False
    collection: Text = ""
    only_earlier: bool = False
    reasoner: ReasonerChoice = ReasonerChoice.AUTO


class Again(BaseModel, extra="forbid"):
    """The ids of passages to leave out or put back, and a passage to add."""

    without: list[Text] = []
    put_back: list[Text] = []
    evidence: Text = ""


class NewFlag(BaseModel, extra="forbid"):
    """A person's verdict on a check. What is not given stays as it stands."""

    verdict: Verdict
    note: Text | None = None
    rating: Text | None = None
    passages: dict[Text, PassageMark | None] = {}
    seen: Seen | None = None


class Checks(BaseModel):
    """One page of checks, how many match in all, and by id where each has the query's words."""

    total: int
    results: list[Result]
    excerpts: dict[str, MarkedText]


class CheckedAgain(BaseModel):
    """The new check, and sentences on how it differs from the earlier one."""

    result: Result
    changes: list[str]


@routes.post("/checks", status_code=201)
def check(services: Injected, by: Caller, asked: NewCheck) -> Result:
    """Check one claim, against its evidence or else the library, and keep it in the history."""
    request = CheckRequest(
        **asked.model_dump(exclude={"pictures", "reasoner"}),
        pictures=[File(picture.name, picture.data) for picture in asked.pictures],
    )
    return services.checks.check(services.checks.claim_of(request), asked.reasoner, by)


@routes.get("/checks")
def history(
    services: Injected,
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
    """Past checks, newest first. `queue` gives the least sure first, by default unreviewed."""
    wanted = Filter(
        query=query,
        verdict=verdict,
        since=parse_date(since),
        until=last_day(until),
        least=min_confidence,
        most=max_confidence,
        review=flag,
        queue=queue,
    )
    results = services.history.search(wanted, limit, skip)
    total = services.history.count(wanted)
    return Checks(total=total, results=results, excerpts=excerpts_of(results, query))


@routes.get("/checks/{check_id}")
def past_check(services: Injected, check_id: Text) -> Result:
    """One past check, with its trail and decisions."""
    return services.history.get(check_id)


@routes.delete("/checks/{check_id}", status_code=204)
def delete_check(services: Injected, by: Caller, check_id: Text) -> None:
    """Delete a check with its flags, pictures and files. For admins."""
    services.reviews.delete([check_id], by)


@routes.post("/checks/{check_id}/again", status_code=201)
def check_again(services: Injected, by: Caller, check_id: Text, asked: Again) -> CheckedAgain:
    """A new check on today's library and model, with passages left out, put back or added."""
    result, changes = services.reviews.check_again(
        check_id, by, asked.without, asked.evidence, asked.put_back
    )
    return CheckedAgain(result=result, changes=changes)


@routes.put("/checks/{check_id}/flag")
def flag(services: Injected, by: Caller, check_id: Text, asked: NewFlag) -> Result:
    """Correct the verdict, or confirm it by giving the model's own.

    `seen` is how many `decisions` the check had when it was read. With more, nothing is saved.
    """
    return services.reviews.flag(
        check_id, by, asked.verdict, asked.note, asked.rating, asked.passages, asked.seen
    )


@routes.delete("/checks/{check_id}/flag")
def withdraw_flag(
    services: Injected, by: Caller, check_id: Text, seen: Seen | None = None
) -> Result:
    """Take the flag back. It stays among the check's decisions."""
    return services.reviews.withdraw(check_id, by, seen)


@routes.post("/checks/{check_id}/flag/restore")
def restore_flag(
    services: Injected, by: Caller, check_id: Text, seen: Seen | None = None
) -> Result:
    """Undo the withdrawal of its flag."""
    return services.reviews.restore(check_id, by, seen)


@routes.get("/checks/{check_id}/export/{form}", **gives(*(kind for kind, _ in MEDIA.values())))
def export(services: Injected, check_id: Text, form: Format, url: Text = "") -> Response:
    """One check as a report, CSV, JSON, or a ClaimReview that will be published at `url`."""
    media_type, suffix = MEDIA[form]
    encoding = "utf-8-sig" if form is Format.CSV else "utf-8"  # Excel needs the mark.
    data = services.exports.export([check_id], form, url).encode(encoding)
    return private_file(data, media_type, f'attachment; filename="check-{check_id}.{suffix}"')


@routes.get("/newsroom")
def newsroom(services: Injected) -> Newsroom:
    """The author of the desk's ClaimReviews."""
    return services.exports.newsroom()


@routes.put("/newsroom")
def name_newsroom(services: Injected, by: Caller, asked: Newsroom) -> Newsroom:
    """Set it. For admins."""
    services.exports.name_newsroom(asked, by)
    return services.exports.newsroom()


@routes.get("/checks/{check_id}/originals/{digest}", **gives(BYTES))
def original(services: Injected, check_id: Text, digest: Text) -> Response:
    """A file or picture of this check as it was given, with its metadata."""
    return private_file(services.history.original(check_id, digest), BYTES, "attachment")


@routes.get("/pictures/{digest}", **gives("image/jpeg"))
def preview(services: Injected, digest: Text) -> Response:
    """A stored picture as a JPEG without metadata."""
    return private_file(services.history.picture(digest, "preview"), "image/jpeg")
