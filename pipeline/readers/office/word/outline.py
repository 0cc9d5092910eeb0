"""What only the whole body tells: the title, headings that are merely set like one, and captions."""

from collections import Counter
from itertools import groupby

from .....layout.regions import Kind
from .....layout.text.glyphs import Style
from .....layout.text.writing_systems import UNSPACED
from ....document.schema import Block, Span
from ....text import lexicon
from ....text.numbering import Number, Rank, heading_readings
from ...flowing.content import MAX_HEADING_LEVEL

MAX_HEADING_LENGTH = 100  # a Chinese character counts twice
MIN_LARGER_SIZE = 1.15  # of the text's size
MAX_HEADING_SHARE = 0.6  # of the paragraphs; beyond it, they are a form's or a poster's lines
MAX_HEADING_RUN = 3  # so many may follow each other

_CAPTIONED = (Kind.TABLE, Kind.FIGURE)


def shape_outline(blocks: list[Block]) -> None:
    _find_captions(blocks)
    if not any(block.kind is Kind.HEADING for block in blocks):
        _find_headings(blocks)
    _keep_one_title(blocks)


def _find_captions(blocks: list[Block]) -> None:
    for at, block in enumerate(blocks):
        if block.kind is Kind.PARAGRAPH and lexicon.CAPTION_START.match(block.text):
            neighbours = blocks[max(0, at - 1) : at + 2]
            if any(other.kind in _CAPTIONED for other in neighbours):
                block.kind = Kind.CAPTION


def _find_headings(blocks: list[Block]) -> None:
    """In a file without heading styles: short paragraphs that are larger or bolder than the text."""
    prose = [block for block in blocks if block.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM) and block.font_size]
    lengths: Counter[tuple[float, bool]] = Counter()
    for block in prose:
        lengths[_look(block)] += len(block.text)
    if not lengths:
        return
    body = lengths.most_common(1)[0][0]
    standing_out = {id(block) for block in prose if _stands_out(block, body)}
    headings = []
    for is_heading, group in groupby(blocks[:-1], key=lambda block: id(block) in standing_out):
        run = list(group)
        if is_heading and len(run) <= MAX_HEADING_RUN:
            headings += run
        elif is_heading:
            headings += (block for block in run if _look(block)[0] >= MIN_LARGER_SIZE * body[0])
    if len(headings) <= MAX_HEADING_SHARE * len(prose):
        _promote(headings)


def _promote(headings: list[Block]) -> None:
    for block in headings:
        if block.label:
            block.spans = [Span(text=f"{block.label} "), *block.spans]
            block.label = None
    ranks = [_rank(block) for block in headings]
    levels = {rank: level for level, rank in enumerate(sorted(set(ranks)), 1)}
    for block, rank in zip(headings, ranks, strict=True):
        block.kind = Kind.HEADING
        block.level = min(levels[rank], MAX_HEADING_LEVEL)


def _look(block: Block) -> tuple[float, bool]:
    """Its size, and whether all its words are bold."""
    words = (span for span in block.spans if any(map(str.isalnum, span.text)) and not span.note)
    return block.font_size or 0, all(Style.BOLD in span.styles for span in words)


def _stands_out(block: Block, body: tuple[float, bool]) -> bool:
    text = block.text
    if (
        len(text) + len(UNSPACED.findall(text)) > MAX_HEADING_LENGTH
        or "\n" in text
        or not any(map(str.isalpha, text))
    ):
        return False
    if lexicon.SENTENCE_OR_CLAUSE_END.search(text) or lexicon.FORM_MARK.search(text) or "=" in text:
        return False
    if block.kind is Kind.LIST_ITEM and not block.label:
        return False
    size, is_bold = _look(block)
    is_bolder = is_bold and not body[1] and size >= body[0] and not text.endswith(lexicon.COLONS)
    return is_bolder or size >= MIN_LARGER_SIZE * body[0] or _has_chinese_section_number(block)


def _number(block: Block) -> Number | None:
    return next(iter(heading_readings(f"{block.label or ''} {block.text}".strip())), None)


def _has_chinese_section_number(block: Block) -> bool:
    """Such a heading is often told from the text only by its typeface."""
    number = _number(block)
    return bool(number and number.rank <= Rank.MAJOR and UNSPACED.search(number.label))


def _rank(heading: Block) -> tuple[float, int, Rank, bool]:
    """The higher comes first: by its size, its number, and then its weight."""
    size, is_bold = _look(heading)
    number = _number(heading)
    chinese_rank = number.rank if number and UNSPACED.search(heading.text) else Rank.PART
    return -size, number.depth if number else 1, chinese_rank, not is_bold


def _keep_one_title(blocks: list[Block]) -> None:
    """The headings stand a level under it. Further paragraphs in its style head parts of the document."""
    titles = [block for block in blocks if block.kind is Kind.TITLE]
    for block in blocks if titles else ():
        if block.kind is Kind.HEADING:
            block.level = min((block.level or 1) + 1, MAX_HEADING_LEVEL)
    for block in titles[1:]:
        block.kind = Kind.HEADING
