"""What reading order knows of a block, or of a group of blocks that is read as one."""

from enum import IntEnum, auto
from typing import NamedTuple

from ..geometry import Box
from ..regions import Kind

ALIGNMENT = 6.0  # points between the tops of two tiles that begin at one height


class Role(IntEnum):
    TEXT = auto()
    HEADING = auto()
    PICTURE = auto()
    CAPTION = auto()
    TABLE = auto()
    PANEL = auto()

    @classmethod
    def of(cls, kind: Kind) -> "Role":
        others = {Kind.FIGURE: cls.PICTURE, Kind.CAPTION: cls.CAPTION, Kind.TABLE: cls.TABLE}
        return cls.HEADING if kind.is_heading else others.get(kind, cls.TEXT)


class Tile(NamedTuple):
    box: Box
    positions: tuple[int, ...]  # of its blocks among those given, in reading order
    role: Role

    def begins_level_with(self, other: "Tile") -> bool:
        return abs(self.box.y0 - other.box.y0) <= ALIGNMENT
