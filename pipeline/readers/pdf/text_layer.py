"""A PDF page's text layer and drawings, as a `PageText`."""

import pymupdf

from ....layout.drawings import Drawing
from ....layout.geometry import Box
from ....layout.text.doubles import without_doubles
from ....layout.text.marginalia import set_aside
from ....layout.text.page_text import PageText
from ....layout.text.words import Word, words_of
from ....vlm_engine.runtime import profiling
from .annotations import set_notes_aside
from .drawings import read_drawings
from .fields import with_fields
from .glyphs import read_lines
from .marks import apply_marks
from .operations import Operation, read_operations
from .structure_tags import tagged_headings
from .visibility import has_text_off_the_page, hidden_words

_BITMAP_OPERATIONS = ("fill-image", "fill-imgmask", "fill-shade")


@profiling.stage("pages: text layer")
def read_layer(page: pymupdf.Page) -> PageText:
    box = Box(*page.rect)
    drawings = read_drawings(page)
    operations = read_operations(page)
    words = _read_words(page, drawings, operations)
    hidden = hidden_words(words, page, operations)
    shown = without_doubles([word for word in words if word not in hidden])
    body, marginalia = set_aside(with_fields(shown, page), box)
    body, notes = set_notes_aside(body, page, drawings)
    return PageText(
        box=box,
        words=body,
        marginalia=notes + marginalia,
        hidden=[word for word in words if word in hidden],
        drawings=drawings,
        bitmaps=_bitmaps(page, operations),
        tagged_headings=tagged_headings(page),
        has_text_off_page=has_text_off_the_page(box, operations),
    )


@profiling.stage("pages: text layer")
def read_bare_layer(page: pymupdf.Page) -> PageText:
    """The text alone. It draws nothing, so it can succeed where a page's graphics hang or crash MuPDF."""
    box = Box(*page.rect)
    drawn = [word for word in _read_words(page, [], []) if word.glyphs[0].opacity]
    body, marginalia = set_aside(without_doubles(drawn), box)
    return PageText(box, body, marginalia, tagged_headings=tagged_headings(page))


def _read_words(page: pymupdf.Page, drawings: list[Drawing], operations: list[Operation]) -> list[Word]:
    """In the order in which they are drawn, the hidden ones too."""
    lines = read_lines(page)
    apply_marks(lines, page, drawings, operations)
    return words_of(lines)


def _bitmaps(page: pymupdf.Page, operations: list[Operation]) -> list[Box]:
    if not any(operation.name in _BITMAP_OPERATIONS for operation in operations):
        return []
    return [Box(*image["bbox"]) for image in page.get_image_info()]
