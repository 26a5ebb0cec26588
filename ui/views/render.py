"""Fills the HTML templates. Everything put into them is escaped."""

from functools import cache, partial
from html import escape
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from engine.language.document_dates import spelled_period
from engine.language.passages import CONTEXT_CHARACTERS
from ui.views import wording, workings
from ui.views.chart_layout import lay_out_ranking, lay_out_trend
from ui.views.graph_layout import lay_out
from ui.views.marks import row_number
from ui.views.stories import pieces_of
from ui.views.table_layout import header_rows, new_sections, quoted_columns

STYLE, STORY_STYLE = (Path(__file__).with_name(name) for name in ("style.css", "story.css"))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("ui.views"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals |= {"wording": wording, "lay_out": lay_out, "context": CONTEXT_CHARACTERS}
    templates.globals |= {
        "workings": workings,
        "lay_out_ranking": lay_out_ranking,
        "lay_out_trend": lay_out_trend,
        "header_rows": header_rows,
        "new_sections": new_sections,
        "quoted_columns": quoted_columns,
        "row_number": row_number,
        "pieces_of": pieces_of,
        "zip": zip,
    }
    templates.filters |= {"percent": wording.percent, "day": spelled_period}
    templates.filters["segment"] = partial(quote, safe="")
    templates.filters["moment"] = lambda moment: f"{moment.astimezone():%d %b %Y, %H:%M}"
    templates.tests["web_address"] = lambda url: url.lower().startswith(("http://", "https://"))
    return templates


def render(template: str, **values: object) -> str:
    """Fills the template of this name. Pictures are linked unless `picture_url` says otherwise."""
    values.setdefault("picture_url", lambda digest: f"/api/pictures/{digest}")
    return _templates().get_template(f"{template}.html").render(**values)


def message(*sentences: object) -> str:
    """The HTML of a status message for each sentence."""
    return render("message", sentences=sentences, problem=False)


def problem(*sentences: object) -> str:
    """The HTML of an alert for each sentence or error."""
    return render("message", sentences=sentences, problem=True)


def receipt(number: str) -> str:
    """Tells the page that what a form sent is saved, so that it need no longer keep it."""
    return f'<span hidden data-receipt="{escape(number)}"></span>'


def progress(task: str, done: int, total: int) -> str:
    """The HTML of a progress bar."""
    return render("progress", task=task, done=done, total=total)


def style_sheet() -> str:
    """The CSS, for pages that carry their own copy."""
    return "".join(path.read_text(encoding="utf-8") for path in (STYLE, STORY_STYLE))


def viewer_style_sheet() -> str:
    """The CSS of the pages on which a document is read."""
    return style_sheet() + STYLE.with_name("viewer.css").read_text(encoding="utf-8")
