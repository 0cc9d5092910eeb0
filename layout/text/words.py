"""The text layer, as words with their places."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter

from ..box_index import BoxIndex
from ..geometry import Box
from .glyphs import Alphabet, Glyph, Line
from .writing_systems import UNSPACED

SPACE_WIDTH = 0.15  # of the type size, at least
MIN_ROTATED_SHARE = 0.6  # of the characters, for their angle to prevail


@dataclass(slots=True, eq=False)
class Word:
    """It is measured when it is made, so it is replaced, and never changed."""

    glyphs: list[Glyph]
    paragraph: int  # the reader's own grouping
    line: int
    angle: int = 0  # degrees counter-clockwise
    space: Glyph | None = None  # that comes before it in its line
    label: "Word | None" = None  # of a form field's value: the word that it belongs beside
    line_middle: float | None = None  # the height of its line, if a formula may have set it far off that
    text: str = field(init=False)
    box: Box = field(init=False)
    size: float = field(init=False)
    has_math_font: bool = field(init=False)

    def __post_init__(self) -> None:
        glyphs = self.glyphs
        self.text = "".join([glyph.text for glyph in glyphs])
        self.box = Box.around([glyph.box for glyph in glyphs])
        self.size = max([glyph.size for glyph in glyphs])
        self.has_math_font = [glyph.alphabet for glyph in glyphs].count(Alphabet.TEXT) < len(glyphs)

    def numbered(self, paragraph: int, line: int) -> "Word":
        """A copy that need not be measured again."""
        word = object.__new__(Word)
        word.glyphs, word.text, word.box, word.size = self.glyphs, self.text, self.box, self.size
        word.angle, word.space, word.has_math_font = self.angle, self.space, self.has_math_font
        word.label, word.line_middle = self.label, self.line_middle
        word.paragraph, word.line = paragraph, line
        return word

    @property
    def box_in_line(self) -> Box:
        """A numerator's or a limit's is on the line that it belongs to."""
        return (
            self.box
            if self.line_middle is None
            else self.box._replace(y0=self.line_middle, y1=self.line_middle)
        )

    @property
    def is_horizontal(self) -> bool:
        return not self.angle


def box_of(words: list[Word]) -> Box:
    return words[0].box if len(words) == 1 else Box.around([word.box for word in words])


def index_of(words: Iterable[Word]) -> BoxIndex[Word]:
    return BoxIndex(words, attrgetter("box"))


def prevailing_angle(words: list[Word]) -> int:
    """0, 90, 180 or 270 degrees counter-clockwise. Chinese that is set in columns is upright already."""
    if not any(word.angle for word in words):
        return 0
    characters: Counter[int] = Counter()
    for word in words:
        is_in_columns = word.angle == 270 and UNSPACED.match(word.text)
        characters[0 if is_in_columns or word.angle % 90 else word.angle] += len(word.glyphs)
    needed = MIN_ROTATED_SHARE * characters.total()
    return next((angle for angle, count in characters.items() if count >= needed), 0)


def words_of(lines: list[Line]) -> list[Word]:
    return [word for number, line in enumerate(lines) for word in _words(line, number)]


def _words(line: Line, number: int) -> list[Word]:
    runs: list[tuple[Glyph | None, list[Glyph]]] = []  # the space before each word, and its glyphs
    space = None
    run: list[Glyph] = []
    for glyph in line.glyphs:
        if glyph.text.isspace():
            space = glyph
            run = []
        elif run and not _stand_apart(run[-1], glyph):
            run.append(glyph)
        else:
            run = [glyph]
            runs.append((space, run))
            space = None
    return [Word(glyphs, line.paragraph, number, line.angle, space) for space, glyphs in runs]


def _stand_apart(last: Glyph, glyph: Glyph) -> bool:
    """Whether a word ends without a space: at a change of colour, or at a gap after a mathematical sign.

    MuPDF puts no space after such a sign, and a word must be either shown or hidden as a whole.
    """
    if last.colour != glyph.colour or last.opacity != glyph.opacity:
        return True
    is_spaced = glyph.box.x0 - last.box.x1 > SPACE_WIDTH * last.size
    return is_spaced and unicodedata.category(last.text[0]) == "Sm"
