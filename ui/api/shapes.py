"""What the API takes and gives, besides the engine's own result."""

import datetime as dt
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Query, Request
from fastapi.security import HTTPBearer
from pydantic import AfterValidator, Base64Bytes, BaseModel, ConfigDict, Field

from engine.readers.fields import clean_text
from engine.result import PassageMark, Result
from engine.types import ReasonerChoice, Source, Trust, Verdict
from storage.accounts import Person
from ui.desk import Desk


def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


def _person(
    request: Request, _: Annotated[object, Depends(HTTPBearer(auto_error=False))]
) -> Person:
    """The guard has checked the token. It is named here for the API's description."""
    person: Person = request.scope["person"]
    return person


TheDesk = Annotated[Desk, Depends(_desk)]
Caller = Annotated[Person, Depends(_person)]
Share = Annotated[float, Query(ge=0, le=1)]
Limit = Annotated[int, Query(ge=1, le=500)]
Skip = Annotated[int, Query(ge=0, le=10**9)]
VersionNumber = Annotated[int, Query(ge=1, le=10**9)]
Seen = Annotated[int, Field(ge=0)]
PRIVATE = {"Cache-Control": "private, no-store"}
Text = Annotated[str, AfterValidator(clean_text)]


class Asked(BaseModel):
    model_config = ConfigDict(extra="forbid")


class GivenText(Asked):
    text: Text
    title: Text = ""
    question: Text = ""
    url: Text = ""
    date: Text = ""


class GivenPicture(Asked):
    name: Text
    data: Base64Bytes


class NewCheck(Asked):
    claim: Text
    evidence: list[GivenText] = []
    pictures: list[GivenPicture] = []
    speaker: Text = ""
    date: Text = ""
    library: bool = False
    collection: Text = ""
    only_earlier: bool = False
    reasoner: ReasonerChoice = ReasonerChoice.AUTO


class Again(Asked):
    without: list[Text] = []
    put_back: list[Text] = []
    evidence: Text = ""


class NewFlag(Asked):
    verdict: Verdict
    note: Text | None = None
    rating: Text | None = None
    passages: dict[Text, PassageMark | None] = {}
    seen: Seen | None = None


class Described(Asked):
    title: Text | None = None
    date: Text | None = None
    publisher: Text | None = None
    trust: Trust | None = None
    collection: Text | None = None


class Edit(Described):
    seen: Described = Described()


class NewDocument(Described):
    """Either `text` or `url`."""

    text: Text = ""
    url: Text = ""
    replaces: Text = ""


@dataclass(frozen=True, kw_only=True)
class ListedDocument(Source):
    """`parent` is the id of the e-mail that it is attached to."""

    version: int
    added_at: dt.datetime
    parent: str
    has_original: bool


class Problem(BaseModel):
    detail: str


class Checks(BaseModel):
    total: int
    results: list[Result]


class CheckedAgain(BaseModel):
    result: Result
    changes: list[str]


class Documents(BaseModel):
    total: int
    documents: list[ListedDocument]
