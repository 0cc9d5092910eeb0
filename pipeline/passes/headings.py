"""Each heading's depth: from its number where it has one, else from its type size."""

import re

from ...layout.regions import Kind
from ..schema import Block
from .context import Context

MAX_LEVEL = 6

_NUMBER = re.compile(r"(\d{1,2}|[A-Z](?=\.\d))((\.\d{1,2})*)\.?(\s|(?=[\u4e00-\u9fff]))")


def level_headings(blocks: list[Block], _: Context) -> list[Block]:
    headings = [block for block in blocks if block.kind is Kind.HEADING]
    sizes = sorted({_size(block) for block in headings} - {0}, reverse=True)
    rank = {size: index for index, size in enumerate(sizes)}  # larger type stands higher
    numbered = [
        (rank[_size(b)], depth) for b in headings if _size(b) and (depth := _numbered_depth(b)) is not None
    ]
    # Where "1" stands among the sizes, or would. So does a heading read from pixels, which has no size.
    first = max(0, min((size_rank - depth for size_rank, depth in numbered), default=0))
    titles = [block for block in blocks if block.kind is Kind.TITLE]
    for block in titles:
        block.level = 1
    for block in headings:
        depth = _numbered_depth(block)
        depth = rank.get(_size(block), first) if depth is None else first + depth
        block.level = min(MAX_LEVEL, 1 + bool(titles) + depth)
    return blocks


def _size(block: Block) -> int:
    return round(block.font_size or 0)


def _numbered_depth(block: Block) -> int | None:
    number = _NUMBER.match(block.text)
    return number[2].count(".") if number else None
