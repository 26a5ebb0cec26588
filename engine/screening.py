"""Refuses a claim that cannot be checked, before any model is loaded for it."""

from engine.errors import FactdeskError
from engine.pictures.picture import Picture
from engine.text.language import is_foreign
from engine.types import Claim


def screen(claim: Claim) -> None:
    if is_foreign(claim.text):
        raise FactdeskError(
            "The claim does not seem to be in English, the only language that factdesk reads."
        )
    for picture in claim.pictures:
        require_picture(picture)


def require_picture(picture: Picture) -> None:
    """Refuses one that is broken or over a limit."""
    from engine.pictures.opening import opened

    with opened(picture):
        pass
