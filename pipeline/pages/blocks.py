"""Filling the layout's regions with the text layer's words, so that each word lands in one block."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import groupby
from statistics import median

from ...layout.geometry import Box
from ...layout.order import in_reading_order
from ...layout.regions import Kind, Region
from ..schema import Block, Location, Span, Style, plain_text
from ..spans import compounds_in
from .lines import box_of, is_right_to_left, preformatted_text, running_text
from .survey import Passage
from .tables import cells_from
from .trust import garbled_share
from .words import Word

REGION_MARGIN = 2.0  # points
MIN_CODE_SHARE = 0.9  # of a block's characters, monospaced
# A page that is all monospaced is a typescript, unless it has a listing's share of brackets and operators.
MAX_CODE_PAGE_SHARE, MIN_CODE_PUNCTUATION = 0.95, 0.04

_FORMULA_NUMBER = re.compile(r"\([A-Z]?\.?\d+([.\-]\d+)*[a-z]?\)")


def blocks_from(words: list[Word], regions: list[Region], page: int) -> list[Block]:
    compounds = compounds_in(" ".join(word.text for word in words))
    if _monospaced_share(words) >= MAX_CODE_PAGE_SHARE and not _has_code_punctuation(words):
        words = [_as_prose(word) for word in words]
    blocks = [
        _block(region, own, page, compounds)
        for region, own in _assign(words, regions)
        if own or region.kind is Kind.FIGURE
    ]
    # Furniture is ordered apart, as a page number in a corner would pass for a column.
    headers = [block for block in blocks if block.kind is Kind.PAGE_HEADER]
    footers = [block for block in blocks if block.kind is Kind.PAGE_FOOTER]
    body = [block for block in blocks if not block.kind.is_furniture]
    backwards = is_right_to_left(words)
    return [
        block
        for part in (headers, body, footers)
        for block in in_reading_order(part, lambda b: b.bbox, backwards)
    ]


def passages_from(words: list[Word]) -> list[Passage]:
    """MuPDF's own paragraphs: quick, and good enough for a draft."""
    return [Passage(box_of(group), plain_text(running_text(group))) for group in _paragraphs(words)]


def _paragraphs(words: list[Word]) -> list[list[Word]]:
    return [list(group) for _, group in groupby(words, key=lambda word: word.paragraph)]


def _assign(words: list[Word], regions: list[Region]) -> list[tuple[Region, list[Word]]]:
    """A word goes to the smallest region that holds it. What no region holds becomes paragraphs."""
    regions = sorted(regions, key=lambda region: region.box.area)
    exact, near = [region.box for region in regions], [region.box.grown(REGION_MARGIN) for region in regions]
    owned: defaultdict[int | None, list[Word]] = defaultdict(list)
    for word in words:
        holders = (index for boxes in (exact, near) for index, box in enumerate(boxes) if box.holds(word.box))
        owned[next(holders, None)].append(word)
    missed = [(Region(Kind.PARAGRAPH, box_of(group)), group) for group in _paragraphs(owned[None])]
    return [(region, owned[index]) for index, region in enumerate(regions)] + missed


def _block(region: Region, words: list[Word], page: int, compounds: frozenset[str]) -> Block:
    is_drawn = region.kind in (Kind.FIGURE, Kind.TABLE, Kind.FORMULA)  # these hold more than their words
    block = Block(
        kind=region.kind,
        source="text_layer",
        confidence=round(1 - garbled_share("".join(word.text for word in words)), 3),
        locations=[Location(page=page, bbox=region.box if is_drawn else box_of(words))],
        level=region.level,
        font_size=round(median(word.size for word in words), 1) if words else None,
    )
    if region.grid and (cells := cells_from(words, region.grid, compounds)):
        block.cells = cells
    elif _may_be_code(region.kind) and _monospaced_share(words) >= MIN_CODE_SHARE:
        block.kind, block.spans = Kind.CODE, [Span(text=preformatted_text(words))]
    else:
        if region.kind is Kind.FORMULA and (number := _formula_number(words)):
            words = [word for word in words if word is not number]
            block.label, block.locations = number.text, [Location(page=page, bbox=_left_of(number, region))]
        block.spans = running_text(words, compounds)
    return block


def _may_be_code(kind: Kind) -> bool:
    return kind in (Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.FORMULA, Kind.TABLE)


def _monospaced_share(words: list[Word]) -> float:
    spans = [span for word in words for span in word.spans]
    return sum(len(span.text) for span in spans if Style.CODE in span.styles) / max(1, len(plain_text(spans)))


def _has_code_punctuation(words: list[Word]) -> bool:
    text = "".join(word.text for word in words)
    return sum(letter in "{}[]()=;<>" for letter in text) >= MIN_CODE_PUNCTUATION * len(text)


def _as_prose(word: Word) -> Word:
    return replace(word, spans=[span.without(Style.CODE) for span in word.spans])


def _formula_number(words: list[Word]) -> Word | None:
    """The one number that stands apart at a formula's right."""
    *rest, last = sorted(words, key=lambda word: word.box.x1)
    is_apart = rest and last.box.x0 - rest[-1].box.x1 > last.size
    return last if is_apart and _FORMULA_NUMBER.fullmatch(last.text) else None


def _left_of(number: Word, region: Region) -> Box:
    return region.box._replace(x1=number.box.x0 - number.size / 2)
