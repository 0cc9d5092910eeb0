"""Which text near the top and the bottom of a page is furniture.

What repeats from page to page is, and so is a page number. For any other text the evidence is weighed, and
in doubt the text stays: a file of one page has no repeats to go by, and its margins may hold its only date.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import inf
from typing import NamedTuple

from ...layout.margins import BODY_MARGIN, WIDE_FURNITURE_MARGIN
from ...layout.regions import Kind
from ..document.margins import margin_of
from ..document.schema import Block, Page
from ..document.text_style import TextStyle
from ..text import lexicon
from ..text.numbering import heading_readings, is_outline
from .context import Context
from .running_heads import repeated_blocks
from .slide_titles import shared_slide_titles
from .wording import block_style, body_style, ends_sentence, is_standard_section, reads_as_title

MIN_PROSE_CHARACTERS = 100
MAX_STAMP_WIDTH = 72.0  # points, of text that runs up the margin
MAX_ROW_HEIGHT = 2.5  # in heights of a header, for text beside it to be part of it
MAX_ROW_DEPTH = 40.0  # points of a tall block that count as its row
MIN_DISPLAY_SIZE = 1.25  # of the text's size
MIN_DISPLAY_POINTS = 12.0  # since the most text on a cover may be its small print
MIN_CLEARANCE = 0.6  # in type sizes, between furniture and the body
MIN_TRADE_WORDS = 2  # different ones, on an invoice or a receipt
MAX_TRADE_PROSE_SHARE = 0.6  # of its characters, in long paragraphs
MIN_LONG_PARAGRAPH = 300  # characters

# The evidence that text is furniture, and how much is needed.
MIN_EVIDENCE = 2.5
LAYOUT_SAYS_SO = 2.0  # of it, or of text on its row
IN_MARGIN = 1.0
NEAR_MARGIN = 0.5
INSIDE_PAGE = -1.0
HAS_PAGE_NUMBER = 3.0
BESIDE_PAGE_NUMBER = 1.5
IN_RUNNING_ROW = 3.0  # other pages have running text at its height
DOES_NOT_RUN = -1.5  # there are other pages, and they have nothing there
IMPRINT = 1.0
SMALL_TYPE = 0.5
BOLD_TYPE = -1.0
DISPLAY_TYPE = -3.0
SENTENCE = -1.5  # in the type of the text, or long
CLOSE_TO_BODY = -1.0
PROSE_INSIDE_PAGE = -6.0
RECORD = -10.0  # a form's field, a reference number, a labelled date, or anything on an invoice

_TEXT = (Kind.PARAGRAPH, Kind.HEADING, Kind.FOOTNOTE, Kind.LIST_ITEM)
_HEADER_OR_FOOTER = (Kind.PAGE_HEADER, Kind.PAGE_FOOTER)

_Rows = dict[int, set[int]]  # for each height in whole points, the pages that have such text there


class _Surroundings(NamedTuple):
    """What a block is weighed against."""

    page: Page
    blocks: list[Block]  # of its page
    body: TextStyle
    running_rows: _Rows  # where text repeats
    proposed_rows: _Rows  # where the layout saw furniture
    is_only_page: bool
    is_trade_paper: bool


def find_furniture(blocks: list[Block], context: Context) -> None:
    """Correct the kind of the blocks near the top and the bottom of each page."""
    by_page: defaultdict[int, list[Block]] = defaultdict(list)
    for block in blocks:
        by_page[block.page].append(block)
    body = body_style(blocks)
    outer = [block for page, own in by_page.items() for block in _outer(own, context.pages[page], body)]
    repeated = repeated_blocks(outer, body)
    titles = shared_slide_titles(repeated, by_page, context.pages, body)
    for block in titles:
        block.kind = Kind.HEADING
    running = set(map(id, repeated)) - set(map(id, titles))
    running_rows = _rows_of_pages(block for block in outer if id(block) in running)
    proposed_rows = _rows_of_pages(block for block in outer if block.kind.is_furniture)
    for number, own in by_page.items():
        page = context.pages[number]
        is_first = own[0] is blocks[0]
        is_trade_paper = is_first and _is_trade_paper(own)
        around = _Surroundings(
            page, own, body, running_rows, proposed_rows, len(by_page) == 1, is_trade_paper
        )
        settled = running.intersection(map(id, own))
        if is_first:  # an invoice's number is kept once, though every page may bear it
            settled -= {id(block) for block in own if _is_record(block, around)}
        settled |= {id(block) for block in _outer(own, page, body) if _is_page_number(block, around)}
        _sort_out(settled, around)


def _sort_out(settled: set[int], around: _Surroundings) -> None:
    """Weigh the page's other outer text. `settled` holds the ids of what is surely furniture."""
    page = around.page
    for block in around.blocks:
        if id(block) in settled:
            _make_furniture(block, page)
    doubtful = [
        block for block in around.blocks if id(block) not in settled and _may_be_furniture(block, page)
    ]
    evidence = [sum(_evidence(block, around)) for block in doubtful]
    for block, weight in zip(doubtful, evidence, strict=True):
        if weight >= MIN_EVIDENCE:
            _make_furniture(block, page)
        elif block.kind.is_furniture:
            is_heading = block.kind is Kind.PAGE_HEADER and _looks_like_heading(block, around.body)
            block.kind = Kind.HEADING if is_heading else Kind.PARAGRAPH


def _make_furniture(block: Block, page: Page) -> None:
    if not block.kind.is_furniture:
        block.kind = Kind.PAGE_HEADER if block.bbox.y0 < page.height / 2 else Kind.PAGE_FOOTER
        block.level = None


def _outer(blocks: list[Block], page: Page, body: TextStyle) -> Iterator[Block]:
    """The text of a page that stands where running text may."""
    top = min(block.bbox.y1 for block in blocks)
    bottom = max(block.bbox.y0 for block in blocks)
    for block in blocks:
        is_outermost = block.bbox.y0 < top or block.bbox.y1 > bottom
        is_nearly_out = (
            is_outermost and margin_of(block, page, WIDE_FURNITURE_MARGIN) and _is_minor_text(block, body)
        )
        if (
            block.kind in _HEADER_OR_FOOTER
            or (block.kind in _TEXT and margin_of(block, page))
            or is_nearly_out
        ):
            yield block


def _is_minor_text(block: Block, body: TextStyle) -> bool:
    is_small = body.is_larger_than(block_style(block)) and not ends_sentence(block.text)
    return block.kind in (Kind.PARAGRAPH, Kind.HEADING) and (
        is_small or bool(lexicon.PAGE_NUMBER.fullmatch(block.text))
    )


def _rows_of_pages(blocks: Iterable[Block]) -> _Rows:
    rows: defaultdict[int, set[int]] = defaultdict(set)
    for block in blocks:
        for height in _heights(block):
            rows[height].add(block.page)
    return rows


def _has_row_elsewhere(block: Block, rows: _Rows) -> bool:
    return any(page != block.page for height in _heights(block) for page in rows.get(height, ()))


def _heights(block: Block) -> range:
    """Those that it covers, but for its very edges."""
    box = block.bbox
    return range(round(box.y0) + 1, round(min(box.y1, box.y0 + MAX_ROW_DEPTH)))


def _is_page_number(block: Block, around: _Surroundings) -> bool:
    """On an invoice, a bare number may be the invoice's own."""
    if around.is_trade_paper and block.text.isdecimal() and int(block.text) != block.page:
        return False
    is_placed = block.kind.is_furniture or margin_of(block, around.page)
    return bool(is_placed and lexicon.PAGE_NUMBER.fullmatch(block.text))


def _may_be_furniture(block: Block, page: Page) -> bool:
    if block.kind in _HEADER_OR_FOOTER:
        return block.bbox.width > min(MAX_STAMP_WIDTH, block.bbox.height)  # a stamp up the side stays out
    is_text = block.kind in (Kind.PARAGRAPH, Kind.HEADING) and not block.level
    return is_text and bool(margin_of(block, page, WIDE_FURNITURE_MARGIN))


def _evidence(block: Block, around: _Surroundings) -> Iterator[float]:
    row = [other for other in around.blocks if other.kind in _HEADER_OR_FOOTER and _shares_row(block, other)]
    is_in_row = _has_row_elsewhere(block, around.proposed_rows)
    has_page_number = _has_page_number(block, is_in_row)
    is_proposed = block.kind.is_furniture or (bool(row) and not _is_content(block, around.body))
    if not is_proposed and not has_page_number:
        return
    if is_proposed:
        yield LAYOUT_SAYS_SO
    is_beside_page_number = any(lexicon.PAGE_NUMBER.fullmatch(other.text) for other in row)
    if has_page_number:
        yield HAS_PAGE_NUMBER
    elif is_beside_page_number:
        yield BESIDE_PAGE_NUMBER
    if _has_row_elsewhere(block, around.running_rows):
        yield IN_RUNNING_ROW
    elif not (is_in_row or around.is_only_page or has_page_number or is_beside_page_number):
        yield DOES_NOT_RUN
    yield from _evidence_of_place(block, around)
    yield from _evidence_of_type(block, around.body)
    if lexicon.IMPRINT.search(block.text):
        yield IMPRINT
    if _is_record(block, around):
        yield RECORD


def _has_page_number(block: Block, is_in_row: bool) -> bool:
    """A bare number counts if it is the page's own, and other pages have furniture at that height."""
    if len(block.text) >= MIN_PROSE_CHARACTERS:
        return False
    words = block.text.split()
    is_own = is_in_row and block.kind is not Kind.HEADING and str(block.page) in words[:1] + words[-1:]
    return is_own or bool(lexicon.PAGE_NUMBER_IN_HEADER.search(block.text))


def _evidence_of_place(block: Block, around: _Surroundings) -> Iterator[float]:
    page = around.page
    if margin_of(block, page):
        yield IN_MARGIN
    elif margin_of(block, page, WIDE_FURNITURE_MARGIN):
        yield NEAR_MARGIN
    elif margin_of(block, page, BODY_MARGIN) or len(block.text) < MIN_PROSE_CHARACTERS:
        yield INSIDE_PAGE
    else:
        yield PROSE_INSIDE_PAGE
    if _clearance(block, around.blocks) < MIN_CLEARANCE * (block.font_size or 0):
        yield CLOSE_TO_BODY


def _evidence_of_type(block: Block, body: TextStyle) -> Iterator[float]:
    style = block_style(block)
    if body.is_larger_than(style):
        yield SMALL_TYPE
    elif body.size and style.size >= max(MIN_DISPLAY_SIZE * body.size, MIN_DISPLAY_POINTS):
        yield DISPLAY_TYPE
    elif style.is_bold and not body.is_bold:
        yield BOLD_TYPE
    is_slight = body.is_larger_than(style) and len(block.text) < MIN_PROSE_CHARACTERS
    if block.text.endswith(lexicon.FULL_STOPS) and not style.is_capitals and not is_slight:
        yield SENTENCE


def _clearance(block: Block, blocks: list[Block]) -> float:
    """The distance to the nearest text or table of the body, above or below it."""
    box = block.bbox
    body = [other.bbox for other in blocks if not other.kind.is_furniture and other.kind is not Kind.FIGURE]
    stacked = [other for other in body if other.clipped(box).width and not other.contains_centre(box)]
    return min((max(other.y0 - box.y1, box.y0 - other.y1) for other in stacked), default=inf)


def _is_record(block: Block, around: _Surroundings) -> bool:
    signs = (lexicon.REFERENCE_NUMBER, lexicon.LABELLED_DATE, lexicon.FORM_MARK)
    is_filed = any(sign.search(block.text) for sign in signs)
    return around.is_trade_paper or (is_filed and any(map(str.isalpha, block.text)))


def _is_trade_paper(blocks: list[Block]) -> bool:
    """Whether the page is an invoice, an order or a receipt, whose margins hold its particulars."""
    texts = [block.text for block in blocks]
    prose = [block.text for block in blocks if not block.cells and len(block.text) >= MIN_LONG_PARAGRAPH]
    words = {found[0].lower() for text in texts for found in lexicon.TRADE_WORD.finditer(text)}
    return len(words) >= MIN_TRADE_WORDS and sum(map(len, prose)) <= MAX_TRADE_PROSE_SHARE * sum(
        map(len, texts)
    )


def _looks_like_heading(block: Block, body: TextStyle) -> bool:
    style = block_style(block)
    is_numbered = any(is_outline(number, block.text) for number in heading_readings(block.text))
    is_marked = style.stands_out_from(body) or is_standard_section(block.text) or is_numbered
    return is_marked and not body.is_larger_than(style) and reads_as_title(block.text)


def _is_content(block: Block, body: TextStyle) -> bool:
    """A page number may stand beside a heading, or beside the last line of a column."""
    if block.kind is Kind.HEADING:
        return block_style(block).is_larger_than(body) or bool(heading_readings(block.text))
    return not body.is_larger_than(block_style(block)) and ends_sentence(block.text)


def _shares_row(block: Block, furniture: Block) -> bool:
    overlap = block.bbox.clipped(furniture.bbox).height
    is_level = overlap > min(block.bbox.height, furniture.bbox.height) / 2
    return is_level and block.bbox.height <= MAX_ROW_HEIGHT * furniture.bbox.height
