"""Finds the items that a lead-in such as "There is no sign that:" governs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from engine.ingest.markup.flow import FlowTable, Item, Paragraph
from engine.language.passages import OPENS_A_LIST

TYPED_MARK = re.compile(r"([-*•◦▪‣–]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]|\d+(?:\.\d+)+) +")


def with_typed_lists(items: Sequence[Item]) -> Iterator[Item]:
    """The items, with those whose marks were typed as list items, and their lead-in as none.

    A lead-in may be a numbered paragraph. The paragraphs that are numbered like it are not under
    it, so they become plain ones too.
    """
    inner = outer = ""
    is_governed = False
    for item, following in pairwise([*items, FlowTable()]):
        style = _style(item)
        if not (isinstance(item, Paragraph) and style):
            inner = outer = ""
            is_governed = False
        elif style == inner:
            item = replace(item, kind="list_item")
        elif style == outer:
            item, inner, is_governed = replace(item, kind="paragraph"), "", False
        is_lead_in = isinstance(item, Paragraph) and item.text.endswith(OPENS_A_LIST)
        if is_lead_in and not is_governed and _style(following) not in ("", style):
            inner, outer, is_governed = _style(following), style, True
            if isinstance(item, Paragraph) and item.kind == "list_item":
                item = replace(item, kind="paragraph")
        yield item


def _style(item: Item) -> str:
    """What the items of one list share: the form of a typed mark, or else the case they open in."""
    if not isinstance(item, Paragraph) or item.kind not in ("paragraph", "list_item"):
        return ""
    if mark := TYPED_MARK.match(item.text):
        return re.sub(r"\d+", "1", re.sub("[a-z]+", "a", mark[1]))
    if item.kind == "paragraph":
        return ""
    return "lower" if item.text[0].islower() else "upper"
