"""A PDF page's text layer and drawings, as a `PageText`."""

import pymupdf

from ....layout.drawings import Drawing
from ....layout.forms.drawn_signs import with_drawn_signs
from ....layout.forms.stamps import set_stamps_aside
from ....layout.geometry import Box
from ....layout.text.doubles import without_doubles
from ....layout.text.formula_parts import with_formula_parts
from ....layout.text.hyphens import mend_soft_hyphens
from ....layout.text.ligatures import mend_cut_ligatures
from ....layout.text.line_finding import find_lines
from ....layout.text.marginalia import set_aside
from ....layout.text.page_text import PageText
from ....layout.text.paragraphs import in_paragraphs
from ....layout.text.ruby import set_ruby_aside
from ....layout.text.tiers import set_tiers_aside
from ....layout.text.vertical import with_vertical_lines
from ....layout.text.words import Word, words_of
from ....vlm_engine.runtime import profiling
from .annotations import set_notes_aside
from .clusters import with_clusters
from .drawings import is_one_pixel_mask, read_drawings
from .fields import read_fields, shown_widgets, with_values, without_secrets
from .glyphs import read_lines
from .marks import apply_marks
from .math.drawn import add_drawn_signs
from .operations import Operation, read_operations
from .pictured_boxes import pictured_tick_boxes
from .structure_tags import read_tags
from .symbol_fonts import name_symbols
from .visibility import find_visibility, has_text_off_the_page

_BITMAP_OPERATIONS = ("fill-image", "fill-imgmask", "fill-shade")


@profiling.stage("pages: text layer")
def read_layer(page: pymupdf.Page) -> PageText:
    box = Box(*page.rect)
    operations = read_operations(page)
    drawings = read_drawings(page, operations)
    fields = read_fields(page)
    words = without_secrets(_read_words(page, drawings, operations), fields)
    visibility = find_visibility(words, page, operations, drawings)
    shown, ruby = set_ruby_aside(with_vertical_lines(without_doubles(visibility.shown)))
    shown, tiers = set_tiers_aside(shown)
    shown = with_formula_parts(shown, drawings)
    body, marginalia = set_aside(with_values(in_paragraphs(shown), fields), box)
    body, notes, typed = set_notes_aside(body, page, drawings)
    entries = [entry.box for entry in fields.entries] + typed
    body, stamps = set_stamps_aside(body, entries)
    text = PageText(
        box=box,
        words=body,
        marginalia=notes + stamps + marginalia,
        hidden=in_paragraphs(visibility.hidden),
        blacked_out=visibility.blacked_out,
        entries=entries,
        empty_fields=fields.empty,
        widgets=shown_widgets(fields.widgets, visibility),
        drawings=drawings,
        bitmaps=_bitmaps(page, operations),
        tags=read_tags(page),
        has_text_off_page=has_text_off_the_page(box, operations),
        tiers=tiers,
        ruby=ruby,
    )
    return with_drawn_signs(text, fields.tick_boxes + pictured_tick_boxes(page, text), visibility.bars)


@profiling.stage("pages: text layer")
def read_bare_layer(page: pymupdf.Page) -> PageText:
    """The text alone. It draws nothing, so it can succeed where a page's graphics hang or crash MuPDF."""
    box = Box(*page.rect)
    drawn = [word for word in _read_words(page, [], []) if word.glyphs[0].opacity]
    shown, ruby = set_ruby_aside(with_vertical_lines(without_doubles(drawn)))
    shown, tiers = set_tiers_aside(shown)
    body, marginalia = set_aside(in_paragraphs(shown), box)
    return PageText(box, body, marginalia, tags=read_tags(page), tiers=tiers, ruby=ruby)


def _read_words(page: pymupdf.Page, drawings: list[Drawing], operations: list[Operation]) -> list[Word]:
    """In the order in which they are drawn, the hidden ones too."""
    lines = read_lines(page)
    name_symbols(lines, page)
    drawn = with_clusters(lines, page)
    add_drawn_signs(drawn, drawings, page)
    lines = find_lines(drawn)
    mend_soft_hyphens(lines)
    mend_cut_ligatures(lines)
    apply_marks(lines, page, drawings, operations)
    return words_of(lines)


def _bitmaps(page: pymupdf.Page, operations: list[Operation]) -> list[Box]:
    if not any(operation.name in _BITMAP_OPERATIONS for operation in operations):
        return []
    return [Box(*image["bbox"]) for image in page.get_image_info() if not is_one_pixel_mask(image)]
