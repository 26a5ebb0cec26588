"""Markdown, as the HTML that its reader is shown."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from engine.ingest.markup.tick_boxes import BOX, with_plain_boxes
from engine.ingest.markup.typed_choices import CHOICE
from engine.language.layout_words import LINE_LABEL

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

SHORT_LINE, NEAR_TOKENS = 35, 12


def markdown_html(text: str) -> str:
    """Renders GitHub's Markdown: tables, struck text, footnotes and inline HTML."""
    return str(_renderer().render(text))


@cache
def _renderer() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.footnote import footnote_plugin

    renderer = MarkdownIt("js-default", {"html": True}).use(footnote_plugin)
    renderer.add_render_rule("softbreak", _line_end)
    renderer.add_render_rule("footnote_ref", _note_mark)
    renderer.add_render_rule("footnote_open", _note_opening)
    return renderer


def _line_end(_: Any, tokens: Sequence["Token"], place: int, *__: Any) -> str:
    """A line's end is only wrapping, unless the line is short or the next has a label or a box."""
    above = _text(tokens[max(0, place - NEAR_TOKENS) : place]).rpartition("\n")[2]
    below = _text(tokens[place + 1 : place + NEAR_TOKENS]).partition("\n")[0]
    is_short = len(above) < SHORT_LINE and not below[:1].islower()
    return (
        "<br>"
        if is_short
        or LINE_LABEL.match(below)
        or CHOICE.match(below)
        or BOX.search(with_plain_boxes(below))
        else " "
    )


def _text(tokens: Sequence["Token"]) -> str:
    return "".join("\n" if token.type.endswith("break") else token.content for token in tokens)


def _note_mark(_: Any, tokens: Sequence["Token"], place: int, *__: Any) -> str:
    return f"<sup>{tokens[place].meta['id'] + 1}</sup>"


def _note_opening(renderer: Any, tokens: Sequence["Token"], place: int, *_: Any) -> str:
    tokens[place + 1].hidden = True
    return f"<li>{_note_mark(renderer, tokens, place)} "
