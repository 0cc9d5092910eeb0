"""Running headers, footers and page numbers that the layout took for content, and the reverse."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator

from ...layout.margins import BODY_MARGIN, WIDE_FURNITURE_MARGIN
from ...layout.regions import Kind
from ..document.margins import margin_of
from ..document.schema import Block, Page
from ..document.text_style import TextStyle
from ..text import lexicon
from ..text.numbering import heading_readings, is_outline
from .context import Context
from .slide_titles import shared_slide_titles
from .wording import block_style, body_style, ends_sentence, is_standard_section, reads_as_title

MIN_PROSE_CHARACTERS = 100
MIN_PROSE_WIDTH = 72.0  # points; narrower is a stamp that runs up the margin
MIN_REPEATS = 3  # pages; fewer are enough where the layout has called the same text furniture elsewhere
PLACE_TOLERANCE = 6.0  # points up or down between the repeats of one header
MAX_ROW_HEIGHT = 2.5  # in heights of a header, for text beside it to be part of it

_TEXT = (Kind.PARAGRAPH, Kind.HEADING, Kind.FOOTNOTE, Kind.LIST_ITEM)


def find_furniture(blocks: list[Block], context: Context) -> None:
    """Correct the kind of the blocks near the top and the bottom of each page."""
    by_page: defaultdict[int, list[Block]] = defaultdict(list)
    for block in blocks:
        by_page[block.page].append(block)
        if _is_misjudged_prose(block, context.pages[block.page]):
            block.kind = Kind.PARAGRAPH
    body = body_style(blocks)
    outer: list[Block] = []
    for page, own in by_page.items():
        outer += _outer(own, context.pages[page], body)
    repeated = _repeated(outer)
    titles = shared_slide_titles(repeated, by_page, context.pages, body)
    for block in titles:
        block.kind = Kind.HEADING
    title_ids = {id(block) for block in titles}
    running = [block for block in repeated if id(block) not in title_ids]
    running += [block for block in outer if _is_page_number(block, context.pages[block.page])]
    for block in running:
        is_high = block.bbox.y0 < context.pages[block.page].height / 2
        if not block.kind.is_furniture:
            block.kind = Kind.PAGE_HEADER if is_high else Kind.PAGE_FOOTER
            block.level = None
    if len(by_page) > 1:
        _restore_headings(outer, running, body)
    for page, own in by_page.items():
        _complete_rows(own, context.pages[page], body)


def _is_page_number(block: Block, page: Page) -> bool:
    return bool(lexicon.PAGE_NUMBER.fullmatch(block.text) and margin_of(block, page))


def _is_misjudged_prose(block: Block, page: Page) -> bool:
    if block.kind not in (Kind.PAGE_HEADER, Kind.PAGE_FOOTER) or margin_of(block, page, BODY_MARGIN):
        return False
    return len(block.text) >= MIN_PROSE_CHARACTERS and block.bbox.width >= MIN_PROSE_WIDTH


def _outer(blocks: list[Block], page: Page, body: TextStyle) -> Iterator[Block]:
    """The text of a page that stands where furniture may."""
    top = min(block.bbox.y1 for block in blocks)
    bottom = max(block.bbox.y0 for block in blocks)
    for block in blocks:
        is_outermost = block.bbox.y0 < top or block.bbox.y1 > bottom
        is_nearly_out = (
            is_outermost and margin_of(block, page, WIDE_FURNITURE_MARGIN) and _is_minor_text(block, body)
        )
        if block.kind.is_furniture or (block.kind in _TEXT and margin_of(block, page)) or is_nearly_out:
            yield block


def _is_minor_text(block: Block, body: TextStyle) -> bool:
    is_small = body.is_larger_than(block_style(block)) and not ends_sentence(block.text)
    return block.kind is Kind.PARAGRAPH and (is_small or bool(lexicon.PAGE_NUMBER.fullmatch(block.text)))


def _repeated(blocks: list[Block]) -> list[Block]:
    alike: defaultdict[str, list[Block]] = defaultdict(list)
    for block in blocks:
        for pattern in _patterns(block):
            alike[pattern].append(block)
    repeated: list[Block] = []
    for group in alike.values():
        for row in _rows(group):
            if _is_running(row):
                repeated += row
    return repeated


def _patterns(block: Block) -> set[str]:
    """The text itself, and for each number in it, the text with that number relative to the page's.

    So "Report 7" on page 5 matches "Report 8" on page 6. Numbered headings, notes and items get only their
    own text: "Article 1" and "Article 2" may well open two pages.
    """
    text = block.text
    patterns = {text}
    is_label = any(number.is_named and number.label == text for number in heading_readings(text))
    if is_label or block.kind in (Kind.HEADING, Kind.FOOTNOTE, Kind.LIST_ITEM):
        return patterns
    for number in re.finditer(r"\d{1,4}", text):
        offset = int(number[0]) - block.page
        patterns.add(f"{text[: number.start()]}#{offset}{text[number.end() :]}")
    return patterns


def _rows(blocks: list[Block]) -> list[list[Block]]:
    """Grouped by their height on the page."""
    rows: list[list[Block]] = []
    for block in sorted(blocks, key=lambda block: block.bbox.y0):
        if not rows or block.bbox.y0 - rows[-1][-1].bbox.y0 > PLACE_TOLERANCE:
            rows.append([])
        rows[-1].append(block)
    return rows


def _is_running(row: list[Block]) -> bool:
    pages = len({block.page for block in row})
    return pages >= MIN_REPEATS or (pages > 1 and any(block.kind.is_furniture for block in row))


def _restore_headings(outer: list[Block], running: list[Block], body: TextStyle) -> None:
    """Turn a header that looks like a heading into one, unless running headers stand at its height."""
    heights = sorted(block.bbox.y0 for block in running)
    for block in outer:
        first = bisect_left(heights, block.bbox.y0 - PLACE_TOLERANCE)
        stop = bisect_right(heights, block.bbox.y0 + PLACE_TOLERANCE)
        is_alone = first == stop
        is_horizontal = block.bbox.width > block.bbox.height
        if block.kind is Kind.PAGE_HEADER and is_alone and is_horizontal and _looks_like_heading(block, body):
            block.kind = Kind.HEADING


def _looks_like_heading(block: Block, body: TextStyle) -> bool:
    style = block_style(block)
    is_numbered = any(is_outline(number, block.text) for number in heading_readings(block.text))
    is_marked = style.stands_out_from(body) or is_standard_section(block.text) or is_numbered
    return is_marked and not body.is_larger_than(style) and reads_as_title(block.text)


def _complete_rows(blocks: list[Block], page: Page, body: TextStyle) -> None:
    """Mark other text on the row of a header or footer as part of it, even if it never repeats."""
    outer = [block for block in blocks if margin_of(block, page, WIDE_FURNITURE_MARGIN)]
    furniture = [block for block in outer if block.kind.is_furniture]
    for block in outer:
        if block.kind in (Kind.PARAGRAPH, Kind.HEADING) and not block.level:
            beside = next((other for other in furniture if _shares_row(block, other)), None)
            if beside and not _is_content(block, body):
                block.kind = beside.kind


def _is_content(block: Block, body: TextStyle) -> bool:
    """A page number may stand beside a heading, or beside the last line of a column."""
    if block.kind is Kind.HEADING:
        return block_style(block).is_larger_than(body) or bool(heading_readings(block.text))
    return not body.is_larger_than(block_style(block)) and ends_sentence(block.text)


def _shares_row(block: Block, furniture: Block) -> bool:
    overlap = block.bbox.clipped(furniture.bbox).height
    is_level = overlap > min(block.bbox.height, furniture.bbox.height) / 2
    return is_level and block.bbox.height <= MAX_ROW_HEIGHT * furniture.bbox.height
