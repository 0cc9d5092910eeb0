"""What reading order knows of a block, or of a group of blocks that is read as one."""

from enum import IntEnum, auto
from typing import NamedTuple

from ..gaps import columns_of, extent_of
from ..geometry import Box

ALIGNMENT = 6.0  # points between the tops of two tiles that begin at one height
OVERLAP_TOLERANCE = 2.0  # points. Detectors' boxes overlap a little, which must not close a gutter
# Beside a column this many times as wide, boxes are no column but the labels or numbers of its rows.
MAX_COLUMN_WIDTH_RATIO = 8.0


class Role(IntEnum):
    PROSE = auto()  # running text
    TEXT = auto()  # a few words, or lines such as an address's
    HEADING = auto()
    PICTURE = auto()
    CAPTION = auto()
    TABLE = auto()
    PANEL = auto()


class Tile(NamedTuple):
    box: Box
    positions: tuple[int, ...]  # of its blocks among those given, in reading order
    role: Role

    def begins_level_with(self, other: "Tile") -> bool:
        return abs(self.box.y0 - other.box.y0) <= ALIGNMENT


def true_columns(tiles: list[Tile]) -> list[list[Tile]]:
    columns = columns_of(tiles, -OVERLAP_TOLERANCE)
    widest = max(extent_of(column).width for column in columns)
    return [column for column in columns if extent_of(column).width * MAX_COLUMN_WIDTH_RATIO >= widest]
