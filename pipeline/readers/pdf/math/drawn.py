"""The signs that KaTeX draws as SVG paths: radicals, the tallest delimiters, arrows and braces."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import pymupdf
from pymupdf import mupdf

from .....layout.box_index import BoxIndex
from .....layout.drawings import Drawing
from .....layout.geometry import Box
from .....layout.text.glyphs import ASCENT, AXIS_HEIGHT, DESCENT, UNKNOWN, Alphabet, Glyph, Line
from ..drawings import ruling
from ..mupdf_patch import run_page
from .shapes import Ink, rasterized, sign_of_ink

# In type sizes.
MAX_DISTANCE = 0.45  # from a glyph of the formula
MAX_BAR_THICKNESS = 0.12
MIN_SIGN_HEIGHT = 0.65
MAX_DELIMITER_WIDTH = 0.8
MIN_UNCLIPPED_WIDTH = 100  # of a sign that stretches: it is drawn far too wide, and clipped
VECTOR_WIDTHS = 0.3, 0.55
MAX_VECTOR_HEIGHT = 0.25
MAX_SEAM = 0.05


@dataclass
class _Path:
    box: Box
    shown: Box  # what its clip leaves of it
    outline: Any
    to_page: Any
    is_even_odd: int


def add_drawn_signs(lines: list[Line], drawings: list[Drawing], page: pymupdf.Page) -> None:
    """Each such path leaves the drawings, and comes to the lines as a glyph: an unknown one, at worst."""
    fonts = {glyph.font for line in lines for glyph in line.glyphs} if drawings else ()
    if not any(font.startswith("KaTeX") for font in fonts):
        return
    glyphs = [glyph for line in lines for glyph in line.glyphs if glyph.font.startswith("KaTeX")]
    index = BoxIndex(glyphs, lambda glyph: glyph.box.grown(MAX_DISTANCE * glyph.size))
    signs: list[Glyph] = []
    taken = set()
    for path in _read_paths(page):
        near = index.meeting(path.shown)
        if not near or any(glyph.text in "{}" and glyph.box.contains_centre(path.shown) for glyph in near):
            continue
        is_across = any(glyph.box.clipped(path.shown).width > 0 for glyph in near)
        if sign := _sign(path, max(glyph.size for glyph in near), is_across):
            signs.append(sign)
            taken.add(_rounded(path.box))
            if sign.text == "√":
                drawings.append(ruling(Box(sign.box.x1, sign.box.y0, path.shown.x1, sign.box.y0)))
    drawings[:] = [drawing for drawing in drawings if _rounded(drawing.box) not in taken]
    lines += [Line([sign], 0, 0) for sign in _with_whole_braces(signs)]


def _rounded(box: Box) -> tuple[int, ...]:
    return tuple(map(round, box))


def _sign(path: _Path, size: float, is_across: bool) -> Glyph | None:
    """None for a frame, a background or a bullet. `is_across` if it has a glyph over or under it."""
    box = path.shown
    if box.height < MAX_BAR_THICKNESS * size:
        return None
    ink = rasterized(partial(_paint, path), box)
    is_tall = box.height > MIN_SIGN_HEIGHT * size
    is_stretched = path.box.width > MIN_UNCLIPPED_WIDTH * size
    if is_tall and is_stretched:
        bar_start = int(ink[:3].any(axis=0).argmax()) / ink.shape[1]
        return _tall_sign("√", box._replace(x1=box.x0 + bar_start * box.width), size)
    if is_tall:
        is_delimiter = box.width < MAX_DELIMITER_WIDTH * size < box.height / 1.4
        return _tall_sign(sign_of_ink(ink), box, size) if is_delimiter else None
    if not (is_across or is_stretched):
        return None
    narrowest, widest = VECTOR_WIDTHS
    if narrowest < box.width / size < widest and box.height < MAX_VECTOR_HEIGHT * size and _is_arrow(ink):
        baseline = box.y1 + size / 2
        around = box._replace(y0=baseline - ASCENT * size, y1=baseline + DESCENT * size)
        return Glyph("\u20d7", around, size, baseline, alphabet=Alphabet.MATH, font="KaTeX")
    return Glyph(UNKNOWN, box, size, box.y1, alphabet=Alphabet.EXTENSION, font="KaTeX")


def _tall_sign(text: str, box: Box, size: float) -> Glyph:
    baseline = box.centre[1] + AXIS_HEIGHT * size
    return Glyph(text, box, size, baseline, alphabet=Alphabet.EXTENSION, font="KaTeX")


def _is_arrow(ink: Ink) -> bool:
    """With its head at the right."""
    rows, columns = ink.shape
    return bool(ink[rows // 2].mean() > 0.9 and not ink[: rows // 4, : columns // 2].any())


def _with_whole_braces(signs: list[Glyph]) -> list[Glyph]:
    """A brace has three parts. Its middle one reaches out to the side that its ends turn away from."""
    whole: list[Glyph] = []
    for sign in signs:
        whole.append(sign)
        parts = whole[-3:]
        if [part.text for part in parts] != [UNKNOWN] * 3:
            continue
        left, middle, right = (part.box for part in parts)
        if left.grown(MAX_SEAM * sign.size).touches(middle) and middle.grown(MAX_SEAM * sign.size).touches(
            right
        ):
            del whole[-2:]
            whole[-1].text = "⏞" if middle.y0 < left.y0 else "⏟"
            whole[-1].box = Box.around([left, middle, right])
    return whole


def _paint(path: _Path, device: Any, to_grid: Any) -> None:
    matrix = mupdf.fz_concat(path.to_page, to_grid)
    grey = mupdf.fz_device_gray()
    white = mupdf.new_floats(1)
    mupdf.floats_setitem(white, 0, 1.0)
    mupdf.fz_fill_path(device, path.outline, path.is_even_odd, matrix, grey, white, 1, mupdf.FzColorParams())
    mupdf.delete_floats(white)


def _read_paths(page: pymupdf.Page) -> list[_Path]:
    device = _Recorder(Box(*page.rect))
    run_page(page, device)
    return device.paths


class _Recorder(mupdf.FzDevice2):  # type: ignore[misc]
    def __init__(self, page: Box) -> None:
        super().__init__()
        self.paths: list[_Path] = []
        self._clips = [page]
        self.use_virtual_fill_path()
        self.use_virtual_clip_path()
        self.use_virtual_pop_clip()

    def fill_path(self, _context: Any, outline: Any, is_even_odd: int, matrix: Any, *_: Any) -> None:
        box = _bounds(outline, matrix)
        shown = box.clipped(self._clips[-1])
        if shown.width > 0 and shown.height > 0 and not mupdf.ll_fz_path_is_rect(outline, matrix):
            kept = mupdf.FzPath(mupdf.ll_fz_clone_path(outline))
            self.paths.append(_Path(box, shown, kept, mupdf.FzMatrix(matrix), is_even_odd))

    def clip_path(self, _context: Any, outline: Any, _is_even_odd: int, matrix: Any, *_: Any) -> None:
        self._clips.append(_bounds(outline, matrix).clipped(self._clips[-1]))

    def pop_clip(self, _context: Any) -> None:
        if len(self._clips) > 1:
            self._clips.pop()


def _bounds(outline: Any, matrix: Any) -> Box:
    bounds = mupdf.ll_fz_bound_path(outline, None, matrix)
    return Box(bounds.x0, bounds.y0, bounds.x1, bounds.y1)
