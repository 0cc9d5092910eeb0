"""What the routes need of line OCR. Importing this loads neither OpenCV nor ONNX Runtime."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from ....layout.detectors.choice import Detector
from ....layout.geometry import Box
from ....layout.pixels.raster import Raster
from ....layout.rotation import Rotation
from ....layout.text.page_text import PageText

MIN_LEGIBLE_SHARE = 0.5


class OcrPage(NamedTuple):
    rotation: Rotation
    raster: Raster  # upright and straight
    text: PageText  # in points of the upright page, times `zoom`
    zoom: float
    detector: Detector  # the layout model, for `text`
    unread: list[Box]  # lines that were found and could not be read, in points of the upright page
    specks: list[Box]  # likewise, but too short to be surely text
    read_share: float  # of the length of all lines

    @property
    def is_legible(self) -> bool:
        return self.read_share >= MIN_LEGIBLE_SHARE

    def displayed(self, box: Box) -> Box:
        """Where a box of `text` lies on the page as displayed."""
        return self.rotation.invert(box.scaled(1 / self.zoom))


class Repair(NamedTuple):
    text: PageText
    suspect_fonts: set[str]  # those that the OCR did not confirm


class Ocr(Protocol):
    def read_page(self, raster: Raster, rotation: Rotation, is_straight: bool = False) -> OcrPage:
        """`rotation` is what was done to the page so far. A straight page is neither turned nor warped."""

    def repair(self, text: PageText, suspect_fonts: set[str], raster: Raster) -> Repair:
        """Read again the lines in which a font gives glyphs no meaning, or perhaps a wrong one."""


OcrLoader = Callable[[], Ocr | None]


def no_ocr() -> None:
    """The loader of a page worker that has none."""
