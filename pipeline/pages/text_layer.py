"""A page's text layer, sorted by what a reader of the page makes of it."""

from dataclasses import dataclass

import pymupdf

from ...layout.figures import Path
from ...layout.geometry import Box
from .asides import Aside, set_aside
from .fields import with_fields
from .visibility import hidden_words, without_doubles
from .words import Word, read_words


@dataclass(frozen=True)
class TextLayer:
    sheet: pymupdf.Page
    paths: list[Path]
    bitmaps: list[Box]
    words: list[Word]  # of the body
    asides: list[Aside]
    hidden: list[Word]

    @property
    def visible(self) -> list[Word]:
        return self.words + [word for _, group in self.asides for word in group]


def read_layer(sheet: pymupdf.Page) -> TextLayer:
    paths = sheet.get_drawings()
    words = read_words(sheet, paths)
    hidden = hidden_words(words, sheet)
    shown = with_fields(without_doubles([word for word in words if word not in hidden]), sheet)
    bitmaps = [Box(*image["bbox"]) for image in sheet.get_image_info()]
    body, asides = set_aside(shown, Box(*sheet.rect))
    return TextLayer(sheet, paths, bitmaps, body, asides, [word for word in words if word in hidden])
