"""Captions that the layout took for paragraphs or headings."""

from ...layout.regions import Kind
from ..document.schema import Block
from .context import Context
from .wording import reads_as_caption


def find_captions(blocks: list[Block], _: Context) -> None:
    """Mark as a caption what reads as one and stands beside a figure or a table."""
    for index, block in enumerate(blocks):
        neighbours = blocks[max(0, index - 1) : index + 2]
        is_adjacent = any(other.kind in (Kind.FIGURE, Kind.TABLE) for other in neighbours)
        if block.kind in (Kind.PARAGRAPH, Kind.HEADING) and is_adjacent and reads_as_caption(block.text):
            block.kind = Kind.CAPTION
            block.level = None
