"""Finds menus and lists of other stories by their links and their headings."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from engine.ingest.markup.flow import FlowTable, Item, Paragraph
from engine.ingest.markup.grids import is_layout
from engine.language.page_parts import RELATED_HEADING, RELATED_LINE
from engine.language.sentences import ends_sentence

ONLY_A_LINK = "it is only a link to another page"
FEWEST_LINKS, LONGEST_HEADLINE = 3, 200


def without_link_lists(items: Sequence[Item]) -> list[Item]:
    """The items less menus and lists of other stories, which no markup had named."""
    kept, related, in_teaser = list[Item](), None, False
    for item in items:
        if isinstance(item, FlowTable):
            if is_layout(item):
                for cell in (cell for row in item.rows for cell in row):
                    cell.items = without_link_lists(cell.items)
        elif RELATED_HEADING.fullmatch(item.text):
            related, in_teaser = item, False
            continue
        elif related and (
            item.is_link or item.kind == "list_item" or item.level > related.level > 0
        ):
            in_teaser = item.kind == "heading"
            continue
        elif in_teaser and item.kind == "paragraph":
            in_teaser = False
            continue
        elif RELATED_LINE.match(item.text) and len(item.text) < LONGEST_HEADLINE:
            continue
        related, in_teaser = None, False
        kept.append(item)
    runs = (list(run) for _, run in groupby(kept, key=_is_link))
    short = (run for run in runs if len(run) < FEWEST_LINKS or not _is_link(run[0]))
    return [_doubted(item) for run in short for item in run]


def _doubted(item: Item) -> Item:
    """A line that is all one link and no sentence is most often another story's headline."""
    if not isinstance(item, Paragraph) or item.kind not in ("paragraph", "list_item"):
        return item
    is_headline = item.is_link and len(item.text.split()) > 3 and not ends_sentence(item.text)
    return replace(item, caveat=ONLY_A_LINK) if is_headline else item


def _is_link(item: Item) -> bool:
    return isinstance(item, Paragraph) and item.is_link and item.level != 1
