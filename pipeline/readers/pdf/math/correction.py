"""Putting what the fonts say of their glyphs in the place of what the text layer says."""

import re
import unicodedata

import pymupdf

from .....layout.geometry import Box
from .....layout.text.glyphs import ASCENT, AXIS_HEIGHT, DESCENT, Alphabet, Glyph, Style
from ..fonts import Face, face_of
from .identity import can_grow, grown_form, is_large_sign
from .matching import Span, match, restore
from .painted import MathGlyph, read_runs
from .pieces import joined

NEIGHBOURS = 10  # spans on each side, in the order of drawing
MIN_SCALE = 1.15  # of a sign that was scaled up, beside the type near it


_LYING = frozenset("⏞⏟←→↔⇐⇒⇔↦")
_TYPE_3 = re.compile(r"Type3 \((\d+) 0 R\)")


def identify_math_glyphs(spans: list[Span], page: pymupdf.Page) -> None:
    """Give each character of a mathematical font its `MathGlyph`, under the key `math`."""
    names = {font: _true_name(font, page.parent) for font in {span["font"] for span in spans}}
    faces = {span["font"]: face for span in spans if (face := _math_face(span, names[span["font"]]))}
    if not faces:
        return
    # LuaTeX takes the accent of an upright or a bold letter from that letter's font.
    marked = {
        span["font"] for span in spans if span["chars"] and unicodedata.combining(span["chars"][0]["c"])
    }
    faces = {font: face_of(font, 0) for font in marked} | faces
    chars = [char for span in spans if span["font"] in faces for char in span["chars"]]
    painted = joined(read_runs(page, faces))
    match(chars, painted)
    matched = {char["math"] for char in chars if "math" in char}
    restore([glyph for glyph in painted if glyph.is_mark and glyph not in matched], spans)
    for index, span in enumerate(spans):
        if face := faces.get(span["font"]):
            span["font"] = names[span["font"]]
            if face.alphabet is not Alphabet.EXTENSION:
                _mend_scaled(span, spans[max(0, index - NEIGHBOURS) : index + NEIGHBOURS])


def correct(glyph: Glyph, painted: MathGlyph) -> None:
    if painted.text != painted.stated:
        glyph.text = painted.text
    glyph.alphabet = painted.alphabet
    glyph.baseline = painted.y
    glyph.size = painted.size
    ink = painted.ink
    end = painted.x + painted.advance
    if not painted.is_grown:
        x0, x1 = (ink.x0, ink.x1) if painted.is_mark else (painted.x, end)
        glyph.box = Box(x0, painted.y - ASCENT * glyph.size, x1, painted.y + DESCENT * glyph.size)
    elif painted.is_mark or painted.text in _LYING:
        glyph.box = ink
    else:
        glyph.box = Box(painted.x, ink.y0, end, ink.y1)
        glyph.baseline = ink.centre[1] + AXIS_HEIGHT * glyph.size
    if painted.is_grown or painted.text.isdigit():
        glyph.styles = tuple(style for style in glyph.styles if style is not Style.ITALIC)


def _mend_scaled(span: Span, neighbours: list[Span]) -> None:
    """A font with one size of each sign is scaled up instead. The sign takes the size of the type near it."""
    if not _has_only_signs(span):
        return
    for painted in (char["math"] for char in span["chars"] if "math" in char):
        level = (other for other in neighbours if painted.ink.y0 < other["origin"][1] < painted.ink.y1)
        size = max((other["size"] for other in level if not _has_only_signs(other)), default=painted.size)
        if painted.size > MIN_SCALE * size:
            painted.size = size
            painted.text = grown_form(painted.text)
            painted.alphabet = Alphabet.EXTENSION


def _has_only_signs(span: Span) -> bool:
    texts = (char["math"].text if "math" in char else char["c"] for char in span["chars"])
    return all(can_grow(text) for text in texts if text.strip())


def _true_name(font: str, pdf: pymupdf.Document) -> str:
    """Browsers embed an OpenType font as Type 3 fonts, whose descriptors alone name it."""
    if not (type_3 := _TYPE_3.fullmatch(font)) or not 0 < int(type_3[1]) < pdf.xref_length():
        return font
    kind, name = pdf.xref_get_key(int(type_3[1]), "FontDescriptor/FontName")
    return name[1:].rpartition("+")[2] if kind == "name" else font


def _math_face(span: Span, name: str) -> Face | None:
    """Symbol is a font of bullets and units too, so it is read only where a sign may be large."""
    face = face_of(name, 0)
    if face.alphabet is not Alphabet.TEXT:
        return face
    if not face.meanings:
        return None
    texts = [face.meanings.get(char["c"], char["c"]) for char in span["chars"]]
    if name == "OpenSymbol" and any(can_grow(text) or unicodedata.category(text) == "Sm" for text in texts):
        # LibreOffice sets the signs of its formulas in it.
        return face._replace(alphabet=Alphabet.MATH, is_mixed=True)
    return face if any(can_grow(text) or is_large_sign(text) for text in texts) else None
