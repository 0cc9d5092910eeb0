"""A page worker's share of each route: all that can be done without the VLM."""

from dataclasses import replace

from ...layout.rotation import Rotation
from ..builders.form_fields import with_widgets
from ..document.findings import FindingCode
from ..document.schema import Page
from ..figures import cut_figures
from ..options import ReadOptions
from ..readers.interface import Comment, FlowingPage, SourcePage
from ..readers.layer_quality import LayerQuality
from ..readers.ocr.interface import OcrLoader
from .analysis import PageAnalysis
from .embedded_pictures import read_pictures
from .evidence import Evidence
from .from_layer import from_layer, with_layer_blocks
from .from_pixels import for_the_vlm, from_ocr
from .route import Route, choose_route


def analyse_flowing_page(
    source: FlowingPage, number: int, options: ReadOptions, load_ocr: OcrLoader
) -> PageAnalysis:
    page = Page(number=number, width=0, height=0, label=source.label, coverage=1)
    page.status = "read" if source.blocks else "blank"
    for finding in source.findings:
        page.add_finding(finding)
    analysis = PageAnalysis(page, Rotation(0, 0), Route.NATIVE, source.blocks, images=source.images)
    return replace(analysis, blocks=read_pictures(analysis, options, load_ocr))


def analyse_page(source: SourcePage, number: int, options: ReadOptions, load_ocr: OcrLoader) -> PageAnalysis:
    evidence = Evidence(source, number, options, load_ocr)
    size = source.rotation.upright
    page = Page(number=number, width=size.width, height=size.height, label=source.label)
    analysis = PageAnalysis(page, source.rotation, choose_route(evidence, options))
    _report_omitted_text(analysis, evidence)
    analysis = _follow_route(analysis, evidence, options)
    printed = analysis.page.fields or []
    analysis.page.fields = with_widgets(printed, evidence.text.widgets, number, source.rotation) or None
    for finding in source.findings():
        analysis.page.add_finding(finding)
    if analysis.raster and not analysis.vlm_work:  # the blocks are final, so the parent needs no pixels
        analysis = replace(analysis, images=cut_figures(analysis.blocks, analysis.raster), raster=None)
    comments = (Comment(source.rotation.invert(box), text) for box, text in source.comments)
    return replace(analysis, comments=tuple(comments))


def _follow_route(analysis: PageAnalysis, evidence: Evidence, options: ReadOptions) -> PageAnalysis:
    page = analysis.page
    match analysis.route:
        case Route.TEXT_LAYER:
            return from_layer(analysis, evidence, options.mode)
        case Route.PARTIAL_LAYER:
            page.status = "unread"
            analysis.report(FindingCode.NO_TEXT_LAYER, "much of this page's text is not in its text layer")
            return from_layer(analysis, evidence, options.mode)
        case Route.EMBEDDED_OCR:
            message = "the text comes from a scan's OCR layer, unchecked"
            analysis.report(FindingCode.OCR_LAYER_UNCHECKED, message)
            return replace(with_layer_blocks(analysis, evidence, evidence.text), raster=evidence.raster)
        case Route.BARE_LAYER:
            page.status = "read" if evidence.quality is LayerQuality.SOUND else "unread"
            return with_layer_blocks(analysis, evidence, evidence.text)
        case Route.OCR:
            return from_ocr(analysis, evidence)
        case Route.VLM:
            return for_the_vlm(analysis, evidence)
        case Route.BLANK:
            page.status = "blank"
        case _:
            page.status = "unread"
            analysis.report(FindingCode.NO_TEXT_LAYER, "this page has no usable text layer")
    return analysis


def _report_omitted_text(analysis: PageAnalysis, evidence: Evidence) -> None:
    if evidence.text.hidden or evidence.text.blacked_out:
        analysis.report(FindingCode.HIDDEN_TEXT, "text that is invisible or covered was left out")
    if evidence.text.ruby:
        analysis.report(FindingCode.RUBY_LEFT_OUT, "the ruby beside Chinese characters was left out")
    if evidence.text.has_text_off_page:
        analysis.report(FindingCode.TEXT_OFF_PAGE, "text that lies off the page was left out")
