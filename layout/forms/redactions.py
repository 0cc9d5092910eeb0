"""Black bars that stand for text. A chart's bars, a legend's swatch and a page's trim are black too."""

from ..geometry import Box
from ..text import patterns
from ..text.words import Word, box_of
from .rows import Rows
from .shapes import ALIGNMENT, Shapes, is_line
from .signs import REDACTED, Sign

MIN_CHART_BARS = 3
# In type sizes.
MIN_HEIGHT = 0.5
MIN_CELL_HEIGHT = 0.8  # with no word close by; a lower bar may be part of a QR code
MAX_LINE_HEIGHT = 2.0
MIN_WIDTH = 0.9
MIN_OPENING_WIDTH = 2.5  # with no word before it; a shorter bar is a bullet or a swatch
MIN_LONE_WIDTH = 6.0  # with no word beside it
MAX_WORD_GAP = 1.0
MAX_TEXT_DISTANCE = 2.0  # above or below a bar that has no word beside it
MAX_OVERHANG = 3.0  # of such a bar, beyond the page's text


def find_redactions(bars: list[Box], covered: list[Word], shapes: Shapes, rows: Rows) -> list[Sign]:
    """`bars` are solid black, and `covered` are the words that they hide."""
    found = []
    for bar in bars:
        if any(bar.contains_centre(word.box) for word in covered) or _replaces_text(bar, bars, shapes, rows):
            found.append(bar)
    # The lines of a passage that is blacked out lead from one to the next.
    for bar in bars:
        reach = bar.grown(rows.usual_size)
        if bar not in found and any(reach.touches(other) for other in found) and _is_line_high(bar, rows):
            found.append(bar)
    return [Sign(REDACTED, _first_line(bar, rows)) for bar in found]


def _is_line_high(bar: Box, rows: Rows) -> bool:
    return MIN_HEIGHT <= bar.height / rows.usual_size <= MAX_LINE_HEIGHT


def _first_line(bar: Box, rows: Rows) -> Box:
    """A block of several lines reads where it begins."""
    if rows.beside(bar).within(MAX_WORD_GAP).nearest:
        return bar
    return bar._replace(y1=min(bar.y1, bar.y0 + MAX_LINE_HEIGHT * rows.usual_size))


def _replaces_text(bar: Box, bars: list[Box], shapes: Shapes, rows: Rows) -> bool:
    beside = rows.beside(bar)
    near = beside.within(MAX_WORD_GAP)
    if not beside.nearest or (not near.nearest and bar.height > MAX_LINE_HEIGHT * rows.usual_size):
        return _replaces_lines(bar, shapes, rows)
    size = beside.nearest.word.size
    min_width = MIN_WIDTH if near.left else MIN_OPENING_WIDTH
    min_height = MIN_HEIGHT if near.nearest else MIN_CELL_HEIGHT
    if not min_height * size <= bar.height <= MAX_LINE_HEIGHT * size or bar.width < min_width * size:
        return False
    if beside.left and beside.left.word.text.endswith(patterns.PROMPT_ENDS):
        return True
    if near.right and not patterns.NUMBER.fullmatch(near.right.word.text):
        return True
    starts_alike = sum(abs(other.x0 - bar.x0) <= ALIGNMENT for other in bars) >= MIN_CHART_BARS
    return not _stands_on_an_axis(bar, shapes) and not (starts_alike and near.nearest)


def _replaces_lines(bar: Box, shapes: Shapes, rows: Rows) -> bool:
    """Whether it lies within the text's margins, between two lines of ordinary type."""
    size = rows.usual_size
    if not rows.words or bar.width < max(MIN_LONE_WIDTH * size, bar.height) or bar.height < MIN_HEIGHT * size:
        return False
    text = box_of(rows.words).grown(MAX_OVERHANG * size)
    reach = MAX_TEXT_DISTANCE * size
    above = rows.index.meeting(bar._replace(y0=bar.y0 - reach, y1=bar.y0))
    below = rows.index.meeting(bar._replace(y0=bar.y1, y1=bar.y1 + reach))
    is_in_text = (
        text.x0 <= bar.x0 and bar.x1 <= text.x1 and any(abs(word.size - size) < 1 for word in above + below)
    )
    return is_in_text and not _stands_on_an_axis(bar, shapes)


def _stands_on_an_axis(bar: Box, shapes: Shapes) -> bool:
    edges = (bar._replace(x1=bar.x0).grown(0.5), bar._replace(y0=bar.y1).grown(0.5))
    left, bottom = (
        [shape.box for shape in shapes.index.meeting(edge) if is_line(shape.box)] for edge in edges
    )
    return any(axis.height > 2 * bar.height for axis in left) or (
        bar.height > bar.width and any(axis.width > 2 * bar.width for axis in bottom)
    )
