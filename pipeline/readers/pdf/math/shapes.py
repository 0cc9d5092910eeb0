"""Telling a tall sign by its outline, where its font gives neither a character nor a name for it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from .....layout.geometry import Box
from .....layout.text.glyphs import UNKNOWN
from .painted import MathGlyph

COLUMNS = 200
ROWS = 400
MIN_COVERAGE = 100  # of 255

_MIRRORED = dict(zip("([{⟨⌊⌈/", ")]}⟩⌋⌉\\", strict=True))

Ink = NDArray[np.bool_]


def sign_by_shape(pieces: list[MathGlyph]) -> str:
    return sign_of_ink(rasterized(partial(_paint, pieces), Box.around(piece.ink for piece in pieces)))


def sign_of_ink(ink: Ink) -> str:
    if not ink.any(axis=1).all():
        return UNKNOWN
    sign = _bars(ink) or _operator(ink) or _opening(ink) or _MIRRORED.get(_opening(ink[:, ::-1]) or "")
    return sign or UNKNOWN


class _Row:
    """The ink across a sign, at a share of its height from the top. Places are shares of its width."""

    def __init__(self, ink: Ink, height: float) -> None:
        row = ink[round(height * (len(ink) - 1))]
        columns = np.flatnonzero(row)
        self.left = columns[0] / len(row)
        self.right = (columns[-1] + 1) / len(row)
        self.strokes = 1 + int(np.count_nonzero(np.diff(columns) > 1))
        self.is_full = len(columns) > 0.8 * len(row)


def _rows(ink: Ink, *heights: float) -> list[_Row]:
    return [_Row(ink, height) for height in heights]


def _bars(ink: Ink) -> str | None:
    rows = _rows(ink, 0.02, 0.25, 0.5, 0.75, 0.98)
    if all(row.is_full for row in rows):
        return "|"
    return "‖" if all(row.strokes == 2 and row.right - row.left > 0.9 for row in rows) else None


def _operator(ink: Ink) -> str | None:
    top, upper, middle, lower, foot = _rows(ink, 0.005, 0.25, 0.5, 0.75, 0.995)
    if upper.strokes == middle.strokes == lower.strokes == 2 and _Row(ink, 0.5).right - middle.left > 0.6:
        return {(True, 1, 2): "∏", (False, 2, 1): "⋃", (False, 1, 2): "⋂"}.get(
            (top.is_full, top.strokes, foot.strokes)
        )
    if top.is_full and foot.is_full and middle.left > 0.3 and middle.right < 0.75:
        return "∑"
    if (
        top.left > 0.55
        and top.right > 0.9
        and 0.2 < foot.left < 0.7
        and not ink[: len(ink) // 4, : ink.shape[1] // 2].any()
    ):
        return "√"
    is_s_curve = top.left > 0.6 and foot.right < 0.4 and upper.left < 0.62 and lower.right > 0.38
    return "∫" if is_s_curve and middle.strokes == 1 and middle.left < 0.5 < middle.right else None


def _opening(ink: Ink) -> str | None:
    top, upper, inner, middle, foot = _rows(ink, 0.002, 0.25, 0.375, 0.5, 0.998)
    if any(row.strokes > 1 for row in (upper, inner, middle)):
        return None
    if max(top.left, upper.left, middle.left, foot.left) < 0.1 and middle.right < 0.5:
        return {(True, True): "[", (True, False): "⌈", (False, True): "⌊"}.get((top.is_full, foot.is_full))
    if top.left > 0.8 and foot.right < 0.2 and upper.left > 0.62:
        return "/"
    if min(top.left, foot.left) < 0.5 or middle.left > 0.1:
        return None
    if inner.left < 0.13:
        return "("
    return "⟨" if upper.left > 1.6 * inner.left else "{"


def rasterized(paint: Callable[[Any, Any], None], box: Box) -> Ink:
    """`box` stretched over a grid, and cut to its ink. `paint` takes a device and a matrix."""
    if not (box.width and box.height):
        return np.zeros((1, 1), np.bool_)
    grid = mupdf.FzIrect(0, 0, COLUMNS, ROWS)
    bare = mupdf.fz_new_pixmap_with_bbox(mupdf.fz_device_gray(), grid, mupdf.FzSeparations(), 0)
    pixmap = pymupdf.Pixmap("raw", bare)
    pixmap.clear_with(0)
    stretch = mupdf.fz_scale(COLUMNS / box.width, ROWS / box.height)
    device = mupdf.fz_new_draw_device(mupdf.FzMatrix(), pixmap.this)
    paint(device, mupdf.fz_concat(mupdf.fz_translate(-box.x0, -box.y0), stretch))
    mupdf.fz_close_device(device)
    ink = np.frombuffer(pixmap.samples, np.uint8).reshape(ROWS, COLUMNS) > MIN_COVERAGE
    rows, columns = np.nonzero(ink)
    return ink[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1] if len(rows) else ink


def _paint(pieces: list[MathGlyph], device: Any, to_grid: Any) -> None:
    text = mupdf.FzText()
    for piece in pieces:
        scale = piece.scale
        place = mupdf.FzMatrix(scale.a, scale.b, scale.c, scale.d, piece.x, piece.y)
        mupdf.fz_show_glyph(text, piece.font, place, piece.glyph_id, 0, 0, 0, mupdf.FZ_BIDI_LTR, 0)
    mupdf.fz_fill_text(device, text, to_grid, mupdf.fz_device_gray(), (1.0,), 1.0, mupdf.FzColorParams())
