"""How each heading stands over its text. Where the type is the same, a centred heading is the higher."""

from enum import Enum, auto

from ...document.schema import Block
from ..wording import PROSE_KINDS

MIN_TEXT_WIDTH = 1.3  # of the heading's width, for its place over the text to show


class Alignment(Enum):
    CENTRED = auto()
    FLUSH = auto()


def alignments(blocks: list[Block]) -> dict[int, Alignment]:
    """By the id of each heading whose alignment shows against the next paragraph."""
    found = {}
    text = None
    for block in reversed(blocks):
        if block.kind in PROSE_KINDS:
            text = block
        elif block.kind.is_heading and text and (alignment := _alignment(block, text)):
            found[id(block)] = alignment
    return found


def _alignment(heading: Block, text: Block) -> Alignment | None:
    slack = heading.font_size or 0
    if text.page != heading.page or text.bbox.width < MIN_TEXT_WIDTH * heading.bbox.width:
        return None
    if abs(heading.bbox.x0 - text.bbox.x0) < slack:
        return Alignment.FLUSH
    return Alignment.CENTRED if abs(heading.bbox.centre[0] - text.bbox.centre[0]) < slack else None
