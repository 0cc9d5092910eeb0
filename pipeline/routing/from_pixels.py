"""The routes that read a whole page from its pixels: by line OCR, or by the VLM with a witness."""

from dataclasses import replace

from ...layout.forms.fields import split_off_fields
from ...layout.geometry import Box
from ...layout.pixels.orientation import find_rotations
from ...layout.regions import Kind
from ...layout.text.writing_systems import UNSPACED
from ..builders.form_fields import printed_fields
from ..builders.text_lines import text_lines
from ..document.findings import FindingCode
from ..document.schema import Block, BlockState, Location
from ..readers.layer_quality import LayerQuality
from .analysis import PageAnalysis, PendingRegion, Reason, VlmWork
from .evidence import Evidence
from .from_layer import with_layer_blocks
from .pictured_text import MIN_SCAN_RATIO, is_scan
from .scan import Scan

EMBEDDED_OCR_CONFIDENCE = 0.75  # as a witness: nothing is known of the program that wrote such a layer
# The VLM takes far longer than a whole page's OCR, so it is asked only about long, badly read text.
MAX_DOUBTED_CONFIDENCE = 0.85
MIN_DOUBTED_CHARACTERS = 40
MIN_CONFIRMED_CHARACTERS = 10  # a shorter text may be somewhere in a layer by chance
MAX_NAMED_LINES = 5
MIN_UNCHECKED_CHARACTERS = 400  # a page with fewer is held against its ink, which takes a moment to find


def from_ocr(analysis: PageAnalysis, evidence: Evidence) -> PageAnalysis:
    assert evidence.scan
    scan = evidence.scan
    analysis = _on_upright_page(analysis, scan)
    analysis.page.coverage = round(scan.page.read_share, 3)
    if not scan.page.is_legible:
        analysis.page.status = "unread"
        analysis.page.coverage = 0
        message = "the OCR cannot read this page, so its picture stands in; it may be in another script"
        analysis.report(FindingCode.SCRIPT_UNREAD, f"{message}, or be handwritten or blurred")
        return replace(analysis, blocks=[_picture(analysis, BlockState.UNREAD)])
    _keep_fields_and_lines(analysis, scan, evidence)
    _report_unread_lines(analysis, scan.page.unread + _undetected_lines(scan, evidence))
    _report_unread_cells(analysis, scan)
    blocks = _confirmed_by_layer(scan.blocks, evidence) or [_picture(analysis, BlockState.READ)]
    sure = [block for block in blocks if not _is_worth_a_second_reading(block)]
    formula_lines = tuple(line for line in scan.formula_lines if any(map(line.is_in, sure)))
    pending = (
        *(PendingRegion(Reason.INLINE, line.box) for line in formula_lines),
        *(PendingRegion(Reason.STRUCTURE, block.bbox) for block in blocks if block.needs_structure),
        *(PendingRegion(Reason.DOUBTED, block.bbox) for block in blocks if _is_worth_a_second_reading(block)),
    )
    return replace(
        analysis,
        blocks=blocks,
        formula_lines=formula_lines,
        raster=analysis.raster if pending or any(block.has_pictures for block in blocks) else None,
        vlm_work=VlmWork(evidence.scan_ink, pending) if pending else None,
    )


def for_the_vlm(analysis: PageAnalysis, evidence: Evidence) -> PageAnalysis:
    scan = None if evidence.has_sound_layer else evidence.scan
    if scan and scan.page.is_legible and any(block.text for block in scan.blocks):
        _keep_fields_and_lines(analysis, scan, evidence)
        work = VlmWork(evidence.scan_ink, witness=tuple(scan.blocks), has_ocr_witness=True)
        return replace(_on_upright_page(analysis, scan), vlm_work=work)
    if scan and not scan.page.is_legible:
        message = "the OCR cannot read this page, so the model's reading has no witness"
        analysis.report(FindingCode.LOW_CONFIDENCE, f"{message}; it may be in another script, or handwritten")
    likeliest, *others = [0.0] if evidence.has_sound_layer else find_rotations(evidence.ink)
    work = VlmWork(
        ink=evidence.ink,
        witness=tuple(_layer_as_witness(analysis, evidence)),
        other_rotations=tuple(other - likeliest for other in others),
    )
    return replace(analysis, raster=evidence.raster, vlm_work=work).rotated(likeliest)


def _on_upright_page(analysis: PageAnalysis, scan: Scan) -> PageAnalysis:
    size = scan.page.rotation.upright
    page = analysis.page.model_copy(update={"width": size.width, "height": size.height})
    return replace(analysis, page=page, rotation=scan.page.rotation, raster=scan.page.raster)


def _keep_fields_and_lines(analysis: PageAnalysis, scan: Scan, evidence: Evidence) -> None:
    text = scan.page.text
    _, rows = split_off_fields(text)
    analysis.page.fields = printed_fields(text.words, rows, evidence.number, scan.page.displayed)
    if evidence.wants_lines:
        analysis.page.lines = text_lines(text.visible, scan.page.displayed)


def _picture(analysis: PageAnalysis, state: BlockState) -> Block:
    return Block(
        kind=Kind.FIGURE,
        source="model",
        reader="ocr",
        state=state,
        confidence=1 if state is BlockState.READ else 0,
        locations=[Location(page=analysis.page.number, bbox=analysis.box)],
    )


def _undetected_lines(scan: Scan, evidence: Evidence) -> list[Box]:
    """Ink like text where the detector saw none, unless it is so little that it may be an ornament."""
    read = sum(len(block.text) for block in scan.blocks)
    if read >= MIN_UNCHECKED_CHARACTERS:
        return []
    known = [block.bbox for block in scan.blocks if block.text] + scan.page.unread
    lines = [line for line in evidence.scan_ink.long_lines if not any(map(line.box.touches, known))]
    is_much = sum(line.characters for line in lines) >= MIN_SCAN_RATIO * read
    return [line.box for line in lines] if is_much else []


def _report_unread_lines(analysis: PageAnalysis, lines: list[Box]) -> None:
    if len(lines) > MAX_NAMED_LINES:
        message = f"{len(lines)} lines of text at {{}} could not be read; they may be in another script"
        analysis.report(FindingCode.SCRIPT_UNREAD, message, Box.around(lines))
        return
    for line in lines:
        analysis.report_unread_line(line)


def _report_unread_cells(analysis: PageAnalysis, scan: Scan) -> None:
    """Elsewhere a short mark that cannot be read is dirt or an icon. In a table it may be a value."""
    for table in (block.bbox for block in scan.blocks if block.kind is Kind.TABLE):
        if specks := [speck for speck in scan.page.specks if table.contains_centre(speck)]:
            message = "some marks in the table at {} were not read, and may be values"
            analysis.report(FindingCode.TEXT_UNREAD, message, Box.around(specks))


def _confirmed_by_layer(blocks: list[Block], evidence: Evidence) -> list[Block]:
    """A scan's own OCR layer is a second witness: where it says the very same, there is no doubt."""
    if evidence.quality is not LayerQuality.OCR:
        return blocks
    layer = "".join(word.text for word in evidence.text.words)
    for block in blocks:
        own = "".join(block.text.split())
        if len(own) >= MIN_CONFIRMED_CHARACTERS and own in layer:
            block.confidence = 1
    return blocks


def _is_worth_a_second_reading(block: Block) -> bool:
    """The OCR reads Chinese and Japanese better than the CPU's VLM does."""
    is_prose = block.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.CAPTION, Kind.FOOTNOTE)
    is_doubted = block.confidence < MAX_DOUBTED_CONFIDENCE and len(block.text) >= MIN_DOUBTED_CHARACTERS
    return is_prose and is_doubted and not UNSPACED.search(block.text)


def _layer_as_witness(analysis: PageAnalysis, evidence: Evidence) -> list[Block]:
    if evidence.source.is_bare or evidence.quality is LayerQuality.GARBLED or not evidence.text.words:
        return []
    if evidence.quality is LayerQuality.THIN and is_scan(evidence.text.visible, evidence.ink):
        return []  # a stamp or a notice, which is no witness to the scan under it
    blocks = with_layer_blocks(analysis, evidence, evidence.text, evidence.suspect_fonts).blocks
    if evidence.quality is LayerQuality.OCR:
        for block in blocks:
            block.confidence = min(block.confidence, EMBEDDED_OCR_CONFIDENCE)
    return blocks
