"""Holding the model's reading of a page against the page's ink and its text layer."""

import unicodedata

from rapidfuzz import fuzz

from ...layout.geometry import Box
from ...layout.ink import Ink, InkText, gather_blocks
from ...layout.regions import Kind
from ..pages.survey import Passage
from ..schema import Block

MIN_UNREAD_CHARACTERS = 12  # less is a page number, an equation's number or a speck
MIN_PICTURED_CHARACTERS = 200  # more than a chart's labels
MIN_GLYPH_SHARE = 1 / 330  # of the page's long side: about 5 pt type on A4
MIN_COVERED_SHARE = 0.5
MAX_REPEAT_OVERLAP = 0.8
MIN_AGREEMENT = 0.9
MIN_COMPARED_CHARACTERS = 20


def grounded(blocks: list[Block], ink: Ink) -> list[Block]:
    """Without text that stands where there is no ink, or that says again what its place has said."""
    kept: list[Block] = []
    for block in blocks:
        has_ink = block.kind is Kind.FIGURE or any(block.bbox.touches(glyph.box) for glyph in ink.glyphs)
        if has_ink and not repeats(block, kept):
            kept.append(block)
    return kept


def repeats(block: Block, others: list[Block]) -> bool:
    return any(o.text == block.text and block.bbox.share_in(o.bbox) > MAX_REPEAT_OVERLAP for o in others)


def unread_ink(blocks: list[Block], ink: Ink) -> list[InkText]:
    """The patches of ink that the reading passed over, where they hold lines of text."""
    lines = [line for line in ink.lines if not _is_covered(line, blocks)]
    if not lines:
        return []
    # Glyphs outside any line, such as a formula's tall signs, belong to the patch that they adjoin.
    loose = [glyph._replace(characters=0) for glyph in ink.glyphs if not _is_covered(glyph, blocks)]
    return [patch for patch in gather_blocks(lines + loose) if patch.characters >= MIN_UNREAD_CHARACTERS]


def ink_warnings(blocks: list[Block], ink: Ink, page: Box) -> list[str]:
    """What the finished reading of a page does not account for, or cannot be trusted on."""
    warnings = [f"what looks like text at {text.box} was not read" for text in unread_ink(blocks, ink)]
    texts = [block for block in blocks if block.kind is not Kind.FIGURE]
    prose = [line for line in ink.long_lines if not _is_covered(line, texts)]
    for box in (block.bbox for block in blocks if block.kind is Kind.FIGURE):
        if sum(line.characters for line in prose if box.holds(line.box)) >= MIN_PICTURED_CHARACTERS:
            warnings.append(f"the text in the figure at {box} was not read")
    if ink.lines and ink.within(page).glyph_height < MIN_GLYPH_SHARE * max(page.width, page.height):
        warnings.append("the text is too small for a page this long, and may be misread; cut the page up")
    return warnings


def ink_coverage(blocks: list[Block], ink: Ink) -> float:
    total = sum(line.characters for line in ink.lines)
    covered = sum(line.characters for line in ink.lines if _is_covered(line, blocks))
    return round(covered / total, 3) if total else float(bool(blocks))


def _is_covered(text: InkText, blocks: list[Block]) -> bool:
    """The model's boxes are off by up to half a line, and one line of ink may span several of them."""
    near = text.box.grown(text.glyph_height / 2)
    boxes = (block.bbox.grown(text.glyph_height / 2) for block in blocks if block.bbox.touches(near))
    return sum(text.box.share_in(box) for box in boxes) >= MIN_COVERED_SHARE


def disagreements(blocks: list[Block], passages: list[Passage]) -> list[str]:
    """Warnings for prose that the text layer does not bear out. Its confidence falls to the agreement."""
    layer = _letters("".join(passage.text for passage in passages))
    warnings = []
    for block in blocks:
        read = _letters(block.text)
        if block.kind in (Kind.FORMULA, Kind.TABLE) or len(read) < MIN_COMPARED_CHARACTERS:
            continue
        if (agreement := fuzz.partial_ratio(read, layer) / 100) < MIN_AGREEMENT:
            block.confidence = min(block.confidence, round(agreement, 3))
            warnings.append(f"the model and the text layer disagree on the text at {block.bbox}")
    return warnings


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))
