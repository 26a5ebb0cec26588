"""Web pages: the article that a reader sees, without what stands around it."""

from engine.domain.blocks import Block
from engine.ingest.claim_review import reviews_in
from engine.ingest.content import Content, OcrContext
from engine.ingest.files import File
from engine.ingest.markup.blocks import blocks_of
from engine.ingest.markup.flow import Item
from engine.ingest.markup.furniture import remove_furniture
from engine.ingest.markup.html_flow import html_items
from engine.ingest.markup.html_forms import fill_in_forms
from engine.ingest.markup.html_tree import parse_html, visible_tree
from engine.ingest.markup.link_lists import without_link_lists
from engine.ingest.markup.page_details import JSON_LD, page_content


def read_page(file: File, _: OcrContext) -> Content:
    """Parses a web page. A fact-check quotes the claim that it debunks, so it is no evidence."""
    page = parse_html(file.text(is_html=True))
    scripts = page.css(JSON_LD)
    if reviews := [review for tag in scripts for review in reviews_in(tag.text(), file.url)]:
        return Content(documents=reviews)
    body = visible_tree(page)
    fill_in_forms(body)
    remove_furniture(body)
    items = html_items(body)
    return page_content(page, blocks_of(without_link_lists(items) or items), file.url)


def html_blocks(markup: str, without: str = "") -> list[Block]:
    """The blocks that a reader sees, less the elements that the CSS selector `without` names."""
    return blocks_of(markup_items(markup, without))


def markup_items(markup: str, without: str = "") -> list[Item]:
    """The paragraphs and tables that a reader sees, for a format that holds HTML."""
    body = visible_tree(parse_html(markup), without)
    fill_in_forms(body)
    return html_items(body)
