"""Headings that came in two blocks: two lines, or a label such as "Chapter 2" and a title."""

from ....layout.geometry import Box
from ....layout.regions import Kind
from ...document.schema import Block, Location
from ...document.spans import continued, merged
from ...text import lexicon
from ...text.numbering import heading_readings, readings
from ..merging import have_same_reader, keep_worse_reading
from ..wording import block_style, is_standard_section, letters_of, without_number

# In type sizes.
MAX_LINE_GAP = 0.6  # between two lines of a heading
MAX_OPEN_LINE_GAP = 1.5  # after a line that is unfinished
MAX_LABEL_GAP = 4.0  # under "Chapter 2"

MIN_TITLE_SIZE = 0.75  # of its label's; a smaller heading is the first section


def join_multiline_headings(blocks: list[Block]) -> None:
    """Merge into each heading the block before it, if that is its label or its first line."""
    joined: list[Block] = []
    for block in blocks:
        if joined and block.kind.is_heading and _are_one(joined[-1], block):
            _prepend(joined.pop(), block)
        joined.append(block)
    blocks[:] = joined


def _prepend(first: Block, heading: Block) -> None:
    if first.kind is Kind.TITLE:
        heading.kind = Kind.TITLE
    heading.spans = continued(merged(first.spans), heading.spans)
    heading.level = first.level or heading.level
    heading.locations = [Location(page=heading.page, bbox=Box.around([first.bbox, heading.bbox]))]
    keep_worse_reading(heading, first)


def _are_one(first: Block, second: Block) -> bool:
    if first.kind not in (Kind.TITLE, Kind.HEADING, Kind.PARAGRAPH, Kind.LIST_ITEM) or readings(second.text):
        return False
    if first.page != second.page or not have_same_reader(first, second) or second.bbox.y1 < first.bbox.y0:
        return False
    return _is_label_of(first, second) or _is_line_above(first, second)


def _is_label_of(first: Block, second: Block) -> bool:
    gap = (second.bbox.y0 - first.bbox.y1) / max(1.0, second.font_size or first.bbox.height)
    if letters_of(first.text) in lexicon.CHAPTER_LABELS:  # its numeral stands with the title
        return gap <= MAX_LABEL_GAP and bool(heading_readings(second.text))
    if not first.text or without_number(first.text) or second.text[:1].isdigit():
        return False
    if heading_readings(first.text)[0].is_named:
        return gap <= MAX_LABEL_GAP and block_style(second).size >= MIN_TITLE_SIZE * block_style(first).size
    return gap < 0 or (gap <= MAX_LABEL_GAP and first.kind.is_heading)


def _is_line_above(first: Block, second: Block) -> bool:
    if not first.kind.is_heading or (first.level and second.level) or is_standard_section(first.text):
        return False
    gap = second.bbox.y0 - first.bbox.y1
    is_unfinished = first.text.endswith(lexicon.UNFINISHED_HEADING_ENDS)
    reach = MAX_OPEN_LINE_GAP if is_unfinished or first.kind is second.kind is Kind.TITLE else MAX_LINE_GAP
    is_close = gap < reach * (first.font_size or 0) and first.bbox.clipped(second.bbox).width > 0
    has_own_number = second.text[:1].isdigit() and bool(heading_readings(second.text))
    return is_close and not has_own_number and block_style(first) == block_style(second)
