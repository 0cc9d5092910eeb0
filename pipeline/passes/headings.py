"""Each heading's depth: from its number where it has one, else from its type size."""

import re

from ...layout.regions import Kind
from ..schema import Block, Page

MAX_LEVEL = 6

_NUMBER = re.compile(r"(\d{1,2}|[A-Z](?=\.\d))((\.\d{1,2})*)\.?(\s|(?=[\u4e00-\u9fff]))")


def level_headings(blocks: list[Block], _: dict[int, Page]) -> list[Block]:
    headings = [block for block in blocks if block.kind is Kind.HEADING]
    depth_of_size = _depths_by_size(headings)
    numbered = [(block, depth) for block in headings if (depth := _numbered_depth(block)) is not None]
    # Where "1" stands among the sizes, or would stand.
    first = max(0, min((depth_of_size[_size(block)] - depth for block, depth in numbered), default=0))
    titles = [block for block in blocks if block.kind is Kind.TITLE]
    for block in titles:
        block.level = 1
    for block in headings:
        depth = _numbered_depth(block)
        depth = depth_of_size[_size(block)] if depth is None else first + depth
        block.level = min(MAX_LEVEL, 1 + bool(titles) + depth)
    return blocks


def _size(block: Block) -> int:
    return round(block.font_size or 0)


def _numbered_depth(block: Block) -> int | None:
    number = _NUMBER.match(block.text)
    return number[2].count(".") if number else None


def _depths_by_size(headings: list[Block]) -> dict[int, int]:
    """Larger type stands higher. A heading read from pixels has no size, and stands at the top."""
    sizes = sorted({_size(block) for block in headings} - {0}, reverse=True)
    return {0: 0} | {size: depth for depth, size in enumerate(sizes)}
