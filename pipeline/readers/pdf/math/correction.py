"""Putting what the fonts say of their glyphs in the place of what the text layer says."""

import math
import re
import unicodedata
from collections import defaultdict
from typing import Any

import pymupdf

from .....layout.box_index import BoxIndex
from .....layout.geometry import Box
from .....layout.text.glyphs import ASCENT, DESCENT, Alphabet, Glyph, Style
from ..fonts import Face, face_of
from .identity import can_grow, grown_form, is_large_sign
from .painted import MathGlyph, read_runs
from .pieces import joined

AXIS_HEIGHT = 0.25  # in type sizes: tall signs are centred so far above their line's baseline
MAX_SKIPPED = 4  # glyphs, between two that the text layer has
NEIGHBOURS = 10  # spans on each side, in the order of drawing
MIN_SCALE = 1.15

Span = dict[str, Any]  # as `get_text` gives it
Char = dict[str, Any]

_TYPE_3 = re.compile(r"Type3 \((\d+) 0 R\)")
_VARIATION_SELECTOR = re.compile("[\ufe00-\ufe0f]")


def identify_math_glyphs(spans: list[Span], page: pymupdf.Page) -> None:
    """Give each character of a mathematical font its `MathGlyph`, under the key `math`."""
    names = {font: _true_name(font, page.parent) for font in {span["font"] for span in spans}}
    faces = {span["font"]: face for span in spans if (face := _math_face(span, names[span["font"]]))}
    if not faces:
        return
    chars = [char for span in spans if span["font"] in faces for char in span["chars"]]
    painted = joined(read_runs(page, faces))
    _match(chars, painted)
    matched = {char["math"] for char in chars if "math" in char}
    _restore([glyph for glyph in painted if glyph.is_mark and glyph not in matched], spans)
    for index, span in enumerate(spans):
        if face := faces.get(span["font"]):
            span["font"] = names[span["font"]]
            if face.alphabet is not Alphabet.EXTENSION:
                _mend_scaled(span, spans[max(0, index - NEIGHBOURS) : index + NEIGHBOURS])


def correct(glyph: Glyph, painted: MathGlyph) -> None:
    glyph.text = painted.text
    glyph.alphabet = painted.alphabet
    glyph.baseline = painted.y
    glyph.size = painted.size
    ink = painted.ink
    if not painted.is_grown:
        x0, x1 = (
            (ink.x0, ink.x1)
            if painted.is_mark and glyph.text != "\u0338"
            else (painted.x, painted.x + painted.advance)
        )
        glyph.box = Box(x0, painted.y - ASCENT * glyph.size, x1, painted.y + DESCENT * glyph.size)
    elif painted.is_mark or painted.text in "⏞⏟←→↔⇐⇒⇔↦":
        glyph.box = ink
    else:
        glyph.box = Box(painted.x, ink.y0, painted.x + painted.advance, ink.y1)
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
        return face._replace(
            alphabet=Alphabet.MATH, is_mixed=True
        )  # LibreOffice sets the signs of its formulas in it
    return face if any(can_grow(text) or is_large_sign(text) for text in texts) else None


def _match(chars: list[Char], painted: list[MathGlyph]) -> None:
    """By their places. MuPDF moves a combining mark to the glyph before it, so then by their order."""
    by_place: defaultdict[tuple[str, float, float], list[int]] = defaultdict(list)
    for index, glyph in enumerate(painted):
        by_place[_place(glyph.stated, glyph.x, glyph.y)].append(index)
    last = -1
    for char in chars:
        following = range(last + 1, min(last + 1 + MAX_SKIPPED, len(painted)))
        found = by_place.get(_place(char["c"], *char["origin"]), [])
        is_further = char["bbox"][0] == char["bbox"][2] and not unicodedata.combining(char["c"])
        if not any(index > last for index in found) and not is_further:
            found = [index for index in following if painted[index].stated == char["c"]] or found
        if found:
            last = next((index for index in found if index > last), found[0])
            char["math"] = painted[last]
        elif _VARIATION_SELECTOR.match(char["c"]) or (
            is_further and last >= 0 and painted[last].stated == char["c"]
        ):
            char["c"] = "\u200b"  # Word maps a mathematical letter to that letter twice


def _restore(marks: list[MathGlyph], spans: list[Span]) -> None:
    """MuPDF drops a combining mark that would begin a line. Each goes after the character under it."""
    if not marks:
        return
    index = BoxIndex(
        ((span, char) for span in spans for char in span["chars"]), lambda at: Box(*at[1]["bbox"])
    )
    for mark in marks:
        under = index.meeting(mark.ink._replace(y1=mark.y))
        if not under:
            continue  # it is off the page
        span, char = min(
            under, key=lambda at: math.dist(Box(*at[1]["bbox"]).centre, (mark.ink.centre[0], mark.y))
        )
        span["chars"].insert(span["chars"].index(char) + 1, char | {"c": mark.text, "math": mark})


def _place(text: str, x: float, y: float) -> tuple[str, float, float]:
    return text, round(x, 1), round(y, 1)
