"""Filling in the fields that a document saved by release 0.1.0 lacks, from those that it has."""

import re

from ...layout.geometry import Box
from ...layout.regions import Kind
from .findings import Finding, FindingCode
from .schema import Block, BlockState, Page

# That release's warnings, by a phrase that each has. The first match wins.
_CODES = {
    "the model refused": FindingCode.MODEL_REFUSED,
    "an internal error": FindingCode.INTERNAL_ERROR,
    "reading failed": FindingCode.PAGE_DAMAGED,
    "the page reader crashed": FindingCode.READER_CRASHED,
    "the page reader ran for": FindingCode.READER_TIMEOUT,
    "the page reader took": FindingCode.READER_OUT_OF_MEMORY,
    "the page reader did not start": FindingCode.READER_UNAVAILABLE,
    "megapixels": FindingCode.IMAGE_TOO_LARGE,
    "invisible or covered": FindingCode.HIDDEN_TEXT,
    "lies off the page": FindingCode.TEXT_OFF_PAGE,
    "OCR layer, unchecked": FindingCode.OCR_LAYER_UNCHECKED,
    "no usable text layer": FindingCode.NO_TEXT_LAYER,
    "does not name all its letters": FindingCode.GARBLED_FONT,
    "its picture and its bare text stand in": FindingCode.STRUCTURE_UNREAD,
    "is doubtful": FindingCode.LOW_CONFIDENCE,
    "the text layer disagree": FindingCode.TEXT_MISMATCH,
    "beside the text layer, the formula": FindingCode.FORMULA_MISMATCH,
    "found no cell": FindingCode.TABLE_MISMATCH,
    "equation's number": FindingCode.EQUATION_NUMBER_UNREAD,
    "is beyond the model": FindingCode.PAGE_ILLEGIBLE,
    "the model could not read it": FindingCode.TEXT_UNREAD,
    "is only a picture": FindingCode.PICTURED_TEXT,
    "could not be read": FindingCode.TEXT_UNREAD,
    "was not read": FindingCode.TEXT_UNREAD,
}
_PLACE = re.compile(r" at \[(-?\d+), (-?\d+), (-?\d+), (-?\d+)\]")


def upgrade(pages: list[Page], blocks: list[Block]) -> None:
    """Mutates those that were stored without the newer fields."""
    for page in pages:
        if "findings" not in page.model_fields_set:
            page.findings = [_finding(warning) for warning in page.warnings]
    for block in blocks:
        if block.reader is None:
            block.state = _state(block)
            block.reader = "pdf" if block.source == "text_layer" else "vlm"


def _finding(warning: str) -> Finding:
    code = next((code for phrase, code in _CODES.items() if phrase in warning), FindingCode.UNCLASSIFIED)
    place = _PLACE.search(warning)
    bbox = Box(*map(float, place.groups())) if place else None
    return Finding(code=code, severity=code.severity, message=warning, bbox=bbox)


def _state(block: Block) -> BlockState:
    """That release told it by the confidence alone."""
    if block.source == "model" or block.kind is Kind.FIGURE:
        return BlockState.READ if block.confidence > 0 else BlockState.UNREAD
    if block.confidence < 1 and block.kind is not Kind.FORMULA:
        return BlockState.GARBLED
    return BlockState.NEEDS_STRUCTURE if block.needs_structure else BlockState.READ
