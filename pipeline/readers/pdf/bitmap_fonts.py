"""The bitmap Type 3 fonts of old TeX papers, which state neither their size nor what their codes mean."""

import re
from collections import defaultdict
from typing import Any

import pymupdf

from ....layout.text.glyphs import UNKNOWN

Span = dict[str, Any]  # as `get_text` gives it

PLAUSIBLE_WIDTHS = (0.12, 2.5)  # in type sizes, of a font's average glyph
WIDTH_OVER_TIMES = 1.08  # of TeX's Computer Modern
USUAL_WIDTH = 0.5  # in type sizes, of a glyph that is no letter

_CONTROL = re.compile("[\x00-\x1f\x7f]")
_WORD = re.compile("[a-z]{3}")
_LIGATURES = ["ff", "fi", "fl", "ffi", "ffl"]
# Where TeX's two text encodings differ from ASCII.
_T1_LIGATURES = dict(zip("\x1b\x1c\x1d\x1e\x1f", _LIGATURES, strict=True))
_T1 = _T1_LIGATURES | dict(zip("\x10\x11\x12\x13\x14\x15\x16\x19", "“”„«»–—ı", strict=True))
_OT1_LIGATURES = dict(zip("\x0b\x0c\x0d\x0e\x0f", _LIGATURES, strict=True))
_OT1 = _OT1_LIGATURES | dict(zip('\x10\x12\x13\x14\x18\x19\x7f\\"{|', "ı`´ˇ¸ß¨“”–—", strict=True))


def mend_bitmap_fonts(spans: list[Span]) -> None:
    """Correct the sizes and the characters of a page's spans, in place."""
    by_font: defaultdict[tuple[str, float], list[Span]] = defaultdict(list)
    for span in spans:
        by_font[span["font"], span["size"]].append(span)
    for (_, size), own in by_font.items():
        chars = [char for span in own for char in span["chars"] if char["c"] != " "]
        text = "".join([char["c"] for char in chars])
        if _CONTROL.search(text):
            _decode(chars, text)
        if true_size := _size_by_widths(chars, size):
            for span in own:
                span["size"] = true_size


def _decode(chars: list[dict[str, Any]], text: str) -> None:
    """A font of signs or of mathematics has other glyphs at the same codes, and spells no words."""
    codes = set(text)
    meanings = {}
    if _WORD.search(text):
        if codes & _OT1_LIGATURES.keys():
            meanings = _OT1
        elif codes & _T1_LIGATURES.keys():
            meanings = _T1
    for char in chars:
        code = char["c"]
        char["c"] = meanings.get(code) or (UNKNOWN if code in _OT1_LIGATURES | _T1_LIGATURES else code)


def _size_by_widths(chars: list[dict[str, Any]], stated: float) -> float | None:
    """None if the stated size is plausible. A bitmap font may state the size of one of its pixels."""
    sample = [char for char in chars[:200] if char["bbox"][2] > char["bbox"][0]]
    width = sum(char["bbox"][2] - char["bbox"][0] for char in sample)
    least, most = PLAUSIBLE_WIDTHS
    if not sample or least * stated <= width / len(sample) <= most * stated:
        return None
    return round(width / sum(_usual_width(char["c"]) for char in sample), 1)


def _usual_width(text: str) -> float:
    if text.isascii() and text.isalpha():
        return WIDTH_OVER_TIMES * pymupdf.get_text_length(text, "tiro", 1)
    return USUAL_WIDTH
