"""Running headers, footers and page numbers that the layout took for content."""

import re
from collections import defaultdict

from ...layout.regions import Kind
from ..schema import Block, Page
from .context import Context

MARGIN_SHARE = 0.1  # of the page's height, at its top and at its bottom
MIN_REPEATS = 3  # pages; fewer are enough where the layout has called the same text furniture elsewhere
PLACE_TOLERANCE = 6.0  # points up or down between the repeats of one header

_PAGE_NUMBER = re.compile(
    r"[-–— ]*(page |第 ?)?(\d{1,4}|[ivx]{1,5})( ?(/|of) ?\d+)?( ?页)?([ ,，]*共 ?\d+ ?页)?[-–— ]*",
    re.IGNORECASE,
)


def find_furniture(blocks: list[Block], context: Context) -> list[Block]:
    alike: defaultdict[str, list[Block]] = defaultdict(list)
    for block in blocks:
        is_text = block.kind in (Kind.PARAGRAPH, Kind.HEADING, Kind.FOOTNOTE) or block.kind.is_furniture
        if is_text and margin_of(block, context.pages[block.page]):
            for pattern in _patterns(block):
                alike[pattern].append(block)
    furniture = [
        block
        for group in alike.values()
        for block in group
        if not block.kind.is_furniture and _is_furniture(block, group)
    ]
    for block in furniture:
        block.kind = margin_of(block, context.pages[block.page]) or block.kind
    return blocks


def margin_of(block: Block, page: Page) -> Kind | None:
    if block.bbox.y1 <= MARGIN_SHARE * page.height:
        return Kind.PAGE_HEADER
    return Kind.PAGE_FOOTER if block.bbox.y0 >= (1 - MARGIN_SHARE) * page.height else None


def _patterns(block: Block) -> set[str]:
    """The text as it is, and with each number in turn counted from the page's own, as a page number runs.

    Numbered headings are not folded so: "Article 1" and "Article 2" may well open two pages.
    """
    text = block.text
    numbers = re.finditer(r"\d{1,4}", text) if block.kind not in (Kind.HEADING, Kind.FOOTNOTE) else ()
    return {text, *(f"{text[: n.start()]}#{int(n[0]) - block.page}{text[n.end() :]}" for n in numbers)}


def _is_furniture(block: Block, group: list[Block]) -> bool:
    repeats = [
        other
        for other in group
        if other.page != block.page and abs(other.bbox.y0 - block.bbox.y0) <= PLACE_TOLERANCE
    ]
    return (
        bool(_PAGE_NUMBER.fullmatch(block.text))
        or len(repeats) + 1 >= MIN_REPEATS
        or any(other.kind.is_furniture for other in repeats)
    )
