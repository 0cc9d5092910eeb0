"""The blocks of vertical text. Each tier is turned, laid out as ordinary text, and turned back."""

from collections.abc import Collection, Iterator
from itertools import chain
from statistics import median

from ...layout.detectors.choice import Detector
from ...layout.detectors.tiers import find_paragraphs
from ...layout.geometry import Box
from ...layout.regions import Region
from ...layout.text.page_text import PageText
from ...layout.text.tiers import Tier, turned_back, turned_word
from ...layout.text.words import box_of
from ..document.schema import Block, Location
from .blocks import blocks_from

MAX_TIER_SHARE = 0.2  # of a region of horizontal text, that lies in a tier
RULING_PITCH = 4.0  # points; nearer edges are those of one ruling
MIN_TABLE_RULINGS = 3  # between the lines of a tier


def beside_tiers(detector: Detector) -> Detector:
    """The layout model takes vertical text for a table, so what it finds there does not count."""

    def find_regions(text: PageText) -> list[Region]:
        tiers = [box_of(tier) for tier in text.tiers]
        return [each for each in detector(text) if sum(map(each.box.overlap_ratio, tiers)) <= MAX_TIER_SHARE]

    return find_regions


def with_tiers(blocks: list[Block], text: PageText, page: int, suspect_fonts: Collection[str]) -> list[Block]:
    """Each tier goes after the horizontal blocks that start above it, and before the others."""
    for tier in text.tiers:
        top = box_of(tier).y0
        earlier = (at for at, block in enumerate(blocks, 1) if block.bbox.y0 < top)
        at = max(earlier, default=0)
        blocks = [*blocks[:at], *_tier_blocks(tier, text, page, suspect_fonts), *blocks[at:]]
    return blocks


def ruled_parts(text: PageText) -> Iterator[Box]:
    """Where rulings run between the lines of a tier, as in a table. It is read as paragraphs."""
    for box in map(box_of, text.tiers):
        segments = [segment.box for drawing in text.drawings for segment in drawing.segments]
        rulings = [each for each in segments if each.height > each.width and box.contains_centre(each)]
        if len({ruling.x0 // RULING_PITCH for ruling in rulings}) >= MIN_TABLE_RULINGS:
            yield Box.around(rulings)


def _tier_blocks(tier: Tier, text: PageText, page: int, suspect_fonts: Collection[str]) -> list[Block]:
    body_size = median(glyph.size for word in chain(text.words, *text.tiers) for glyph in word.glyphs)
    paragraphs = find_paragraphs([turned_word(word, text.box) for word in tier], body_size)
    blocks = []
    for region, words in paragraphs:
        blocks += blocks_from(words, [region], page, suspect_fonts)
    for block in blocks:
        block.locations = [Location(page=page, bbox=turned_back(block.bbox, text.box))]
        block.writing_mode = "vertical"
    return blocks
