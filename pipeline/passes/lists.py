"""List items: their printed labels set apart from their text, and their depth from their indent."""

import re

from ...layout.regions import Kind
from ..schema import Block
from ..spans import sliced
from .context import Context

# As shares of the page's width. Further than the greater is another column.
MIN_INDENT, MAX_INDENT = 0.013, 0.1

# Symbol fonts give their bullets private-use codes. A dash before a digit is a sign.
_BULLET = re.compile(r"([•·∙●○◦▪▫■□◆◇‣⁃➢►▶\uf020-\uf0ff]|[-–—](?!\d)|[*o](?=\s))\s*")
_COUNT = r"(?:\d{1,3}|[a-zA-Z]|[ivxIVX]{2,5}|[一二三四五六七八九十]{1,3})"
_LABEL = re.compile(rf"([(（\[]{_COUNT}[)）\]]|{_COUNT}[)）、]|(?:\d{{1,3}}|[a-z]|[ivx]{{2,5}})\.(?=\s))\s*")


def shape_lists(blocks: list[Block], context: Context) -> list[Block]:
    indents: list[float] = []  # of the open levels
    _demote_lone_items([block for block in blocks if not block.kind.is_furniture])
    for block in blocks:
        if block.kind is Kind.LIST_ITEM:
            _detach_label(block)
            indents = _open_levels(indents, block.bbox.x0 / context.pages[block.page].width)
            block.level = len(indents)
        elif not block.kind.is_furniture:
            indents = []
    return blocks


def _demote_lone_items(body: list[Block]) -> None:
    """An item with no marker and no fellow is a paragraph. In company, its bullet may be a drawing."""
    for index, block in enumerate(body):
        items = [other for other in body[max(0, index - 1) : index + 2] if other.kind is Kind.LIST_ITEM]
        if items == [block] and not (_BULLET.match(block.text) or _LABEL.match(block.text)):
            block.kind = Kind.PARAGRAPH


def _detach_label(block: Block) -> None:
    bullet, label = _BULLET.match(block.text), _LABEL.match(block.text)
    if (marker := bullet or label) and marker.end() < len(block.text):
        block.label = None if bullet else marker[1]
        block.spans = sliced(block.spans, marker.end())


def _open_levels(indents: list[float], x: float) -> list[float]:
    if indents and not indents[0] - MAX_INDENT <= x <= indents[-1] + MAX_INDENT:
        return [indent + x - indents[-1] for indent in indents]  # the list goes on in another column
    return [indent for indent in indents if indent <= x - MIN_INDENT] + [x]
