"""Fills the HTML templates. Everything put into them is escaped."""

from functools import cache, partial
from html import escape
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from engine.text.passages import CONTEXT_CHARACTERS
from engine.values.dates import spelled
from ui import wording
from ui.pages.sketch import sketch

STYLE = Path(__file__).with_name("style.css")


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("ui.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"wording": wording, "sketch": sketch, "context": CONTEXT_CHARACTERS}
    templates.filters |= {"percent": wording.percent, "day": spelled}
    templates.filters["segment"] = partial(quote, safe="")
    templates.filters["moment"] = lambda moment: f"{moment.astimezone():%d %b %Y, %H:%M}"
    templates.tests["web_address"] = lambda url: url.lower().startswith(("http://", "https://"))
    return templates


def render(template: str, **values: object) -> str:
    values.setdefault("picture_url", lambda digest: f"/api/pictures/{digest}")
    return _templates().get_template(f"{template}.html").render(**values)


def message(*sentences: object, problem: bool = False) -> str:
    return render("message", sentences=sentences, problem=problem)


def receipt(number: str) -> str:
    """Tells the page that what a form sent is saved, so that it need no longer keep it."""
    return f'<span hidden data-receipt="{escape(number)}"></span>'


def progress(task: str, done: int, total: int) -> str:
    return render("progress", task=task, done=done, total=total)


def style_sheet() -> str:
    return STYLE.read_text(encoding="utf-8")
