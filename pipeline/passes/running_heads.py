"""Text that repeats at the same height on several pages."""

import re
from collections import defaultdict

from ...layout.regions import Kind
from ..document.schema import Block
from ..document.text_style import TextStyle
from ..text.numbering import heading_readings
from .wording import block_style

MIN_REPEATS = 3  # pages; fewer are enough where the layout has called the same text furniture elsewhere
PLACE_TOLERANCE = 6.0  # points up or down between the repeats of one header


def repeated_blocks(blocks: list[Block], body: TextStyle) -> list[Block]:
    alike: defaultdict[str, list[Block]] = defaultdict(list)
    for block in blocks:
        for pattern in _patterns(block, body):
            alike[pattern].append(block)
    repeated: list[Block] = []
    for group in alike.values():
        for row in _rows(group):
            if _is_running(row):
                repeated += row
    return repeated


def _patterns(block: Block, body: TextStyle) -> set[str]:
    """The text itself, and for each number in it, the text with that number relative to the page's.

    So "Report 7" on page 5 matches "Report 8" on page 6. Numbered headings, notes and items get only their
    own text: "Article 1" and "Article 2" may well open two pages. A heading in small type is not believed.
    """
    text = block.text
    patterns = {text}
    is_label = any(number.is_named and number.label == text for number in heading_readings(text))
    is_heading = block.kind is Kind.HEADING and not body.is_larger_than(block_style(block))
    if is_label or is_heading or block.kind in (Kind.FOOTNOTE, Kind.LIST_ITEM):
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
