"""Fills the HTML templates. Everything put into them is escaped."""

from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from engine.result import Result
from engine.text.passages import CONTEXT_CHARACTERS
from ui import wording


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("ui.pages"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals["wording"] = wording
    templates.filters["percent"] = wording.percent
    templates.tests["web_address"] = lambda url: url.lower().startswith(("http://", "https://"))
    return templates


def render(template: str, **values: object) -> str:
    return _templates().get_template(f"{template}.html").render(**values)


def message(*sentences: object, problem: bool = False) -> str:
    return render("message", sentences=sentences, problem=problem)


def render_result(result: Result) -> str:
    return render("result", result=result, context=CONTEXT_CHARACTERS)
