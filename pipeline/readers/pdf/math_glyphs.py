"""The glyphs of mathematical fonts, read from the fonts themselves: what each is, and where its ink lies."""

from collections import defaultdict
from typing import Any

import pymupdf
from pymupdf import mupdf

from ....layout.geometry import Box
from ....layout.text.glyphs import UNKNOWN, Alphabet
from .fonts import face_of
from .glyph_names import extension_sign, tall_sign
from .math_pieces import MathGlyph, join_pieces

MAX_CODE_POINT = 0x10FFFF


def identify_math_glyphs(spans: list[dict[str, Any]], page: pymupdf.Page) -> None:
    """Give each character of a mathematical font its `MathGlyph`, under the key `math`."""
    spans = [span for span in spans if _is_mathematical(span["font"])]
    if not spans:
        return
    painted = defaultdict(list)
    for glyph in _read_painted(page):
        painted[_place(glyph.stated, glyph.origin)].append(glyph)
    for char in (char for span in spans for char in span["chars"]):
        if same := painted.get(_place(char["c"], char["origin"])):
            char["math"] = same.pop(0)


def _is_mathematical(font: str) -> bool:
    return face_of(font, 0).alphabet is not Alphabet.TEXT


def _place(text: str, origin: tuple[float, float]) -> tuple[str, float, float]:
    return text, round(origin[0], 1), round(origin[1], 1)


def _read_painted(page: pymupdf.Page) -> list[MathGlyph]:
    device = _Recorder()
    mupdf.fz_run_page(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_close_device(device)
    join_pieces(device.glyphs)
    return device.glyphs


class _Recorder(mupdf.FzDevice2):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.glyphs: list[MathGlyph] = []
        self.use_virtual_fill_text()

    def fill_text(self, _context: Any, text: Any, matrix: Any, *_: Any) -> None:
        span = text.head
        while span:
            if _is_mathematical(mupdf.ll_fz_font_name(span.font)):
                self.glyphs += _span_glyphs(mupdf.FzTextSpan(span), mupdf.FzMatrix(matrix))
            span = span.next


def _span_glyphs(span: Any, to_page: Any) -> list[MathGlyph]:
    scale = mupdf.fz_concat(span.trm(), to_page)
    if span.m_internal.wmode or scale.a <= abs(scale.b):
        return []
    font = span.font()
    alphabet = face_of(mupdf.fz_font_name(font), 0).alphabet
    is_extension = alphabet is Alphabet.EXTENSION
    glyphs = []
    for item in map(span.items, range(span.m_internal.len)):
        if item.gid < 0:  # a further character of a ligature
            continue
        stated = chr(item.ucs) if 0 < item.ucs <= MAX_CODE_POINT else UNKNOWN
        origin = mupdf.fz_transform_point_xy(item.x, item.y, to_page)
        name = mupdf.fz_get_glyph_name2(font, item.gid)
        sign = tall_sign(name)
        if not sign and is_extension and (stated.isascii() or stated == UNKNOWN):
            sign = extension_sign(name, item.cid)
        ink = None
        if sign or stated == "√":
            placed = mupdf.FzMatrix(scale.a, scale.b, scale.c, scale.d, origin.x, origin.y)
            bounds = mupdf.fz_bound_glyph(font, item.gid, placed)
            ink = Box(bounds.x0, bounds.y0, bounds.x1, bounds.y1)
        own = Alphabet.EXTENSION if ink else Alphabet.MATH if is_extension else alphabet
        glyphs.append(MathGlyph(stated, sign or stated, (origin.x, origin.y), abs(scale.d), own, ink))
    return glyphs
