"""Takes readers' comments out of a page, by their names, their heading or their Reply buttons."""

import re
from collections import Counter

from engine.ingest.markup.html_tree import Element
from engine.ingest.markup.page_survey import Page, names_of, says_only
from engine.language import page_parts as parts
from engine.language.layout_words import can_end_paragraph

MAY_BE_COMMENTS = "it may be a reader's comment"
COMMENT_TYPE = re.compile(r"schema\.org/(?:User)?Comments?$", re.I)
BESIDE_HEADING = 20


def remove_comments(body: Element) -> None:
    """Empties each comment. What may as well be the page's own "Comments" gets a caveat."""
    page, has_prose = Page(body), False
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
    _empty_answerable(page)


def _is_comment(element: Element) -> bool:
    if COMMENT_TYPE.search(element.get("itemtype")) or element.get("itemprop") == "comment":
        return True
    if element.level or not (element.is_block or "-" in element.tag):
        return False
    return element.get("role") == "comment" or any(
        parts.COMMENT_NAMES.fullmatch(" ".join(words))
        or (
            not parts.COMMENT_WORDS.isdisjoint(words)
            and (not is_id or says_only(words, parts.COMMENT_WORDS))
        )
        for words, is_id in names_of(element)
    )


def _heads_comments(heading: Element) -> bool:
    """A count of comments that is a link stands above the story, and leads to them."""
    is_link = any(inner.tag == "a" and inner.text() for inner in heading.walk())
    text = heading.text().rstrip(":")
    forms = (text, parts.COMMENT_COUNT.sub("", text))
    return not is_link and any(map(parts.COMMENTS_HEADING.fullmatch, forms))


def _empty_section(heading: Element, page: Page) -> None:
    """From a heading to the next of its rank, or to the end of what holds it."""
    first = heading
    while first.parent and first.parent not in page.kept:
        if page.plain[first.parent] > page.plain[heading] + BESIDE_HEADING:
            break
        first = first.parent
    siblings = first.parent.children if first.parent else []
    start = siblings.index(first)
    end = next(
        (at for at in range(start + 1, len(siblings)) if _ends(siblings[at], heading, page)),
        len(siblings),
    )
    section = [sibling for sibling in siblings[start:end] if isinstance(sibling, Element)]
    is_prose = len(section) > 1 and all(element.tag == "p" for element in section[1:])
    own = parts.OWN_COMMENTS.fullmatch(heading.text())
    is_doubtful = own and (is_prose or own["invitation"])
    siblings[start:end] = section
    for element in section:
        if is_doubtful:
            element.caveat = MAY_BE_COMMENTS
        else:
            element.children = []


def _ends(sibling: Element | str, heading: Element, page: Page) -> bool:
    if isinstance(sibling, str):
        return False
    return sibling in page.kept or 0 < sibling.level <= heading.level


def _empty_answerable(page: Page) -> None:
    """Where there are several Reply buttons, the most that holds just one of them is a comment."""
    buttons = [element for element in page.body.walk() if _is_reply_button(element)]
    held = Counter(outer for button in buttons for outer in button.ancestors())
    for element, count in held.items() if len(buttons) > 1 else ():
        if count == 1 and element not in page.kept and element not in page.in_table:
            element.children = []


def _is_reply_button(element: Element) -> bool:
    return element.tag in ("a", "button") and bool(parts.REPLY.fullmatch(element.text()))
