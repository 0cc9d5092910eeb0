"""What a page worker reports of a file and of a page."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import NamedTuple

from ...layout.geometry import Box
from ...layout.pixels.ink import Ink, InkText
from ...layout.pixels.orientation import find_rotations
from ...layout.pixels.raster import Raster
from ...layout.regions import Kind
from ...layout.rotation import Rotation
from ..document.schema import Block, Location, Page
from ..options import Mode

PASSWORD_HINT = " with --password"
TROUBLE = "the page reader"  # the subject of each warning about a crash, a deadline or the cap on memory


class UnreadableError(Exception):
    """A file or a page cannot be read. The message gives cause and remedy, but not the file's name."""


class Bookmark(NamedTuple):
    level: int  # from 1
    title: str
    page: int | None  # from 1


class FileInfo(NamedTuple):
    """What a file says of itself."""

    page_count: int
    title: str | None = None
    bookmarks: tuple[Bookmark, ...] = ()


class VlmNeed(Enum):
    """How much of a page the model will read, as far as a glance tells."""

    NOTHING = auto()
    PERHAPS_PART = auto()  # it has mathematics, or a picture that may hold text
    WHOLE = auto()


class Highlight(NamedTuple):
    """A box to draw on a page."""

    location: Location
    colour: tuple[int, int, int]
    label: str = ""


class Passage(NamedTuple):
    box: Box
    text: str


@dataclass
class PageAnalysis:
    """Until the passes have run, the page's size and all boxes are those of the upright sheet."""

    page: Page
    rotation: Rotation
    layer_text: str = ""  # every visible word of a text layer that `blocks` come from
    pictured: list[InkText] = field(default_factory=list)  # text in the ink that is missing from that layer
    blocks: list[Block] = field(default_factory=list)  # from the text layer, in reading order
    raster: Raster | None = None  # if there is anything to look at or to cut out
    ink: Ink | None = None  # if the model is to look
    read_whole: bool = False  # the model reads the whole page, and there are no `blocks`
    passages: list[Passage] = field(default_factory=list)  # the text layer, as a draft for that reading
    trust_passages: bool = False  # whether the model's disagreeing with them deserves a warning
    other_turns: list[float] = field(default_factory=list)  # to try, if the page does not read as it stands

    @property
    def box(self) -> Box:
        return self.rotation.upright

    def warn(self, message: str, box: Box | None = None) -> None:
        """`box` takes the place of the message's `{}`."""
        self.page.warnings.append(
            message.replace("{}", str(self.rotation.invert(box)), 1) if box else message
        )

    def has_warned_of(self, box: Box) -> bool:
        is_whole = box == self.box and bool(self.page.warnings)
        return is_whole or any(str(self.rotation.invert(box)) in warning for warning in self.page.warnings)

    def turned(self, clockwise: float) -> "PageAnalysis":
        """For a page that is read whole."""
        if not clockwise or not self.raster:
            return self
        rotation = self.rotation._replace(clockwise=(self.rotation.clockwise + clockwise) % 360)
        raster, sheet = self.raster.turned(clockwise), rotation.upright
        return replace(
            self,
            page=self.page.model_copy(update={"width": sheet.width, "height": sheet.height}, deep=True),
            rotation=rotation,
            raster=raster,
            ink=raster.ink(),
            passages=[
                Passage(rotation.apply(self.rotation.invert(box)), text) for box, text in self.passages
            ],
        )

    @classmethod
    def unread(cls, number: int, cause: str) -> "PageAnalysis":
        return cls(Page(number=number, width=0, height=0, status="unread", warnings=[cause]), Rotation(0, 0))

    @classmethod
    def begin(cls, number: int, rotation: Rotation) -> "PageAnalysis":
        return cls(
            Page(number=number, width=rotation.upright.width, height=rotation.upright.height), rotation
        )


def is_final(page: Page) -> bool:
    """Whether another try, perhaps under other limits, could give no more."""
    return page.status != "unread" and not any(TROUBLE in warning for warning in page.warnings)


def needs_structure(block: Block) -> bool:
    """Whether the text layer gave only the block's words, and not its structure."""
    has_structure = block.kind not in (Kind.FORMULA, Kind.TABLE) or bool(block.cells) or block.is_latex
    return block.source == "text_layer" and not has_structure


def is_garbled(block: Block) -> bool:
    """Whether the text layer gave the block letters that have no meaning, or may have the wrong one."""
    is_text = block.source == "text_layer" and block.kind not in (Kind.FIGURE, Kind.FORMULA)
    return is_text and block.confidence < 1 and not block.kind.is_furniture


def survey_pixels(analysis: PageAnalysis, raster: Raster, ink: Ink, mode: Mode) -> PageAnalysis:
    """The survey of a page that only its pixels can tell about."""
    if ink.extent is None:
        analysis.page.status = "blank"
    elif mode == "text":
        analysis.page.status = "unread"
        analysis.warn("this page has no usable text layer; read it with --mode auto")
    else:
        analysis.raster, analysis.ink, analysis.read_whole = raster, ink, True
        if not analysis.trust_passages:  # a sound layer has stood the page upright already
            likeliest, *others = find_rotations(ink)
            analysis = analysis.turned(likeliest)
            analysis.other_turns = [other - likeliest for other in others]
    return analysis
