"""Checks as a report, ClaimReview, CSV or JSON. Each says who decided: the model or a person."""

import json
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from engine.domain.result import Result
from storage.history.checks import History
from ui.views.render import render, style_sheet
from ui.views.sheets import as_csv, quoted
from ui.views.wording import VERDICT_WORDS, decided_by, note_of, rating_of, working_lines
from ui.views.workings import standing_workings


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


@dataclass(frozen=True)
class ExportService:
    """Writes past checks out for people who have no desk."""

    history: History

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
        reviews = [_claim_review(result, url) for result in results]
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


def _claim_review(result: Result, url: str) -> dict[str, Any]:
    flag = result.flag
    lines = (line for working in standing_workings(result) for line in working_lines(working))
    said = (
        decided_by(result),
        *(f"{line.removesuffix('.')}." for line in lines),
        *(quote.left_out_note for quote in result.left_out),
        note_of(flag),
    )
    claim: dict[str, Any] = {"@type": "Claim"}
    if result.speaker:
        claim["author"] = {"@type": "Person", "name": result.speaker}
    if result.date:
        claim["datePublished"] = str(result.date)
    return {
        "@context": "https://schema.org",
        "@type": "ClaimReview",
        "url": url or f"urn:factdesk:check:{result.check_id}",
        "claimReviewed": result.claim,
        "datePublished": str((flag.flagged_at if flag else result.checked_at).date()),
        **({"author": {"@type": "Person", "name": flag.made_by}} if flag and flag.made_by else {}),
        "itemReviewed": claim,
        "reviewRating": {
            "@type": "Rating",
            "alternateName": (flag and flag.rating) or VERDICT_WORDS[result.standing_verdict],
            "ratingExplanation": " ".join(filter(None, said)),
        },
    }
