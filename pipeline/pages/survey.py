"""What a page worker reports of a file and of a page."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from PIL import Image, ImageStat

from ...layout.geometry import Box
from ...layout.ink import Ink, find_ink
from ...layout.regions import Kind
from ...layout.turn import Turn
from ..schema import Block, Page

Mode = Literal["auto", "vlm", "text"]


class UnreadableError(Exception):
    """A file or a page cannot be read. The message gives cause and remedy, but not the file's name."""


class Bookmark(NamedTuple):
    level: int  # from 1
    title: str
    page: int | None  # from 1


class Description(NamedTuple):
    """What a file says of itself."""

    page_count: int
    title: str | None = None
    bookmarks: tuple[Bookmark, ...] = ()


class Passage(NamedTuple):
    box: Box
    text: str


@dataclass(frozen=True)
class Raster:
    image: Image.Image
    pixels_per_point: float

    def crop(self, box: Box) -> Image.Image:
        return self.image.crop(self._in_pixels(box))

    def only(self, boxes: list[Box]) -> Image.Image:
        """The page with bare paper everywhere else."""
        image = Image.new("RGB", self.image.size, tuple(ImageStat.Stat(self.image).median))
        for box in boxes:
            image.paste(self.crop(box), self._in_pixels(box))
        return image

    def _in_pixels(self, box: Box) -> tuple[int, int, int, int]:
        """At least one pixel of the page, whatever the box."""
        x0, y0, x1, y1 = (round(edge) for edge in box.scaled(self.pixels_per_point))
        width, height = self.image.size
        x0, y0 = min(max(x0, 0), width - 1), min(max(y0, 0), height - 1)
        return x0, y0, min(max(x1, x0 + 1), width), min(max(y1, y0 + 1), height)

    def ink(self) -> Ink:
        return find_ink(self.image, self.pixels_per_point)


@dataclass
class Survey:
    """Until the passes have run, the page's size and all boxes are those of the upright sheet."""

    page: Page
    turn: Turn
    layer_text: str = ""  # every visible word of a text layer that `blocks` come from
    unread_characters: int = 0  # seen in the ink, and missing from that layer
    blocks: list[Block] = field(default_factory=list)  # from the text layer, in reading order
    raster: Raster | None = None  # if there is anything to look at or to cut out
    ink: Ink | None = None  # if the model is to look
    read_whole: bool = False  # the model reads the whole page, and there are no `blocks`
    passages: list[Passage] = field(default_factory=list)  # the text layer, as a draft for that reading
    trust_passages: bool = False  # whether the model's disagreeing with them deserves a warning

    @property
    def box(self) -> Box:
        return self.turn.upright

    def warn(self, message: str, box: Box | None = None) -> None:
        """`box` takes the place of the message's `{}`."""
        self.page.warnings.append(message.replace("{}", str(self.turn.back(box)), 1) if box else message)

    @classmethod
    def begin(cls, number: int, turn: Turn) -> "Survey":
        return cls(Page(number=number, width=turn.upright.width, height=turn.upright.height), turn)


def needs_eyes(block: Block) -> bool:
    """Whether the text layer gave only the block's words, and not its structure."""
    has_structure = block.kind not in (Kind.FORMULA, Kind.TABLE) or bool(block.cells) or block.is_latex
    return block.source == "text_layer" and not has_structure


def survey_pixels(survey: Survey, raster: Raster, ink: Ink, mode: Mode) -> Survey:
    """The survey of a page that only its pixels can tell about."""
    if ink.extent is None:
        survey.page.status = "blank"
    elif mode == "text":
        survey.page.status = "unread"
        survey.warn("this page has no usable text layer; read it with --mode auto")
    else:
        survey.raster, survey.ink, survey.read_whole = raster, ink, True
    return survey
