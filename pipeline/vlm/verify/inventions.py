"""Telling invented text by the ink, where there is no second reading. The VLM is sure of what it invents."""

from collections import defaultdict

from ....layout.pixels.ink import Ink
from ....layout.regions import Kind
from ...document.findings import FindingCode
from ...document.schema import Block
from ..blocks import unread_block
from ..session import VlmSession
from .ink_fit import LATIN_WIDTH, has_plain_text, text_length

MIN_CHARACTERS = 20  # a shorter text may well stand in several places
MAX_SIZE_RATIO = 1.5  # between the ink of two places that really say the same
MAX_LENGTH_RATIO = 2.5  # of a text to its ink


def without_inventions(blocks: list[Block], session: VlmSession) -> list[Block]:
    """The picture of its place stands in for each, with a finding."""
    judged = [
        (index, _ink_length(block, session.ink))
        for index, block in enumerate(blocks)
        if has_plain_text(block) and len(block.text) >= MIN_CHARACTERS
    ]
    invented = {index for index, length in judged if text_length(blocks[index]) > MAX_LENGTH_RATIO * length}
    places: defaultdict[str, dict[int, float]] = defaultdict(dict)
    for index, length in judged:
        places[blocks[index].text][index] = length
    for lengths in places.values():
        if max(lengths.values()) > MAX_SIZE_RATIO * min(lengths.values()):
            invented.update(lengths)
    kept = list(blocks)
    for index in sorted(invented):
        message = "the model's text at {} does not fit the ink there, and was dropped"
        session.analysis.report(FindingCode.TEXT_UNREAD, message, blocks[index].bbox)
        kept[index] = unread_block(Kind.FIGURE, blocks[index].locations[0])
    return kept


def _ink_length(block: Block, ink: Ink) -> float:
    """In heights of its lines. Letters that form no line count too, so that it is never too short."""
    own = ink.part(block.bbox.grown(ink.glyph_height / 2))
    in_lines = sum(line.box.width / line.box.height for line in own.lines)
    return max(in_lines, own.characters * LATIN_WIDTH)
