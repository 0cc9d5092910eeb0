"""Whether a block lies in a page's top or bottom margin."""

from ...layout.margins import FURNITURE_MARGIN
from ...layout.regions import Kind
from .schema import Block, Page

MAX_ASPECT = 2  # a long strip of a page has margins no deeper than a page of this shape


def margin_of(block: Block, page: Page, share: float = FURNITURE_MARGIN) -> Kind | None:
    depth = share * min(page.height, MAX_ASPECT * page.width)
    if block.bbox.y1 <= depth:
        return Kind.PAGE_HEADER
    return Kind.PAGE_FOOTER if block.bbox.y0 >= page.height - depth else None
