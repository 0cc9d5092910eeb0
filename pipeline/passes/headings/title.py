"""The document's one title, and the authors' names under it."""

from itertools import takewhile

from ....layout.regions import Kind
from ...document.schema import Block
from ...document.text_style import TextStyle
from ...text import lexicon
from ...text.numbering import heading_readings
from ..wording import (
    MAX_TITLE_LENGTH,
    block_style,
    ends_sentence,
    is_quantity,
    is_standard_section,
    length_of,
    numbers_of,
)

MIN_TITLE_SIZE = 1.3  # of the text's size, for a paragraph to be the title
MIN_RIVAL_SIZE = 0.9  # of a banner's size, for the heading under it to be the title
MIN_RIVAL_LENGTH = 2.0  # the same, of the banner's length
MIN_PROSE_LENGTH = 200  # a shorter paragraph under the title may be an address


def choose_title(blocks: list[Block], body: TextStyle, title_page: int) -> None:
    """Leave at most one title, and turn the false headings around it into paragraphs."""
    first_page = [block for block in blocks if block.page == blocks[0].page and not block.kind.is_furniture]
    headings = [block for block in blocks if block.kind.is_heading]
    title = _title(first_page, headings, body)
    if title and title.page != title_page:
        title = None
    for block in headings:
        block.kind = Kind.HEADING
    if title:
        title.kind = Kind.TITLE
        later = [block for block in headings if block.page != title.page]
        for block in _bylines(first_page, title, later):
            block.kind = Kind.PARAGRAPH


def _title(first_page: list[Block], headings: list[Block], body: TextStyle) -> Block | None:
    candidates = [block for block in first_page if _may_be_title(block, body) and not is_quantity(block.text)]
    labelled = [block for block in candidates if block.kind is Kind.TITLE]
    best = _most_prominent(labelled or candidates)
    if best is None or is_standard_section(best.text):
        return None
    earlier = {id(block) for block in (*_before(best, first_page), best)}
    others = [block for block in headings if id(block) not in earlier]
    numbers = numbers_of([best.text, *(block.text for block in others)])
    if numbers[0]:
        return None
    if labelled:
        return best
    if not best.font_size:  # without sizes: it opens the document, and the sections are numbered
        return best if best is first_page[0] and any(numbers) else None
    stands_first = block_style(best).is_larger_than(body) or not any(
        map(_is_prose, _before(best, first_page))
    )
    rivals = [
        block for block in others if block.font_size and not block_style(best).is_above(block_style(block))
    ]
    return best if stands_first and (not rivals or _is_set_as_sections(best, rivals, first_page)) else None


def _is_set_as_sections(title: Block, rivals: list[Block], first_page: list[Block]) -> bool:
    """Whether a title has the sections' style, but opens the document.

    It stands directly above the first of them, or above the authors' names if the sections are numbered.
    """
    is_empty = _before(rivals[0], first_page) == [title] and rivals[0].page == title.page
    after = _next(title, first_page)
    has_byline = title is first_page[0] and after is not None and not ends_sentence(after.text)
    are_numbered = 2 * sum(map(bool, numbers_of([block.text for block in rivals]))) > len(rivals)
    return (is_empty or (has_byline and are_numbered)) and all(
        block_style(block) == block_style(title) for block in rivals
    )


def _most_prominent(candidates: list[Block]) -> Block | None:
    """The largest, unless it is a journal's short name, over a long heading that is nearly as large."""
    largest = max(candidates, key=lambda block: block_style(block).size, default=None)
    if not largest or not largest.font_size:
        return largest
    rival = _next(largest, candidates)
    if not rival or rival.kind is Kind.PARAGRAPH or heading_readings(rival.text):
        return largest
    is_as_large = MIN_RIVAL_SIZE * block_style(largest).size <= block_style(rival).size
    is_longer = len(rival.text) >= MIN_RIVAL_LENGTH * len(largest.text)
    return rival if is_as_large and is_longer else largest


def _may_be_title(block: Block, body: TextStyle) -> bool:
    if block.kind is not Kind.PARAGRAPH:
        return block.kind.is_heading
    is_large = (
        block_style(block).size >= MIN_TITLE_SIZE * body.size > 0 and block.bbox.width > block.bbox.height
    )
    is_worded = sum(map(str.isalpha, block.text)) > 1 and not ends_sentence(block.text)
    return is_large and is_worded and length_of(block.text) <= 2 * MAX_TITLE_LENGTH


def _bylines(first_page: list[Block], title: Block, later: list[Block]) -> list[Block]:
    """Around the title, a heading with no text of its own is a name, a subtitle or a journal's banner."""
    above = _before(title, first_page)
    front = first_page[len(above) :] if any(map(_is_prose, above)) else first_page
    names: list[Block] = []
    for block, number in zip(front, numbers_of([block.text for block in front]), strict=True):
        is_heading = block.kind is Kind.HEADING
        if block.text.lower().startswith(lexicon.ABSTRACT_WORDS):
            return names
        if is_heading and (number or is_standard_section(block.text)):
            break
        if _is_prose(block):
            names = names[:-1]  # the last one heads this text
            break
        if is_heading and not block.level:
            names.append(block)
    else:
        names = names if later else []  # a cover, unless it is all that there is
    usual = {
        block_style(b) for b in later if not heading_readings(b.text) and not is_standard_section(b.text)
    }
    return [block for block in names if block_style(block) not in usual and not _heads_text(block, front)]


def _heads_text(heading: Block, blocks: list[Block]) -> bool:
    after = _next(heading, blocks)
    return after is not None and (after.kind in (Kind.LIST_ITEM, Kind.TABLE) or ends_sentence(after.text))


def _next(block: Block, blocks: list[Block]) -> Block | None:
    index = len(_before(block, blocks)) + 1
    return blocks[index] if index < len(blocks) else None


def _before(block: Block, blocks: list[Block]) -> list[Block]:
    return list(takewhile(lambda other: other is not block, blocks))


def _is_prose(block: Block) -> bool:
    return length_of(block.text) >= MIN_PROSE_LENGTH and ends_sentence(block.text)
