"""A web page's title, date and publisher, and whether it is a fact-check."""

import datetime as dt
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from engine.domain.blocks import Block, text_of
from engine.ingest.claim_review import json_objects, json_text
from engine.ingest.content import Content, opening_title, own_date
from engine.language.fact_checks import (
    RULING,
    TITLE_PARTS,
    has_claim_and_verdict,
    names_a_fact_check,
    rating_in,
)
from engine.language.page_parts import COPYRIGHT, LAST_EDITED, SITE_NAME_SELECTOR
from engine.language.titles import is_title
from engine.language.written_dates import last_update, published_date

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

JSON_LD = 'script[type="application/ld+json" i]'
STORY_TYPE = re.compile(r"Article|Posting|Report|WebPage")
# Not "created", which an office program fills with the day that the file was made.
PUBLISHED = (
    "article:published_time", "og:published_time", "datepublished", "citation_publication_date",
    "citation_date", "dcterms.issued", "dc.date.issued", "govuk:first-published-at", "pubdate",
    "publishdate", "publish-date", "publish_date", "publication_date", "parsely-pub-date",
    "sailthru.date", "article.published", "dc.date", "dcterms.date", "date",
)  # fmt: skip
MODIFIED = ("article:modified_time", "og:updated_time", "datemodified")
SITE_NAMES = ("og:site_name", "publisher", "dc.publisher", "application-name")
PUBLISHED_TIME = (
    ":is([itemprop=datePublished], time[pubdate], time.published, time.entry-date, .byline time, "
    "article > header time, h1 ~ time)"
    ":not(aside *, nav *, [class*=comment] *, [id*=comment] *, [class*=related] *, li *)"
)
CLOSING_BLOCKS = 4
DATE_IN_PATH = re.compile(r"/((?:19|20)\d\d/(?:\d\d|[a-z]{3})/\d\d)/")


def page_content(page: "LexborHTMLParser", blocks: Sequence[Block], url: str) -> Content:
    """An article's blocks with its details. `url` is where it was fetched, if it was."""
    meta = _metadata(page)
    canonical = page.css_first("link[rel=canonical][href^=http]")
    url = url or (canonical.attrs.sget("href") if canonical else meta.get("og:url", ""))
    tag = page.css_first("title:not(svg title)")
    titles = [meta.get("og:title", ""), tag.text() if tag else "", meta.get("headline", "")]
    titles = [" ".join(title.split()).strip(" -|") for title in titles]
    headline = next((block.text for block in blocks if block.level == 1), "").replace("\n", " ")
    sites = [meta[name] for name in SITE_NAMES if name in meta]
    title, site = _title_and_site(next(filter(is_title, titles), ""), headline, sites)
    names = [*sites, site, *_names_shown(page), meta.get("article:section", "")]
    rating = rating_in(text_of(blocks)) or _rating_shown(page)
    is_fact_check = bool(
        rating
        or has_claim_and_verdict(text_of(blocks))
        or page.css_first("[itemtype*='schema.org/ClaimReview'], [typeof*=ClaimReview]")
        or meta.get("claimreview")
        or names_a_fact_check(headline, names, url)
        or any(map(names_a_fact_check, titles))
    )
    return Content(
        blocks,
        title or (headline if is_title(headline) else opening_title(blocks)),
        _date(page, meta, blocks, url),
        sites[0] if sites else site,
        url,
        is_fact_check,
        rating=rating,
        stated_dates=[*_stated_dates(page, meta), *(meta.get(name, "") for name in MODIFIED)],
    )


def _metadata(page: "LexborHTMLParser") -> dict[str, str]:
    """The page's meta tags, and what its JSON-LD adds, by their names in lower case."""
    pairs = [
        (tag.attrs.sget(key).lower(), tag.attrs.sget("content").strip())
        for tag in page.css("meta[content]:not([itemprop=comment] *, [itemtype$=Comment] *)")
        for key in ("property", "name", "itemprop")
    ]
    for script in page.css(JSON_LD):
        for node in json_objects(script.text()):
            if json_text(node, "@type") == "ClaimReview":
                pairs.append(("claimreview", "yes"))
            elif STORY_TYPE.search(json_text(node, "@type")):
                keys = ("headline", "datePublished", "dateModified")
                pairs += ((key.lower(), json_text(node, key)) for key in keys)
                pairs.append(("publisher", json_text(node, "publisher", "name")))
    return {name: value for name, value in reversed(pairs) if value}


def _names_shown(page: "LexborHTMLParser") -> list[str]:
    """The copyright's holder, and what the logo or the masthead says before any menu."""
    footers = (node.text(separator="\n") for node in page.css("footer, #footer, .footer"))
    names = [name.strip() for text in footers for name in COPYRIGHT.findall(text)]
    for node in page.css(SITE_NAME_SELECTOR)[:5]:
        picture = node.css_first("img[alt]")
        names.append(picture.attrs.sget("alt").removesuffix(" logo") if picture else "")
        if not (picture or node.css_first("nav:first-child, ul:first-child")):
            names.append(node.text(separator="\n", strip=True).strip().partition("\n")[0])
    return names


def _rating_shown(page: "LexborHTMLParser") -> str:
    """A ruling that stands alone in a box, in words or as a picture."""
    boxes = ":is([class*=rating], [class*=verdict], [class*=ruling]):not(aside *, li *, td, a *)"
    for node in page.css(boxes)[:20]:
        picture = node.css_first("img[alt]")
        if found := RULING.fullmatch(picture.attrs.sget("alt") if picture else node.text().strip()):
            return found[1]
    return ""


def _title_and_site(title: str, headline: str, sites: Sequence[str]) -> tuple[str, str]:
    """Parts a title such as "Dues rise | Port News" from the site's name."""
    if not (cuts := list(TITLE_PARTS.finditer(title))):
        return ("" if title in sites and is_title(headline) else title), ""
    first, rest = title[: cuts[0].start()], title[cuts[0].end() :]
    most, last = title[: cuts[-1].start()], title[cuts[-1].end() :]
    if title == headline:
        return title, ""
    if first in sites or (rest == headline and len(rest) > len(first)):
        return rest, first
    if headline in (first, most):
        return headline, last
    return (most, last) if last in sites or "|" in cuts[-1][0] else (title, "")


def _stated_dates(page: "LexborHTMLParser", meta: dict[str, str]) -> list[str]:
    stated = [meta.get(name, "") for name in PUBLISHED]
    if time := page.css_first(PUBLISHED_TIME):
        stated.append(time.attrs.sget("datetime") or time.text()[:60])
    return stated


def _date(
    page: "LexborHTMLParser", meta: dict[str, str], blocks: Sequence[Block], url: str
) -> dt.date | None:
    if meta.get("generator", "").startswith("MediaWiki"):
        # A wiki's page says what was known at its last edit, and not at its first.
        edited = LAST_EDITED.search(page.text())
        return published_date(edited[1] if edited else meta.get("datemodified", ""))
    later = [*DATE_IN_PATH.findall(url), *(meta.get(name, "") for name in MODIFIED)]
    return (
        next(filter(None, map(published_date, _stated_dates(page, meta))), None)
        or own_date(blocks)
        or next(filter(None, map(published_date, later)), None)
        or next(filter(None, (last_update(block.text) for block in blocks[-CLOSING_BLOCKS:])), None)
    )
