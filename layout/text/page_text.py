"""What a reader knows of a page before any layout. It is plain data, and holds nothing of a PDF library's."""

from dataclasses import dataclass, field
from typing import Literal

from ..drawings import Drawing
from ..geometry import Box
from ..regions import Region
from .marginalia import Marginalia
from .words import Word


@dataclass(frozen=True)
class Tags:
    """What a tagged file declares of a page."""

    headings: list[Region] = field(default_factory=list)
    lines: list[Box] = field(default_factory=list)  # all the tagged text, in the order of the file's tree


@dataclass(frozen=True)
class Widget:
    """An interactive field of a form."""

    kind: Literal["text", "choice", "tick", "radio"]
    box: Box
    key: str  # the file's own name for it
    tooltip: str
    value: str | None = None
    is_ticked: bool | None = None
    is_withheld: bool = False  # its value is a password, or does not show, and is not kept here
    label: list[Word] = field(default_factory=list)  # the printed words before or above it


@dataclass(frozen=True)
class PageText:
    """All boxes are in points on the upright page."""

    box: Box
    words: list[Word]  # of the body
    marginalia: list[Marginalia] = field(default_factory=list)
    hidden: list[Word] = field(default_factory=list)  # not drawn, covered, or in the background's colour
    blacked_out: list[Word] = field(default_factory=list)  # under a black bar; never to be given out
    entries: list[Box] = field(default_factory=list)  # where the file says that a form was filled in
    empty_fields: list[Box] = field(default_factory=list)  # and where it was not
    widgets: list[Widget] = field(default_factory=list)
    drawings: list[Drawing] = field(default_factory=list)
    bitmaps: list[Box] = field(default_factory=list)
    tags: Tags = field(default_factory=Tags)
    has_text_off_page: bool = False
    tiers: list[list[Word]] = field(default_factory=list)  # the body's vertical text, from the top
    ruby: list[Word] = field(default_factory=list)

    @property
    def visible(self) -> list[Word]:
        groups = [*self.tiers, self.ruby, *(group for _, group in self.marginalia)]
        return self.words + [word for group in groups for word in group]
