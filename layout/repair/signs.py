"""The signs of damage that a block can show."""

from enum import Enum

from ..text import patterns
from ..text.words import Word

# In type sizes.
MAX_SPACE = 0.55
MIN_CELL_GAP = 1.2


class Sign(Enum):
    """Each value completes a message about the block at its place."""

    CUT_LINES = "has lines that go on in another block"
    ACROSS_GUTTER = "is read across a gap between columns"
    OVERLAP = "overlaps another block"
    RUNNING_CELLS = "cuts sentences into cells"
    FUSED_CELLS = "has cells that hold several values"
    SPARSE = "is mostly empty, and may be a form or several tables"
    TWO_TABLES = "may be two tables side by side"
    STRAY_CELLS = "has cells that may belong to the row or the column beside them"
    MIXED_ROWS = "has rows that do not fit its columns"

    @property
    def may_be_table(self) -> bool:
        return self not in (Sign.CUT_LINES, Sign.OVERLAP)


def are_spaced(left: Word, right: Word) -> bool:
    """Whether they are neighbours in a sentence."""
    is_near = abs(right.box.x0 - left.box.x1) <= MAX_SPACE * left.size
    return is_near and bool(patterns.LETTERS.search(left.text + " " + right.text)) and left.is_horizontal
