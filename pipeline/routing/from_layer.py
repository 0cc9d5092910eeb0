"""The routes that build a page's blocks from its text layer. In `auto`, line OCR fills the layer's gaps."""

from collections.abc import Collection
from dataclasses import replace

from ...layout.detectors.beside_fields import beside_fields
from ...layout.detectors.choice import find_regions
from ...layout.forms.fields import split_off_fields
from ...layout.geometry import Box
from ...layout.order import Guides
from ...layout.panels import find_panels
from ...layout.regions import Kind, Region
from ...layout.repair.damage import layout_doubts
from ...layout.text.glyphs import Style
from ...layout.text.page_text import PageText
from ...vlm_engine.runtime import profiling
from ..builders.blocks import blocks_from, marginalia_blocks
from ..builders.confidence import layer_confidence
from ..builders.form_fields import printed_fields
from ..builders.heading_regions import with_headings
from ..builders.math.failed_runs import FailedRun
from ..builders.placing import as_placed, with_pictured_text
from ..builders.text_lines import text_lines
from ..builders.tiers import beside_tiers, ruled_parts, with_tiers
from ..document.findings import FindingCode
from ..document.schema import Block
from ..options import Mode
from ..readers.layer_quality import has_unknown_sign
from .analysis import PageAnalysis, PendingRegion, Reason, VlmWork
from .evidence import Evidence, find_ink
from .pictured_text import artwork, pictured_text
from .scan import scan_of

PATCH_MARGIN = 3.0  # points


def with_layer_blocks(
    analysis: PageAnalysis, evidence: Evidence, text: PageText, suspect_fonts: Collection[str] = ()
) -> PageAnalysis:
    detector = evidence.source.detector if evidence.layout == "auto" else None
    if detector and text.tiers:
        detector = beside_tiers(detector)
    with profiling.stage("pages: layout"):
        rest, field_rows = split_off_fields(text)
        if detector and field_rows:
            detector = beside_fields(detector, [row.box for row in field_rows])
        regions = with_headings(find_regions(rest, detector), rest.words, rest.tags.headings)
        doubts = layout_doubts(regions, rest.words)
    with profiling.stage("pages: blocks"):
        guides = Guides(find_panels(rest.drawings, text.box), text.tags.lines)
        failed: list[FailedRun] = []
        blocks = blocks_from(rest.words, regions, evidence.number, suspect_fonts, guides, field_rows, failed)
        blocks = with_tiers(blocks, text, evidence.number, suspect_fonts)
        blocks += marginalia_blocks(text.marginalia, evidence.number)
        if text.ruby:
            blocks += marginalia_blocks([(Kind.PAGE_MARGIN, text.ruby)], evidence.number)
    for box in ruled_parts(text):
        message = "the ruled vertical text at {} may be a table; it was read as paragraphs"
        analysis.report(FindingCode.LOW_CONFIDENCE, message, box)
    analysis.page.fields = printed_fields(text.words, field_rows, evidence.number, analysis.rotation.invert)
    if evidence.wants_lines:
        analysis.page.lines = text_lines(text.visible, analysis.rotation.invert)
    layer_text = "".join(word.text for word in text.visible)
    displays = [block for block in blocks if block.kind is Kind.FORMULA]
    apart = displays + [block for block in blocks if block.kind is Kind.FIGURE or block.kind.is_furniture]
    return replace(
        analysis,
        blocks=blocks,
        layer_text=layer_text,
        layout_doubts=doubts,
        failed_runs=tuple(run for run in failed if not any(map(run.is_in, apart))),
        failed_displays=tuple(run for run in failed if any(map(run.is_in, displays))),
    )


def from_layer(analysis: PageAnalysis, evidence: Evidence, mode: Mode) -> PageAnalysis:
    """The layer's blocks, and the regions where neither it nor the OCR is enough."""
    text = evidence.text
    suspect_fonts = evidence.suspect_fonts
    if mode == "auto" and _has_doubtful_glyphs(text, suspect_fonts) and evidence.ocr:
        text, suspect_fonts = evidence.ocr.repair(text, suspect_fonts, evidence.raster)
    analysis = with_layer_blocks(analysis, evidence, text, suspect_fonts)
    analysis = replace(analysis, pictured=_pictured_regions(analysis.blocks, evidence))
    if mode == "auto" and analysis.pictured:
        analysis = _with_pictures_read(analysis, evidence)
    blocks = analysis.blocks
    pending = (
        *(PendingRegion(Reason.STRUCTURE, block.bbox) for block in blocks if block.needs_structure),
        *(PendingRegion(Reason.INLINE, run.formula.box) for run in analysis.failed_runs),
        *(PendingRegion(Reason.GARBLED, block.bbox) for block in blocks if block.is_garbled),
        *(
            PendingRegion(Reason.LAYOUT, doubt.box)
            for doubt in analysis.layout_doubts
            if doubt.sign.may_be_table and not _has_latex(blocks, doubt.box)
        ),
        *analysis.pictured,
    )
    if not blocks and not pending:
        if extent := evidence.ink.extent:  # no detector took it for anything, but it is printed
            blocks += blocks_from([], [Region(Kind.FIGURE, extent)], evidence.number)
        else:
            analysis.page.status = "blank"
    is_for_vlm = bool(pending) and mode == "auto"
    has_pictures = any(block.has_pictures or block.needs_structure or not block.text for block in blocks)
    return replace(
        analysis,
        raster=evidence.raster if is_for_vlm or has_pictures else None,
        vlm_work=VlmWork(evidence.ink, pending) if is_for_vlm else None,
    )


def _has_doubtful_glyphs(text: PageText, suspect_fonts: set[str]) -> bool:
    return layer_confidence(text.words, suspect_fonts) < 1 or any(map(has_unknown_sign, text.words))


def _has_latex(blocks: list[Block], box: Box) -> bool:
    """The VLM's cells are compared with ours word by word, and it would not spell a formula as we do."""
    parts = (part for block in blocks if block.bbox == box for part in block.parts)
    return any(Style.MATH in span.styles for part in parts for span in part.spans)


def _pictured_regions(blocks: list[Block], evidence: Evidence) -> tuple[PendingRegion, ...]:
    if not (pictures := artwork(evidence.text)):
        return ()
    ink = find_ink(evidence.raster.only(pictures))
    patches = pictured_text(evidence.text.visible, blocks, ink, evidence.source.rotation.upright)
    return tuple(PendingRegion(Reason.PICTURED, patch.box, patch.characters) for patch in patches)


def _with_pictures_read(analysis: PageAnalysis, evidence: Evidence) -> PageAnalysis:
    """A region stays pending if the OCR reads nothing there, or fails on most of it, or is not there."""
    if not evidence.ocr:
        return analysis
    boxes = [region.box.grown(PATCH_MARGIN) for region in analysis.pictured]
    known = [word.box for word in evidence.text.visible]
    page = evidence.ocr.read_page(
        evidence.raster.only(boxes).without(known), analysis.rotation, is_straight=True
    )
    found = scan_of(page, evidence.number, evidence.layout).blocks
    texts = [as_placed(block, analysis.page) for block in found if block.text]
    blocks = analysis.blocks
    unread = []
    accepted = []
    for region, box in zip(analysis.pictured, boxes, strict=True):
        inside = [block for block in texts if box.touches(block.bbox) and block not in analysis.blocks]
        missed = sum(line.area for line in page.unread if box.contains_centre(line))
        if not inside or missed > sum(block.bbox.area for block in inside):
            unread.append(region)
        else:
            blocks = with_pictured_text(blocks, region.box, [new for new in inside if new not in blocks])
            accepted.append(box)
            for line in page.unread:
                if box.contains_centre(line):
                    analysis.report_unread_line(line)
    if analysis.page.lines is not None:
        areas = [box.scaled(page.zoom) for box in accepted]
        words = [word for word in page.text.visible if any(area.contains_centre(word.box) for area in areas)]
        analysis.page.lines += text_lines(words, page.displayed)
    return replace(analysis, blocks=blocks, pictured=tuple(unread))
