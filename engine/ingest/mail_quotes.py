"""Tells a mail's own words from the messages that it quotes or forwards."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice, pairwise, takewhile
from typing import NamedTuple

from bs4 import BeautifulSoup

from engine.domain.blocks import Block
from engine.ingest.html import html_blocks
from engine.ingest.plain import text_blocks
from engine.language.disputes import DENIAL, DISPUTED
from engine.language.mail_headers import (
    ANSWERS_INSIDE,
    CITES_READER,
    LONGEST_HEADER,
    UNKNOWN_AUTHOR,
    quoted_header,
)
from engine.language.sentences import ends_sentence

MIXED_AUTHORS = "a reply has written its answers into it, so whose words these are is unclear"
# ">50% of them" is a sum, and ">>> Ann Lee ... >>>" a header.
QUOTE_MARKS = re.compile(r" {0,3}(?!>[\d=$£€]|>>> .* >>>$)((?:> ?)+)")
# Private characters, which stand for a blockquote's edges while the page is parsed.
OPENS, CLOSES = "\U000f0001", "\U000f0002"
# Gmail indents the sender's own words with a blockquote that has no bar.
ONLY_INDENTS = re.compile(r"border(?:-style)? ?: ?(?:medium )?none(?!.*border-left)")


class _Line(NamedTuple):
    """A line of a block, or a whole table, inside this many quotes."""

    text: str
    depth: int
    block: int


class _Author(NamedTuple):
    """Who wrote a message, and when. `number` is that of its header's line, or -1 for the mail."""

    name: str
    date: dt.date | None
    number: int


def html_body(markup: str) -> list[Block]:
    """The blocks of an HTML body, with a mark at each edge of a quotation."""
    page = BeautifulSoup(markup, "lxml")
    bare = [
        quote
        for quote in page.select("div.gmail_quote:not(:has(blockquote, .gmail_attr))")
        if not quoted_header([" ".join(next(quote.stripped_strings, "-").split())], None)
    ]
    for quote in [*page.find_all("blockquote"), *bare]:
        if quote.get("type") == "cite" or not ONLY_INDENTS.search(str(quote.get("style", ""))):
            quote.insert(0, page.new_tag("p", string=OPENS))
            quote.append(page.new_tag("p", string=CLOSES))
    return html_blocks(str(page))


def with_authors(
    blocks: Sequence[Block], sender: str, sent: dt.date | None, *, is_plain: bool
) -> list[Block]:
    """A body's blocks, each with its author. Quote marks and quoted headers are left out.

    The paragraphs and tables of a plain body can be found only once its quote marks are gone.
    """
    said = list(_credited(_cited(_mended(list(_lines(blocks)))), sender, sent))
    credited, caveats = [], _caveats(said)
    for (number, author), run in groupby(said, lambda pair: (pair[0].block, pair[1])):
        whole, text = blocks[number], "\n".join(line.text for line, _ in run)
        if text.strip() != whole.text:
            whole = replace(whole, text=text.strip(), locations=whole.locations[:1])
        for block in text_blocks(text) if is_plain else [whole]:
            caveat = block.caveat or caveats.get(author, "")
            if author.number >= 0 and block.kind in ("paragraph", "heading"):
                block = replace(block, kind="quoted_message", level=0)
            credited.append(replace(block, speaker=author.name, date=author.date, caveat=caveat))
    return [block for block in credited if block.text]


def with_thread_authors(blocks: Sequence[Block]) -> Sequence[Block]:
    """The blocks with their authors, if they are a thread of mails that was saved as a document.

    One header alone opens a memo. Blocks that cite pages stay whole.
    """
    if not blocks or any(block.speaker or block.locations for block in blocks):
        return blocks
    opening = [" ".join(line.text.split()) for line in islice(_lines(blocks), LONGEST_HEADER)]
    if not ((header := quoted_header(opening, None)) and header.is_certain):
        return blocks
    credited = with_authors(blocks, "", None, is_plain=False)
    return credited if len({block.speaker for block in credited}) > 1 else blocks


def _caveats(said: Sequence[tuple[_Line, _Author]]) -> dict[_Author, str]:
    """Those of each message that the one above it denies, or has written its answers into."""
    messages: dict[_Author, list[str]] = {}
    for line, author in said:
        if line.text:
            messages.setdefault(author, []).append(line.text.strip())
    stretches = Counter(author for author, _ in groupby(who for line, who in said if line.text))
    caveats = {}
    for reply, quoted in pairwise(sorted(messages, key=lambda author: author.number)):
        if reply.name == quoted.name:
            continue
        # Answers that stand between quoted lines are already told apart.
        if stretches[quoted] == 1 and ANSWERS_INSIDE.search(" ".join(messages[reply])):
            caveats[quoted] = MIXED_AUTHORS
        elif _denies(messages[reply]):
            caveats[quoted] = DISPUTED
    return caveats


def _denies(lines: Sequence[str]) -> bool:
    return any(DENIAL.search(gap.join(lines)) for gap in (" ", "\n"))


def _lines(blocks: Sequence[Block]) -> Iterator[_Line]:
    depth = 0
    for number, block in enumerate(blocks):
        for text in [block.text] if block.table else block.text.split("\n"):
            opened, closed = text.count(OPENS), text.count(CLOSES)
            depth += opened
            if opened or closed:
                text = text.replace(OPENS, "").replace(CLOSES, "")
            marks = None if block.table else QUOTE_MARKS.match(text)
            deeper, start = (marks[1].count(">"), marks.end()) if marks else (0, 0)
            yield _Line(text[start:].rstrip(), depth + deeper, number)
            depth = max(0, depth - closed)


def _mended(lines: list[_Line]) -> list[_Line]:
    """A program that wraps quoted lines again leaves their last words without the marks."""
    for at in range(1, len(lines)):
        last, line = lines[at - 1], lines[at]
        following = lines[at + 1] if at + 1 < len(lines) else None
        is_cut = len(last.text) > 50 and not ends_sentence(last.text) and last.block == line.block
        goes_on = line.text[:1].islower() or line.text[:1].isdecimal()
        is_between = following and following.depth == last.depth and len(line.text.split()) < 4
        if line.text and line.depth < last.depth and is_cut and (goes_on or is_between):
            lines[at] = line._replace(depth=last.depth)
    return lines


def _cited(lines: list[_Line]) -> list[_Line]:
    """Words in quotation marks under "You wrote:" or "Ann Lee wrote:" are quoted as with ">"."""
    filled = [at for at, line in enumerate(lines) if line.text]
    for above, first in pairwise(filled):
        lead = lines[above]
        if lines[first].depth != lead.depth or not lines[first].text.startswith(("“", '"')):
            continue
        header = quoted_header([lead.text.strip()], None)
        if (header and header.author != UNKNOWN_AUTHOR) or CITES_READER.search(lead.text):
            near = range(first, min(len(lines), first + LONGEST_HEADER))
            ends = (at for at in near if lines[at].text.rstrip(".").endswith(("”", '"')))
            for at in range(first, next(ends, -1) + 1):
                lines[at] = lines[at]._replace(depth=lead.depth + 1)
    return lines


def _credited(
    lines: Sequence[_Line], sender: str, sent: dt.date | None
) -> Iterator[tuple[_Line, _Author]]:
    """Each line that is no header, with its author."""
    authors, unknown = {0: _Author(sender, None, -1)}, _Author(UNKNOWN_AUTHOR, None, 0)
    plain, at = [" ".join(line.text.split()) for line in lines], 0
    while at < len(lines):
        line = lines[at]
        header = quoted_header(_at_one_depth(lines, plain, at), sent) if plain[at] else None
        if header:
            later = (lines[n] for n in range(at + header.length, len(lines)) if plain[n])
            depth = next(later, line).depth
            if header.is_certain or depth > line.depth:
                depth = line.depth if depth == line.depth else line.depth + 1
                authors = {level: author for level, author in authors.items() if level < depth}
                authors[depth] = _Author(header.author, header.date, at)
                at += header.length
                continue
        yield line, authors.get(line.depth, unknown)
        at += 1


def _at_one_depth(lines: Sequence[_Line], plain: Sequence[str], at: int) -> list[str]:
    """The lines from here on that a header could take up."""
    near = range(at, min(len(lines), at + LONGEST_HEADER))
    return [plain[n] for n in takewhile(lambda n: lines[n].depth == lines[at].depth, near)]
