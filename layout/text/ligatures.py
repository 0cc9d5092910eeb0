"""Ligatures that their font names by the last letter alone, so that "significant" would read "signiicant"."""

from collections import Counter, defaultdict
from dataclasses import replace

from .glyphs import Glyph, Line

LAST_LETTERS = ("i", "l")
MIN_WIDENING = 1.6  # times the letter's usual width
MAX_MISMATCH = 0.15  # between a ligature's width and the sum of its letters'
MAX_STRETCH = 0.03  # of a neighbour, or the whole word is set wider
USUAL_F_WIDTH = 1.2  # times that of an i, where the page has no f in the font

_Widths = dict[tuple[str, str], float]  # in type sizes, by font and letter


def mend_cut_ligatures(lines: list[Line]) -> None:
    """Such a glyph is known by its width, beside the same font's true i or l."""
    level = [line for line in lines if not line.angle]
    narrowest: _Widths = {}
    widest: _Widths = {}
    for glyph in [glyph for line in level for glyph in line.glyphs if glyph.text in LAST_LETTERS]:
        if width := _width(glyph):
            key = glyph.font, glyph.text
            narrowest[key] = min(width, narrowest.get(key, width))
            widest[key] = max(width, widest.get(key, width))
    fonts = {font for (font, text), width in narrowest.items() if widest[font, text] >= MIN_WIDENING * width}
    if not fonts:
        return
    usual = _usual_widths([glyph for line in level for glyph in line.glyphs if glyph.font in fonts])
    for line in level:
        for at, glyph in reversed(list(enumerate(line.glyphs))):
            may_be_cut = glyph.text in LAST_LETTERS and glyph.font in fonts
            if may_be_cut and (count := _lost_letters(line.glyphs, at, usual)):
                line.glyphs[at : at + 1] = _parted(glyph, "f" * count + glyph.text)


def _width(glyph: Glyph) -> float:
    return round(glyph.box.width / glyph.size, 2) if glyph.size else 0


def _usual_widths(glyphs: list[Glyph]) -> _Widths:
    counts: defaultdict[tuple[str, str], Counter[float]] = defaultdict(Counter)
    for glyph in glyphs:
        if glyph.text.isalpha() and (width := _width(glyph)):
            counts[glyph.font, glyph.text][width] += 1
    return {key: widths.most_common(1)[0][0] for key, widths in counts.items()}


def _lost_letters(glyphs: list[Glyph], at: int, usual: _Widths) -> int:
    """How many times an f is missing before the glyph."""
    glyph = glyphs[at]
    width = _width(glyph)
    if not width or width < MIN_WIDENING * (own := usual[glyph.font, glyph.text]):
        return 0
    beside = [*glyphs[max(0, at - 1) : at], *glyphs[at + 1 : at + 2]]
    letters = [each for each in beside if each.font == glyph.font and (each.font, each.text) in usual]
    if not letters or any(abs(_width(each) - usual[each.font, each.text]) > MAX_STRETCH for each in letters):
        return 0
    f_width = usual.get((glyph.font, "f"), USUAL_F_WIDTH * own)
    return next((count for count in (1, 2) if abs((count * f_width + own) / width - 1) <= MAX_MISMATCH), 0)


def _parted(glyph: Glyph, letters: str) -> list[Glyph]:
    step = glyph.box.width / len(letters)
    starts = (glyph.box.x0 + index * step for index in range(len(letters)))
    return [
        replace(glyph, text=letter, box=glyph.box._replace(x0=start, x1=start + step))
        for letter, start in zip(letters, starts, strict=True)
    ]
