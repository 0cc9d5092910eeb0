"""Holding the model's reading of a page against the page's ink."""

from ....layout.geometry import Box
from ....layout.pixels.ink import Ink, InkText, gather_blocks, is_mostly_text
from ....layout.regions import Kind
from ...document.schema import Block, BlockState

MIN_UNREAD_CHARACTERS = 12  # less is a page number, an equation's number or a speck
MIN_FIGURE_CHARACTERS = 20  # less is a logo
MIN_PICTURED_CHARACTERS = 200  # more than a chart's labels
MIN_TYPE_SHARE = 0.5  # of the page's usual type; smaller rows in a figure are its pattern
MIN_COVERED_SHARE = 0.5
MAX_REPEAT_OVERLAP = 0.8


def grounded(blocks: list[Block], ink: Ink) -> list[Block]:
    """Without text that stands where there is no ink, or that says again what its place has said."""
    kept: list[Block] = []
    for block in blocks:
        has_ink = block.kind is Kind.FIGURE or any(block.bbox.touches(glyph.box) for glyph in ink.glyphs)
        if has_ink and not repeats(block, kept):
            kept.append(block)
    return kept


def repeats(block: Block, others: list[Block]) -> bool:
    return any(o.text == block.text and block.bbox.overlap_ratio(o.bbox) > MAX_REPEAT_OVERLAP for o in others)


def unread_ink(blocks: list[Block], ink: Ink) -> list[InkText]:
    """The patches of ink that the reading passed over, where they hold lines of text."""
    lines = [line for line in ink.lines if not _is_covered(line, blocks)]
    if not lines:
        return []
    # Glyphs outside any line, such as a formula's tall signs, belong to the patch that they adjoin.
    loose = [glyph._replace(characters=0) for glyph in ink.glyphs if not _is_covered(glyph, blocks)]
    return [patch for patch in gather_blocks(lines + loose) if patch.characters >= MIN_UNREAD_CHARACTERS]


def text_in_figures(blocks: list[Block], ink: Ink) -> dict[Box, list[InkText]]:
    """Prose that no block holds, in what was taken for a picture: a slide, a poster, a call-out."""
    texts = [block for block in blocks if block.kind is not Kind.FIGURE]
    found = {}
    least = MIN_TYPE_SHARE * (ink.type_size or 0)
    long_lines = set(ink.long_lines)
    for figure in (block.bbox for block in blocks if block.kind is Kind.FIGURE):
        lines = [
            line
            for line in ink.part(figure).lines
            if line.box.height >= least and not _is_covered(line, texts)
        ]
        prose = sum(line.characters for line in lines if line in long_lines)
        if prose >= MIN_PICTURED_CHARACTERS or (
            prose >= MIN_FIGURE_CHARACTERS and is_mostly_text(figure, lines)
        ):
            found[figure] = gather_blocks(lines)
    return found


def ink_coverage(blocks: list[Block], ink: Ink, with_empty: bool = False) -> float:
    """A block that was placed but not read counts only `with_empty`."""
    blocks = [block for block in blocks if with_empty or block.state is not BlockState.UNREAD]
    total = sum(line.characters for line in ink.lines)
    covered = sum(line.characters for line in ink.lines if _is_covered(line, blocks))
    return round(covered / total, 3) if total else float(bool(blocks))


def _is_covered(text: InkText, blocks: list[Block]) -> bool:
    """The model's boxes are off by up to half a line, and one line of ink may span several of them."""
    near = text.box.grown(text.glyph_height / 2)
    boxes = (block.bbox.grown(text.glyph_height / 2) for block in blocks if block.bbox.touches(near))
    return sum(text.box.overlap_ratio(box) for box in boxes) >= MIN_COVERED_SHARE
