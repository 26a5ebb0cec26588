"""Turns what the pictures tell into evidence, each piece tied to its picture."""

import datetime as dt
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.pictures.dating import ABOUT_THE_PICTURE, event_start
from engine.pictures.eyes import Eyes, Look
from engine.pictures.picture import Picture
from engine.ports import Library
from engine.readers.blocks import Block, joined
from engine.reasoning.case import Reading
from engine.result import LibraryPicture, SeenPicture
from engine.text.pairs import Pair
from engine.types import Claim, Document, Passage, PictureKind, Source, Trust
from engine.values.dates import spelled

# How often an older copy means that the claim is false: where the claim speaks of the picture,
# and where the picture may only illustrate it. These are judgements, and were not fitted.
MISCAPTIONED, ILLUSTRATING = 0.95, 0.7
SENTENCE_WORDS = {"text": 0, "photo": 3, "chart": 6}


@dataclass(frozen=True)
class Examined:
    """A picture of the claim's, with the library's copies of it, the earliest first."""

    picture: Picture
    look: Look
    copies: Sequence[tuple[Source, bool]]

    def source(self, kind: PictureKind) -> Source:
        name, digest = self.picture.name, self.look.digest
        return Source(id=f"picture-{digest[:10]}", kind=kind, name=name, picture=digest)

    def as_seen(self) -> SeenPicture:
        return SeenPicture(
            name=self.picture.name,
            digest=self.look.digest,
            sort=self.look.sort,
            text=joined(self.look.blocks)[0],
            origin=self.look.origin,
            copies=tuple(library_picture(*copy) for copy in self.copies),
        )


def library_picture(source: Source, mirrored: bool = False) -> LibraryPicture:
    return LibraryPicture(
        doc_id=source.id,
        name=source.name,
        digest=source.picture,
        caption=source.title,
        source=source.publisher,
        date=source.date,
        mirrored=mirrored,
    )


def examine(claim: Claim, eyes: Eyes, library: Library | None) -> list[Examined]:
    examined = []
    for picture in claim.pictures:
        from engine.pictures.copies import find_copies

        look = eyes.look(picture)
        copies = [*find_copies(look, library)] if library else []
        copies.sort(key=lambda copy: copy.source.date or dt.date.max)
        examined.append(Examined(picture, look, [(one.source, one.mirrored) for one in copies]))
    return examined


def readable(look: Look) -> list[Block]:
    """The text that can stand as evidence. A chart's labels and a sign's stray word cannot."""
    paragraphs: list[list[Block]] = []
    for block in look.blocks:
        if block.gap == "\n\n" or not paragraphs:
            paragraphs.append([])
        paragraphs[-1].append(block)
    least = SENTENCE_WORDS[look.sort]
    if look.sort == "chart":  # Stacked labels look like a paragraph, so one line must be long.
        paragraphs = [one for one in paragraphs if any(_words([line]) >= least for line in one)]
    return [line for one in paragraphs if _words(one) >= least for line in one]


def _words(blocks: Sequence[Block]) -> int:
    return sum(len(re.findall(r"[^\W\d]{2,}", block.text)) for block in blocks)


def picture_documents(one: Examined, statement: str, claim: Claim) -> Iterator[Document]:
    """Its text, and what its copies were said to show. `predating` deals with an older copy."""
    text, marks = joined(readable(one.look))
    if text:
        own = one.source("picture_content")
        yield Document(id=own.id, text=text, marks=marks, name=own.name, picture=own.picture)
    if not older_copy(one, statement, claim.date):
        for source, _ in one.copies:
            if source.title:
                fields = vars(replace(source, kind="picture_copy", title=""))
                yield Document(**fields, text=f"This picture shows: {source.title}")


def older_copy(
    one: Examined, statement: str, claimed_on: dt.date | None
) -> tuple[Source, str] | None:
    """The earliest copy, if it is dated before the claimed event, and the words for that event."""
    event = event_start(statement, claimed_on)
    # An old notice may well announce a later event, so a picture of text is not held against it.
    if not event or (one.look.sort != "photo" and not ABOUT_THE_PICTURE.search(statement)):
        return None
    for source, _ in one.copies:
        if source.date and source.date < event[0] and source.trust is not Trust.UNRELIABLE:
            return source, event[1]
    return None


def predating(source: Source, event: str, statement: str) -> Reading:
    """Arithmetic on dates, in the form of a reading, for the reasoner to weigh with the rest."""
    caption = f", captioned “{source.title}”," if source.title else ""
    text = f"The library's copy of this picture{caption} is dated {spelled(source.date)}, "
    text += f"before the claimed event ({event})."
    chance = MISCAPTIONED if ABOUT_THE_PICTURE.search(statement) else ILLUSTRATING
    return Reading(
        part=0,
        passages=(Passage(replace(source, kind="picture_copy", title=""), 0, text),),
        pair=Pair(text, statement),
        chances=np.array([0, chance, 1 - chance], np.float32),
        origin="dates",
    )


def metadata_passage(one: Examined) -> Passage | None:
    """The place is left out of the words, because an export must not carry it."""
    origin, said = one.look.origin, []
    if origin.taken or origin.camera:
        when = f" on {spelled(origin.taken.date())}" if origin.taken else ""
        camera = f" with a {origin.camera}" if origin.camera else ""
        said.append(f"Its metadata says that it was taken{when}{camera}.")
    if signed := origin.c2pa:
        state = "holds" if signed.holds else "does not hold"
        said.append(f"Its C2PA signature, by {signed.signer or 'an unnamed signer'}, {state}.")
    return Passage(one.source("picture_metadata"), 0, " ".join(said)) if said else None
