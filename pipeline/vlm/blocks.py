"""New blocks for what the VLM has placed."""

from ...layout.regions import Kind
from ..document.schema import Block, BlockState, Location


def vlm_block(kind: Kind, location: Location, confidence: float) -> Block:
    """Its content is for the caller to fill in."""
    return Block(kind=kind, source="model", reader="vlm", confidence=confidence, locations=[location])


def unread_block(kind: Kind, location: Location) -> Block:
    """It has its place and no content. Its picture stands in, unless a later reading replaces it."""
    block = vlm_block(kind, location, confidence=0)
    block.state = BlockState.UNREAD
    return block
