"""What a page worker reports of a page: its route, its blocks so far, and what is left for the VLM."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from ...layout.geometry import Box
from ...layout.pixels.ink import Ink
from ...layout.pixels.raster import Raster
from ...layout.repair.damage import LayoutDoubt
from ...layout.rotation import Rotation
from ..builders.math.failed_runs import FailedRun
from ..document.boxes import rounded
from ..document.findings import Finding, FindingCode
from ..document.places import moved
from ..document.schema import Block, Page
from ..readers.interface import Comment
from .evidence import find_ink
from .route import Route
from .scan import FormulaLine


class Reason(Enum):
    """Why the text layer or the OCR is not enough for a region."""

    STRUCTURE = auto()  # a display formula that failed its check, or a table without a grid
    INLINE = auto()  # an inline formula that failed its check, or a scan's line that holds one
    GARBLED = auto()
    PICTURED = auto()  # text in a bitmap, or drawn as outlines
    DOUBTED = auto()  # prose that line OCR is far from sure of
    LAYOUT = auto()  # a block whose rows and columns show damage


class PendingRegion(NamedTuple):
    reason: Reason
    box: Box
    characters: int = 0  # of pictured text, as estimated from its ink


class VlmWork(NamedTuple):
    """What the VLM is to read on a page."""

    ink: Ink
    regions: tuple[PendingRegion, ...] = ()  # none if it reads the whole page
    witness: tuple[Block, ...] = ()  # a second reading of the whole page: its draft, and its check
    has_ocr_witness: bool = False  # which, unlike a text layer, has seen all that the page shows
    other_rotations: tuple[float, ...] = ()  # degrees clockwise, to try if the page does not read as it is


@dataclass(frozen=True)
class PageAnalysis:
    """Until the passes have run, the page's size and its blocks' boxes are those of the upright page."""

    page: Page
    rotation: Rotation
    route: Route
    blocks: list[Block] = field(default_factory=list)  # from the file's own text, in reading order
    layer_text: str = ""  # every visible word that those blocks should hold
    pictured: tuple[PendingRegion, ...] = ()  # text that the page shows and its layer lacks
    layout_doubts: tuple[LayoutDoubt, ...] = ()
    failed_runs: tuple[FailedRun, ...] = ()  # inline formulas that failed their check
    failed_displays: tuple[FailedRun, ...] = ()  # their blocks hold only their words
    formula_lines: tuple[FormulaLine, ...] = ()  # of a scan
    raster: Raster | None = None  # if the VLM has anything to read
    images: dict[str, bytes] = field(default_factory=dict)  # the file's own, or the figures that were cut out
    vlm_work: VlmWork | None = None
    comments: tuple[Comment, ...] = ()  # their boxes are on the page as displayed

    @classmethod
    def unread(cls, number: int, finding: Finding) -> "PageAnalysis":
        page = Page(number=number, width=0, height=0, status="unread")
        page.add_finding(finding)
        return cls(page, Rotation(0, 0), Route.UNREAD)

    @property
    def box(self) -> Box:
        return self.rotation.upright

    def report(self, code: FindingCode, message: str, box: Box | None = None) -> None:
        """Add a finding. `box` is on the upright page, and takes the place of the message's `{}`."""
        self.page.add_finding(Finding.of(code, message, box and self.rotation.invert(box)))

    def report_unread_line(self, box: Box) -> None:
        self.report(FindingCode.TEXT_UNREAD, "what looks like text at {} was not read", box)

    def has_finding_at(self, box: Box) -> bool:
        """One that asks for review."""
        findings = [finding for finding in self.page.findings if finding.needs_review]
        if box == self.box and findings:
            return True
        displayed = rounded(self.rotation.invert(box))
        return any(finding.bbox == displayed for finding in findings)

    def rotated(self, clockwise: float) -> "PageAnalysis":
        """For a page that the VLM reads whole."""
        if not clockwise or not self.raster or not self.vlm_work:
            return self
        rotation = self.rotation.further(clockwise)
        raster = self.raster.turned(clockwise)
        witness = tuple(
            moved(block, lambda box: rotation.apply(self.rotation.invert(box)))
            for block in self.vlm_work.witness
        )
        work = self.vlm_work._replace(ink=find_ink(raster), witness=witness)
        size = {"width": rotation.upright.width, "height": rotation.upright.height}
        page = self.page.model_copy(update=size, deep=True)
        return replace(self, page=page, rotation=rotation, raster=raster, vlm_work=work)
