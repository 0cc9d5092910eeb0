"""Giving a block that was read by itself its place among the others."""

from ...layout.geometry import Box
from ...layout.regions import Kind
from ..document.margins import margin_of
from ..document.schema import Block, Page

MIN_REPLACED_SHARE = 0.6  # of a figure's area, under what was read in it, for it to be only that text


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


def with_pictured_text(blocks: list[Block], patch: Box, read: list[Block]) -> list[Block]:
    """What was read in a figure follows it, or takes its place if it showed nothing else."""
    figure = next((block for block in blocks if block.kind is Kind.FIGURE and block.bbox == patch), None)
    if not figure:
        at = place_among(blocks, patch)
        return [*blocks[:at], *read, *blocks[at:]]
    at = blocks.index(figure)
    is_only_text = sum(patch.overlap_ratio(_with_leading(block)) for block in read) >= MIN_REPLACED_SHARE
    kept = [] if is_only_text and not figure.text else [figure]
    return [*blocks[:at], *kept, *read, *blocks[at + 1 :]]


def _with_leading(block: Block) -> Box:
    return block.bbox.grown((block.font_size or 0) / 2)
