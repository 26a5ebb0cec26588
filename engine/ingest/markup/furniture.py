"""Takes out of a page what is not its article: comments, menus, banners and other headlines."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from engine.ingest.markup.html_tree import Element
from engine.language import page_parts as parts
from engine.language.layout_words import can_end_paragraph

COMMENT_TYPE = re.compile(r"schema\.org/(?:User)?Comments?$", re.I)
NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
ALWAYS_ROLES = ("dialog", "alertdialog", "menu", "menubar", "search", "toolbar")
LINKED_SHARE, SHORT_TEXT, BESIDE_HEADING = 0.3, 300, 20


class _Page:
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


def remove_furniture(body: Element) -> None:
    """Empties the elements that are not the article. Whatever holds its headline stays."""
    page, has_prose = _Page(body), False
    for element in body.walk():
        if element in page.kept or element in page.in_table:
            continue
        if _is_comment(element):
            element.children = []
        elif has_prose and element.level and _heads_comments(element):
            _empty_section(element, page)
        has_prose |= not element.level and any(
            isinstance(child, str) and can_end_paragraph(child) for child in element.children
        )
    # Measured again, as comments can outweigh the story.
    page = _Page(body)
    for element in body.walk():
        is_most = page.plain[element] > max(SHORT_TEXT, page.plain[body] / 2)
        is_safe = element in page.kept or element in page.in_table
        if not is_safe and (_is_control(element) or (not is_most and _is_furniture(element, page))):
            element.children = []


def _names(element: Element) -> Iterator[tuple[list[str], bool]]:
    """The words of each name, and whether it is an id, which is often made from a heading."""
    for attribute in ("class", "id", "data-component", "data-testid", "aria-label"):
        value = element.get(attribute)
        for name in [value] if attribute == "aria-label" else value.split():
            words = [word.lower() for word in NAME_WORD.findall(name)]
            if words and parts.DESCRIBING_WORDS.isdisjoint(words):
                yield words, attribute in ("id", "aria-label")


def _says_only(words: Sequence[str], known: frozenset[str]) -> bool:
    """Whether the other words tell of layout, or are a site's short prefix."""
    return all(word in known or word in parts.LAYOUT_WORDS or len(word) < 4 for word in words)


def _is_comment(element: Element) -> bool:
    if COMMENT_TYPE.search(element.get("itemtype")) or element.get("itemprop") == "comment":
        return True
    if element.level or not (element.is_block or "-" in element.tag):
        return False
    return element.get("role") == "comment" or any(
        parts.COMMENT_NAMES.fullmatch(" ".join(words))
        or (
            not parts.COMMENT_WORDS.isdisjoint(words)
            and (not is_id or _says_only(words, parts.COMMENT_WORDS))
        )
        for words, is_id in _names(element)
    )


def _heads_comments(heading: Element) -> bool:
    """A count of comments that is a link stands above the story, and leads to them."""
    is_link = any(inner.tag == "a" and inner.text() for inner in heading.walk())
    return not is_link and bool(parts.COMMENTS_HEADING.fullmatch(heading.text().rstrip(":")))


def _empty_section(heading: Element, page: _Page) -> None:
    """From a heading to the next of its rank, or to the end of what holds it."""
    first = heading
    while first.parent and first.parent not in page.kept:
        if page.plain[first.parent] > page.plain[heading] + BESIDE_HEADING:
            break
        first = first.parent
    siblings = first.parent.children if first.parent else []
    for place in range(siblings.index(first), len(siblings)):
        if isinstance(sibling := siblings[place], str):
            siblings[place] = ""
        elif sibling is first or not (sibling in page.kept or 0 < sibling.level <= heading.level):
            sibling.children = []
        else:
            break


def _is_control(element: Element) -> bool:
    is_in_heading = element.parent is not None and element.parent.level
    is_button = element.tag == "button" and not is_in_heading and not element.get("aria-checked")
    return is_button or element.get("role") in ALWAYS_ROLES or element.tag == "dialog"


def _is_furniture(element: Element, page: _Page) -> bool:
    return _stands_aside(element, page) or _is_named_furniture(element, page)


def _stands_aside(element: Element, page: _Page) -> bool:
    """By its tag. Inside the story, a box of facts, a byline or a correction is part of it."""
    is_linked, is_outside = page.is_linked(element), element not in page.in_story
    outer = element.parent.tag if element.parent else ""
    match element.tag:
        case "aside" if not parts.NOTE_NAMES.search(element.get("class")):
            return is_linked or (is_outside and not page.has_table(element))
        case "footer" if outer not in ("blockquote", "figure"):
            return is_linked or is_outside
        case "header":
            return is_outside and (is_linked or outer == "body")
        case "article" if page.has_article and element.parent not in page.in_story:
            return any(inner.level and page.is_linked(inner) for inner in element.walk())
        case "div" if element.get("title") in ("header", "footer"):
            return True  # As LibreOffice exports the margins of a printed page.
    return element.tag in ("nav", "menu") or element.get("role") == "banner"


def _is_named_furniture(element: Element, page: _Page) -> bool:
    """By a name that can mean nothing else, or by a doubtful one on a box of links."""
    is_linked, is_in_story = page.is_linked(element), element in page.in_story
    if element.level or (page.has_table(element) and not is_linked):
        return False
    for words, is_id in _names(element):
        if parts.FURNITURE_NAMES.search(" ".join(words)) and (is_linked or not is_id):
            return True
        if keys := parts.FURNITURE_WORDS.intersection(words):
            is_box = element.is_block and not (is_in_story and keys == {"sidebar"})
            if is_box and _says_only(words, parts.FURNITURE_WORDS) and not _opens_section(element):
                return True
            if (is_linked and (element.is_block or len(words) < 4)) or _is_cookie_notice(element):
                return True
    is_short = page.plain[element] < SHORT_TEXT and not is_in_story
    return is_short and element.tag in ("p", "div") and _is_cookie_notice(element)


def _opens_section(element: Element) -> bool:
    """Whether its id was made from its own heading, as in a section on "Social media"."""
    first = next((child for child in element.children if isinstance(child, Element)), element)
    if not first.level or parts.RELATED_HEADING.fullmatch(heading := first.text()):
        return False
    return element.get("id").lower() == "-".join(heading.lower().split())


def _is_cookie_notice(element: Element) -> bool:
    texts = (child for child in element.children if isinstance(child, str))
    return any(parts.COOKIE_NOTICE.search(text.strip()) for text in texts)
