"""Checks as a report, ClaimReview, CSV or JSON. Stories as a Word file or a report."""

import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from engine.domain.result import Result
from engine.domain.stories import Story
from storage.accounts import Person
from storage.database import Database
from storage.history.checks import History
from storage.newsroom import Newsroom, read_newsroom, save_newsroom
from ui.views.claim_review import claim_reviews
from ui.views.findings import findings_of
from ui.views.render import render, style_sheet
from ui.views.sheets import as_csv, quoted
from ui.views.wording import decided_by, note_of, rating_of


class Format(StrEnum):
    """The formats in which checks can be exported."""

    HTML = "html"
    CLAIMREVIEW = "claimreview"
    CSV = "csv"
    JSON = "json"


MEDIA = {
    Format.HTML: ("text/html", "html"),
    Format.CLAIMREVIEW: ("application/ld+json", "jsonld"),
    Format.CSV: ("text/csv", "csv"),
    Format.JSON: ("application/json", "json"),
}


class StoryFormat(StrEnum):
    """The formats in which a story can be exported."""

    DOCX = "docx"
    HTML = "html"


STORY_MEDIA = {
    StoryFormat.DOCX: "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    StoryFormat.HTML: "text/html",
}


@dataclass(frozen=True)
class ExportService:
    """Writes past checks and stories out for people who have no desk."""

    history: History
    database: Database

    def newsroom(self) -> Newsroom:
        """Returns the author of the desk's ClaimReviews."""
        return read_newsroom(self.database)

    def name_newsroom(self, newsroom: Newsroom, by: Person) -> None:
        """Sets that author, for an admin."""
        by.require_admin()
        save_newsroom(self.database, newsroom)

    def story(self, story: Story, form: StoryFormat) -> bytes:
        """Returns the draft with what was found and decided on each claim."""
        results = self.history.among([claim.check_id or "" for claim in story.claims])
        findings = findings_of(story, results)
        if form is StoryFormat.HTML:
            return render(
                "story_report", story=story, findings=findings, style=style_sheet()
            ).encode()
        from ui.views.word_export import word_file

        return word_file(story, findings)

    def export(self, ids: Sequence[str], form: Format, url: str = "") -> str:
        """Returns the checks as one text. `url` is where a ClaimReview will be published."""
        results = [_for_outsiders(self.history.get(check_id)) for check_id in ids]
        if form is Format.HTML:
            return render("report", results=results, picture_url=self._inline, style=style_sheet())
        if form is Format.CSV:
            rows = [_row(result) for result in results]
            return as_csv([list(rows[0]), *(list(row.values()) for row in rows)])
        if form is Format.JSON:
            return json.dumps([result.as_json() for result in results], indent=2) + "\n"
        reviews = claim_reviews(results, self.newsroom(), url.strip())
        written = json.dumps(reviews[0] if len(reviews) == 1 else reviews, indent=2)
        return written.replace("<", "\\u003c") + "\n"  # It will be pasted into a script element.

    def _inline(self, digest: str) -> str:
        preview = self.history.picture(digest, "preview")
        return f"data:image/jpeg;base64,{b64encode(preview).decode()}"


def _for_outsiders(result: Result) -> Result:
    """Leaves out the pictures' GPS positions, earlier decisions, and similar checks."""
    pictures = tuple(
        picture.model_copy(update={"origin": replace(picture.origin, gps=None)})
        for picture in result.pictures
    )
    flag = result.flag and result.flag.model_copy(update={"rating": rating_of(result.flag)})
    private = dict.fromkeys(("seen_before", "related_pictures", "decisions"), ())
    return result.model_copy(update={"pictures": pictures, "flag": flag, **private})


def _row(result: Result) -> dict[str, Any]:
    flag = result.flag
    return {
        "check_id": result.check_id,
        "claim": result.claim,
        "verdict": result.standing_verdict.value,
        "decided_by": decided_by(result),
        "rating": flag.rating if flag else "",
        "note": note_of(flag),
        "flagged_at": flag.flagged_at.isoformat(timespec="seconds") if flag else "",
        "model_verdict": result.verdict.value,
        "model_confidence": result.confidence,
        "model_version": result.model_version,
        "speaker": result.speaker,
        "date": str(result.date or ""),
        "checked_at": result.checked_at.isoformat(timespec="seconds"),
        **quoted(result.as_json()),
    }
