"""What a document is made of. Blocks hold typed spans and cells, never Markdown."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, Field, PlainSerializer, computed_field

from ..layout.geometry import Box
from ..layout.regions import Kind

Source = Literal["text_layer", "model"]


class Style(StrEnum):
    BOLD = "bold"
    ITALIC = "italic"
    CODE = "code"
    MATH = "math"  # the span's text is LaTeX
    SUPERSCRIPT = "superscript"
    SUBSCRIPT = "subscript"


class Span(BaseModel, frozen=True):
    text: str
    styles: tuple[Style, ...] = ()

    def without(self, *styles: Style) -> "Span":
        return Span(text=self.text, styles=tuple(style for style in self.styles if style not in styles))


def plain_text(spans: list[Span]) -> str:
    return "".join(span.text for span in spans)


class Location(BaseModel, frozen=True):
    """`page` counts from 1 in the original file. `bbox` is in points on the page as displayed."""

    page: int
    bbox: Annotated[Box, PlainSerializer(lambda box: [round(edge, 2) for edge in box], list[float])]


class Cell(BaseModel):
    row: int
    column: int
    row_span: int = 1
    column_span: int = 1
    header: bool = False
    spans: list[Span] = []


class Block(BaseModel):
    kind: Kind
    source: Source
    confidence: float = Field(ge=0, le=1)
    locations: list[Location]
    spans: list[Span] = []
    cells: list[Cell] = []  # of a table
    level: int | None = None  # of a heading or list item, from 1
    label: str | None = None  # as printed: a list item's "(a)", a formula's "(3)"
    language: str | None = None  # of code
    image: str | None = None  # a path relative to the Markdown
    font_size: float | None = None  # in points; known only from a text layer

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        """The content without styles. A table has a line for each row, and tabs between its cells."""
        rows: dict[int, list[str]] = {}
        for cell in self.cells:
            rows.setdefault(cell.row, []).append(plain_text(cell.spans))
        return "\n".join(map("\t".join, rows.values())) if rows else plain_text(self.spans)

    @property
    def page(self) -> int:
        """Where the block begins."""
        return self.locations[0].page

    @property
    def bbox(self) -> Box:
        return self.locations[0].bbox


class Page(BaseModel):
    number: int
    width: float
    height: float
    status: Literal["read", "blank", "unread"] = "read"
    warnings: list[str] = []
