"""Headings that the layout missed, known by their numbers or by the type of their fellows."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

from ....layout.regions import Kind
from ...document.schema import Block
from ...document.text_style import TextStyle
from ...text.numbering import BULLET, Number, is_outline
from ..captions import reads_as_caption
from ..wording import is_standard_section, letters_of, look, numbers_of, reads_as_title, without_number

MIN_FELLOWS = 2  # headings that are set alike, for their type to mark another
MIN_DISPLAY_SIZE = 1.15  # of the text's size, for bold type to mark a heading by itself
MAX_ROW_SHIFT = 1.0  # points

_PROSE = (Kind.PARAGRAPH, Kind.LIST_ITEM)


class _Known(NamedTuple):
    """What the headings that the layout did find have in common."""

    body: TextStyle
    looks: Counter[TextStyle]
    unnumbered_looks: Counter[TextStyle]
    numbers: dict[tuple[str, tuple[int, ...]], TextStyle]  # by scheme and values
    texts: set[str]
    by_page: dict[int, list[Block]]


def promote_missed_headings(blocks: list[Block], body: TextStyle) -> None:
    flow = [block for block in blocks if not block.kind.is_furniture]
    numbers = numbers_of([block.text if block.kind in (*_PROSE, Kind.HEADING) else "" for block in flow])
    headings = [(b, number) for b, number in zip(flow, numbers, strict=True) if b.kind is Kind.HEADING]
    known = _Known(
        body,
        Counter(look(block) for block, _ in headings),
        Counter(look(block) for block, number in headings if not number),
        {(number.scheme, number.values): look(block) for block, number in headings if number},
        {letters_of(block.text) for block, number in headings if number},
        {page: list(own) for page, own in groupby((b for b, _ in headings), key=lambda b: b.page)},
    )
    for index, block in enumerate(flow[:-1]):
        if block.kind not in _PROSE or not _may_be_heading(block.text):
            continue
        if not (number := numbers[index]):
            is_heading = _is_set_as_heading(block, flow[index + 1], known)
        else:
            is_heading = not _is_listed(numbers, index) and _is_numbered_as_heading(block, number, known)
        if is_heading:
            block.kind = Kind.HEADING
            if number:
                known.numbers[number.scheme, number.values] = look(block)


def _may_be_heading(text: str) -> bool:
    return reads_as_title(text) and not BULLET.match(text) and not reads_as_caption(text)


def _is_listed(numbers: list[Number | None], index: int) -> bool:
    """Numbers in a row, with no text between them, are a list or a table of contents."""
    before, own, after = numbers[index - 1] if index else None, numbers[index], numbers[index + 1]
    heads_nothing = own and after and not after.is_first and not after.is_named and after.depth <= own.depth
    return bool(heads_nothing) or any(a and b and b.follows(a) for a, b in ((before, own), (own, after)))


def _is_numbered_as_heading(block: Block, number: Number, known: _Known) -> bool:
    own, title = look(block), without_number(block.text)
    is_entry = title.rpartition(" ")[2].isdigit() or letters_of(block.text) in known.texts
    is_small = known.body.is_larger_than(own) and own not in known.looks and not own.is_capitals
    if is_entry or is_small:
        return False
    stands_out = own.stands_out_from(known.body)
    *parent, count = number.values
    neighbours = [known.numbers.get((number.scheme, (*parent, count + step))) for step in (-1, 1)]
    if not is_outline(number, block.text):
        has_section = (number.scheme, (count, 1)) in known.numbers
        is_missing = (number.scheme, number.values) not in known.numbers
        is_like_fellows = own in neighbours or known.looks[own] >= MIN_FELLOWS
        return (is_missing and has_section and not block.text.endswith(":")) or (
            stands_out and (is_like_fellows or _is_display(own, known.body))
        )
    has_parent = (number.scheme, tuple(parent)) in known.numbers
    is_open = block.text.endswith((":", "："))  # a clause that leads to its items
    return stands_out or (not is_open and (number.depth == 1 or has_parent or own in neighbours))


def _is_set_as_heading(block: Block, after: Block, known: _Known) -> bool:
    own = look(block)
    if is_standard_section(block.text):
        return own.stands_out_from(known.body) or not own.size
    if after.kind is Kind.HEADING:  # its first subsection
        return own in known.looks and own.is_larger_than(look(after)) and _is_display(own, known.body)
    if after.kind not in _PROSE or not own.stands_out_from(known.body) or block.text.endswith((":", "：")):
        return False
    if own.is_above(look(after)) and _is_beside_fellow(block, known):
        return True
    heads_text = look(after) == known.body and not after.text[:1].islower()
    fellows = known.looks if own.is_larger_than(known.body) else known.unnumbered_looks
    return heads_text and (fellows[own] >= MIN_FELLOWS or _is_display(own, known.body))


def _is_beside_fellow(block: Block, known: _Known) -> bool:
    """Cards in a row are headed alike."""
    return any(
        look(other) == look(block) and abs(other.bbox.y0 - block.bbox.y0) < MAX_ROW_SHIFT
        for other in known.by_page.get(block.page, [])
    )


def _is_display(own: TextStyle, body: TextStyle) -> bool:
    return own.is_bold and own.size >= MIN_DISPLAY_SIZE * body.size > 0
