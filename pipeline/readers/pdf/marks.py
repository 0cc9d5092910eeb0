"""What is laid over letters and changes their meaning: links, strike-outs, fraction bars, a bold outline."""

from bisect import bisect
from collections.abc import Iterable, Iterator

import pymupdf

from ....layout.drawings import Drawing
from ....layout.geometry import Box
from ....layout.text.glyphs import Glyph, Line, Style
from ...document.links import is_safe_link
from .glyph_ink import correct_by_ink
from .glyphs import encodable
from .operations import Operation

MAX_RULE_THICKNESS = 2.0  # points
# The next are in type sizes. A rule that runs on past its letters belongs to a table or a chart.
MAX_OVERHANG = 0.8
STRIKE_HEIGHTS = 0.12, 0.5  # above the baseline
BAR_REACH = 1.25  # from a fraction's bar to the baseline of a letter above or below it
MAX_BAR_LENGTH = 15
MAX_UNDERSCORE_LENGTH = 0.7
MAX_UNDERSCORE_SHIFT = 0.06  # off the baseline; an underline is lower


def apply_marks(
    lines: list[Line], sheet: pymupdf.Page, drawings: list[Drawing], operations: list[Operation]
) -> None:
    level = [letter for line in lines if not line.angle for letter in line.glyphs]
    letters = _ByHeight(letter for letter in level if not letter.is_space)
    for link in sheet.get_links():
        if is_safe_link(address := encodable(link.get("uri") or "").strip()):
            for letter in letters.within(Box(*link["from"])):
                letter.link = address
    spaces = _ByHeight(letter for letter in level if letter.is_space)
    for rule in _rules(drawings):
        if space := _underscored(rule, spaces):
            space.text = "_"
        else:
            _apply_rule(rule, letters)
    if any(operation.name == "stroke-text" for operation in operations):
        _embolden_outlined(letters.all, sheet)
    correct_by_ink(letters.all, sheet)


class _ByHeight:
    def __init__(self, letters: Iterable[Glyph]) -> None:
        self.all = sorted(letters, key=lambda letter: letter.box.y0 + letter.box.y1)
        self._centres = [letter.box.centre for letter in self.all]
        self._heights = [y for _, y in self._centres]

    def within(self, box: Box) -> list[Glyph]:
        band = range(bisect(self._heights, box.y0), bisect(self._heights, box.y1))
        return [self.all[index] for index in band if box.x0 <= self._centres[index][0] <= box.x1]


def _rules(drawings: list[Drawing]) -> Iterator[Box]:
    boxes = (drawing.box for drawing in drawings if len(drawing.segments) <= 4)
    return iter({box for box in boxes if box.height <= MAX_RULE_THICKNESS < box.width})


def _underscored(rule: Box, spaces: _ByHeight) -> Glyph | None:
    """TeX draws an underscore as a short rule, which leaves a space in the layer."""
    y = rule.centre[1]
    for space in spaces.within(rule._replace(y0=y - 16, y1=y)):
        is_on_baseline = abs(space.baseline - y) < MAX_UNDERSCORE_SHIFT * space.size
        if is_on_baseline and rule.width < min(space.box.width, MAX_UNDERSCORE_LENGTH * space.size):
            return space
    return None


def _apply_rule(rule: Box, letters: _ByHeight) -> None:
    y, (low, high) = rule.centre[1], STRIKE_HEIGHTS
    near = letters.within(rule._replace(y0=y - 16, y1=y + 16))
    struck = [letter for letter in near if low < (letter.baseline - y) / letter.size < high]
    if _fits(rule, struck):
        for letter in struck:
            letter.styles = _with(Style.STRIKE, letter.styles)
        return
    beside = [letter for letter in near if -BAR_REACH / 2 < (letter.baseline - y) / letter.size < BAR_REACH]
    below = [letter for letter in beside if letter.baseline > y]
    if below and _fits(rule, beside) and rule.width < MAX_BAR_LENGTH * below[0].size:
        for letter in beside:
            letter.bar = letter.bar or rule


def _fits(rule: Box, letters: list[Glyph]) -> bool:
    if not letters:
        return False
    box, slack = Box.around(letter.box for letter in letters), MAX_OVERHANG * letters[0].size
    is_filled = sum(letter.box.width for letter in letters) > rule.width / 2  # as an axis's labels do not
    return is_filled and box.x0 - rule.x0 < slack and rule.x1 - box.x1 < slack


def _embolden_outlined(letters: list[Glyph], sheet: pymupdf.Page) -> None:
    """A font with no bold cut, as most Chinese ones, is made bold by stroking its letters too."""
    stroked = {
        (round(x), round(y))
        for span in sheet.get_texttrace()
        if span["type"] == 1
        for _, _, (x, y), _ in span["chars"]
    }
    for letter in letters:
        if (round(letter.box.x0), round(letter.baseline)) in stroked:
            letter.styles = _with(Style.BOLD, letter.styles)


def _with(style: Style, styles: tuple[Style, ...]) -> tuple[Style, ...]:
    return tuple(each for each in Style if each is style or each in styles)
