"""A paragraph's number in the margin. Judgments are cited by these, so each opens its paragraph."""

from collections import defaultdict

from ...layout.regions import Kind
from ..document.schema import Block, Span
from ..document.spans import merged
from .context import Context

_NUMBERED = (Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.HEADING, Kind.TITLE)


def attach_paragraph_numbers(blocks: list[Block], _: Context) -> None:
    """Move each lone number in a side margin to the start of the nearest text that is level with it."""
    texts: defaultdict[int, list[Block]] = defaultdict(list)
    for block in blocks:
        if block.kind in _NUMBERED:
            texts[block.page].append(block)
    kept = []
    for block in blocks:
        if _is_paragraph_number(block) and (owner := _owner(block, texts[block.page])):
            owner.spans = merged([Span(text=f"{block.text} "), *owner.spans])
        else:
            kept.append(block)
    blocks[:] = kept


def _is_paragraph_number(block: Block) -> bool:
    return block.kind is Kind.PAGE_MARGIN and block.text.isdecimal()


def _owner(number: Block, texts: list[Block]) -> Block | None:
    level = [text for text in texts if abs(text.bbox.y0 - number.bbox.y0) < number.bbox.height]
    return min(level, key=lambda text: abs(text.bbox.centre[0] - number.bbox.centre[0]), default=None)
