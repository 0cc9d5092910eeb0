"""What a layout detector finds."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from .geometry import Box


class Kind(StrEnum):
    TITLE = "title"
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    LIST_ITEM = "list_item"
    TABLE = "table"
    FORMULA = "formula"
    CODE = "code"
    FIGURE = "figure"
    CAPTION = "caption"
    FOOTNOTE = "footnote"
    PAGE_HEADER = "page_header"
    PAGE_FOOTER = "page_footer"
    PAGE_MARGIN = "page_margin"  # line numbers, or a stamp up the side
    WATERMARK = "watermark"

    @property
    def is_heading(self) -> bool:
        return self in (Kind.TITLE, Kind.HEADING)

    @property
    def is_furniture(self) -> bool:
        return self in (Kind.PAGE_HEADER, Kind.PAGE_FOOTER, Kind.PAGE_MARGIN, Kind.WATERMARK)


class Extent(NamedTuple):
    """The slots of a grid that one cell covers."""

    rows: range
    columns: range


@dataclass(frozen=True)
class Grid:
    """The lines between a table's rows and between its columns, in page coordinates.

    Those of a detector are only hints, and the layout model's are `Deferred`.
    """

    ys: Sequence[float]
    xs: Sequence[float]
    spanning: tuple[Extent, ...] = ()  # the cells that cover more than one slot
    header_rows: int = 1
    angle: int = 0  # of a table on its side, whose lines are then those of the rotated page
    pictures: tuple[Box, ...] = ()  # in its cells

    def slot_of(self, box: Box) -> tuple[int, int]:
        x, y = box.centre
        return bisect(self.ys, y), bisect(self.xs, x)


@dataclass(frozen=True)
class Region:
    kind: Kind
    box: Box
    grid: Grid | None = None
    level: int | None = None  # of a heading, where the file's structure tags give it
