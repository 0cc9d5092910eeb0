"""Paragraphs and code that run on into the next column or page, or that the layout cut in two."""

import re
from itertools import islice

from ...layout.regions import Kind
from ..schema import Block, Span
from ..spans import UNSPACED, continued
from .context import Context

# What may stand between the two parts of a paragraph.
FLOATING = (Kind.FOOTNOTE, Kind.FIGURE, Kind.TABLE, Kind.CAPTION)
MAX_BETWEEN = 30  # blocks
SAME_SIZE_RATIO = 1.08
MIN_BROKEN_CHARACTERS = 30  # a shorter text without a full stop is a label or a signature

_LETTERED_ITEM = re.compile(r"([a-z]|[ivx]+)[.)] ")
_UNFINISHED = re.compile(r"(,| (the|an?|of|in|on|to|by|for|from|with|and|or|that|as|at|is|are|was|were))$")
_SENTENCE_END = re.compile(r"[.!?:;。！？：；][\"'”’)）\]\d]*$")


def join_continued(blocks: list[Block], _: Context) -> list[Block]:
    joined: list[Block] = []
    for block in blocks:
        if joined and _continues_code(joined[-1], block):
            absorb(joined[-1], block, [Span(text=f"{joined[-1].text}\n{_indented(block, joined[-1])}")])
        elif (first := _previous(joined, block)) and _continues_prose(first, block):
            absorb(first, block, continued(first.spans, block.spans))
        else:
            joined.append(block)
    return joined


def _previous(blocks: list[Block], block: Block) -> Block | None:
    """The text before `block`, looking past what floats, and past a sidebar in type of another size."""
    for other in islice(reversed(blocks), MAX_BETWEEN):
        sizes = other.font_size or 0, block.font_size or 0
        is_other_type = all(sizes) and max(sizes) > SAME_SIZE_RATIO * min(sizes)
        if other.kind not in FLOATING and not other.kind.is_furniture and not is_other_type:
            return other
        if other.kind in (Kind.TITLE, Kind.HEADING) and not block.text[:1].islower():
            break
    return None


def absorb(first: Block, second: Block, spans: list[Span]) -> None:
    first.spans = spans
    first.locations += second.locations
    first.confidence = min(first.confidence, second.confidence)


def _continues_prose(first: Block, second: Block) -> bool:
    """Blocks of two sources stay apart, so that `source` holds for all of a block."""
    if first.kind not in (Kind.PARAGRAPH, Kind.LIST_ITEM) or second.kind is not Kind.PARAGRAPH:
        return False
    is_open = len(first.text) >= MIN_BROKEN_CHARACTERS and not _SENTENCE_END.search(first.text[-12:])
    if first.source != second.source or not is_open or _LETTERED_ITEM.match(second.text):
        return False
    end, start = first.locations[-1], second.locations[0]
    on_same_page = start.page == end.page
    is_after_break = start.page == end.page + 1 or (on_same_page and start.bbox.y0 < end.bbox.centre[1])
    if is_after_break and _awaits_more(first):
        return True
    if UNSPACED.match(second.text):  # no capitals tell where a sentence begins, so only a break will do
        return is_after_break and bool(UNSPACED.match(first.text[-1]))
    is_next_line = on_same_page and start.bbox.y0 - end.bbox.y1 < (first.font_size or 0)
    return second.text[:1].islower() and (is_after_break or is_next_line)


def _awaits_more(block: Block) -> bool:
    """A paragraph that ends on a comma or on a word like "the" goes on, even with a name or a number."""
    return bool(_UNFINISHED.search(block.text[-12:]))


def _continues_code(first: Block, second: Block) -> bool:
    """The layout cuts a listing at its blank lines."""
    is_code = first.kind is second.kind is Kind.CODE and first.source == second.source == "text_layer"
    return is_code and first.page == second.page and second.bbox.y0 > first.locations[-1].bbox.y0


def _indented(block: Block, under: Block) -> str:
    """The block's text, moved right by as many characters as it stands right of `under`."""
    lines = block.text.split("\n")
    pitch = max(1.0, block.bbox.width / max(1, *map(len, lines)))
    indent = " " * round(max(0, block.bbox.x0 - under.bbox.x0) / pitch)
    return "\n".join(indent + line if line else line for line in lines)
