"""A page's text layer, sorted by what a reader of the page makes of it."""

from dataclasses import dataclass

import pymupdf

from ....layout.detectors.figures import Path
from ....layout.geometry import Box
from ....layout.text.marginalia import Marginalia, set_aside
from ....layout.text.words import Word, read_words
from ....vlm_engine.runtime import profiling
from .fields import with_fields
from .operations import Operation, read_operations
from .visibility import hidden_words, without_doubles


@dataclass(frozen=True)
class PageText:
    sheet: pymupdf.Page
    paths: list[Path]
    operations: list[Operation]
    bitmaps: list[Box]
    words: list[Word]  # of the body
    marginalia: list[Marginalia]
    hidden: list[Word]

    @property
    def visible(self) -> list[Word]:
        return self.words + [word for _, group in self.marginalia for word in group]


@profiling.stage("pages: text layer")
def read_layer(sheet: pymupdf.Page) -> PageText:
    paths, operations = sheet.get_drawings(), read_operations(sheet)
    words = read_words(sheet, paths, operations)
    hidden = hidden_words(words, sheet, operations)
    shown = with_fields(without_doubles([word for word in words if word not in hidden]), sheet)
    bitmaps = [Box(*image["bbox"]) for image in sheet.get_image_info()] if _has_bitmaps(operations) else []
    body, marginalia = set_aside(shown, Box(*sheet.rect))
    return PageText(
        sheet, paths, operations, bitmaps, body, marginalia, [word for word in words if word in hidden]
    )


@profiling.stage("pages: text layer")
def read_bare_layer(sheet: pymupdf.Page) -> PageText:
    """As if nothing but text were drawn, and without drawing that."""
    words = read_words(sheet, [], [])
    body, marginalia = set_aside(without_doubles([w for w in words if w.glyphs[0].opacity]), Box(*sheet.rect))
    return PageText(sheet, [], [], [], body, marginalia, [])


def _has_bitmaps(operations: list[Operation]) -> bool:
    return any(operation.name in ("fill-image", "fill-imgmask", "fill-shade") for operation in operations)
