"""Takes out of a page what is not its article: comments, menus, banners and other headlines."""

from engine.ingest.markup.comments import remove_comments
from engine.ingest.markup.html_tree import Element
from engine.ingest.markup.page_survey import Page, names_of, says_only
from engine.language import page_parts as parts

ALWAYS_ROLES = ("dialog", "alertdialog", "menu", "menubar", "search", "toolbar")
SHORT_TEXT = 300


def remove_furniture(body: Element) -> None:
    """Empties the elements that are not the article. Whatever holds its headline stays."""
    remove_comments(body)
    # Measured only now, as comments can outweigh the story.
    page = Page(body)
    for element in body.walk():
        is_most = page.plain[element] > max(SHORT_TEXT, page.plain[body] / 2)
        is_safe = element in page.kept or element in page.in_table
        if not is_safe and (_is_control(element) or (not is_most and _is_furniture(element, page))):
            element.children = []


def _is_control(element: Element) -> bool:
    is_in_heading = element.parent is not None and element.parent.level
    is_button = element.tag == "button" and not is_in_heading and not element.get("aria-checked")
    return is_button or element.get("role") in ALWAYS_ROLES or element.tag == "dialog"


def _is_furniture(element: Element, page: Page) -> bool:
    return _stands_aside(element, page) or _is_named_furniture(element, page)


def _stands_aside(element: Element, page: Page) -> bool:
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


def _is_named_furniture(element: Element, page: Page) -> bool:
    """By a name that can mean nothing else, or by a doubtful one on a box of links."""
    is_linked, is_in_story = page.is_linked(element), element in page.in_story
    if element.level or (page.has_table(element) and not is_linked):
        return False
    for words, is_id in names_of(element):
        if parts.FURNITURE_NAMES.search(" ".join(words)) and (is_linked or not is_id):
            return True
        if keys := parts.FURNITURE_WORDS.intersection(words):
            is_box = element.is_block and not (is_in_story and keys == {"sidebar"})
            if is_box and says_only(words, parts.FURNITURE_WORDS) and not _opens_section(element):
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
