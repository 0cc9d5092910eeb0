"""Headings that are none: sentences, entries of a table of contents, captions and terms in the margin."""

from ....layout.regions import Kind
from ...document.schema import Block
from ...document.text_style import TextStyle
from ...text.numbering import heading_readings
from ..captions import reads_as_caption
from ..wording import ends_sentence, is_contents_entry, is_quantity, is_standard_section, length_of, look

MAX_HEADING_LENGTH = 250
MAX_FULL_STOP_LENGTH = 60  # of an unnumbered heading that ends as a sentence does
MIN_BODY_SIZE_SHARE = 0.88  # of the text's size, for a heading that is plain or in lower case
MAX_LETTER_WIDTH = 0.9  # of the type size, on average


def demote_false_headings(blocks: list[Block], body: TextStyle) -> None:
    for index, block in enumerate(blocks):
        if block.kind.is_heading and not block.level and is_quantity(block.text):
            block.kind = Kind.PARAGRAPH
        if block.kind is not Kind.HEADING or block.level:
            continue
        if index and _continues_caption(blocks[index - 1], block):
            block.kind = blocks[index - 1].kind
        elif _is_false(block, body):
            block.kind = Kind.PARAGRAPH


def _continues_caption(before: Block, block: Block) -> bool:
    is_next_line = 0 <= block.bbox.y0 - before.bbox.y1 < (block.font_size or 0) and before.page == block.page
    is_caption = before.kind in (Kind.CAPTION, Kind.PARAGRAPH) and reads_as_caption(before.text)
    return is_next_line and is_caption and look(before) == look(block) and not heading_readings(block.text)


def _ends_in_page_number(block: Block) -> bool:
    """An entry without a row of dots: its last number stands far off, so it is wider than its letters."""
    is_spread = block.bbox.width > MAX_LETTER_WIDTH * length_of(block.text) * (block.font_size or 0) > 0
    return is_spread and block.text.rpartition(" ")[2].isdigit() and len(block.text.split()) > 2


def _is_false(block: Block, body: TextStyle) -> bool:
    text, own = block.text, look(block)
    if is_standard_section(text):
        return False
    if is_contents_entry(text) or reads_as_caption(text) or length_of(text) > MAX_HEADING_LENGTH:
        return True
    if not any(map(str.isalpha, text)) or _ends_in_page_number(block):
        return True
    is_plain = bool(own.size) and not own.stands_out_from(body)
    if heading_readings(text):
        return text.endswith(("。", "；", ";")) and length_of(text) > MAX_FULL_STOP_LENGTH
    if ends_sentence(text):
        return is_plain or text[0].islower() or length_of(text) > MAX_FULL_STOP_LENGTH
    is_small = 0 < own.size < MIN_BODY_SIZE_SHARE * body.size
    return (is_plain or is_small) if text[0].islower() else (is_plain and is_small)
