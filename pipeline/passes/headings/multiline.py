"""Headings that came in two blocks, or in one block with their paragraph."""

import re
from itertools import takewhile

from ....layout.geometry import Box
from ....layout.regions import Kind
from ....layout.text.glyphs import Style
from ...document.schema import Block, Location, plain_text
from ...document.spans import continued, merged, sliced
from ...text.numbering import Number, heading_readings, readings
from ..wording import MAX_TITLE_LENGTH, is_standard_section, letters_of, look, without_number

# In type sizes: between two lines of a heading, after a line that plainly goes on, and under "Chapter 2".
MAX_LINE_GAP, MAX_OPEN_LINE_GAP, MAX_LABEL_GAP = 0.6, 1.5, 4.0
MIN_TITLE_SIZE = 0.75  # of its label's; a smaller heading is the first section

_LEAD_END = re.compile(r"[.:：。—–\s]*")


def joined_headings(blocks: list[Block]) -> list[Block]:
    joined: list[Block] = []
    for block in blocks:
        if joined and block.kind.is_heading and _are_one(joined[-1], block):
            first = joined.pop()
            block.kind = Kind.TITLE if first.kind is Kind.TITLE else block.kind
            block.spans = continued(merged(first.spans), block.spans)
            block.level = first.level or block.level
            block.locations = [Location(page=block.page, bbox=Box.around([first.bbox, block.bbox]))]
            block.confidence = min(first.confidence, block.confidence)
        joined.append(block)
    return joined


def _are_one(first: Block, second: Block) -> bool:
    if first.kind not in (Kind.TITLE, Kind.HEADING, Kind.PARAGRAPH, Kind.LIST_ITEM) or readings(second.text):
        return False
    if (first.page, first.source) != (second.page, second.source) or second.bbox.y1 < first.bbox.y0:
        return False
    return _is_label_of(first, second) or _is_line_above(first, second)


def _is_label_of(first: Block, second: Block) -> bool:
    gap = (second.bbox.y0 - first.bbox.y1) / max(1.0, second.font_size or first.bbox.height)
    if letters_of(first.text) in ("chapter", "part"):  # its numeral stands with the title
        return gap <= MAX_LABEL_GAP and bool(heading_readings(second.text))
    if not first.text or without_number(first.text) or second.text[:1].isdigit():
        return False
    if heading_readings(first.text)[0].is_named:
        return gap <= MAX_LABEL_GAP and look(second).size >= MIN_TITLE_SIZE * look(first).size
    return gap < 0 or (gap <= MAX_LABEL_GAP and first.kind.is_heading)


def _is_line_above(first: Block, second: Block) -> bool:
    if not first.kind.is_heading or (first.level and second.level) or is_standard_section(first.text):
        return False
    gap = second.bbox.y0 - first.bbox.y1
    runs_on = first.text.endswith((",", "-", " and", " of", " for", " the", " in", " with"))
    reach = MAX_OPEN_LINE_GAP if runs_on or first.kind is second.kind is Kind.TITLE else MAX_LINE_GAP
    is_close = gap < reach * (first.font_size or 0) and first.bbox.clipped(second.bbox).width > 0
    is_fresh = second.text[:1].isdigit() and bool(heading_readings(second.text))
    return is_close and not is_fresh and look(first) == look(second)


def split_run_ins(blocks: list[Block]) -> list[Block]:
    """A numbered lead in bold or italics is a heading if its number belongs under the heading before it."""
    split: list[Block] = []
    section: list[Number] = []
    for block in blocks:
        if block.kind is Kind.HEADING:
            section = heading_readings(block.text) or section
        elif block.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM) and (length := _lead_length(block, section)):
            split.append(detach_heading(block, length))
        split.append(block)
    return split


def _lead_length(block: Block, section: list[Number]) -> int:
    text = block.text
    number = next((n for n in readings(text) for above in section if _belongs_under(n, above)), None)
    if not number:
        return 0
    start = len(text) - len(text[len(number.label) :].lstrip())
    emphasised = takewhile(
        lambda span: {Style.BOLD, Style.ITALIC} & {*span.styles}, sliced(block.spans, start)
    )
    lead = plain_text(list(emphasised)).rstrip()
    rest = text[start + len(lead) :]
    is_closed = lead.endswith((".", ":")) or rest.startswith((".", ":")) or rest.lstrip()[:1].isupper()
    is_title = 0 < len(lead) <= MAX_TITLE_LENGTH and not lead[0].islower()
    return start + len(lead) if is_title and is_closed and any(map(str.isalpha, rest)) else 0


def _belongs_under(number: Number, section: Number) -> bool:
    """As "2.1.3" does under "2.1". Journals that letter their subsections run in "1)" under "A."."""
    if section.scheme == "A." and number.scheme == "1)":
        return True
    parent = number.values[:-1]
    return number.scheme == section.scheme and len(parent) > 1 and section.values[: len(parent)] == parent


def detach_heading(block: Block, length: int) -> Block:
    """Take the first `length` characters off the block, with the punctuation after them, as a heading."""
    closing = _LEAD_END.match(block.text, length)
    end = closing.end() if closing else length
    spans = sliced(block.spans, 0, len(block.text[:end].rstrip()))
    first_line = block.bbox._replace(
        y1=min(block.bbox.y1, block.bbox.y0 + (block.font_size or block.bbox.y1))
    )
    locations = [Location(page=block.page, bbox=first_line)]
    block.kind, block.spans = Kind.PARAGRAPH, sliced(block.spans, end)
    return block.model_copy(update={"kind": Kind.HEADING, "spans": spans, "locations": locations})
