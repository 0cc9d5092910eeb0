"""Whether a block's text is as long as its ink. A dropped line or an invented one shows in nothing else."""

from statistics import median

from ....layout.pixels.ink import Ink
from ....layout.text.glyphs import Style
from ....layout.text.writing_systems import UNSPACED
from ...document.schema import Block
from .confidence import PROSE

LATIN_WIDTH = 0.47  # of a letter or a space, in heights of its line. A Chinese character has 1.
MIN_LENGTH = 15  # in heights of a line; the ink of a shorter text cannot be measured
MIN_PEERS = 3
# How far a right reading may stray: from other blocks on its page, and from the usual widths alone.
TOLERANCE = 1.35
BLIND_TOLERANCE = 1.7
# The model moves values into a table's empty cells, and is sure of it.
MAX_EMPTY_SHARE = 0.1
SPARSE_TABLE_CONFIDENCE = 0.95


class InkFit:
    def __init__(self, blocks: list[Block], ink: Ink) -> None:
        self._ink = ink
        ratios = [ratio for block in blocks if (ratio := self._ratio(block))]
        has_peers = len(ratios) >= MIN_PEERS
        self._usual: float = median(ratios) if has_peers else 1
        self._tolerance = TOLERANCE if has_peers else BLIND_TOLERANCE

    def weighed(self, block: Block) -> Block:
        """With its confidence lowered by as much as it is too long or too short."""
        if _is_sparse(block):
            return block.model_copy(update={"confidence": min(block.confidence, SPARSE_TABLE_CONFIDENCE)})
        ratio = (self._ratio(block) or self._usual) / self._usual
        fit = min(ratio, 1 / ratio)
        if fit * self._tolerance >= 1:
            return block
        return block.model_copy(update={"confidence": round(block.confidence * (1 + fit) / 2, 3)})

    def _ratio(self, block: Block) -> float | None:
        if block.kind not in PROSE or not has_plain_text(block):
            return None
        ink = self._ink.part(block.bbox)
        seen = sum(line.box.clipped(block.bbox).width for line in ink.lines) / (ink.type_size or 1)
        length = text_length(block)
        return length / seen if seen and length and max(seen, length) >= MIN_LENGTH else None


def has_plain_text(block: Block) -> bool:
    return bool(block.spans) and not any(Style.MATH in span.styles for span in block.spans)


def text_length(block: Block) -> float:
    """In heights of a line."""
    wide = len(UNSPACED.findall(block.text))
    return wide + LATIN_WIDTH * (len(block.text) - wide)


def _is_sparse(block: Block) -> bool:
    values = [cell for cell in block.cells if cell.row and cell.column and not cell.header]
    return sum(not cell.spans for cell in values) > MAX_EMPTY_SHARE * len(values)
