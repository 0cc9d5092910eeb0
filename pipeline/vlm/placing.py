"""Giving a block that was read by itself its place among the others."""

from ...layout.geometry import Box
from ...layout.regions import Kind
from ..document.margins import margin_of
from ..document.schema import Block, Page


def as_placed(block: Block, page: Page) -> Block:
    """The first line on a page that is otherwise empty looks like a header, wherever it stands."""
    is_misjudged = block.kind.is_furniture and not margin_of(block, page)
    return block.model_copy(update={"kind": Kind.PARAGRAPH}) if is_misjudged else block


def place_among(blocks: list[Block], box: Box) -> int:
    """After the nearest block above it in its column, else before the nearest below, else last."""
    column = [
        i for i, block in enumerate(blocks) if not block.kind.is_furniture and block.bbox.clipped(box).width
    ]
    if above := [i for i in column if blocks[i].bbox.centre[1] < box.centre[1]]:
        return max(above, key=lambda i: blocks[i].bbox.y1) + 1
    return min(column, key=lambda i: blocks[i].bbox.y0, default=len(blocks))
