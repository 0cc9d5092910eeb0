"""Keeping a price on its item's line. A detector takes a receipt's items and its prices for two columns."""

import re
from itertools import pairwise

from ..regions import Kind, Region
from ..tables.rulings import find_rulings
from ..text.lines import lines_of
from ..text.page_text import PageText
from ..text.words import Word, box_of

# In type sizes.
MIN_GAP = 1.2  # before a price
MAX_LABEL_LENGTH = 25.0  # longer is a line of another column's prose
MAX_RECEIPT_WIDTH = 40.0
MIN_HEADING_SIZE = 1.3

MIN_RECEIPT_ROWS = 2
MIN_PRICED_SHARE = 0.15  # of a receipt's rows; a narrow page of prose may have a few prices too
MIN_TAKEN_SHARE = 0.3  # of a region's words, in such rows, for the region to be dissolved
MIN_GRID_RULINGS = 3  # upright ones; fewer are a strip of paper's edges

# With a currency before it, or a tax code after it.
_PRICE = re.compile(r"[^\d\s]{0,4} ?[-−(]?\d[\d,.' ]*[.,] ?\d\d\)?( ?[^\d\s]{1,3})?|[$€£¥￥] ?\d[\d,.]*")


def with_price_rows(regions: list[Region], text: PageText) -> list[Region]:
    """Each row that ends in a price becomes a region. On a receipt, every row does."""
    words = [word for word in text.words if word.is_horizontal]
    if not words:
        return regions
    size = sorted(word.size for word in words)[len(words) // 2]
    rows = lines_of(words)
    if _is_receipt(rows, text, size):
        kinds = [
            Kind.HEADING if row[0].size >= MIN_HEADING_SIZE * size else Kind.PARAGRAPH for row in rows[:1]
        ]
        kinds += [Kind.PARAGRAPH] * len(rows[1:])
        figures = [region for region in regions if region.kind is Kind.FIGURE]
        return figures + [Region(kind, box_of(row)) for kind, row in zip(kinds, rows, strict=True)]
    apart = [region.box for region in regions if region.kind in (Kind.TABLE, Kind.FIGURE)]
    loose = [word for word in words if not any(box.contains_centre(word.box) for box in apart)]
    priced = [row for line in lines_of(loose) if (row := _label_and_price(line))] if loose else []
    taken = {word for row in priced for word in row}
    kept = [region for region in regions if not _is_dissolved(region, loose, taken)]
    return kept + [Region(Kind.PARAGRAPH, box_of(row)) for row in priced]


def _is_receipt(rows: list[list[Word]], text: PageText, size: float) -> bool:
    widths = sorted(box_of(row).width for row in rows)
    needed = max(MIN_RECEIPT_ROWS, MIN_PRICED_SHARE * len(rows))
    if widths[-1] > MAX_RECEIPT_WIDTH * size or sum(map(_ends_in_price, rows)) < needed:
        return False
    return len(find_rulings(text.drawings).vertical) < MIN_GRID_RULINGS


def _cells(row: list[Word]) -> list[list[Word]]:
    cells = [row[:1]]
    for before, word in pairwise(row):
        if word.box.x0 - before.box.x1 >= MIN_GAP * word.size:
            cells.append([])
        cells[-1].append(word)
    return cells


def _is_price(cell: list[Word]) -> bool:
    return bool(_PRICE.fullmatch(" ".join(word.text for word in cell)))


def _ends_in_price(row: list[Word]) -> bool:
    return any(map(_is_price, _cells(row)[1:][-2:]))


def _label_and_price(row: list[Word]) -> list[Word]:
    *others, last = _cells(row)
    if not others or not _is_price(last) or box_of(others[-1]).width > MAX_LABEL_LENGTH * last[0].size:
        return []
    return others[-1] + last


def _is_dissolved(region: Region, words: list[Word], taken: set[Word]) -> bool:
    """What is left of its words becomes paragraphs."""
    if not taken or region.kind in (Kind.TABLE, Kind.FIGURE):
        return False
    own = [word for word in words if region.box.contains_centre(word.box)]
    return bool(own) and len(taken.intersection(own)) >= MIN_TAKEN_SHARE * len(own)
