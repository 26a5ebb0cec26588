"""The name and address under which the desk's reviews are published."""

from pydantic import BaseModel

from engine.domain.errors import FactdeskError
from engine.domain.text import clean_text
from storage.database import Database

STATE_NAME, LONGEST = "newsroom", 200


class Newsroom(BaseModel, frozen=True, extra="forbid"):
    """Either may be empty."""

    name: str = ""
    url: str = ""


def read_newsroom(database: Database) -> Newsroom:
    """Returns the newsroom, which is empty until someone names it."""
    return Newsroom.model_validate_json(database.value(STATE_NAME) or "{}")


def save_newsroom(database: Database, newsroom: Newsroom) -> None:
    """Stores the newsroom, unless its address is none."""
    name, url = (clean_text(text).strip() for text in (newsroom.name, newsroom.url))
    if url and not url.lower().startswith(("http://", "https://")):
        raise FactdeskError("The newsroom's address must start with https://.")
    if max(len(name), len(url)) > LONGEST:
        raise FactdeskError(f"The newsroom's name and address have {LONGEST} characters at most.")
    database.set_value(STATE_NAME, Newsroom(name=name, url=url).model_dump_json())
