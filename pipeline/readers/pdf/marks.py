"""What is laid over letters and changes their meaning: links, strike-outs, fraction bars, a bold outline."""

import unicodedata
from operator import attrgetter

import pymupdf

from ....layout.box_index import BoxIndex, CentreIndex
from ....layout.drawings import Drawing
from ....layout.geometry import Box
from ....layout.text.glyphs import Alphabet, Glyph, Line, Style
from ...document.links import is_safe_link
from .glyph_ink import correct_by_ink
from .glyphs import encodable
from .operations import Operation

MAX_RULING_THICKNESS = 2.0  # points
SEARCH_HEIGHT = 16  # points, above and below a ruling
# The next are in type sizes. A rule that runs on past its letters belongs to a table or a chart.
MAX_OVERHANG = 0.8
STRIKE_HEIGHTS = 0.12, 0.5  # above the baseline
BAR_REACH = 1.25  # from a fraction's bar to the baseline of a letter above or below it
MAX_BAR_LENGTH = 15
MAX_RULINGS_NOTED = 8  # by one glyph
MAX_UNDERSCORE_LENGTH = 0.7
MAX_UNDERSCORE_SHIFT = 0.06  # off the baseline; an underline is lower

_GlyphIndex = CentreIndex[Glyph]


def apply_marks(
    lines: list[Line], page: pymupdf.Page, drawings: list[Drawing], operations: list[Operation]
) -> None:
    horizontal = [glyph for line in lines if not line.angle for glyph in line.glyphs]
    glyphs = [glyph for glyph in horizontal if not glyph.text.isspace()]
    links = _links(page)
    rulings = _rulings(drawings)
    index = _index_of(glyphs if links or rulings else [])
    for box, address in links:
        for glyph in index.within(box):
            glyph.link = address
    if rulings:
        spaces = _index_of([glyph for glyph in horizontal if glyph.text.isspace()])
        _apply_rulings(rulings, glyphs, index, spaces)
    if any(operation.name == "stroke-text" for operation in operations):
        _embolden_outlined(glyphs, page)
    correct_by_ink(glyphs, page)


def _index_of(glyphs: list[Glyph]) -> _GlyphIndex:
    return CentreIndex(glyphs, attrgetter("box"))


def _links(page: pymupdf.Page) -> list[tuple[Box, str]]:
    links = [(link["from"], encodable(link.get("uri") or "").strip()) for link in page.get_links()]
    return [(Box(*area), address) for area, address in links if is_safe_link(address)]


def _rulings(drawings: list[Drawing]) -> set[Box]:
    boxes = (drawing.box for drawing in drawings if len(drawing.segments) <= 4)
    return {box for box in boxes if box.height <= MAX_RULING_THICKNESS < box.width}


def _apply_rulings(rulings: set[Box], glyphs: list[Glyph], index: _GlyphIndex, spaces: _GlyphIndex) -> None:
    mathematical = _mathematical(glyphs)
    reach = BAR_REACH * max((glyph.size for glyph in mathematical), default=0)
    tall = BoxIndex((each for each in mathematical if each.alphabet is Alphabet.EXTENSION), attrgetter("box"))
    for ruling in rulings:
        if space := _underscored(ruling, spaces):
            space.text = "_"
        else:
            _apply_ruling(ruling, index)
            _note_ruling(ruling, index, tall, reach)


def _underscored(ruling: Box, spaces: _GlyphIndex) -> Glyph | None:
    """TeX draws an underscore as a short rule, which leaves a space in the layer."""
    y = ruling.centre[1]
    for space in spaces.within(Box(ruling.x0, y - SEARCH_HEIGHT, ruling.x1, y)):
        is_on_baseline = abs(space.baseline - y) < MAX_UNDERSCORE_SHIFT * space.size
        if is_on_baseline and ruling.width < min(space.box.width, MAX_UNDERSCORE_LENGTH * space.size):
            return space
    return None


def _apply_ruling(ruling: Box, glyphs: _GlyphIndex) -> None:
    y = ruling.centre[1]
    (low, high) = STRIKE_HEIGHTS
    near = glyphs.within(Box(ruling.x0, y - SEARCH_HEIGHT, ruling.x1, y + SEARCH_HEIGHT))
    struck = [glyph for glyph in near if low < (glyph.baseline - y) / glyph.size < high]
    if _fits(ruling, struck):
        for glyph in struck:
            glyph.styles = _with(Style.STRIKE, glyph.styles)
        return
    beside = [glyph for glyph in near if -BAR_REACH / 2 < (glyph.baseline - y) / glyph.size < BAR_REACH]
    below = [glyph for glyph in beside if glyph.baseline > y]
    if below and _fits(ruling, beside) and ruling.width < MAX_BAR_LENGTH * below[0].size:
        for glyph in beside:
            glyph.bar = glyph.bar or ruling


def _mathematical(glyphs: list[Glyph]) -> list[Glyph]:
    signs = {text for text in {glyph.text for glyph in glyphs} if unicodedata.category(text[0]) == "Sm"}
    return [glyph for glyph in glyphs if glyph.alphabet is not Alphabet.TEXT or glyph.text in signs]


def _note_ruling(ruling: Box, glyphs: _GlyphIndex, tall: BoxIndex[Glyph], reach: float) -> None:
    """A glyph in nested fractions stands by several bars. A tall sign may be all that is near one."""
    near = glyphs.within(ruling._replace(y0=ruling.y0 - reach, y1=ruling.y1 + reach))
    for glyph in near + tall.meeting(ruling.grown(reach / 2)):
        if len(glyph.rulings) < MAX_RULINGS_NOTED and ruling not in glyph.rulings:
            glyph.rulings += (ruling,)


def _fits(ruling: Box, glyphs: list[Glyph]) -> bool:
    if not glyphs:
        return False
    box = Box.around([glyph.box for glyph in glyphs])
    slack = MAX_OVERHANG * glyphs[0].size
    if box.x0 - ruling.x0 >= slack or ruling.x1 - box.x1 >= slack:
        return False
    return sum(glyph.box.width for glyph in glyphs) > ruling.width / 2  # as an axis's labels do not


def _embolden_outlined(glyphs: list[Glyph], page: pymupdf.Page) -> None:
    """A font with no bold cut, as most Chinese ones, is made bold by stroking its letters too."""
    stroked = {
        (round(x), round(y))
        for span in page.get_texttrace()
        if span["type"] == 1
        for _, _, (x, y), _ in span["chars"]
    }
    for glyph in glyphs:
        if (round(glyph.box.x0), round(glyph.baseline)) in stroked:
            glyph.styles = _with(Style.BOLD, glyph.styles)


def _with(style: Style, styles: tuple[Style, ...]) -> tuple[Style, ...]:
    return tuple(each for each in Style if each is style or each in styles)
