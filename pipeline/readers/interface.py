"""What the pipeline needs of a file format. A reader runs only in a page worker, and raises `ReadError`."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple, Protocol, runtime_checkable

from PIL.Image import Image

from ...layout.detectors.choice import Detector
from ...layout.geometry import Box
from ...layout.pixels.raster import Raster
from ...layout.rotation import Rotation
from ...layout.text.page_text import PageText
from ..document.file_info import FileInfo
from ..document.findings import Finding
from ..document.overlay import Overlay
from ..document.schema import Block


class VlmNeed(Enum):
    """How much of a page the VLM will read, as far as a quick look tells."""

    NOTHING = auto()
    PERHAPS_PART = auto()  # it has mathematics, or a picture that may hold text
    WHOLE = auto()


class Comment(NamedTuple):
    """Text that is attached to a place on the page, and not printed there."""

    box: Box
    text: str


@dataclass(frozen=True)
class SourcePage:
    """A page with geometry, rotated so that its own text is upright."""

    rotation: Rotation
    render: Callable[[], Raster]  # called at most once, and only if the pixels are needed
    text: PageText | None = None  # None if the format has no text layer
    detector: Detector | None = None  # a layout model for this page
    label: str | None = None  # its printed number
    is_bare: bool = False  # `text` has the words alone: no drawings, and hidden words were not sought
    comments: list[Comment] = field(default_factory=list)
    findings: Callable[[], list[Finding]] = list  # called last, since damage shows only as the page is drawn


@dataclass(frozen=True)
class FlowingPage:
    """A slide, a sheet, a chapter or a whole file. Its blocks need no layout, so their boxes may be zeros."""

    blocks: list[Block]
    images: dict[str, bytes] = field(default_factory=dict)  # by `Block.image`
    findings: list[Finding] = field(default_factory=list)
    label: str | None = None


@runtime_checkable
class PagedReader(Protocol):
    """For formats that place glyphs or pixels on pages. Pages count from 1."""

    def describe(self) -> FileInfo: ...

    def open_page(self, number: int) -> SourcePage: ...

    def open_bare_page(self, number: int) -> SourcePage:
        """The cheapest way to the page, after `open_page` has hung, crashed or run out of memory."""

    def forecast(self, number: int) -> VlmNeed: ...

    def picture(self, number: int, longest_side: int) -> Image:
        """The page as displayed, at so many pixels or fewer."""

    def excerpt(self, numbers: list[int]) -> bytes:
        """A PDF of those pages."""

    def searchable(self, overlay: Overlay) -> bytes:
        """A PDF of the whole file, with the text and the bookmarks that it lacks."""


class FlowingReader(Protocol):
    """For formats that state their own structure, and so give blocks directly."""

    def describe(self) -> FileInfo: ...

    def read_page(self, number: int) -> FlowingPage: ...


Reader = PagedReader | FlowingReader
