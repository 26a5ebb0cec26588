"""What a result shows of a picture, and says that it can and cannot settle."""

from collections.abc import Iterator

from engine.domain.blocks import text_of
from engine.domain.claims import Claim
from engine.domain.documents import Passage
from engine.domain.pictures import ExaminedPicture
from engine.domain.result import LibraryPicture, SeenPicture
from engine.language.dates import event_start, spelled
from engine.language.document_dates import spelled_period
from engine.pictures.examining import older_copy


def picture_notes(picture: ExaminedPicture, statement: str, claim: Claim) -> Iterator[str]:
    """Sentences on one of the claim's pictures."""
    name, analysis, event = picture.name, picture.analysis, event_start(statement, claim.date)
    for copy in picture.copies:
        source, kind = copy.source, "mirrored copy" if copy.mirrored else "copy"
        caption = f", “{source.title}”" if source.title else ""
        dated = f", dated {spelled_period(source.period)}" if source.date else ""
        yield f"{name} is a {kind} of {source.name}{caption}{dated}."
    if older := older_copy(picture, statement, claim.date):
        yield f"{name} is older than the claimed event ({older[1]}), which counts against it."
    elif picture.copies and not event and any(copy.source.date for copy in picture.copies):
        yield "The claim gives no date for its event: see whether that copy is older than it."
    if event and (taken := analysis.origin.taken) and taken.date() < event[0]:
        yield (
            f"By its metadata, {name} was taken on {spelled(taken.date())}, before the claimed "
            f"event ({event[1]}). Metadata can be edited, and a camera's clock can be wrong."
        )
    if (signed := analysis.origin.c2pa) and signed.declares_generated:
        yield f"The C2PA manifest of {name} declares that it was generated, in whole or in part."
    if signed and not signed.holds:
        yield f"The C2PA signature of {name} does not hold ({', '.join(signed.problems)})."
    if analysis.sort == "chart":
        yield (
            f"{name} is a chart, and factdesk cannot read values from bars, lines or slices: "
            "add the table behind it."
        )
    elif analysis.sort == "photo" and not picture.can_judge:
        yield f"What {name} looks like cannot show who, where or when, so it was not counted."
    elif analysis.sort == "text" and not analysis.blocks:
        yield f"No text could be read in {name}."
    elif analysis.sort == "text":
        yield f"{name} shows what its text says, and not that it is genuine."
    if analysis.frames > 1:
        yield f"{name} has {analysis.frames} frames, and only the first was looked at."


def as_seen(picture: ExaminedPicture) -> SeenPicture:
    """The picture as the result keeps it."""
    analysis = picture.analysis
    return SeenPicture(
        name=picture.name,
        digest=analysis.digest,
        sort=analysis.sort,
        text=text_of(analysis.blocks),
        origin=analysis.origin,
        copies=tuple(LibraryPicture.of(copy.source, copy.mirrored) for copy in picture.copies),
    )


def metadata_passage(picture: ExaminedPicture) -> Passage | None:
    """What its metadata says, without the place, which an export must not carry."""
    origin, said = picture.analysis.origin, []
    if origin.taken or origin.camera:
        when = f" on {spelled(origin.taken.date())}" if origin.taken else ""
        camera = f" with a {origin.camera}" if origin.camera else ""
        said.append(f"Its metadata says that it was taken{when}{camera}.")
    if signed := origin.c2pa:
        state = "holds" if signed.holds else "does not hold"
        said.append(f"Its C2PA signature, by {signed.signer or 'an unnamed signer'}, {state}.")
    return Passage(picture.source("picture_metadata"), 0, " ".join(said)) if said else None
