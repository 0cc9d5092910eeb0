"""The detector for pages with a text layer: PyMuPDF's layout and table-grid models."""

import pymupdf

from ..pixels.raster import Raster
from ..regions import Kind, Region
from ..text.lines import reader_lines
from ..text.page_text import PageText
from ..text.words import box_of
from ..text.writing_systems import has_right_to_left
from .sheet import sheet_of_page, sheet_of_scan

MAX_LINE_RATIO = 2  # of MuPDF's lines to ours; formulas and blanks break fewer
MIN_TYPE_SIZE = 0.2  # points; a few spaces of no size are enough to mislead the model


def find_regions(page: pymupdf.Page, text: PageText) -> list[Region]:
    """The regions of an unrotated page, in no order."""
    shown = _without_margins(page, text)
    if _suits_sheet(text) and _has_broken_lines(page, text):
        shown = sheet_of_page(shown, text)
    return _predict(shown)


def find_regions_on_scan(raster: Raster, text: PageText) -> list[Region]:
    return _predict(sheet_of_scan(raster, text))


def warm_up() -> None:
    """Load the models and run them once, so that the first real page does not wait for that."""
    from .networks.table_lines import grid_network

    grid_network()
    page = pymupdf.open().new_page()
    page.insert_text((72, 72), "Ready")
    _predict(page)


def _predict(page: pymupdf.Page) -> list[Region]:
    from .networks.regions import predict  # ONNX Runtime is slow to import

    return predict(page)


def _suits_sheet(text: PageText) -> bool:
    """A sheet shows well only text that runs from left to right."""
    suited = sum(word.is_horizontal and not has_right_to_left(word.text) for word in text.words)
    return not text.tiers and 2 * suited >= len(text.words)


def _has_broken_lines(page: pymupdf.Page, text: PageText) -> bool:
    """The model sees MuPDF's lines. Where a producer breaks those up, it takes prose for tables."""
    blocks = page.get_text("dict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]
    lines = [line["spans"] for block in blocks for line in block["lines"]]
    if any(span["size"] < MIN_TYPE_SIZE for line in lines for span in line):
        return True
    theirs = sum(any(span["text"].strip() for span in line) for line in lines)
    ours = len(reader_lines(text.visible)) + len(reader_lines(text.hidden))
    return theirs > MAX_LINE_RATIO * ours


def _without_margins(page: pymupdf.Page, text: PageText) -> pymupdf.Page:
    """Beside line numbers, the layout model takes every line for a list item."""
    margins = [box_of(words) for kind, words in text.marginalia if kind is Kind.PAGE_MARGIN]
    if not margins:
        return page
    pdf = pymupdf.open()
    pdf.insert_pdf(page.parent, from_page=page.number, to_page=page.number)
    copy = pdf[0]
    for box in margins:
        copy.add_redact_annot(box)
    copy.apply_redactions(images=pymupdf.PDF_REDACT_IMAGE_NONE, graphics=pymupdf.PDF_REDACT_LINE_ART_NONE)
    return copy
