"""From a page's analysis to its result, asking the VLM only for what the page worker could not give."""

import time

from ..layout.regions import Kind
from ..vlm_engine import EngineError
from ..vlm_engine.runtime import profiling
from .document.findings import FindingCode
from .document.packed_table import unpacked
from .document.page_result import PageResult
from .document.schema import Block, BlockState, Location, Page, Span
from .figures import cut_figures
from .routing.analysis import PageAnalysis, PendingRegion, Reason
from .routing.route import Route
from .runtime.scheduling import PageTask
from .vlm.doubtful_layout import with_layout_settled
from .vlm.doubts import with_doubts_settled
from .vlm.formula_lines import with_formula_lines
from .vlm.formulas_and_tables import with_structure
from .vlm.inline_formulas import with_inline_formulas
from .vlm.lazy_engine import LazyEngine
from .vlm.patches import with_patches
from .vlm.scan import read_scan
from .vlm.session import VlmSession
from .vlm.verify.coverage import layer_coverage
from .vlm.verify.formulas import has_malformed_latex
from .vlm.verify.ink_checks import ink_coverage

UNMEASURED_COVERAGE = 0.5  # at most, for a page that lost an unknown share of its content
MIN_COVERAGE = 0.9

_MAY_BE_CONTENT = (Kind.PAGE_HEADER, Kind.PAGE_FOOTER)  # until the passes have seen whether they repeat
# Without an engine, these stay as they are, in doubt.
_SECOND_READINGS = (Reason.DOUBTED, Reason.LAYOUT, Reason.INLINE)


@profiling.stage("crops, checks and figures", time.thread_time)
def extract_page(analysis: PageAnalysis, engine: LazyEngine, task: PageTask | None = None) -> PageResult:
    task = task or PageTask()
    if analysis.route is Route.NATIVE:
        _count_unmeasured_loss(analysis.page, analysis.blocks)
        return PageResult(
            analysis.page, analysis.rotation, list(map(unpacked, analysis.blocks)), analysis.images
        )
    if analysis.route is Route.VLM:
        session, blocks = read_scan(VlmSession(analysis, engine, task))
        analysis = session.analysis  # it may have been rotated again
        analysis.page.coverage = ink_coverage(blocks, session.ink)
    elif analysis.route is Route.OCR:
        blocks = _complete_ocr(analysis, engine, task)
    else:
        blocks = _complete_layer(analysis, engine, task)
    _report_doubts(analysis, blocks)
    _report_low_coverage(analysis)
    _count_unmeasured_loss(analysis.page, blocks)
    blocks = blocks + _comment_blocks(analysis)
    if blocks and analysis.page.status == "blank":
        analysis.page.status = "read"
    images = cut_figures(blocks, analysis.raster) if analysis.raster else analysis.images
    return PageResult(analysis.page, analysis.rotation, blocks, images)


def _session(analysis: PageAnalysis, engine: LazyEngine, task: PageTask) -> VlmSession | None:
    if not analysis.vlm_work:
        return None
    try:
        return VlmSession(analysis, engine, task)
    except EngineError:
        if any(region.reason not in _SECOND_READINGS for region in analysis.vlm_work.regions):
            raise
        return None


def _complete_ocr(analysis: PageAnalysis, engine: LazyEngine, task: PageTask) -> list[Block]:
    blocks = analysis.blocks
    unread = list(analysis.formula_lines)
    if session := _session(analysis, engine, task):
        blocks = with_structure(blocks, session, session.pending(Reason.STRUCTURE))
        blocks = with_doubts_settled(blocks, session)
        blocks, unread = with_formula_lines(blocks, session)
    for line in unread:
        message = "the mathematics in the line at {} is as the OCR read it, without scripts or fractions"
        analysis.report(FindingCode.FORMULA_DOUBTFUL, message, line.box)
    return blocks


def _complete_layer(analysis: PageAnalysis, engine: LazyEngine, task: PageTask) -> list[Block]:
    blocks = analysis.blocks
    unread = list(analysis.pictured)
    doubts = list(analysis.layout_doubts)
    failed = list(analysis.failed_runs)
    if session := _session(analysis, engine, task):
        blocks, failed = with_inline_formulas(blocks, session)
        blocks = with_structure(blocks, session, session.pending(Reason.STRUCTURE))
        blocks, doubts = with_layout_settled(blocks, session)
        blocks, unread = with_patches(blocks, session)
    for run in failed:
        message = f"the formula at {{}} has {run.formula.fault}"
        analysis.report(FindingCode.FORMULA_DOUBTFUL, message, run.formula.box)
    for sign, kind, box in doubts:
        analysis.report(
            FindingCode.LAYOUT_DOUBTFUL, f"the {kind.replace('_', ' ')} at {{}} {sign.value}", box
        )
    for region in unread:
        _report_pictured(analysis, region)
    if blocks or analysis.page.status == "blank":
        # What the VLM read in place of garbled letters cannot be compared with them.
        replaced = "".join(
            block.text for block in analysis.blocks if block.is_garbled and block not in blocks
        )
        unread_characters = sum(region.characters for region in unread)
        analysis.page.coverage = layer_coverage(blocks, analysis.layer_text, replaced, unread_characters)
    return blocks


def _comment_blocks(analysis: PageAnalysis) -> list[Block]:
    return [
        Block(
            kind=Kind.FOOTNOTE,
            source="text_layer",
            reader="pdf",
            confidence=1,
            locations=[Location(page=analysis.page.number, bbox=analysis.rotation.apply(box))],
            spans=[Span(text=text)],
        )
        for box, text in analysis.comments
    ]


def _count_unmeasured_loss(page: Page, blocks: list[Block]) -> None:
    if any(finding.code.is_unmeasured_loss for finding in page.findings):
        page.status = "unread"
        page.coverage = min(page.coverage, UNMEASURED_COVERAGE) if blocks else 0


def _report_pictured(analysis: PageAnalysis, region: PendingRegion) -> None:
    message = "the text at {} is only a picture"
    if analysis.vlm_work:
        analysis.report(FindingCode.TEXT_UNREAD, f"{message}; the model could not read it", region.box)
    else:
        analysis.report(FindingCode.PICTURED_TEXT, message, region.box)


def _report_doubts(analysis: PageAnalysis, blocks: list[Block]) -> None:
    for block in blocks:
        name = block.kind.replace("_", " ")
        if block.needs_structure:
            message = f"the {name} at {{}} was not read; its picture and its bare text stand in"
            analysis.report(FindingCode.STRUCTURE_UNREAD, message, block.bbox)
        elif block.is_garbled or (block.state is BlockState.GARBLED and block.kind in _MAY_BE_CONTENT):
            message = f"the font of the {name} at {{}} does not name all its letters rightly"
            analysis.report(FindingCode.GARBLED_FONT, message, block.bbox)
        elif block.reader == "vlm" and any(has_malformed_latex(part.spans) for part in block.parts):
            message = f"the {name} at {{}} has LaTeX from the model that does not parse"
            analysis.report(FindingCode.FORMULA_DOUBTFUL, message, block.bbox)
        elif block.is_doubtful and not analysis.has_finding_at(block.bbox):
            message = f"the {name} at {{}} is doubtful; compare it with the page"
            analysis.report(FindingCode.LOW_CONFIDENCE, message, block.bbox)


def _report_low_coverage(analysis: PageAnalysis) -> None:
    page = analysis.page
    is_explained = any(finding.severity == "loss" for finding in page.findings)
    if page.status == "read" and page.coverage < MIN_COVERAGE and not is_explained:
        analysis.report(FindingCode.LOW_COVERAGE, f"only {page.coverage:.0%} of this page's writing was read")
