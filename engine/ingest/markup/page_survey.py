"""What a page's elements hold and are called, from which its article can be told."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from engine.ingest.markup.html_tree import Element
from engine.language import page_parts as parts

NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
LINKED_SHARE = 0.3


class Page:
    """What each element of a page holds, and which ones hold its story."""

    def __init__(self, body: Element) -> None:
        elements = list(body.walk())
        self.body, self.in_table, self.in_story = body, set[Element](), set[Element]()
        self.plain, self.linked, self.cells = (Counter[Element]() for _ in range(3))
        for element in reversed(elements):
            size = sum(len(child.strip()) for child in element.children if isinstance(child, str))
            (self.linked if element.look.is_link else self.plain)[element] += size
            self.cells[element] += element.tag in ("th", "td")
            if element.parent:
                for counts in (self.plain, self.linked, self.cells):
                    counts[element.parent] += counts[element]
        story = "article" if any(element.tag == "article" for element in elements) else "main"
        for element in elements:
            if element.parent in self.in_story or element.tag == story:
                self.in_story.add(element)
            if element.parent in self.in_table or _is_data_table(element):
                self.in_table.add(element)
        headlines = [element for element in elements if element.tag == "h1"]
        anchors = ([h for h in headlines if h in self.in_story] or headlines)[:1]
        anchors += (e for e in elements if e.tag == "main" or e.get("itemprop") == "articleBody")
        self.kept = {body, *anchors, *(outer for e in anchors for outer in e.ancestors())}
        self.has_article = any(element.tag == "article" for element in self.kept)

    def has_table(self, element: Element) -> bool:
        """Whether it holds a table of some size."""
        return self.cells[element] > 3

    def is_linked(self, element: Element) -> bool:
        """Whether much of its text is links."""
        return self.linked[element] > LINKED_SHARE * (self.linked[element] + self.plain[element])


def _is_data_table(element: Element) -> bool:
    if element.tag != "table":
        return False
    first_row = next((inner for inner in element.walk() if inner.tag == "tr"), element)
    return any(isinstance(cell, Element) and cell.tag == "th" for cell in first_row.children)


def names_of(element: Element) -> Iterator[tuple[list[str], bool]]:
    """The words of each name, and whether it is an id, which is often made from a heading."""
    for attribute in ("class", "id", "data-component", "data-testid", "aria-label"):
        value = element.get(attribute)
        for name in [value] if attribute == "aria-label" else value.split():
            words = [word.lower() for word in NAME_WORD.findall(name)]
            if words and parts.DESCRIBING_WORDS.isdisjoint(words):
                yield words, attribute in ("id", "aria-label")


def says_only(words: Sequence[str], known: frozenset[str]) -> bool:
    """Whether the other words tell of layout, or are a site's short prefix."""
    return all(word in known or word in parts.LAYOUT_WORDS or len(word) < 4 for word in words)
