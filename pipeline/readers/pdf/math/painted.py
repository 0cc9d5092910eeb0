"""The glyphs that a page paints in some of its fonts, each with its true origin and its ink."""

import unicodedata
from dataclasses import dataclass
from typing import Any

import pymupdf
from pymupdf import mupdf

from .....layout.geometry import Box
from .....layout.text.glyphs import UNKNOWN, Alphabet
from ..fonts import SUBSET_TAG, Face, face_of
from ..mupdf_patch import run_page
from ..painted_text import MAX_CODE_POINT
from .identity import FontGlyph, Identity, identify


@dataclass(slots=True, eq=False)
class MathGlyph:
    stated: str  # as the text layer has it
    text: str  # empty, if another glyph stands for it too
    alphabet: Alphabet
    x: float
    y: float
    advance: float
    size: float
    ink: Box
    font: Any  # with the next two, what it takes to draw it again
    glyph_id: int
    scale: Any
    further: str = ""  # what the text layer has after `stated`, for this same glyph

    @property
    def is_grown(self) -> bool:
        return self.alphabet is Alphabet.EXTENSION

    @property
    def is_mark(self) -> bool:
        return bool(self.text and unicodedata.combining(self.text))


@dataclass
class Run:
    actual_text: str | None
    glyphs: list[MathGlyph]


def read_runs(page: pymupdf.Page, faces: dict[str, Face]) -> list[Run]:
    """In the order of painting, in the fonts of `faces` and in any other whose name tells mathematics."""
    device = _Recorder(faces)
    run_page(page, device)
    return [run for run in device.runs if run.glyphs]


class _Recorder(mupdf.FzDevice2):  # type: ignore[misc]
    def __init__(self, faces: dict[str, Face]) -> None:
        super().__init__()
        self.runs = [Run(None, [])]
        self._faces = faces
        self._known: dict[tuple[int, int, int], tuple[FontGlyph, Identity]] = {}
        self.use_virtual_fill_text()
        self.use_virtual_begin_metatext()
        self.use_virtual_end_metatext()

    def begin_metatext(self, _context: Any, kind: int, text: str | None) -> None:
        self.runs.append(Run(text if kind == mupdf.FZ_METATEXT_ACTUALTEXT else None, []))

    def end_metatext(self, _context: Any) -> None:
        self.runs.append(Run(None, []))

    def fill_text(self, _context: Any, text: Any, matrix: Any, *_: Any) -> None:
        span = text.head
        while span:
            name = SUBSET_TAG.sub("", mupdf.ll_fz_font_name(span.font))
            face = self._faces.get(name) or face_of(name, 0)
            if name in self._faces or face.alphabet is not Alphabet.TEXT:
                self.runs[-1].glyphs += self._glyphs(mupdf.FzTextSpan(span), mupdf.FzMatrix(matrix), face)
            span = span.next

    def _glyphs(self, span: Any, to_page: Any, face: Face) -> list[MathGlyph]:
        scale = mupdf.fz_concat(span.trm(), to_page)
        across = scale.a
        down = scale.d
        if span.m_internal.wmode or across <= abs(scale.b):
            return []
        font = span.font()
        address = font.m_internal_value()
        glyphs: list[MathGlyph] = []
        for item in map(span.items, range(span.m_internal.len)):
            if item.gid < 0:
                if glyphs and 0 < item.ucs <= MAX_CODE_POINT:
                    glyphs[-1].further += chr(item.ucs)
                continue
            key = address, item.gid, item.ucs
            if key not in self._known:
                glyph = _font_glyph(font, item)
                self._known[key] = glyph, identify(glyph, face)
            glyph, identity = self._known[key]
            origin = mupdf.fz_transform_point_xy(item.x, item.y, to_page)
            x = origin.x
            y = origin.y
            left, foot, right, top = glyph.ink
            ink = Box.between(x + across * left, y + down * top, x + across * right, y + down * foot)
            advance = across * item.adv
            glyphs.append(
                MathGlyph(glyph.stated, *identity, x, y, advance, abs(down), ink, font, item.gid, scale)
            )
        return glyphs


def _font_glyph(font: Any, item: Any) -> FontGlyph:
    stated = chr(item.ucs) if 0 < item.ucs <= MAX_CODE_POINT else UNKNOWN
    ink = mupdf.fz_bound_glyph(font, item.gid, mupdf.FzMatrix())
    name = mupdf.fz_get_glyph_name2(font, item.gid)
    return FontGlyph(stated, name, item.cid, Box(ink.x0, ink.y0, ink.x1, ink.y1))
