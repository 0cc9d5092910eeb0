"""The text layer's glyphs, in the order of drawing."""

import math
import re
import unicodedata
from typing import Any

import pymupdf

from ....layout.geometry import Box
from ....layout.text.glyphs import ASCENT, DESCENT, MAX_SLANT, Alphabet, Glyph, Line, Style
from .bitmap_fonts import mend_bitmap_fonts
from .fonts import face_of
from .full_widths import trim_full_widths
from .math.correction import correct, identify_math_glyphs

# Without the default flags, a glyph with no meaning comes as U+FFFD. Ligatures come apart later, since
# MuPDF would put the halves of an Arabic one in the wrong order.
TEXT_FLAGS = pymupdf.TEXT_MEDIABOX_CLIP | pymupdf.TEXT_PRESERVE_LIGATURES

MIN_ACCENT_RISE = 0.1  # in type sizes, for an accent to clear a tall letter

_ZERO_WIDTH = ("\u200b", "\ufeff")
_ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸\u20d7",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u20d7",
        strict=True,
    )
)
_NEGATION = "\u0338"
_DOUBLED_QUOTES = {"‘": "“", "’": "”"}
_COMPOSING = frozenset([*_ACCENTS, _NEGATION, *_DOUBLED_QUOTES])
_PRESENTATION_FORM = re.compile("[\u2f00-\u2fd5\ufb00-\ufdff\ufe70-\ufefc]")  # and radicals that pose as Han


def read_lines(page: pymupdf.Page | pymupdf.Annot) -> list[Line]:
    """As MuPDF cuts them, with only the spaces that were drawn. `find_lines` makes true lines of them."""
    lines: list[Line] = []
    flags = TEXT_FLAGS | pymupdf.TEXT_INHIBIT_SPACES
    blocks = page.get_text("rawdict", flags=flags)["blocks"]  # type: ignore[no-untyped-call]
    level = (line for block in blocks for line in block.get("lines", []) if line["dir"] == (1, 0))
    spans = [span for line in level for span in line["spans"]]
    mend_bitmap_fonts(spans)
    if isinstance(page, pymupdf.Page):
        identify_math_glyphs(spans, page)
    for paragraph, block in enumerate(blocks):
        for line in block.get("lines", []):
            angle = round(math.degrees(math.atan2(-line["dir"][1], line["dir"][0])))
            angle = 0 if abs(angle) <= MAX_SLANT else angle % 360
            glyphs = [glyph for span in line["spans"] for glyph in _glyphs(span, angle)]
            if line["wmode"]:
                _move_back(glyphs, *line["dir"])
            if lines and lines[-1].angle == angle and _is_cut_at_accent(lines[-1].glyphs, glyphs):
                glyphs = lines.pop().glyphs + glyphs
            lines.append(Line(_composed(glyphs), paragraph, angle))
    trim_full_widths([glyph for line in lines if not line.angle for glyph in line.glyphs])
    return lines


def encodable(text: str) -> str:
    """A broken font map or string can yield half a surrogate pair."""
    return text.encode(errors="replace").decode()


def _glyphs(span: dict[str, Any], angle: int) -> list[Glyph]:
    font = span["font"]
    size = span["size"]
    styles, alphabet, meanings, _ = face_of(font, span["flags"])
    is_window = span["char_flags"] & pymupdf.mupdf.FZ_STEXT_CLIPPED
    colour, opacity = (None, 1.0) if is_window else (span["color"], span["alpha"] / 255)
    ascent = ASCENT * size
    descent = DESCENT * size
    glyphs = []
    for char in span["chars"]:
        text = char["c"]
        if meanings or not text.isascii():
            text = _PRESENTATION_FORM.sub(_plain_form, meanings.get(text) or encodable(text))
            if text in _ZERO_WIDTH:
                continue
        if angle:
            baseline = char["origin"][0]
            box = _slanted_box(char, size, angle) if angle % 90 else Box(*char["bbox"])
        else:
            baseline = char["origin"][1]
            x0, _, x1, _ = char["bbox"]
            box = Box(x0, baseline - ascent, x1, baseline + descent)
        glyph = Glyph(text, box, size, baseline, styles, alphabet, colour, opacity, font)
        if "math" in char:
            correct(glyph, char["math"])
        if glyph.text:
            glyphs.append(glyph)
    return glyphs


def _slanted_box(char: dict[str, Any], size: float, angle: int) -> Box:
    """Around a glyph that is as tall as a horizontal one, so that its width can be told from the box."""
    cos = math.cos(math.radians(angle))
    sin = math.sin(math.radians(angle))
    x, y = char["origin"]
    centre_x, centre_y = Box(*char["bbox"]).centre
    width = 2 * ((centre_x - x) * cos - (centre_y - y) * sin)
    corners = [(along, down * size) for along in (0, width) for down in (-ASCENT, DESCENT)]
    xs = [x + along * cos + down * sin for along, down in corners]
    ys = [y - along * sin + down * cos for along, down in corners]
    return Box(min(xs), min(ys), max(xs), max(ys))


def _move_back(glyphs: list[Glyph], right: float, down: float) -> None:
    """In vertical writing mode, MuPDF's box for a glyph begins only at the glyph's baseline."""
    for glyph in glyphs:
        x0, y0, x1, y1 = glyph.box
        dx = right * ASCENT * glyph.size
        dy = down * ASCENT * glyph.size
        glyph.box = Box(x0 - dx, y0 - dy, x1 - dx, y1 - dy)


def _plain_form(form: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", form[0])


def _is_cut_at_accent(before: list[Glyph], after: list[Glyph]) -> bool:
    """MuPDF ends a line at the step back from an accent to its letter, if their font understates its size."""
    if not before or not after or before[-1].text not in _ACCENTS:
        return False
    return before[-1].box.touches(after[0].box)


def _composed(glyphs: list[Glyph]) -> list[Glyph]:
    """What a typesetter builds from two glyphs becomes one letter."""
    if _COMPOSING.isdisjoint([glyph.text for glyph in glyphs]):
        return glyphs
    composed: list[Glyph] = []
    for glyph in glyphs:
        if composed and (whole := _as_one(composed[-1], glyph)):
            composed[-1] = whole
        else:
            composed.append(glyph)
    return composed


def _as_one(first: Glyph, second: Glyph) -> Glyph | None:
    if first.text == second.text and first.text in _DOUBLED_QUOTES and Style.CODE not in first.styles:
        first.text, first.box = _DOUBLED_QUOTES[first.text], Box.around([first.box, second.box])
        return first
    is_struck = second.box.x0 < first.box.x1  # KaTeX draws the slash after its relation, and TeX before
    if first.text == _NEGATION and is_struck and not second.is_space:
        second.text = unicodedata.normalize("NFC", second.text + _NEGATION)
        return second
    for accent, base in ((first, second), (second, first)):
        is_narrow = accent.text in _ACCENTS and accent.alphabet is not Alphabet.EXTENSION
        if is_narrow and base.text.isalpha() and base.text not in _ACCENTS:
            x = accent.box.centre[0]
            if base.box.x0 < x < base.box.x1 or (accent is first and base.box.x0 < x):
                base.text = _accented(base, accent)
                return base
    return None


def _accented(base: Glyph, accent: Glyph) -> str:
    """A macron that is not raised over an h strikes it, which is how LaTeX builds `\\hbar`."""
    is_raised = base.baseline - accent.baseline > MIN_ACCENT_RISE * base.size
    if base.text + accent.text == "h¯" and not is_raised:
        return "ℏ" if Style.ITALIC in base.styles else "ħ"
    return unicodedata.normalize("NFC", base.text.replace("ı", "i") + _ACCENTS[accent.text])
