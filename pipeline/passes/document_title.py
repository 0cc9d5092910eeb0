"""What a document is called. Having no title is better than having a banner or a section's name as one."""

from itertools import islice, takewhile

from ...layout.regions import Kind
from ..document.schema import Block, Page
from ..document.text_style import TextStyle
from ..text import lexicon
from ..text.numbering import heading_readings
from .wording import (
    MAX_TITLE_LENGTH,
    PROSE_KINDS,
    block_style,
    body_style,
    ends_sentence,
    is_contents_entry,
    is_quantity,
    is_standard_section,
    length_of,
    letters_of,
    reads_as_caption,
)

LAST_COVER_PAGE = 3  # the pages before a title page may be blank, or only a picture
MAX_FRONT_BLOCKS = 12
MIN_PROSE_LENGTH = 200  # a shorter paragraph may be an address
MAX_COVER_LENGTH = 600  # of all its text


def document_title(blocks: list[Block], pages: list[Page], declared: str | None) -> str | None:
    """As printed, else as declared, else the line that opens it or a running head that names it."""
    has_start = bool(pages) and pages[0].number == 1
    first_page = _first_page(blocks) if has_start else []
    printed = [_wording(block) for block in first_page if block.kind is Kind.TITLE]
    if title := next(filter(_is_title, printed), None):
        return title
    declared = " ".join((declared or "").split())
    if _is_title(declared) and not lexicon.MACHINE_NAME.fullmatch(declared):
        return declared
    is_sheet = bool(first_page) and first_page[0].reader == "xlsx"
    opener = _sheet_title(first_page, pages) if is_sheet else _opening_line(first_page, blocks)
    return _wording(opener) if opener else _naming_head(blocks)


def _first_page(blocks: list[Block]) -> list[Block]:
    """The blocks of text on the first page that has any."""
    written = (
        block
        for block in takewhile(lambda block: block.page <= LAST_COVER_PAGE, blocks)
        if not block.kind.is_furniture and block.kind is not Kind.FIGURE
    )
    found = list(written)
    return [block for block in found if block.page == found[0].page]


def _opening_line(first_page: list[Block], blocks: list[Block]) -> Block | None:
    """The most prominent line before the text begins, unless it is set as the sections' headings are."""
    front = list(islice(takewhile(_is_front_matter, first_page), MAX_FRONT_BLOCKS))
    body = body_style(blocks)
    candidates = [block for block in front if _stands_out(block, body, is_first=block is front[0])]
    if not candidates:
        return None
    largest = max(block_style(block).size for block in candidates)
    best = [block for block in candidates if block_style(block).size == largest]
    if named := next((block for block in best if _names_a_document(block) and _is_worded(block)), None):
        return named
    title = best[0]
    if not _is_worded(title) or (title is not front[0] and not block_style(title).is_larger_than(body)):
        return None
    is_cover = title.is_placed and blocks[-1].page > title.page and _is_sparse(first_page)
    others = (block for block in blocks if block.kind.is_heading and block is not title)
    has_peer = any(_is_as_high(block, title) and _is_title(block.text) for block in others)
    return title if (is_cover and len(best) == 1) or not has_peer else None


def _is_front_matter(block: Block) -> bool:
    if block.kind in PROSE_KINDS:
        return length_of(block.text) < MIN_PROSE_LENGTH or not ends_sentence(block.text)
    return block.kind.is_heading or block.kind is Kind.FOOTNOTE


def _stands_out(block: Block, body: TextStyle, is_first: bool) -> bool:
    if block.kind is not Kind.PARAGRAPH:
        return block.kind.is_heading
    style = block_style(block)
    return style.is_larger_than(body) or (is_first and style.is_bold and not body.is_bold)


def _is_sparse(page: list[Block]) -> bool:
    return all(map(_is_front_matter, page)) and sum(length_of(b.text) for b in page) <= MAX_COVER_LENGTH


def _is_as_high(heading: Block, title: Block) -> bool:
    if title.kind.is_heading:
        return (heading.level or 1) <= (title.level or 1)
    return bool(heading.font_size) and not block_style(title).is_above(block_style(heading))


def _sheet_title(sheet: list[Block], pages: list[Page]) -> Block | None:
    """A line above the first sheet's cells, else the name of the only sheet."""
    lines = list(takewhile(lambda block: block.kind is Kind.PARAGRAPH, sheet[1:]))
    names = sheet[:1] if len(pages) == 1 and sheet[0].kind.is_heading else []
    return next(filter(_is_worded, [*lines[:1], *names]), None)


def _naming_head(blocks: list[Block]) -> str | None:
    """A running head such as "Harbour Trust Annual Report 2024". Others may name a chapter, or warn."""
    start = takewhile(lambda block: block.page < blocks[0].page + LAST_COVER_PAGE, blocks)
    heads = (block for block in start if block.kind is Kind.PAGE_HEADER)
    return next((_wording(head) for head in heads if _names_a_document(head) and _is_worded(head)), None)


def _names_a_document(block: Block) -> bool:
    return bool(lexicon.DOCUMENT_KIND.search(_wording(block)))


def _is_worded(block: Block) -> bool:
    """Whether its words could be a title's, and are not a section's, a caption's or a sentence's."""
    text = _wording(block)
    if not _is_title(text) or length_of(text) > 2 * MAX_TITLE_LENGTH or ends_sentence(text):
        return False
    if is_standard_section(text) or lexicon.OPENING_SECTION.fullmatch(letters_of(text)):
        return False
    if (
        reads_as_caption(text)
        or lexicon.PART_NAME.match(text)
        or is_contents_entry(text)
        or is_quantity(text)
    ):
        return False
    is_numbered = any(not _is_year_or_article(number.label) for number in heading_readings(text))
    is_label = text.endswith(lexicon.COLONS) or (text.startswith(("(", "（")) and text.endswith((")", "）")))
    return not is_numbered and not is_label and not text[0].islower()


def _is_year_or_article(label: str) -> bool:
    return label == "A" or (label.isdigit() and len(label) == 4)


def _is_title(text: str) -> bool:
    has_word = length_of("".join(filter(str.isalpha, text))) > 1
    return has_word and not lexicon.PLACEHOLDER_TITLE.fullmatch(text) and not lexicon.BANNER.fullmatch(text)


def _wording(block: Block) -> str:
    return " ".join("".join(span.text for span in block.spans if not span.note).split())
