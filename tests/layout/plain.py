"""Words and drawings built as plain data, with no PDF behind them."""

from itertools import count

from pagelift.layout.drawings import Drawing, Segment, Shape
from pagelift.layout.geometry import Box
from pagelift.layout.text.glyphs import ASCENT, DESCENT, Glyph
from pagelift.layout.text.words import Word

PAGE = Box(0, 0, 600, 800)
_line_numbers = count()


def glyphs(text, x, baseline, size=10.0, **fields):
    """Each is half as wide as its size."""
    top = baseline - ASCENT * size
    bottom = baseline + DESCENT * size
    width = size / 2
    return [
        Glyph(
            character, Box(x + index * width, top, x + (index + 1) * width, bottom), size, baseline, **fields
        )
        for index, character in enumerate(text)
    ]


def words(text, x, baseline, size=10.0, line=None, **fields):
    """One line of a reader's, or more of the one numbered `line`."""
    line = next(_line_numbers) if line is None else line
    built = []
    for part in text.split():
        built.append(Word(glyphs(part, x, baseline, size, **fields), paragraph=0, line=line))
        x = built[-1].box.x1 + size / 2
    return built


def stroke(x0, y0, x1, y1, shape=Shape.LINE):
    box = Box(x0, y0, x1, y1)
    return Drawing(box, [Segment(shape, box)], is_stroked=True)
