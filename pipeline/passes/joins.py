"""Paragraphs and code that run on into the next column or page, or that the layout cut in two."""

import re
from itertools import islice
from math import inf

from ...layout.regions import Kind
from ...layout.text.writing_systems import UNSPACED
from ..document.schema import Block, Span
from ..document.spans import continued
from ..text import lexicon
from .context import Context
from .merging import absorb, have_same_reader

# What may stand between the two parts of a paragraph.
FLOATING = (Kind.FOOTNOTE, Kind.FIGURE, Kind.TABLE, Kind.CAPTION)
MAX_BETWEEN = 30  # blocks
SAME_SIZE_RATIO = 1.08
MAX_LINE_GAP = 1.5  # in type sizes; enough for double spacing
MAX_HEADING_GAP = 2.5  # in the heading's type sizes
MIN_BROKEN_CHARACTERS = 30  # a shorter text without a full stop is a label or a signature
MIN_COLUMN_WIDTH = 9.0  # in type sizes; narrower text is a card or a note, and goes on nowhere else
MIN_PROSE_CHARACTERS = 200  # a longer text of several sentences does not end without a stop
# In characters, for the rest of a listing on the next page. Facing pages may have other margins.
MAX_CODE_INDENT = 16
MAX_CODE_MISFIT = 0.15
ENDING_LENGTH = 12  # characters that are searched for how a text ends

_LETTERED_ITEM = re.compile(r"([a-z]|[ivx]+)[.)] ")


def join_continued(blocks: list[Block], _: Context) -> None:
    """Merge each paragraph or listing into the one that it continues."""
    joined: list[Block] = []
    for block in blocks:
        last = next((other for other in reversed(joined) if not other.kind.is_furniture), None)
        if last and _continues_code(last, block):
            code = last.text + _line_ends(last, block) + _indented(block, last)
            absorb(last, block, [Span(text=code)])
        elif (first := _previous(joined, block)) and _continues_prose(first, block):
            absorb(first, block, continued(first.spans, block.spans))
        else:
            joined.append(block)
    blocks[:] = joined


def _previous(blocks: list[Block], block: Block) -> Block | None:
    """The text before `block`, looking past what floats, and past a sidebar in type of another size."""
    for other in islice(reversed(blocks), MAX_BETWEEN):
        sizes = other.font_size or 0, block.font_size or 0
        is_other_type = all(sizes) and max(sizes) > SAME_SIZE_RATIO * min(sizes)
        if other.kind not in FLOATING and not other.kind.is_furniture and not is_other_type:
            return other
        if other.kind.is_heading and (not block.text[:1].islower() or _is_label_of(other, block)):
            break
    return None


def _is_label_of(heading: Block, block: Block) -> bool:
    """Unlike a pull quote, it is short, and stands flush above the block."""
    size = heading.font_size or 0
    is_flush = abs(heading.bbox.x0 - block.bbox.x0) < size
    is_above = heading.page == block.page and 0 <= block.bbox.y0 - heading.bbox.y1 < MAX_HEADING_GAP * size
    return is_flush and is_above and len(heading.text) < MIN_BROKEN_CHARACTERS


def _continues_prose(first: Block, second: Block) -> bool:
    if first.kind not in (Kind.PARAGRAPH, Kind.LIST_ITEM) or second.kind is not Kind.PARAGRAPH:
        return False
    if second.is_continuation and have_same_reader(first, second):
        return second.page - first.locations[-1].page <= 1
    last_line = first.text.rpartition("\n")[2]
    is_open = len(last_line) >= MIN_BROKEN_CHARACTERS and not _has_final_stop(first)
    if not have_same_reader(first, second) or not is_open or _LETTERED_ITEM.match(second.text):
        return False
    end = first.locations[-1]
    start = second.locations[0]
    on_same_page = start.page == end.page
    is_after_break = start.page == end.page + 1 or (on_same_page and start.bbox.y0 < end.bbox.centre[1])
    if first.writing_mode or second.writing_mode:
        is_next_tier = start.page == end.page + 1 or (on_same_page and start.bbox.y0 >= end.bbox.y1)
        return is_next_tier and first.writing_mode == second.writing_mode
    if is_after_break and end.bbox.width < MIN_COLUMN_WIDTH * (first.font_size or 0):
        return False
    if is_after_break and (_is_unfinished(first) or _is_cut_prose(first, second)):
        return True
    size = first.font_size or 0
    gap = start.bbox.y0 - end.bbox.y1 if on_same_page else inf
    if UNSPACED.match(second.text):  # no capitals tell where a sentence begins, but an indent does
        is_second_line = gap < size and start.bbox.x0 < end.bbox.x0 - size
        return (is_after_break or is_second_line) and bool(UNSPACED.match(first.text[-1]))
    # In a scan, a gap of double spacing may be a line that was not read.
    is_next_line = gap < (MAX_LINE_GAP * size if first.source == "text_layer" else size)
    is_mid_phrase = _is_unfinished(first) and not first.text.endswith(",")  # a salutation ends in a comma
    if is_next_line and is_mid_phrase and second.text[:1].isalnum() and _is_plain_at_break(first, second):
        return True
    return second.text[:1].islower() and (is_after_break or is_next_line)


def _has_final_stop(block: Block) -> bool:
    return bool(lexicon.SENTENCE_END_WITH_NOTE_MARK.search(block.text[-ENDING_LENGTH:]))


def _is_unfinished(block: Block) -> bool:
    """A paragraph that ends on a comma or on a word like "the" goes on, even with a name or a number."""
    return bool(lexicon.UNFINISHED_PROSE_END.search(block.text[-ENDING_LENGTH:]))


def _is_cut_prose(first: Block, second: Block) -> bool:
    """Whether long prose breaks off at a lower-case word, and `second` ends a sentence in the same type."""
    is_prose = len(first.text) >= MIN_PROSE_CHARACTERS and ". " in first.text
    is_alike = bool(first.font_size) and first.font_size == second.font_size
    word = first.text.rpartition(" ")[2]
    is_cut = word.isalpha() and word.islower() and second.text[:1].isalpha()
    return is_prose and is_alike and _is_plain_at_break(first, second) and is_cut and _has_final_stop(second)


def _is_plain_at_break(first: Block, second: Block) -> bool:
    return not any(span.styles for span in (*first.spans[-1:], *second.spans[:1]))


def _continues_code(first: Block, second: Block) -> bool:
    """The layout cuts a listing at its blank lines, and a page's end cuts it anywhere."""
    if first.kind is not Kind.CODE or second.kind is not Kind.CODE:
        return False
    if first.is_algorithm or second.is_algorithm:
        return False
    if first.source != "text_layer" or not have_same_reader(first, second):
        return False
    end = first.locations[-1]
    if second.page == end.page:
        return second.bbox.y0 > end.bbox.y0
    offset = _offset(second, first)
    is_aligned = 0 <= round(offset) <= MAX_CODE_INDENT and abs(offset - round(offset)) < MAX_CODE_MISFIT
    return second.page == end.page + 1 and is_aligned


def _line_ends(first: Block, second: Block) -> str:
    end = first.locations[-1]
    has_blank_line = end.page == second.page and second.bbox.y0 - end.bbox.y1 > (first.font_size or inf)
    return "\n\n" if has_blank_line else "\n"


def _offset(block: Block, under: Block) -> float:
    """By how many characters the block stands right of `under`."""
    pitch = max(1.0, block.bbox.width / max(1, *map(len, block.text.split("\n"))))
    return (block.bbox.x0 - under.bbox.x0) / pitch


def _indented(block: Block, under: Block) -> str:
    lines = block.text.split("\n")
    indent = " " * round(_offset(block, under))
    return "\n".join(indent + line if line else line for line in lines)
