"""A glance at a PDF's page, which tells in milliseconds whether `auto` will need the model."""

import pymupdf

from ....layout.geometry import Box
from ....layout.text.glyphs import Alphabet
from ...text.symbols import is_meaningless
from ..interface import VlmNeed
from ..layer_quality import FEW_CHARACTERS, MAX_GARBLED_SHARE, MIN_SCAN_SHARE
from .fonts import face_of
from .glyphs import TEXT_FLAGS

MIN_PICTURE_SHARE = 0.02  # of the page
MIN_OUTLINE_PATHS = 50  # on a page without text, which may then be drawn as outlines


def forecast(page: pymupdf.Page) -> VlmNeed:
    page_box = Box(*page.rect * page.derotation_matrix)
    operations = page.get_bboxlog()
    text = "".join(page.get_text(flags=TEXT_FLAGS).split())
    names = [name for name, _ in operations]
    garbled = sum(map(is_meaningless, text))
    pictured = sum(
        page_box.overlap_ratio(Box(*box)) for name, box in operations if name.startswith("fill-im")
    )
    is_thin = len(text) < FEW_CHARACTERS or "ignore-text" in names  # the latter is an OCR layer
    is_outlined = not text and len(names) >= MIN_OUTLINE_PATHS
    if (is_thin and pictured >= MIN_SCAN_SHARE) or is_outlined or garbled > MAX_GARBLED_SHARE * len(text):
        return VlmNeed.WHOLE
    has_mathematics = any(face_of(font[3], 0).alphabet is not Alphabet.TEXT for font in page.get_fonts())
    return (
        VlmNeed.PERHAPS_PART
        if garbled or has_mathematics or pictured >= MIN_PICTURE_SHARE
        else VlmNeed.NOTHING
    )
