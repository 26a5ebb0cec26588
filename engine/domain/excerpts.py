"""Parts of blocks, and blocks made of parts, with their locations kept right."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from operator import itemgetter

from engine.domain.blocks import Block
from engine.domain.locations import Location


def locations_between(block: Block, start: int, end: int) -> Sequence[tuple[int, Location]]:
    """The block's locations that hold somewhere from one offset up to the other."""
    first = bisect_right(block.locations, start, key=itemgetter(0)) - 1
    last = bisect_left(block.locations, end, key=itemgetter(0))
    return block.locations[max(0, first) : last]


def excerpt(block: Block, start: int, end: int) -> Block:
    """The block's text between two offsets, less the space around it, as a block."""
    text = block.text[start:end].lstrip()
    start, text = end - len(text), text.rstrip()
    within = locations_between(block, start, start + len(text))
    locations = tuple((max(0, offset - start), location) for offset, location in within)
    return replace(block, text=text, locations=locations)


def joined(blocks: Sequence[Block], gap: str) -> Block:
    """The first block, run on with the others' text."""
    locations, length = list[tuple[int, Location]](), 0
    for block in blocks:
        locations += [(length + offset, location) for offset, location in block.locations]
        length += len(block.text) + len(gap)
    text = gap.join(block.text for block in blocks)
    return replace(blocks[0], text=text, locations=tuple(locations))
