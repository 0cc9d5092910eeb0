"""From recognised lines to glyphs with places, sizes and confidences, as a PDF's text layer has them."""

from typing import NamedTuple

import numpy as np

from ....layout.geometry import Box
from ....layout.rotation import bounds_of
from ....layout.text.glyphs import ASCENT, DESCENT, MAX_SLANT, Glyph, Line, Style
from .measure import Measures
from .network import Floats
from .quads import direction_of, part_of, sides_of
from .type_sizes import snapped_sizes, weighted_median

MIN_BOLD_RATIO = 1.25  # of a line's strokes to the page's usual ones
BOLD_NOISE = 0.7  # added to that ratio for a line of one character, and less for more
MAX_LEADING = 1.9  # in type sizes, between the baselines of a paragraph
LOOK_BACK = 200  # lines among which the one above is sought


class MeasuredLine(NamedTuple):
    quad: Floats  # in points
    measures: Measures

    @property
    def size(self) -> float:
        return self.measures.size * float(sides_of(self.quad)[1])

    @property
    def stroke(self) -> float:
        return self.measures.stroke * float(sides_of(self.quad)[1])


def usual_size(lines: list[MeasuredLine]) -> float:
    return weighted_median(np.array([line.size for line in lines]), _lengths(lines))


def text_lines(lines: list[MeasuredLine]) -> list[Line]:
    """Paragraph by paragraph, each from its top."""
    lengths = _lengths(lines)
    sizes = snapped_sizes(np.array([line.size for line in lines]), lengths)
    strokes = np.array([line.stroke for line in lines])
    body_size = weighted_median(sizes, lengths)
    # Blur thickens small type as much as large, so a line is held against the body in both ways.
    expected = weighted_median(strokes, lengths) * np.maximum(1, sizes / body_size)
    is_bold = strokes >= (MIN_BOLD_RATIO + BOLD_NOISE / lengths) * expected
    found = [_line(*each) for each in zip(lines, sizes.tolist(), is_bold.tolist(), strict=True)]
    return _in_paragraphs(found)


def _lengths(lines: list[MeasuredLine]) -> Floats:
    return np.array([len(line.measures.characters) for line in lines], np.float32)


def _line(line: MeasuredLine, size: float, is_bold: bool) -> Line:
    quad = line.quad
    degrees = direction_of(quad)
    quarter = round(degrees / 90) * 90
    angle = (quarter if abs(degrees - quarter) <= MAX_SLANT else round(degrees)) % 360
    share = line.measures.baseline
    x, y = (quad[:2].mean(axis=0) * (1 - share) + quad[2:].mean(axis=0) * share).tolist()
    left, right = ((quad[0] + quad[3])[0].item() / 2, (quad[1] + quad[2])[0].item() / 2)
    glyphs = []
    for text, start, stop, confidence in line.measures.characters:
        if angle:
            box = bounds_of(part_of(quad, start, stop))
        else:
            x0 = left + start * (right - left)
            x1 = left + stop * (right - left)
            box = Box(x0, y - ASCENT * size, x1, y + DESCENT * size)
        styles = (Style.BOLD,) if is_bold else ()
        glyphs.append(Glyph(text, box, size, x if angle else y, styles, confidence=confidence))
    return Line(glyphs, paragraph=0, angle=angle)


def _in_paragraphs(lines: list[Line]) -> list[Line]:
    """A line goes on the paragraph of the line just above it, if that is of its size and has no other."""
    paragraphs: list[list[tuple[Box, Line]]] = []
    boxes = [Box.around(glyph.box for glyph in line.glyphs) for line in lines]
    for box, line in sorted(zip(boxes, lines, strict=True), key=lambda pair: (pair[0].y1, pair[0].x0)):
        above = (own for own in reversed(paragraphs[-LOOK_BACK:]) if _follows(*own[-1], box, line))
        if paragraph := next(above, None):
            paragraph.append((box, line))
        else:
            paragraphs.append([(box, line)])
    return [Line(line.glyphs, number, line.angle) for number, own in enumerate(paragraphs) for _, line in own]


def _follows(upper_box: Box, upper: Line, box: Box, line: Line) -> bool:
    size = line.glyphs[0].size
    if upper.angle or line.angle or upper.glyphs[0].size != size:
        return False
    return size / 2 < box.y1 - upper_box.y1 <= MAX_LEADING * size and box.clipped(upper_box).width > 0
