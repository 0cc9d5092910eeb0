"""Telling a glyph by its shape, by template matching against the fonts that are built into MuPDF."""

import functools
import math
import string
from typing import Any, NamedTuple

import numpy as np
import pymupdf
from numpy.typing import NDArray
from PIL import Image, ImageFilter
from pymupdf import mupdf

EM_PIXELS = 64
GRID = 20  # a shape's ink is stretched over a square of so many cells
BLUR = 1.3  # in cells
MAX_EXTENT = 4.0  # in type sizes; nothing larger is a letter or a sign
EXTENT_WEIGHT = 0.3  # of a difference in place and size, in type sizes, beside one in outline

_GREEK = "αβγδεζηθϑκλμνξπρστφϕχψωΓΔΘΛΞΠΣΦΨΩ"
_SIGNS = "+−=<>±×÷≤≥≠≈≡∼∝∞∂∇∈⊂⊃⊆∩∪∧∨∀∃⊥⊕⊗∫√→←↔↑↓⇒°′·•*%‰()[]{}/|.,:;!?&#@$£€¥¢¼½¾©®™†‡§¶●○■□▲▼◆★✓♀♂⟨⟩≪≫"
_KNOWN = string.ascii_letters + string.digits + _GREEK + _SIGNS
_FACES = ("tiro", "tiit", "tibo", "tibi", "helv", "heit", "hebo", "symb", "zadb")


class Shape(NamedTuple):
    outline: NDArray[np.float32]  # of length 1
    extent: NDArray[np.float64]  # its ink's foot, top and width, in type sizes


class Match(NamedTuple):
    distance: float  # 0 for the very same shape
    text: str


def shape_of(font: Any, glyph_id: int) -> Shape | None:
    """Of one glyph of an `FzFont`, drawn alone. None if it has no ink."""
    bounds = mupdf.fz_bound_glyph(font, glyph_id, mupdf.FzMatrix())
    if not 0 < max(bounds.x1 - bounds.x0, bounds.y1 - bounds.y0) < MAX_EXTENT:
        return None
    scale = mupdf.fz_scale(EM_PIXELS, -EM_PIXELS)
    area = mupdf.fz_round_rect(mupdf.fz_transform_rect(bounds, scale))
    image = _drawn(font, glyph_id, scale, area)
    if not (ink := image.getbbox()):
        return None
    left, top, right, bottom = ink
    square = image.resize((GRID, GRID), Image.Resampling.BOX, ink)
    outline = np.asarray(square.filter(ImageFilter.GaussianBlur(BLUR)), np.float32).ravel() + 1
    extent = np.array([-area.y0 - bottom, -area.y0 - top, right - left]) / EM_PIXELS
    return Shape(outline / np.linalg.norm(outline), extent)


def distance(shape: Shape, text: str) -> float:
    """From the likest template of this character. Infinite if there is none."""
    return min((_distance(shape, template) for template in _templates(text)), default=math.inf)


def matches(shape: Shape) -> list[Match]:
    """The letters and signs that it could be, the likest first."""
    return sorted(Match(distance(shape, text), text) for text in _KNOWN)


def _distance(first: Shape, second: Shape) -> float:
    unlikeness = 1 - first.outline @ second.outline
    return float(unlikeness + EXTENT_WEIGHT * np.abs(first.extent - second.extent).mean())


@functools.lru_cache(maxsize=1024)
def _templates(text: str) -> list[Shape]:
    fonts = _built_in_fonts()
    glyphs = [(font.has_glyph(ord(text)), font.this) for font in fonts if font.has_glyph(ord(text))]
    if not glyphs and text in _KNOWN:  # then one of the Noto fonts has it
        glyphs = [mupdf.fz_encode_character_with_fallback(fonts[0].this, ord(text), 0, 0)]
    shapes = (shape_of(font, glyph_id) for glyph_id, font in glyphs if glyph_id)
    return [shape for shape in shapes if shape]


@functools.cache
def _built_in_fonts() -> list[pymupdf.Font]:
    return [pymupdf.Font(face) for face in _FACES]


def _drawn(font: Any, glyph_id: int, scale: Any, area: Any) -> Image.Image:
    """Light on black."""
    grey = mupdf.fz_device_gray()
    pixmap = pymupdf.Pixmap("raw", mupdf.fz_new_pixmap_with_bbox(grey, area, mupdf.FzSeparations(), 0))
    pixmap.clear_with(0)
    text = mupdf.FzText()
    mupdf.fz_show_glyph(text, font, scale, glyph_id, 0, 0, 0, mupdf.FZ_BIDI_LTR, mupdf.FZ_LANG_UNSET)
    device = mupdf.fz_new_draw_device(mupdf.FzMatrix(), pixmap.this)
    mupdf.fz_fill_text(device, text, mupdf.FzMatrix(), grey, (1.0,), 1.0, mupdf.FzColorParams())
    mupdf.fz_close_device(device)
    return Image.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples)
