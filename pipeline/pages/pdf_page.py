"""The choice for a PDF's page between its text layer and its pixels."""

from dataclasses import replace

import pymupdf

from ...layout.figures import with_figures
from ...layout.model import find_regions
from ...layout.regions import Kind
from . import trust
from .blocks import aside_blocks, blocks_from, passages_from
from .font_maps import suspect_fonts
from .heading_regions import with_headings
from .lines import box_of
from .pictured_text import artwork, is_scan, pictured_text
from .raster import Raster, largest_scale
from .survey import Mode, Survey, is_garbled, needs_eyes, survey_pixels
from .tables import with_tables
from .text_layer import TextLayer
from .visibility import has_text_off_the_page, without_doubles

RENDER_DPI, MIN_SIDE_PIXELS = 200, 2048  # the model takes in that many, however small the page


def survey_sheet(survey: Survey, layer: TextLayer, mode: Mode) -> Survey:
    verdict = trust.judge(layer)
    if verdict is trust.Layer.OCR:
        layer = replace(layer, words=without_doubles(layer.hidden + layer.words))
    elif layer.hidden:
        survey.warn("text that is invisible or covered was left out")
    if has_text_off_the_page(layer.sheet):
        survey.warn("text that lies off the page was left out")
    if verdict is trust.Layer.SOUND and mode != "vlm":
        return _from_layer(survey, layer, mode)
    raster = _render(layer.sheet)
    ink = raster.ink()
    if verdict is trust.Layer.OCR and mode == "text" and ink.extent:
        survey.warn("the text comes from a scan's OCR layer, unchecked; --mode auto reads the scan")
        survey.raster = raster
        return _with_blocks(survey, layer, set())
    if verdict is trust.Layer.THIN and mode != "vlm":
        is_whole = not is_scan(layer.visible, ink)
        if is_whole or (mode == "text" and layer.visible):
            survey.page.status, survey.raster = "read" if is_whole else "unread", raster
            return _from_layer(survey, layer, mode)
    if verdict is not trust.Layer.GARBLED:
        survey.passages = passages_from(layer.words)
        survey.trust_passages = verdict is trust.Layer.SOUND and not suspect_fonts(layer.words)
    return survey_pixels(survey, raster, ink, mode)


def _from_layer(survey: Survey, layer: TextLayer, mode: Mode) -> Survey:
    """The layer's blocks, and what the model needs for the regions where they cannot be trusted."""
    blocks = _with_blocks(survey, layer, suspect_fonts(layer.words)).blocks
    pictures, is_doubtful = artwork(layer), any(needs_eyes(block) or is_garbled(block) for block in blocks)
    if not survey.raster and (pictures or is_doubtful or any(block.kind is Kind.FIGURE for block in blocks)):
        survey.raster = _render(layer.sheet)
    if survey.raster and pictures:
        survey.pictured = pictured_text(layer.visible, blocks, survey.raster.only(pictures).ink(), survey.box)
    if survey.raster and mode == "auto" and (is_doubtful or survey.pictured):
        survey.ink = survey.raster.ink()
    if not blocks and not survey.pictured:
        survey.page.status = "blank"
    return survey


def _with_blocks(survey: Survey, layer: TextLayer, suspects: set[str]) -> Survey:
    sheet, words, number = layer.sheet, layer.words, survey.page.number
    regions = with_figures(find_regions(_without_margins(layer)) if words else [], sheet, layer.paths)
    regions = with_headings(with_tables(regions, words, layer.paths), words, sheet)
    survey.blocks = blocks_from(words, regions, number, suspects) + aside_blocks(layer.asides, number)
    survey.layer_text = "".join(word.text for word in layer.visible)
    return survey


def _without_margins(layer: TextLayer) -> pymupdf.Page:
    """Beside line numbers, the layout model takes every line for a list item."""
    margins = [box_of(words) for kind, words in layer.asides if kind is Kind.PAGE_MARGIN]
    if not margins:
        return layer.sheet
    copy = pymupdf.open()
    copy.insert_pdf(layer.sheet.parent, from_page=layer.sheet.number, to_page=layer.sheet.number)
    sheet = copy[0]
    for box in margins:
        sheet.add_redact_annot(box)
    sheet.apply_redactions(images=pymupdf.PDF_REDACT_IMAGE_NONE, graphics=pymupdf.PDF_REDACT_LINE_ART_NONE)
    return sheet


def _render(sheet: pymupdf.Page) -> Raster:
    width, height = sheet.rect.width, sheet.rect.height
    scale = min(max(RENDER_DPI / 72, MIN_SIDE_PIXELS / max(width, height)), largest_scale(width, height))
    return Raster(sheet.get_pixmap(matrix=pymupdf.Matrix(scale, scale)).pil_image(), scale)
