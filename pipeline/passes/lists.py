"""List items: their printed labels set apart from their text, and their depth from labels and indents."""

import re
from collections import Counter
from itertools import groupby
from typing import NamedTuple

from ...layout.regions import Kind
from ...layout.text.glyphs import Style
from ...layout.text.patterns import YEAR
from ...layout.text.writing_systems import runs_right_to_left
from ..document.schema import Block, Span
from ..document.spans import sliced
from ..text.lexicon import AUTHOR
from ..text.numbering import BULLET, Number, in_company, in_sequence, readings
from .context import Context
from .wording import reads_as_caption

# As shares of the page's width.
MIN_INDENT = 0.013
MAX_INDENT = 0.1  # further is another column

MIN_LETTER_BULLETS = 4

_LETTER_BULLET = re.compile(r"([b-df-hj-np-tüØ])\1?(?= [A-Z])")  # letters that are seldom a word
_OPTION = re.compile(r"-\w")
_FLOATING = (Kind.PAGE_HEADER, Kind.PAGE_FOOTER, Kind.FOOTNOTE)


class _OpenItem(NamedTuple):
    """The last item at one level of the list that is being read."""

    indent: float
    number: Number | None


def shape_lists(blocks: list[Block], context: Context) -> None:
    """Decide which blocks are list items, and set the label and the level of each."""
    _restore_bullets(blocks)
    flow = [block for block in blocks if block.kind not in _FLOATING]
    runs = [list(run) for _, run in groupby(flow, key=_may_be_item)]
    levels: list[_OpenItem] = []
    for run in runs:
        if _may_be_item(run[0]):
            levels = _shape(run, levels, context)
        elif len(run) > 1 or run[0].kind is not Kind.PARAGRAPH or not run[0].text[:1].islower():
            levels = []  # anything but the rest of an item, after a break, ends the list


def _restore_bullets(blocks: list[Block]) -> None:
    """A font may file its bullet under a letter, which then opens most of a page's items."""
    items = [block for block in blocks if block.kind is Kind.LIST_ITEM]
    for _, group in groupby(items, key=lambda block: block.page):
        own = list(group)
        marked = [(block, found[0]) for block in own if (found := _LETTER_BULLET.match(block.text))]
        counts = Counter(letter for _, letter in marked)
        for block, letter in marked:
            if counts[letter] >= max(MIN_LETTER_BULLETS, len(own) / 2):
                block.spans = [Span(text="•"), *sliced(block.spans, len(letter))]


def _may_be_item(block: Block) -> bool:
    if block.kind is not Kind.PARAGRAPH:
        return block.kind is Kind.LIST_ITEM
    return bool(_bullet(block) or _labels(block)) and not reads_as_caption(block.text)


def _bullet(block: Block) -> re.Match[str] | None:
    """The bullet that opens the block. The dash of a command-line option, as in `-v`, is not one."""
    is_option = any(Style.CODE in span.styles and _OPTION.match(span.text) for span in block.spans[:1])
    return None if is_option else BULLET.match(block.text)


def _labels(block: Block) -> list[Number]:
    """A named number, as in "Section 2 shows" or "第一条", opens a paragraph and is no label."""
    text = block.text
    if AUTHOR.match(text) and YEAR.search(text):  # a reference opens with an initial
        return []
    return [number for number in readings(text) if not number.is_named and number.label != text.strip()]


def _shape(run: list[Block], levels: list[_OpenItem], context: Context) -> list[_OpenItem]:
    """Shape a run of possible items. Return the levels that are open after it."""
    earlier = [level.number for level in levels if level.number]
    choices = [[number] for number in earlier] + [_labels(block) for block in run]
    numbers = in_sequence(choices)
    accompanied = in_company(numbers)
    has_bullets = any(map(_bullet, run))
    for index, block in enumerate(run, len(earlier)):
        number = numbers[index]
        if has_bullets and not number and not _bullet(block) and block.text[:1].islower():
            block.kind = Kind.PARAGRAPH  # the rest of the item above, which a later pass joins to it
            continue
        if number and index not in accompanied and _may_be_prose(number):
            number = None
        is_clause = bool(number and (index in accompanied or (number.is_first and len(run) > 1)))
        if not _is_item(block, number, is_clause, is_alone=len(run) == 1):
            block.kind = Kind.PARAGRAPH
            levels = []
            continue
        indent = _indent(block, context.pages[block.page].width)
        levels = [*_parents(_in_column(levels, indent), indent, number), _OpenItem(indent, number)]
        block.kind = Kind.LIST_ITEM
        block.level = len(levels)
        _detach_label(block, number)
    return levels


def _indent(block: Block, page_width: float) -> float:
    edge = page_width - block.bbox.x1 if runs_right_to_left(block.text) else block.bbox.x0
    return edge / page_width


def _may_be_prose(number: Number) -> bool:
    """Alone, "A." is an initial and "3.5" a quantity."""
    return number.scheme in ("A.", "I.") or (number.depth > 1 and not number.is_first)


def _is_item(block: Block, number: Number | None, is_clause: bool, is_alone: bool) -> bool:
    """A lone item without a marker is a paragraph. Among other items, its bullet may be a drawing."""
    bullet = _bullet(block)
    if block.kind is Kind.LIST_ITEM:
        return bool(bullet or number or not is_alone)
    return is_clause or bool(bullet and (bullet[1] or not is_alone))


def _detach_label(block: Block, number: Number | None) -> None:
    bullet = _bullet(block)
    if bullet:
        marker = bullet[0]
    elif number:
        marker = number.label
    else:
        return
    if rest := block.text[len(marker) :].lstrip():
        block.label = None if bullet else marker
        block.spans = sliced(block.spans, len(block.text) - len(rest))


def _in_column(levels: list[_OpenItem], indent: float) -> list[_OpenItem]:
    """The open levels, moved across if the list goes on in another column."""
    if not levels or levels[0].indent - MAX_INDENT <= indent <= levels[-1].indent + MAX_INDENT:
        return levels
    return [level._replace(indent=level.indent + indent - levels[-1].indent) for level in levels]


def _parents(levels: list[_OpenItem], indent: float, number: Number | None) -> list[_OpenItem]:
    """The levels above an item. It is a sibling within its series; a new series nests under the last item."""
    if number:
        peers = [(i, own) for i, (_, own) in enumerate(levels) if own and own.series == number.series]
        if peers and not number.is_first:
            return levels[: max(peers, key=lambda peer: (number.follows(peer[1]), peer[0]))[0]]
        if peers and number.depth > 1:
            return levels[: peers[0][0]]
        last = levels[-1] if levels else None
        if not peers and number.is_first and last and last.number and indent > last.indent - MIN_INDENT:
            return levels
    return [level for level in levels if level.indent <= indent - MIN_INDENT]
