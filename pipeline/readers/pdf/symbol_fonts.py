"""Publishers' symbol fonts, which file Greek and signs under Latin codes, so that 5 μm would read 5 mm.

Only a font with a telling name that spells no word on the page is looked at. Each of its glyphs keeps its
text, takes that of its shape, or becomes unknown, and is then left to the OCR and the VLM, or to a finding.
"""

import math
import re
from collections import defaultdict
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

import pymupdf
from pymupdf import mupdf

from ....layout.text.glyphs import UNKNOWN, Alphabet, Glyph, Line
from ...text.symbols import is_meaningless
from .fonts import SUBSET_TAG
from .glyph_shapes import Shape, distance, matches, shape_of
from .mupdf_patch import run_page

MAX_DIFFERENT_GLYPHS = 40  # of a symbol font on one page

# Distances between shapes. A letter is within 0.07 of its template in nine typefaces of ten.
MAX_LIKE = 0.11
MAX_TWIN_DISTANCE = 0.18
MIN_UNLIKE_LETTER = 0.24  # letters vary more than signs do
MIN_UNLIKE_SIGN = 0.16
MIN_LEAD = 0.02  # over the next likest, for a shape alone to name a glyph
MIN_LEAD_SHARE = 0.35  # of its own distance
MIN_GAIN = 0.1  # over what the font says, for a shape to belie it
MIN_TWIN_GAIN = 0.045  # the same where the code says which Greek letter it would be

_PUBLISHERS = re.compile(r"^Adv|[a-z-]Pi(?![a-z])|Greek")
_NAMELESS = re.compile(r"^(MS)?TT[0-9a-fA-F]|^(CIDFont\+)?[A-Z]{1,2}\d+$|Symb")
_WORD = re.compile(r"[A-Za-z]{4}")
# Nearly all such fonts follow Adobe's Symbol.
_TWINS = dict(zip("abgdezhqklmnxprstfjcywGDQLXPSFYW", "αβγδεζηθκλμνξπρστϕφχψωΓΔΘΛΞΠΣΦΨΩ", strict=True))
_LIKE_THEIR_TWINS = "wy"  # in italics


class _Use(NamedTuple):
    origin: tuple[float, float]
    shape: Shape | None


def name_symbols(lines: list[Line], page: pymupdf.Page) -> None:
    if not (suspects := _suspects(lines)):
        return
    device = _Recorder(set(suspects))
    run_page(page, device)
    for font, glyphs in suspects.items():
        shown = [(glyph, shape) for glyph in glyphs if (shape := device.shape_at(glyph))]
        different = {id(shape): (glyph.text, shape) for glyph, shape in shown}
        meanings = dict(zip(different, _meanings(list(different.values())), strict=True))
        for glyph, shape in shown:
            if meanings[id(shape)] != UNKNOWN or _PUBLISHERS.search(font):
                glyph.text = meanings[id(shape)]


def _suspects(lines: list[Line]) -> dict[str, list[Glyph]]:
    """By font, the glyphs whose text may be only their place in it."""
    names = {glyph.font for line in lines for glyph in line.glyphs}
    fonts = {name for name in names if _PUBLISHERS.search(name) or _NAMELESS.search(name)}
    glyphs: defaultdict[str, list[Glyph]] = defaultdict(list)
    for line in lines:
        if not fonts:
            break
        for font, group in groupby(line.glyphs, key=attrgetter("font")):
            if font not in fonts:
                continue
            run = list(group)
            if _WORD.search("".join(glyph.text for glyph in run)):
                fonts.discard(font)
            else:
                glyphs[font] += filter(_may_be_code, run)
    return {
        font: glyphs[font]
        for font in fonts
        if 0 < len({glyph.text for glyph in glyphs[font]}) <= MAX_DIFFERENT_GLYPHS
    }


def _may_be_code(glyph: Glyph) -> bool:
    """Beyond Latin-1, a character was mapped on purpose."""
    is_single = len(glyph.text) == 1 and not glyph.is_space and glyph.alphabet is Alphabet.TEXT
    return is_single and (glyph.text <= "ÿ" or is_meaningless(glyph.text))


def _meanings(glyphs: list[tuple[str, Shape]]) -> list[str]:
    """Once one of a font's letters is belied, the others get less benefit of the doubt."""
    is_greek = any(_is_twin(text, shape) for text, shape in glyphs)
    meanings = [_meaning(text, shape, is_greek, MIN_UNLIKE_LETTER) for text, shape in glyphs]
    if any(text.isalpha() and text != meaning for (text, _), meaning in zip(glyphs, meanings, strict=True)):
        return [_meaning(text, shape, is_greek, MIN_UNLIKE_SIGN) for text, shape in glyphs]
    return meanings


def _meaning(text: str, shape: Shape, is_greek: bool, min_unlike_letter: float) -> str:
    """`is_greek` says that some letter of the font has surely the shape of its Greek twin."""
    if _is_twin(text, shape) or (is_greek and _twin_gain(text, shape) > -MIN_TWIN_GAIN):
        return _TWINS[text]
    own = distance(shape, text)
    if own <= MAX_LIKE:
        return text
    best, second, *_ = matches(shape)
    may_be_right = own < (min_unlike_letter if text.isalnum() else MIN_UNLIKE_SIGN)
    if text.isalnum() and best.text.isalnum() and may_be_right:
        return text  # a small capital, or an italic that looks Greek
    if own - best.distance < MIN_GAIN or best.distance > MAX_LIKE:
        return text if may_be_right or is_meaningless(text) else UNKNOWN
    leads = second.distance - best.distance >= max(MIN_LEAD, MIN_LEAD_SHARE * best.distance)
    is_latin = best.text.isascii() and best.text.isalnum()
    return best.text if leads and not is_latin else UNKNOWN


def _is_twin(text: str, shape: Shape) -> bool:
    return _twin_gain(text, shape) >= (MIN_GAIN if text in _LIKE_THEIR_TWINS else MIN_TWIN_GAIN)


def _twin_gain(text: str, shape: Shape) -> float:
    """How much more it is like the Greek letter of its code than like the Latin one."""
    if text not in _TWINS:
        return -math.inf
    greek = distance(shape, _TWINS[text])
    gain = distance(shape, text) - greek
    if greek > MAX_TWIN_DISTANCE or (gain > 0 and greek > matches(shape)[0].distance + MIN_TWIN_GAIN):
        return -math.inf  # it is neither, as a © under `q`
    return gain


class _Recorder(mupdf.FzDevice2):  # type: ignore[misc]
    """Notes where these fonts' glyphs are painted, and draws each once."""

    def __init__(self, fonts: set[str]) -> None:
        super().__init__()
        self._fonts = fonts
        self._shapes: dict[tuple[str, int], Shape | None] = {}
        self._uses: defaultdict[tuple[str, str], list[_Use]] = defaultdict(list)
        self.use_virtual_fill_text()

    def shape_at(self, glyph: Glyph) -> Shape | None:
        """Glyphs without a meaning share one text, so their places tell them apart."""
        uses = self._uses[glyph.font, glyph.text]
        if uses and glyph.text == UNKNOWN:
            return min(uses, key=lambda use: math.dist(use.origin, (glyph.box.x0, glyph.baseline))).shape
        return uses[0].shape if uses else None

    def fill_text(self, _context: Any, text: Any, matrix: Any, *_: Any) -> None:
        pointer = text.head
        while pointer:
            self._record(mupdf.FzTextSpan(pointer), mupdf.FzMatrix(matrix))
            pointer = pointer.next

    def _record(self, span: Any, to_page: Any) -> None:
        font = span.font()
        subset = mupdf.fz_font_name(font)
        if (name := SUBSET_TAG.sub("", subset)) not in self._fonts:
            return
        for item in map(span.items, range(span.m_internal.len)):
            if item.gid < 0 or not 0 < item.ucs <= ord(UNKNOWN):
                continue
            if (subset, item.gid) not in self._shapes:
                self._shapes[subset, item.gid] = shape_of(font, item.gid)
            origin = mupdf.fz_transform_point_xy(item.x, item.y, to_page)
            self._uses[name, chr(item.ucs)].append(_Use((origin.x, origin.y), self._shapes[subset, item.gid]))
