"""A page worker's share of each route: all that can be done without the VLM."""

from dataclasses import replace

from ...layout.detectors.choice import Detector, find_regions
from ...layout.pixels.orientation import find_rotations
from ...layout.regions import Kind, Region
from ...layout.rotation import Rotation
from ...vlm_engine.runtime import profiling
from ..builders.blocks import blocks_from, marginalia_blocks
from ..builders.heading_regions import with_headings
from ..document.findings import FindingCode
from ..document.schema import Block, Page
from ..options import Layout, Mode
from ..readers.interface import Comment, FlowingPage, SourcePage
from ..readers.layer_quality import LayerQuality
from .analysis import PageAnalysis, PendingRegion, Reason, VlmWork
from .evidence import Evidence, find_ink
from .pictured_text import artwork, is_scan, pictured_text
from .route import Route, choose_route

EMBEDDED_OCR_CONFIDENCE = 0.75  # as a witness: nothing is known of the program that wrote such a layer


def analyse_flowing_page(source: FlowingPage, number: int) -> PageAnalysis:
    page = Page(number=number, width=0, height=0, label=source.label, coverage=1)
    page.status = "read" if source.blocks else "blank"
    for finding in source.findings:
        page.add_finding(finding)
    return PageAnalysis(page, Rotation(0, 0), Route.NATIVE, source.blocks, images=source.images)


def analyse_page(source: SourcePage, number: int, mode: Mode, layout: Layout) -> PageAnalysis:
    analysis = _follow_route(source, number, mode, layout)
    for finding in source.findings():
        analysis.page.add_finding(finding)
    comments = (Comment(source.rotation.invert(box), text) for box, text in source.comments)
    return replace(analysis, comments=tuple(comments))


def _follow_route(source: SourcePage, number: int, mode: Mode, layout: Layout) -> PageAnalysis:
    evidence = Evidence(source)
    size = source.rotation.upright
    page = Page(number=number, width=size.width, height=size.height, label=source.label)
    analysis = PageAnalysis(page, source.rotation, choose_route(evidence, mode))
    _report_omitted_text(analysis, evidence)
    detector = source.detector if layout == "auto" else None
    match analysis.route:
        case Route.TEXT_LAYER:
            return _from_layer(analysis, evidence, mode, detector)
        case Route.PARTIAL_LAYER:
            page.status = "unread"
            analysis.report(FindingCode.NO_TEXT_LAYER, "much of this page's text is not in its text layer")
            return _from_layer(analysis, evidence, mode, detector)
        case Route.EMBEDDED_OCR:
            analysis.report(
                FindingCode.OCR_LAYER_UNCHECKED, "the text comes from a scan's OCR layer, unchecked"
            )
            return replace(_with_blocks(analysis, evidence, detector, set()), raster=evidence.raster)
        case Route.BARE_LAYER:
            page.status = "read" if evidence.quality is LayerQuality.SOUND else "unread"
            return _with_blocks(analysis, evidence, None, set())
        case Route.VLM:
            return _for_the_vlm(analysis, evidence, detector)
        case Route.BLANK:
            page.status = "blank"
        case _:
            page.status = "unread"
            analysis.report(FindingCode.NO_TEXT_LAYER, "this page has no usable text layer")
    return analysis


def _report_omitted_text(analysis: PageAnalysis, evidence: Evidence) -> None:
    if evidence.text.hidden:
        analysis.report(FindingCode.HIDDEN_TEXT, "text that is invisible or covered was left out")
    if evidence.text.has_text_off_page:
        analysis.report(FindingCode.TEXT_OFF_PAGE, "text that lies off the page was left out")


def _with_blocks(
    analysis: PageAnalysis, evidence: Evidence, detector: Detector | None, suspect_fonts: set[str]
) -> PageAnalysis:
    text = evidence.text
    number = analysis.page.number
    with profiling.stage("pages: layout"):
        regions = with_headings(find_regions(text, detector), text.words, text.tagged_headings)
    with profiling.stage("pages: blocks"):
        blocks = blocks_from(text.words, regions, number, suspect_fonts)
        blocks += marginalia_blocks(text.marginalia, number)
    return replace(analysis, blocks=blocks, layer_text="".join(word.text for word in text.visible))


def _from_layer(
    analysis: PageAnalysis, evidence: Evidence, mode: Mode, detector: Detector | None
) -> PageAnalysis:
    """The layer's blocks, and the regions where it is not enough."""
    analysis = _with_blocks(analysis, evidence, detector, evidence.suspect_fonts)
    blocks = analysis.blocks
    pictured = _pictured_regions(blocks, evidence)
    pending = (
        *(PendingRegion(Reason.STRUCTURE, block.bbox) for block in blocks if block.needs_structure),
        *(PendingRegion(Reason.GARBLED, block.bbox) for block in blocks if block.is_garbled),
        *pictured,
    )
    if not blocks and not pictured:
        if extent := evidence.ink.extent:  # no detector took it for anything, but it is printed
            blocks += blocks_from([], [Region(Kind.FIGURE, extent)], analysis.page.number)
        else:
            analysis.page.status = "blank"
    needs_pixels = pending or any(block.kind is Kind.FIGURE or not block.text for block in blocks)
    return replace(
        analysis,
        pictured=pictured,
        raster=evidence.raster if needs_pixels else None,
        vlm_work=VlmWork(evidence.ink, pending) if pending and mode == "auto" else None,
    )


def _pictured_regions(blocks: list[Block], evidence: Evidence) -> tuple[PendingRegion, ...]:
    if not (pictures := artwork(evidence.text)):
        return ()
    ink = find_ink(evidence.raster.only(pictures))
    patches = pictured_text(evidence.text.visible, blocks, ink, evidence.source.rotation.upright)
    return tuple(PendingRegion(Reason.PICTURED, patch.box, patch.characters) for patch in patches)


def _for_the_vlm(analysis: PageAnalysis, evidence: Evidence, detector: Detector | None) -> PageAnalysis:
    is_upright = evidence.quality is LayerQuality.SOUND and not evidence.suspect_fonts
    likeliest, *others = [0.0] if is_upright else find_rotations(evidence.ink)
    work = VlmWork(
        ink=evidence.ink,
        witness=tuple(_layer_as_witness(analysis, evidence, detector)),
        other_rotations=tuple(other - likeliest for other in others),
    )
    return replace(analysis, raster=evidence.raster, vlm_work=work).rotated(likeliest)


def _layer_as_witness(analysis: PageAnalysis, evidence: Evidence, detector: Detector | None) -> list[Block]:
    if evidence.source.is_bare or evidence.quality is LayerQuality.GARBLED or not evidence.text.words:
        return []
    if evidence.quality is LayerQuality.THIN and is_scan(evidence.text.visible, evidence.ink):
        return []  # a stamp or a notice, which is no witness to the scan under it
    blocks = _with_blocks(analysis, evidence, detector, evidence.suspect_fonts).blocks
    if evidence.quality is LayerQuality.OCR:
        for block in blocks:
            block.confidence = min(block.confidence, EMBEDDED_OCR_CONFIDENCE)
    return blocks
