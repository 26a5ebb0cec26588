"""Refuses a claim that cannot be checked, before any model is loaded for it."""

from engine.errors import FactdeskError
from engine.text.language import is_foreign
from engine.types import Claim


def screen(claim: Claim) -> None:
    if is_foreign(claim.text):
        raise FactdeskError(
            "The claim does not seem to be in English, the only language that factdesk reads."
        )
    for picture in claim.pictures:
        from engine.pictures.opening import opened

        with opened(picture):
            pass
