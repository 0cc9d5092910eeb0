"""What a document is made of. Blocks hold typed spans and cells, never Markdown."""

from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, Field, PlainSerializer, computed_field

from ...layout.geometry import Box
from ...layout.regions import Kind
from ..output import IMAGE_PATH

Source = Literal["text_layer", "model"]
MIN_CONFIDENCE = 0.975
NOTE_NAME = r"^[a-zA-Z0-9-]+$"


class Style(StrEnum):
    BOLD = "bold"
    ITALIC = "italic"
    STRIKE = "strike"
    CODE = "code"
    MATH = "math"  # the span's text is LaTeX
    SUPERSCRIPT = "superscript"
    SUBSCRIPT = "subscript"


class Span(BaseModel, frozen=True):
    text: str
    styles: tuple[Style, ...] = ()
    link: str | None = None
    note: str | None = Field(default=None, pattern=NOTE_NAME)  # of the footnote whose marker this is

    def with_text(self, text: str) -> "Span":
        return self.model_copy(update={"text": text})

    saying = with_text  # the name under which it was released

    def without(self, *styles: Style) -> "Span":
        return self.model_copy(update={"styles": tuple(s for s in self.styles if s not in styles)})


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
    locations: list[Location] = Field(min_length=1)
    spans: list[Span] = []
    cells: list[Cell] = []  # of a table
    level: int | None = None  # of a heading or list item, from 1
    label: str | None = None  # as printed: a list item's "(a)", a formula's "(3)", a footnote's "*"
    note: str | None = Field(default=None, pattern=NOTE_NAME)  # a footnote's name, if its marker was found
    language: str | None = None  # of code
    image: str | None = Field(default=None, pattern=IMAGE_PATH)  # relative to the Markdown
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
    def parts(self) -> "list[Block | Cell]":
        """Whatever in it has spans."""
        return [self, *self.cells]

    @property
    def is_latex(self) -> bool:
        return self.kind is Kind.FORMULA and [span.styles for span in self.spans] == [(Style.MATH,)]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def is_doubtful(self) -> bool:
        """Whether a person should compare it with the page."""
        if self.kind is Kind.FIGURE:
            return not self.confidence  # it stands in for text
        return self.confidence < MIN_CONFIDENCE and not self.kind.is_furniture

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
    label: str | None = None  # the page's printed number, where the file declares one
    status: Literal["read", "blank", "unread"] = "read"
    coverage: float = Field(default=0, ge=0, le=1)  # the share of the page's writing that blocks hold
    warnings: list[str] = []
