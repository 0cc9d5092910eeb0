"""Headings that the layout missed, known by their numbers or by other headings in the same style."""

from collections import Counter
from typing import NamedTuple

from ....layout.regions import Kind
from ...document.schema import Block
from ...document.text_style import TextStyle
from ...text import lexicon
from ...text.numbering import BULLET, Number, is_outline
from ..wording import (
    MAX_TITLE_LENGTH,
    PROSE_KINDS,
    block_style,
    ends_sentence,
    is_standard_section,
    letters_of,
    numbers_of,
    reads_as_caption,
    reads_as_title,
    without_number,
)

MIN_SAME_STYLE = 2  # headings in one style, for that style to mark another
MIN_DISPLAY_SIZE = 1.15  # of the text's size, for bold type to mark a heading by itself
MIN_LARGER_SIZE = 1.1  # the same, for plain type at the text's edge
MAX_BLOCKS_TO_TEXT = 2  # a subtitle may come first
MAX_ROW_SHIFT = 1.0  # points


class _Known(NamedTuple):
    """What the headings that the layout did find have in common."""

    body: TextStyle
    styles: Counter[TextStyle]
    unnumbered_styles: Counter[TextStyle]
    numbers: dict[tuple[str, tuple[int, ...]], TextStyle]  # by scheme and values
    texts: set[str]
    by_page: dict[int, list[Block]]


def promote_missed_headings(blocks: list[Block], body: TextStyle) -> None:
    flow = [block for block in blocks if not block.kind.is_furniture]
    numbers = numbers_of([block.text if block.kind in (*PROSE_KINDS, Kind.HEADING) else "" for block in flow])
    known = _known_headings(flow, numbers, body)
    for index, block in enumerate(flow[:-1]):
        if block.kind not in PROSE_KINDS or not _may_be_heading(block.text):
            continue
        if not (number := numbers[index]):
            following = flow[index + 1 : index + 1 + MAX_BLOCKS_TO_TEXT]
            is_heading = _is_set_as_heading(block, following[0], known) or _is_over_text(
                block, following, body
            )
        else:
            is_heading = not _is_listed(numbers, index) and _is_numbered_as_heading(block, number, known)
        if is_heading:
            block.kind = Kind.HEADING
            if number:
                known.numbers[number.scheme, number.values] = block_style(block)


def _known_headings(flow: list[Block], numbers: list[Number | None], body: TextStyle) -> _Known:
    known = _Known(body, styles=Counter(), unnumbered_styles=Counter(), numbers={}, texts=set(), by_page={})
    for block, number in zip(flow, numbers, strict=True):
        if block.kind is not Kind.HEADING:
            continue
        style = block_style(block)
        known.styles[style] += 1
        known.by_page.setdefault(block.page, []).append(block)
        if number:
            known.numbers[number.scheme, number.values] = style
            known.texts.add(letters_of(block.text))
        else:
            known.unnumbered_styles[style] += 1
    return known


def _may_be_heading(text: str) -> bool:
    return reads_as_title(text) and not BULLET.match(text) and not reads_as_caption(text)


def _is_listed(numbers: list[Number | None], index: int) -> bool:
    """Numbers in a row, with no text between them, are a list or a table of contents."""
    number = numbers[index]
    before = numbers[index - 1] if index else None
    after = numbers[index + 1]
    if not number:
        return False
    if before and number.follows(before):
        return True
    if not after:
        return False
    heads_nothing = not after.is_first and not after.is_named and after.depth <= number.depth
    return heads_nothing or after.follows(number)


def _is_numbered_as_heading(block: Block, number: Number, known: _Known) -> bool:
    style = block_style(block)
    title = without_number(block.text)
    is_entry = title.rpartition(" ")[2].isdigit() or letters_of(block.text) in known.texts
    is_small = known.body.is_larger_than(style) and style not in known.styles and not style.is_capitals
    if is_entry or is_small:
        return False
    stands_out = style.stands_out_from(known.body)
    *parent, count = number.values
    neighbours = [known.numbers.get((number.scheme, (*parent, count + step))) for step in (-1, 1)]
    if not is_outline(number, block.text):
        has_subsection = (number.scheme, (count, 1)) in known.numbers
        is_missing = (number.scheme, number.values) not in known.numbers
        has_heading_style = style in neighbours or known.styles[style] >= MIN_SAME_STYLE
        if is_missing and has_subsection and not block.text.endswith(":"):
            return True
        return stands_out and (has_heading_style or _is_display(style, known.body))
    has_parent = (number.scheme, tuple(parent)) in known.numbers
    is_open = block.text.endswith(lexicon.COLONS)  # a clause that leads to its items
    return stands_out or (not is_open and (number.depth == 1 or has_parent or style in neighbours))


def _is_set_as_heading(block: Block, after: Block, known: _Known) -> bool:
    style = block_style(block)
    if is_standard_section(block.text):
        return style.stands_out_from(known.body) or not style.size
    if after.kind is Kind.HEADING:  # its first subsection
        return (
            style in known.styles
            and style.is_larger_than(block_style(after))
            and _is_display(style, known.body)
        )
    if (
        after.kind not in PROSE_KINDS
        or not style.stands_out_from(known.body)
        or block.text.endswith(lexicon.COLONS)
    ):
        return False
    if style.is_above(block_style(after)) and _is_beside_same_style(block, known):
        return True
    heads_text = block_style(after) == known.body and not after.text[:1].islower()
    counts = known.styles if style.is_larger_than(known.body) else known.unnumbered_styles
    return heads_text and (counts[style] >= MIN_SAME_STYLE or _is_display(style, known.body))


def _is_over_text(block: Block, following: list[Block], body: TextStyle) -> bool:
    """Whether it is one line in larger type, close over sentences and flush with them."""
    size = block_style(block).size
    is_line = size >= MIN_LARGER_SIZE * body.size > 0 and block.bbox.height < 2 * size
    if not is_line or not block.text[0].isupper() or lexicon.FIELD_WITH_NUMBER.match(block.text):
        return False
    upper = block
    for lower in following:
        is_under = 0 <= lower.bbox.y0 - upper.bbox.y1 < 2 * size and abs(lower.bbox.x0 - block.bbox.x0) < size
        if not is_under or lower.kind not in PROSE_KINDS or not block_style(lower).has_size_of(body):
            return False
        if len(lower.text) > MAX_TITLE_LENGTH and ends_sentence(lower.text):
            return True
        upper = lower
    return False


def _is_beside_same_style(block: Block, known: _Known) -> bool:
    """Whether a heading in its style stands at its height, as over cards in a row."""
    return any(
        block_style(other) == block_style(block) and abs(other.bbox.y0 - block.bbox.y0) < MAX_ROW_SHIFT
        for other in known.by_page.get(block.page, [])
    )


def _is_display(style: TextStyle, body: TextStyle) -> bool:
    return style.is_bold and style.size >= MIN_DISPLAY_SIZE * body.size > 0
