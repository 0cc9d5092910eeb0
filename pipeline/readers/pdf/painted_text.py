"""A page's glyphs as they are painted, with the ActualText that stands for some of them.

MuPDF's own extraction deals a span's ActualText out over its glyphs, which doubles and misplaces signs.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pymupdf
from pymupdf import mupdf

from ....layout.text.glyphs import UNKNOWN
from .mupdf_patch import run_page

MAX_CODE_POINT = 0x10FFFF


@dataclass(slots=True)
class Painted:
    """One upright glyph. All in points on the page."""

    text: str  # by the font's ToUnicode map
    x0: float
    x1: float  # where the next would start
    baseline: float
    size: float
    ink_centre: float  # its x; known only if the glyph has no width


@dataclass
class PaintedSpan:
    actual_text: str | None = None
    glyphs: list[Painted] = field(default_factory=list)


def read_painted(page: pymupdf.Page) -> list[PaintedSpan]:
    """In the order of painting."""
    device = _Recorder()
    run_page(page, device)
    return [span for span in device.spans if span.glyphs]


class _Recorder(mupdf.FzDevice2):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.spans = [PaintedSpan()]
        self._open: list[bool] = []  # for each open piece of metatext, whether it began a span
        self.use_virtual_fill_text()
        self.use_virtual_stroke_text()
        self.use_virtual_clip_text()
        self.use_virtual_ignore_text()
        self.use_virtual_begin_metatext()
        self.use_virtual_end_metatext()

    def fill_text(self, _context: Any, text: Any, matrix: Any, *_: Any) -> None:
        self.spans[-1].glyphs += _glyphs(text, mupdf.FzMatrix(matrix))

    clip_text = fill_text
    ignore_text = fill_text

    def stroke_text(self, context: Any, text: Any, _stroke: Any, matrix: Any, *_: Any) -> None:
        self.fill_text(context, text, matrix)

    def begin_metatext(self, _context: Any, kind: int, text: str | None) -> None:
        begins_span = kind == mupdf.FZ_METATEXT_ACTUALTEXT and not any(self._open)
        self._open.append(begins_span)
        if begins_span:
            self.spans.append(PaintedSpan(text))

    def end_metatext(self, _context: Any) -> None:
        if self._open and self._open.pop():
            self.spans.append(PaintedSpan())


def _glyphs(text: Any, to_page: Any) -> Iterator[Painted]:
    pointer = text.head
    while pointer:
        yield from _span_glyphs(mupdf.FzTextSpan(pointer), to_page)
        pointer = pointer.next


def _span_glyphs(span: Any, to_page: Any) -> list[Painted]:
    scale = mupdf.fz_concat(span.trm(), to_page)
    if span.m_internal.wmode or scale.a <= abs(scale.b):
        return []
    font = span.font()
    glyphs: list[Painted] = []
    for item in map(span.items, range(span.m_internal.len)):
        text = chr(item.ucs) if 0 < item.ucs <= MAX_CODE_POINT else UNKNOWN
        if item.gid < 0:  # a further character of a ligature
            if glyphs:
                glyphs[-1].text += text
            continue
        x = item.x * to_page.a + item.y * to_page.c + to_page.e
        y = item.x * to_page.b + item.y * to_page.d + to_page.f
        ink_centre = x
        if not item.adv:
            ink = mupdf.fz_bound_glyph(font, item.gid, mupdf.FzMatrix())
            ink_centre += scale.a * (ink.x0 + ink.x1) / 2
        glyphs.append(Painted(text, x, x + scale.a * item.adv, y, abs(scale.d), ink_centre))
    return glyphs
