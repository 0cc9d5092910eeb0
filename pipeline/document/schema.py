"""What a document is made of. Blocks hold typed spans and cells, never Markdown."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, Field, computed_field

from ...layout.geometry import Box
from ...layout.regions import Kind
from ...layout.text.glyphs import Style
from .boxes import RoundedBox
from .doubts import Doubt
from .findings import Finding
from .form_fields import FormField
from .image_paths import IMAGE_PATH
from .lines import TextLine

Source = Literal["text_layer", "model"]  # the file's own text, or read from pixels
MIN_CONFIDENCE = 0.975
NOTE_NAME = r"^[a-zA-Z0-9-]+$"
PSEUDOCODE = "pseudocode"  # the language of an algorithm
INDENT = "\u2003"  # an em space, for each level of an algorithm's indentation


class BlockState(StrEnum):
    """How far a block was read. How sure that reading is, its confidence tells."""

    READ = "read"
    NEEDS_STRUCTURE = "needs_structure"  # a table or a formula of which only the words are known
    GARBLED = "garbled"  # its font gives some of its letters no meaning, or perhaps the wrong one
    UNREAD = "unread"  # its picture stands in for its text


class Span(BaseModel, frozen=True):
    text: str
    styles: tuple[Style, ...] = ()
    link: str | None = None
    note: str | None = Field(default=None, pattern=NOTE_NAME)  # of the footnote whose marker this is

    def with_text(self, text: str) -> "Span":
        return self if text == self.text else self.model_copy(update={"text": text})

    saying = with_text  # the name under which it was released

    def without(self, *styles: Style) -> "Span":
        return self.model_copy(update={"styles": tuple(s for s in self.styles if s not in styles)})


def plain_text(spans: list[Span]) -> str:
    return spans[0].text if len(spans) == 1 else "".join([span.text for span in spans])


class Location(BaseModel, frozen=True):
    """`page` counts from 1 in the original file. `bbox` is in points on the page as displayed."""

    page: int
    bbox: RoundedBox


class CellPicture(BaseModel):
    bbox: RoundedBox
    image: str | None = Field(default=None, pattern=IMAGE_PATH)  # relative to the Markdown


class Cell(BaseModel):
    row: int
    column: int
    row_span: int = 1
    column_span: int = 1
    header: bool = False
    spans: list[Span] = []
    pictures: list[CellPicture] | None = None
    locations: list[Location] | None = None  # two if a page ends in it; none if its grid has no geometry
    is_corrected: Literal[True] | None = None  # by a person

    @property
    def text(self) -> str:
        """The content without styles."""
        return plain_text(self.spans)


class Block(BaseModel):
    kind: Kind
    source: Source
    reader: str | None = None  # finer than `source`: "pdf", "ocr" or "vlm"
    state: BlockState = BlockState.READ
    confidence: float = Field(ge=0, le=1)
    locations: list[Location] = Field(min_length=1)
    spans: list[Span] = []
    cells: list[Cell] = []  # of a table
    # Of a table that was joined over pages: for each location, its first row and the row after its last.
    location_rows: list[tuple[int, int]] | None = None
    level: int | None = None  # of a heading or list item, from 1
    label: str | None = None  # as printed: a list item's "(a)", a formula's "(3)", a footnote's "*"
    note: str | None = Field(default=None, pattern=NOTE_NAME)  # a footnote's name, if its marker was found
    language: str | None = None  # of code
    image: str | None = Field(default=None, pattern=IMAGE_PATH)  # relative to the Markdown
    lettering: list[str] = []  # of a figure: its words as lines to read, with each value beside its label
    caption_of: int | None = None  # of a caption: the index of its table, figure or code among the blocks
    font_size: float | None = None  # in points; known only from a text layer
    writing_mode: Literal["vertical"] | None = None  # of Chinese or Japanese whose lines run downwards
    is_continuation: bool | None = None  # the VLM saw it go on from the paragraph or formula before
    doubts: list[Doubt] | None = None  # of a doubtful block: the words that make it so, where they are known
    is_corrected: Literal[True] | None = None  # a person changed its text, or a cell's
    is_checked: Literal[True] | None = None  # a person settled every finding about it

    @computed_field  # type: ignore[prop-decorator]
    @property
    def text(self) -> str:
        """The content without styles. A table has a line for each row, and tabs between its cells."""
        rows: dict[int, list[str]] = {}
        for cell in self.cells:
            rows.setdefault(cell.row, []).append(cell.text.replace("\n", " "))
        return "\n".join(map("\t".join, rows.values())) if rows else plain_text(self.spans)

    @property
    def parts(self) -> "list[Block | Cell]":
        """Whatever in it has spans."""
        return [self, *self.cells]

    @property
    def cell_pictures(self) -> list[CellPicture]:
        return [picture for cell in self.cells for picture in cell.pictures or ()]

    @property
    def has_pictures(self) -> bool:
        return self.kind is Kind.FIGURE or bool(self.cell_pictures)

    @property
    def image_paths(self) -> list[str]:
        """Of its own picture, and of those in its cells."""
        paths = [self.image, *(picture.image for picture in self.cell_pictures)]
        return [path for path in paths if path]

    @property
    def is_latex(self) -> bool:
        return self.kind is Kind.FORMULA and [span.styles for span in self.spans] == [(Style.MATH,)]

    @property
    def is_algorithm(self) -> bool:
        """Whether it is code whose lines have styles and mathematics."""
        return self.kind is Kind.CODE and self.language == PSEUDOCODE and self.reader in ("pdf", "ocr", "vlm")

    @property
    def needs_structure(self) -> bool:
        """Whether it is a table or a formula of which only the words are known. It may be garbled too."""
        is_structured = self.kind in (Kind.TABLE, Kind.FORMULA)
        has_words = self.source == "text_layer" or self.reader == "ocr"
        return is_structured and has_words and not self.cells and not self.is_latex

    @property
    def is_garbled(self) -> bool:
        """Furniture does not count, since it stays out of the Markdown."""
        return self.state is BlockState.GARBLED and not self.kind.is_furniture

    @computed_field  # type: ignore[prop-decorator]
    @property
    def is_doubtful(self) -> bool:
        """Whether a person should compare it with the page."""
        if self.is_checked:
            return False
        if self.kind is Kind.FIGURE:
            return self.state is BlockState.UNREAD
        return self.confidence < MIN_CONFIDENCE and not self.kind.is_furniture

    @property
    def is_placed(self) -> bool:
        """False for a block of a flowing format, which has no geometry."""
        return any(self.bbox)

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
    warnings: list[str] = []  # the messages of the findings
    findings: list[Finding] = []
    fields: list[FormField] | None = None  # of a form
    lines: list[TextLine] | None = None  # with `word_boxes`, in reading order

    def add_finding(self, finding: Finding) -> None:
        self.findings = [*self.findings, finding]
        self.warnings = [*self.warnings, finding.message]

    @property
    def needs_review(self) -> bool:
        return self.status == "unread" or any(finding.needs_review for finding in self.findings)

    @property
    def is_final(self) -> bool:
        """Whether another try, perhaps under higher limits, could read no more."""
        return self.status != "unread" and not any(finding.code.is_retryable for finding in self.findings)
