"""The choice for a PDF's page between its text layer and its pixels."""

from dataclasses import replace

import pymupdf

from ...layout.geometry import Box
from ...layout.pixels.raster import Raster, largest_scale
from ...layout.regions import Kind
from ...vlm_engine.runtime import profiling
from ..builders.blocks import blocks_from, marginalia_blocks, passages_from
from ..builders.regions import page_regions
from ..options import Layout, Mode
from ..readers import layer_quality
from ..readers.font_maps import suspect_fonts
from ..readers.pdf.text_layer import PageText
from ..readers.pdf.visibility import has_text_off_the_page, without_doubles
from .analysis import PageAnalysis, is_garbled, needs_structure, survey_pixels
from .pictured_text import artwork, is_scan, pictured_text

RENDER_DPI, MIN_SIDE_PIXELS = 200, 2048  # the model takes in that many, however small the page


def survey_sheet(analysis: PageAnalysis, layer: PageText, mode: Mode, layout: Layout) -> PageAnalysis:
    verdict = layer_quality.judge(layer)
    if verdict is layer_quality.Layer.OCR:
        layer = replace(layer, words=without_doubles(layer.hidden + layer.words))
    elif layer.hidden:
        analysis.warn("text that is invisible or covered was left out")
    if has_text_off_the_page(Box(*layer.sheet.rect), layer.operations):
        analysis.warn("text that lies off the page was left out")
    if verdict is layer_quality.Layer.SOUND and mode != "vlm":
        return _from_layer(analysis, layer, mode, layout)
    raster = _render(layer.sheet)
    ink = raster.ink()
    if verdict is layer_quality.Layer.OCR and mode == "text" and ink.extent:
        analysis.warn("the text comes from a scan's OCR layer, unchecked; --mode auto reads the scan")
        analysis.raster = raster
        return _with_blocks(analysis, layer, layout, set())
    if verdict is layer_quality.Layer.THIN and mode != "vlm":
        is_whole = not is_scan(layer.visible, ink)
        if is_whole or (mode == "text" and layer.visible):
            analysis.page.status, analysis.raster = "read" if is_whole else "unread", raster
            return _from_layer(analysis, layer, mode, layout)
    if verdict is not layer_quality.Layer.GARBLED:
        analysis.passages = passages_from(layer.words)
        analysis.trust_passages = verdict is layer_quality.Layer.SOUND and not suspect_fonts(layer.words)
    return survey_pixels(analysis, raster, ink, mode)


def survey_text_alone(analysis: PageAnalysis, layer: PageText, mode: Mode) -> PageAnalysis:
    """The cheap way: the layer's text by rules if there is enough of it, and else the bare pixels."""
    is_sound = layer_quality.judge(layer) is layer_quality.Layer.SOUND
    if is_sound or mode == "text":
        analysis.page.status = "read" if is_sound else "unread"
        return _with_blocks(analysis, layer, "rules", set())
    raster = _render(layer.sheet)
    return survey_pixels(analysis, raster, raster.ink(), mode)


def _from_layer(analysis: PageAnalysis, layer: PageText, mode: Mode, layout: Layout) -> PageAnalysis:
    """The layer's blocks, and what the model needs for the regions where they cannot be trusted."""
    blocks = _with_blocks(analysis, layer, layout, suspect_fonts(layer.words)).blocks
    pictures, is_doubtful = (
        artwork(layer),
        any(needs_structure(block) or is_garbled(block) for block in blocks),
    )
    if not analysis.raster and (
        pictures or is_doubtful or any(block.kind is Kind.FIGURE for block in blocks)
    ):
        analysis.raster = _render(layer.sheet)
    if analysis.raster and pictures:
        analysis.pictured = pictured_text(
            layer.visible, blocks, analysis.raster.only(pictures).ink(), analysis.box
        )
    if analysis.raster and mode == "auto" and (is_doubtful or analysis.pictured):
        analysis.ink = analysis.raster.ink()
    if not blocks and not analysis.pictured:
        analysis.page.status = "blank"
    return analysis


def _with_blocks(analysis: PageAnalysis, layer: PageText, layout: Layout, suspects: set[str]) -> PageAnalysis:
    regions, number = page_regions(layer, layout), analysis.page.number
    with profiling.stage("pages: blocks"):
        analysis.blocks = blocks_from(layer.words, regions, number, suspects) + marginalia_blocks(
            layer.marginalia, number
        )
    analysis.layer_text = "".join(word.text for word in layer.visible)
    return analysis


@profiling.stage("pages: rendering")
def _render(sheet: pymupdf.Page) -> Raster:
    width, height = sheet.rect.width, sheet.rect.height
    scale = min(max(RENDER_DPI / 72, MIN_SIDE_PIXELS / max(width, height)), largest_scale(width, height))
    return Raster(sheet.get_pixmap(matrix=pymupdf.Matrix(scale, scale)).pil_image(), scale)
