"""Sentences for the reader on what a picture can and cannot settle."""

from collections.abc import Iterator

from engine.pictures.dating import event_start
from engine.pictures.evidence import Examined, older_copy
from engine.types import Claim
from engine.values.dates import spelled


def picture_notes(one: Examined, statement: str, claim: Claim, is_scene: bool) -> Iterator[str]:
    name, look, event = one.picture.name, one.look, event_start(statement, claim.date)
    for source, mirrored in one.copies:
        caption = f", “{source.title}”" if source.title else ""
        dated = f", dated {spelled(source.date)}" if source.date else ""
        yield f"{name} is a {'mirrored ' * mirrored}copy of {source.name}{caption}{dated}."
    if older := older_copy(one, statement, claim.date):
        yield f"{name} is older than the claimed event ({older[1]}), which counts against it."
    elif one.copies and not event and any(source.date for source, _ in one.copies):
        yield "The claim gives no date for its event: see whether that copy is older than it."
    if event and (taken := look.origin.taken) and taken.date() < event[0]:
        yield (
            f"By its metadata, {name} was taken on {spelled(taken.date())}, before the claimed "
            f"event ({event[1]}). Metadata can be edited, and a camera's clock can be wrong."
        )
    if (signed := look.origin.c2pa) and signed.declares_generated:
        yield f"The C2PA manifest of {name} declares that it was generated, in whole or in part."
    if signed and not signed.holds:
        yield f"The C2PA signature of {name} does not hold ({', '.join(signed.problems)})."
    if look.sort == "chart":
        yield (
            f"{name} is a chart, and factdesk cannot read values from bars, lines or slices: "
            "add the table behind it."
        )
    elif look.sort == "photo" and not is_scene:
        yield f"What {name} looks like cannot show who, where or when, so it was not counted."
    elif look.sort == "text" and not look.blocks:
        yield f"No text could be read in {name}."
    elif look.sort == "text":
        yield f"{name} shows what its text says, and not that it is genuine."
    if look.frames > 1:
        yield f"{name} has {look.frames} frames, and only the first was looked at."
