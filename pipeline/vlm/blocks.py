"""New blocks for what the VLM has placed."""

from ...layout.regions import Kind
from ...layout.text.glyphs import Style
from ..document.schema import Block, BlockState, Location, Span


def vlm_block(kind: Kind, location: Location, confidence: float) -> Block:
    """Its content is for the caller to fill in."""
    return Block(kind=kind, source="model", reader="vlm", confidence=confidence, locations=[location])


def draft_block(latex: str, location: Location) -> Block:
    """A guess at a formula, for speculative decoding."""
    block = vlm_block(Kind.FORMULA, location, confidence=0)
    block.spans = [Span(text=latex, styles=(Style.MATH,))]
    return block


def unread_block(kind: Kind, location: Location) -> Block:
    """It has its place and no content. Its picture stands in, unless a later reading replaces it."""
    block = vlm_block(kind, location, confidence=0)
    block.state = BlockState.UNREAD
    return block
