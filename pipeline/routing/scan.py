"""A scan's blocks, from what line OCR has read."""

from dataclasses import replace
from typing import NamedTuple

from ...layout.detectors.choice import find_regions
from ...layout.detectors.price_rows import with_price_rows
from ...layout.geometry import Box
from ...layout.regions import Kind, Region
from ...layout.text.lines import reader_lines
from ...layout.text.page_text import PageText
from ...layout.text.words import Word, box_of
from ...vlm_engine.runtime import profiling
from ..builders.blocks import blocks_from, marginalia_blocks
from ..builders.heading_regions import with_headings
from ..builders.math.signs import count_words, holds_formula, is_formula, is_mathematical
from ..builders.running_text import running_text
from ..document.places import moved
from ..document.schema import Block, plain_text
from ..options import Layout
from ..readers.ocr.interface import OcrPage
from ..text.numbering import EQUATION_NUMBER

# With so many lines of display mathematics, and this share of its lines, a page goes to the VLM whole. That
# costs less than their crops, and does not depend on how the OCR has cut them up.
MIN_MATHEMATICAL_LINES = 4
MIN_MATHEMATICAL_SHARE = 0.1
MAX_DISPLAY_LINE_WORDS = 1
MAX_FORMULA_LINES = 20  # up to so many, it is worth a crop for each, which gives far better LaTeX
MIN_SAME_SHARE = 0.8
MAX_FORMULA_WORDS = 3  # with more, it is a sentence that holds a formula


class FormulaLine(NamedTuple):
    """A line of prose that holds a formula, as the OCR read it."""

    box: Box
    text: str  # as its block has it, perhaps with LaTeX
    bare_text: str

    def is_in(self, block: Block) -> bool:
        is_prose = block.kind not in (Kind.FORMULA, Kind.CODE, Kind.FIGURE) and not block.kind.is_furniture
        return is_prose and block.bbox.contains_centre(self.box) and self.text in plain_text(block.spans)


class Scan(NamedTuple):
    page: OcrPage
    blocks: list[Block]
    is_mathematical: bool
    formula_lines: list[FormulaLine]


def scan_of(page: OcrPage, number: int, layout: Layout) -> Scan:
    text = page.text
    with profiling.stage("pages: layout"):
        regions = find_regions(text, page.detector if layout == "auto" else None)
        regions = with_price_rows([_without_false_formula(region, text) for region in regions], text)
        lines = _running_lines(text, regions)
        regions = _with_carved(regions, _missed_formulas(lines, regions) + _equation_numbers(lines))
        regions = with_headings(regions, text.words, [])
    with profiling.stage("pages: blocks"):
        blocks = blocks_from(text.words, regions, number) + marginalia_blocks(text.marginalia, number)
    displayed = sum(_is_display(_text_of(line), MAX_DISPLAY_LINE_WORDS) for line in lines)
    needed = max(MIN_MATHEMATICAL_LINES, MIN_MATHEMATICAL_SHARE * len(lines))
    formula_lines = [
        FormulaLine(box_of(line).scaled(1 / page.zoom), plain_text(running_text(line)), _text_of(line))
        for line in lines
        if holds_formula(_text_of(line))
    ]
    blocks = [_unzoomed(block, page.zoom) for block in blocks]
    return Scan(page, blocks, displayed >= needed or len(formula_lines) > MAX_FORMULA_LINES, formula_lines)


def _text_of(words: list[Word]) -> str:
    return " ".join(word.text for word in words)


def _without_false_formula(region: Region, text: PageText) -> Region:
    """The layout model takes many a short line of numbers for a formula, and the VLM is slow to start."""
    if region.kind is not Kind.FORMULA:
        return region
    inside = _text_of([word for word in text.words if region.box.contains_centre(word.box)])
    return region if _is_display(inside, MAX_FORMULA_WORDS) else replace(region, kind=Kind.PARAGRAPH)


def _is_display(text: str, max_words: int) -> bool:
    return is_mathematical(text) and count_words(text) <= max_words


def _running_lines(text: PageText, regions: list[Region]) -> list[list[Word]]:
    """Those outside tables and figures."""
    apart = [region.box for region in regions if region.kind in (Kind.TABLE, Kind.FIGURE)]
    lines = reader_lines(text.words)
    return [line for line in lines if not any(box.contains_centre(box_of(line)) for box in apart)]


def _missed_formulas(lines: list[list[Word]], regions: list[Region]) -> list[Region]:
    """The layout model knows a formula by its fonts, which a scan lacks."""
    known = [region.box for region in regions if region.kind is Kind.FORMULA]
    boxes = [box_of(line) for line in lines if is_formula(_text_of(line))]
    return [Region(Kind.FORMULA, box) for box in boxes if not any(box.touches(other) for other in known)]


def _equation_numbers(lines: list[list[Word]]) -> list[Region]:
    """Each stays apart from the prose around it, if it stands beside mathematics."""
    formulas = [box_of(line) for line in lines if is_mathematical(_text_of(line))]
    numbers = [box_of(line) for line in lines if EQUATION_NUMBER.fullmatch(_text_of(line))]
    return [
        Region(Kind.PARAGRAPH, box) for box in numbers if any(box.clipped(each).height for each in formulas)
    ]


def _with_carved(regions: list[Region], carved: list[Region]) -> list[Region]:
    """A word goes to the smallest region that holds it, so only a region of the same place must go."""
    return carved + [
        region
        for region in regions
        if all(region.box.overlap_ratio(own.box) < MIN_SAME_SHARE for own in carved)
    ]


def _unzoomed(block: Block, zoom: float) -> Block:
    font_size = block.font_size and round(block.font_size / zoom, 1)
    fields = {"source": "model", "reader": "ocr", "font_size": font_size}
    return moved(block, lambda box: box.scaled(1 / zoom)).model_copy(update=fields)
