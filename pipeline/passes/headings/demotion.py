"""False headings: sentences, contents entries, captions, form fields, signatures and margin terms."""

from ....layout.regions import Kind
from ...document.schema import Block
from ...document.text_style import TextStyle
from ...text import lexicon
from ...text.numbering import heading_readings
from ..wording import (
    block_style,
    ends_sentence,
    is_contents_entry,
    is_quantity,
    is_standard_section,
    length_of,
    reads_as_caption,
)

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
        elif _is_false(block, body) or (index and lexicon.LETTER_CLOSE.fullmatch(blocks[index - 1].text)):
            block.kind = Kind.PARAGRAPH


def _continues_caption(before: Block, block: Block) -> bool:
    is_next_line = 0 <= block.bbox.y0 - before.bbox.y1 < (block.font_size or 0) and before.page == block.page
    is_caption = before.kind in (Kind.CAPTION, Kind.PARAGRAPH) and reads_as_caption(before.text)
    return (
        is_next_line
        and is_caption
        and block_style(before) == block_style(block)
        and not heading_readings(block.text)
    )


def _ends_in_page_number(block: Block) -> bool:
    """Whether it is a contents entry without leaders: it ends in a number, and is too wide for its text."""
    is_spread = block.bbox.width > MAX_LETTER_WIDTH * length_of(block.text) * (block.font_size or 0) > 0
    return is_spread and block.text.rpartition(" ")[2].isdigit() and len(block.text.split()) > 2


def _is_false(block: Block, body: TextStyle) -> bool:
    text = block.text
    style = block_style(block)
    if is_standard_section(text):
        return False
    if is_contents_entry(text) or reads_as_caption(text) or length_of(text) > MAX_HEADING_LENGTH:
        return True
    if not any(map(str.isalpha, text)) or _ends_in_page_number(block):
        return True
    if lexicon.FORM_MARK.search(text) or lexicon.FIELD_WITH_NUMBER.fullmatch(text):
        return True
    is_plain = bool(style.size) and not style.stands_out_from(body)
    if numbers := heading_readings(text):
        if is_plain and numbers[0].label.startswith("["):  # an entry of a bibliography
            return True
        return text.endswith(lexicon.CLAUSE_STOPS) and length_of(text) > MAX_FULL_STOP_LENGTH
    if ends_sentence(text):
        is_instruction = ": " in text  # "Consent: Please read and sign."
        return is_plain or is_instruction or text[0].islower() or length_of(text) > MAX_FULL_STOP_LENGTH
    is_small = 0 < style.size < MIN_BODY_SIZE_SHARE * body.size
    if text[0].islower():
        return is_plain or is_small
    return is_plain and is_small
