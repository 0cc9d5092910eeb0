"""Step two for a page with a text layer or OCR: its formulas, and tables in which no grid was found."""

from ...layout.geometry import Box
from ...layout.regions import Kind
from ..document.findings import FindingCode
from ..document.schema import Block, BlockState, Location, Span
from .blocks import draft_block
from .session import VlmSession
from .verify.confidence import DISPUTED_CONFIDENCE
from .verify.formulas import checked_formula, has_malformed_latex
from .verify.other_readings import with_other_readings
from .verify.tables import checked_table
from .verify.witness import held_against


def with_structure(blocks: list[Block], session: VlmSession, boxes: list[Box]) -> list[Block]:
    """`boxes` are those of the blocks to read."""
    pending = [index for index, block in enumerate(blocks) if block.needs_structure and block.bbox in boxes]
    crops = [(blocks[index].bbox, blocks[index].kind) for index in pending]
    drafts = [
        draft_block(run.formula.latex, Location(page=session.analysis.page.number, bbox=run.formula.box))
        for run in session.analysis.failed_displays
    ]
    readings = dict(zip(pending, session.read_crops(crops, drafts), strict=True))
    completed: list[Block] = []
    for index, block in enumerate(blocks):
        read = readings.get(index)
        completed += _checked(read, block, session) if read else [block]
    return completed


def _checked(read: Block, layer: Block, session: VlmSession) -> list[Block]:
    analysis = session.analysis
    read.locations = layer.locations
    if has_malformed_latex(read.spans):
        return [layer]
    if read.kind is Kind.FORMULA and layer.reader == "ocr":
        read.label = layer.label or read.label
        return held_against([read], [layer], session)
    if read.kind is Kind.FORMULA:
        formula, difference = checked_formula(read, layer)
        if difference:
            message = f"beside the text layer, the formula at {{}} {difference}"
            analysis.report(FindingCode.FORMULA_MISMATCH, message, layer.bbox)
        return [formula]
    if not (check := checked_table(read, layer.text)):
        return [layer]
    table = check.table
    is_ocr = layer.reader == "ocr"
    if is_ocr:  # its words are no surer for being in cells, and no surer than the model's where they differ
        table.confidence = min(table.confidence, layer.confidence)
    if check.unseen or check.has_moved_numbers or (is_ocr and table.text.split() != read.text.split()):
        table.confidence = min(table.confidence, DISPUTED_CONFIDENCE)
        (table,) = with_other_readings([table], [read])
        message = "the model's cells and the page's words disagree on the table at {}"
        analysis.report(FindingCode.TABLE_MISMATCH, message, layer.bbox)
    if not check.strays:
        return [table]
    message = "some words of the table at {} found no cell, and follow it"
    analysis.report(FindingCode.TABLE_MISMATCH, message, layer.bbox)
    state = BlockState.GARBLED if layer.is_garbled else BlockState.READ
    rest = {"kind": Kind.PARAGRAPH, "state": state, "spans": [Span(text=" ".join(check.strays))]}
    return [table, layer.model_copy(update=rest)]
