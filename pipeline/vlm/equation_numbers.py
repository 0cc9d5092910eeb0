"""The numbers of a scan's equations, which the model leaves out when it reads the page."""

from ...layout.geometry import Box
from ...layout.pixels.ink import Ink
from ...layout.regions import Kind
from ..document.findings import FindingCode
from ..document.schema import Block
from ..text.numbering import EQUATION_NUMBER
from .session import VlmSession

# In type sizes.
MIN_GAP = 1.0
MIN_WIDTH = 0.9
MAX_WIDTH = 5.0
MAX_HEIGHT = 1.8
MIN_GLYPHS = 3  # two brackets and a digit


def with_equation_numbers(blocks: list[Block], session: VlmSession) -> list[Block]:
    unnumbered = [block for block in blocks if block.is_latex and not block.label]
    places = [(block, box) for block in unnumbered if (box := _number_box(block, blocks, session.ink))]
    readings = session.read_crops([(box, Kind.PARAGRAPH) for _, box in places])
    for (block, box), read in zip(places, readings, strict=True):
        number = "".join(read.text.split()) if read else ""
        if EQUATION_NUMBER.fullmatch(number):
            block.label = None if "".join(block.text.split()).endswith(number) else number
        elif not block.bbox.contains_centre(box):
            message = "what may be an equation's number at {} was not read"
            session.analysis.report(FindingCode.EQUATION_NUMBER_UNREAD, message, box)
    return blocks


def _number_box(formula: Block, blocks: list[Block], ink: Ink) -> Box | None:
    """The last short run of glyphs in the formula's row, if it stands apart and belongs to no other block."""
    size = ink.type_size or 0
    box = formula.bbox
    beside = [b.bbox.x0 for b in blocks if b.bbox.clipped(box).height > size / 2 and b.bbox.x0 >= box.x1]
    row = sorted(glyph.box for glyph in ink.part(box._replace(x1=min(beside, default=float("inf")))).glyphs)
    starts = [i for i in range(1, len(row)) if row[i].x0 - max(g.x1 for g in row[:i]) >= MIN_GAP * size]
    if not starts or len(row) - starts[-1] < MIN_GLYPHS:
        return None
    number = Box.around(row[starts[-1] :])
    return (
        number
        if MIN_WIDTH * size <= number.width <= MAX_WIDTH * size and number.height <= MAX_HEIGHT * size
        else None
    )
