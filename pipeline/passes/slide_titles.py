"""A title that several slides share. It repeats as a running header does, but is a heading."""

from collections.abc import Mapping

from ...layout.margins import BODY_MARGIN
from ...layout.regions import Kind
from ..document.schema import Block, Page
from ..document.text_style import TextStyle
from .wording import block_style, reads_as_title

MIN_DISPLAY_SIZE = 1 / 30  # of the page's height: 18 points on a usual slide, more than any running header

_TITLE_KINDS = (Kind.TITLE, Kind.HEADING, Kind.PARAGRAPH, Kind.PAGE_HEADER)


def shared_slide_titles(
    repeated: list[Block], by_page: Mapping[int, list[Block]], pages: Mapping[int, Page], body: TextStyle
) -> list[Block]:
    """The repeated blocks that head a slide: in display type, or set like another slide's own title."""
    repeated_ids = {id(block) for block in repeated}
    titles: list[Block] = []
    for number, blocks in by_page.items():
        titles += _titles(blocks, pages[number], body)
    own_titles = [block for block in titles if id(block) not in repeated_ids and block.kind.is_heading]
    own_styles = set(map(block_style, own_titles))
    shared = [block for block in titles if id(block) in repeated_ids]
    return [block for block in shared if block_style(block) in own_styles or _is_display(block, pages)]


def _titles(blocks: list[Block], page: Page, body: TextStyle) -> list[Block]:
    """The largest text at the top of a landscape page, if it is larger than the body."""
    if page.width <= page.height:
        return []
    top = [block for block in blocks if block.bbox.y0 < BODY_MARGIN * page.height]
    top = [block for block in top if block.kind in _TITLE_KINDS and reads_as_title(block.text)]
    largest = TextStyle(max((block_style(block).size for block in top), default=0))
    if body.size and not largest.is_larger_than(body):
        return []
    return [block for block in top if block.font_size and block_style(block).has_size_of(largest)]


def _is_display(block: Block, pages: Mapping[int, Page]) -> bool:
    return block_style(block).size >= MIN_DISPLAY_SIZE * pages[block.page].height
