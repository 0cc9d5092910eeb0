"""What a layout detector finds."""

from dataclasses import dataclass
from enum import StrEnum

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
    def is_furniture(self) -> bool:
        return self in (Kind.PAGE_HEADER, Kind.PAGE_FOOTER, Kind.PAGE_MARGIN, Kind.WATERMARK)


@dataclass(frozen=True)
class Grid:
    """The lines between a table's rows and between its columns, in page coordinates."""

    ys: list[float]
    xs: list[float]


@dataclass(frozen=True)
class Region:
    kind: Kind
    box: Box
    grid: Grid | None = None
    level: int | None = None  # of a heading, where the file's structure tags give it
