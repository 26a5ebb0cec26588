"""The styles that decide whether an element is seen, struck or raised, on a desktop's screen."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import tinycss2

if TYPE_CHECKING:
    from selectolax.lexbor import LexborHTMLParser

Style = dict[str, str]
Declaration = tuple[str, str, bool]
"""A property, its value, and whether it is marked important."""

SCREEN_WIDTH, FAR_AWAY = 1280, -900
PIXELS = {"em": 16, "rem": 16, "pt": 4 / 3, "in": 96, "cm": 38, "%": 10, "vw": 13}
PROPERTY = re.compile(
    r"display|visibility|opacity|position|left|top|clip(?:-path)?|(?:max-)?height|overflow"
    r"|text-(?:decoration(?:-line)?|indent)|vertical-align|font-(?:weight|family|size)|white-space"
    r"|transition|animation(?:-name)?|transform|mso-hide|color|background(?:-color|-image)?"
    r"|text-shadow|-webkit-text-stroke|mix-blend-mode"
)
LENGTH = re.compile(r"(-?\d*\.?\d+)([a-z%]*)")
WIDTH_LIMIT = re.compile(r"\((min|max)-width: ?([^)]+)\)")
# A browser's own rules, and classes that mean the same everywhere. A saved page has lost the
# stylesheets that define those.
USUAL_RULES = """
[hidden], dialog:not([open]), .sr-only, .visually-hidden, .visuallyhidden, .screen-reader-text,
.screen-reader-only, .screenreader-only, .govuk-visually-hidden, .usa-sr-only, .show-for-sr,
.element-invisible, .offscreen, .is-hidden, .sortkey, .mw-cite-backlink, .footnote-backref,
.hidden:not([class*=":"]), .d-none:not([class*="d-md-"]):not([class*="d-lg-"]):not([class*="d-sm-"])
{ display: none }
s, strike, .strike, .strikethrough, .strikeout, .struck, .line-through,
.text-decoration-line-through { text-decoration: line-through }
b, strong { font-weight: bold }
pre, xmp, listing, plaintext { white-space: pre }
[role=doc-noteref], a.footnote-ref, a.sdfootnotesym, a.sdendnotesym { vertical-align: super }
"""


def styles_of(page: "LexborHTMLParser") -> dict[int, Style]:
    """Each element's own style by its `mem_id`, from the page's stylesheets and its attribute."""
    from selectolax.lexbor import SelectolaxError

    sheets = [
        sheet.text()
        for sheet in page.css("style:not(noscript style)")
        if _suits_screen(sheet.attrs.sget("media"))
    ]
    classes = {name for node in page.css("[class]") for name in node.attrs.sget("class").split()}
    ranked = list[tuple[tuple[int, ...], list[int], Declaration]]()
    for origin, sheet in enumerate((USUAL_RULES, *sheets)):
        for tokens, declarations in _rules(tinycss2.parse_stylesheet(sheet, True, True), classes):
            try:
                nodes = [node.mem_id for node in page.css(tinycss2.serialize(tokens).strip())]
            except SelectolaxError:  # Such as "p::before", which is no element of the page.
                continue
            rank = (min(origin, 1), *_specificity(tokens))
            ranked += (((each[2], *rank), nodes, each) for each in declarations)
    for node in page.css("[style]"):
        inline = _inline(node.attrs.sget("style"))
        ranked += (((each[2], 2), [node.mem_id], each) for each in inline)
    styles = defaultdict[int, Style](dict)
    for _, nodes, (name, value, _) in sorted(ranked, key=lambda entry: entry[0]):
        for element in nodes:
            styles[element][name] = value
    return styles


def _rules(
    rules: Sequence[Any], classes: set[str]
) -> Iterator[tuple[list[Any], list[Declaration]]]:
    """Each selector that can match, with those of its declarations that matter here."""
    for rule in rules:
        if rule.type == "at-rule" and rule.content:
            name, query = rule.lower_at_keyword, tinycss2.serialize(rule.prelude)
            if name == "layer" or (name == "media" and _suits_screen(query)):
                yield from _rules(tinycss2.parse_rule_list(rule.content, True, True), classes)
        elif rule.type == "qualified-rule":
            selectors: list[list[Any]] = [[]]
            for token in rule.prelude:
                if token == ",":
                    selectors.append([])
                else:
                    selectors[-1].append(token)
            usable = [tokens for tokens in selectors if _classes(tokens) <= classes]
            if usable and (declarations := _declarations(rule.content)):
                yield from ((tokens, declarations) for tokens in usable)


def _classes(tokens: Sequence[Any]) -> set[str]:
    return {name.value for dot, name in pairwise(tokens) if dot == "." and name.type == "ident"}


def _specificity(tokens: Sequence[Any]) -> tuple[int, int, int]:
    kinds = [token.type for token in tokens]
    marked = sum(token in (".", ":") for token in tokens)
    return kinds.count("hash"), marked + kinds.count("[] block"), kinds.count("ident") - marked


@lru_cache(maxsize=256)
def _inline(style: str) -> list[Declaration]:
    return _declarations(style)


def _declarations(content: Any) -> list[Declaration]:
    return [
        (
            each.lower_name.removesuffix("-line").removesuffix("-color"),
            tinycss2.serialize(each.value).strip().lower(),
            each.important,
        )
        for each in tinycss2.parse_blocks_contents(content, True, True)
        if each.type == "declaration" and PROPERTY.fullmatch(each.lower_name)
    ]


def _suits_screen(queries: str) -> bool:
    for query in queries.lower().split(","):
        fits = all(
            ((pixels(length) or 0) <= SCREEN_WIDTH) == (side == "min")
            for side, length in WIDTH_LIMIT.findall(query)
        )
        if fits and set(WIDTH_LIMIT.sub("", query).split()) <= {"only", "screen", "all", "and"}:
            return True
    return False


def pixels(length: str) -> float | None:
    """Roughly how long a CSS length is, or None if it is not a length."""
    found = LENGTH.fullmatch(length.strip()[:20])
    return float(found[1]) * PIXELS.get(found[2], 1) if found else None


def is_unseen(style: Style) -> bool:
    """Whether the style takes an element off the screen, with all that it holds."""
    get = style.get
    is_placed = get("position") in ("absolute", "fixed")
    offsets = ("left", "top", "text-indent") if is_placed else ("text-indent",)
    heights = [pixels(get(name, "")) for name in ("height", "max-height")]
    fades_in = any(name.startswith(("transition", "animation", "transform")) for name in style)
    return (
        get("display") == "none"
        or get("mso-hide") == "all"
        or (pixels(get("opacity", "")) == 0 and not fades_in)
        or any((pixels(get(name, "")) or 0) < FAR_AWAY for name in offsets)
        or (is_placed and bool(re.match(r"rect\( ?[01](?:px)?[, ]+[01](?!\d)", get("clip", ""))))
        or get("clip-path") in ("inset(50%)", "inset(100%)")
        or (get("overflow") == "hidden" and any(height in (0, 1) for height in heights))
    )
