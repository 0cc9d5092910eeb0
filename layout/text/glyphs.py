"""A glyph with its place and its style, and a line of them as a reader found it."""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from ..geometry import Box

UNKNOWN = "\ufffd"  # the text of a glyph whose meaning is not known
TICKED = "☒"
UNTICKED = "☐"

# In type sizes. A font's own box can be three times as tall as its letters, so glyphs take theirs from these.
ASCENT = 0.75
DESCENT = 0.2
AXIS_HEIGHT = 0.25  # above the baseline: the level of a minus sign and of a fraction's bar
MAX_SLANT = 8  # degrees off the horizontal, for a line to be horizontal


class Style(StrEnum):
    BOLD = "bold"
    ITALIC = "italic"
    STRIKE = "strike"
    CODE = "code"
    MATH = "math"  # the span's text is LaTeX
    SUPERSCRIPT = "superscript"
    SUBSCRIPT = "subscript"


class Alphabet(Enum):
    TEXT = auto()
    MATH = auto()
    CALLIGRAPHIC = auto()  # a mathematical font whose capitals are; likewise the next two
    BLACKBOARD = auto()
    FRAKTUR = auto()
    # A big operator, a radical, a grown delimiter, a wide accent or a lying brace. The reader has joined its
    # pieces, and its box is as high as its ink. A tall one is centred on the axis over its baseline.
    EXTENSION = auto()


@dataclass(slots=True)
class Glyph:
    text: str
    box: Box
    size: float
    baseline: float  # its y; its x if it is not horizontal
    styles: tuple[Style, ...] = ()
    alphabet: Alphabet = Alphabet.TEXT
    colour: int | None = 0  # 0xRRGGBB; none if the glyph is a window on a gradient or a picture
    opacity: float = 1.0
    font: str = ""
    link: str | None = None
    bar: Box | None = None  # of the fraction or root that it stands in
    confidence: float | None = None  # the OCR's; None for a file's own text
    rulings: tuple[
        Box, ...
    ] = ()  # all that run close over or under it, for a formula's parser to choose from

    @property
    def is_space(self) -> bool:
        return self.text.isspace()


def count_styled(glyphs: list[Glyph], style: Style) -> int:
    return len([glyph for glyph in glyphs if style in glyph.styles])


@dataclass(frozen=True)
class Line:
    glyphs: list[Glyph]
    paragraph: int
    angle: int  # degrees counter-clockwise, from 0 to 359; 0 if it is near that
