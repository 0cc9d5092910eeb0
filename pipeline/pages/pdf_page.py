"""The choice for a PDF's page between its text layer and its pixels."""

from dataclasses import replace

import pymupdf

from ...layout.figures import with_figures
from ...layout.ink import merged
from ...layout.model import find_regions
from ...layout.regions import Kind
from . import trust
from .blocks import aside_blocks, blocks_from, passages_from
from .heading_regions import with_headings
from .lines import box_of
from .survey import Mode, Raster, Survey, needs_eyes, survey_pixels
from .tables import with_tables
from .text_layer import TextLayer
from .visibility import has_text_off_the_page, without_doubles

RENDER_DPI = 200
MAX_SIDE_PIXELS = 3500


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
    if verdict is trust.Layer.OCR and mode == "text":
        survey.warn("the text comes from a scan's OCR layer, unchecked; --mode auto reads the scan")
        return _from_layer(survey, layer, mode)
    raster = _render(layer.sheet)
    ink, words = raster.ink(), layer.visible
    if verdict is trust.Layer.THIN and mode != "vlm":
        is_whole = trust.accounts_for(words, ink)
        if is_whole or (mode == "text" and words):
            survey.page.status = "read" if is_whole else "unread"
            if unknown := trust.unknown_lines(words, ink):
                survey.unread_characters = merged(unknown).characters
                survey.warn("the text at {} is only a picture; --mode vlm reads it", merged(unknown).box)
            return _from_layer(survey, layer, mode)
    if verdict is not trust.Layer.GARBLED:
        survey.passages, survey.trust_passages = passages_from(layer.words), verdict is trust.Layer.SOUND
    return survey_pixels(survey, raster, ink, mode)


def _from_layer(survey: Survey, layer: TextLayer, mode: Mode) -> Survey:
    sheet, words, number = layer.sheet, layer.words, survey.page.number
    regions = with_figures(find_regions(_without_margins(layer)) if words else [], sheet, layer.paths)
    regions = with_headings(with_tables(regions, words, layer.paths), words, sheet)
    survey.blocks = blocks_from(words, regions, number) + aside_blocks(layer.asides, number)
    survey.layer_text = "".join(word.text for word in layer.visible)
    doubtful = any(map(needs_eyes, survey.blocks))
    if doubtful or any(block.kind is Kind.FIGURE for block in survey.blocks):
        survey.raster = _render(sheet)
        survey.ink = survey.raster.ink() if doubtful and mode == "auto" else None
    if not survey.blocks:
        survey.page.status = "blank"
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
    scale = min(RENDER_DPI / 72, MAX_SIDE_PIXELS / max(sheet.rect.width, sheet.rect.height))
    return Raster(sheet.get_pixmap(matrix=pymupdf.Matrix(scale, scale)).pil_image(), scale)
