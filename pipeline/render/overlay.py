"""A document's text and headings, as they are laid over its file."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from ...layout.geometry import Box
from ...layout.regions import Kind
from ...layout.text.glyphs import Style
from ...layout.text.writing_systems import UNSPACED
from ..document.lines import TextLine, TextWord
from ..document.overlay import OutlineEntry, Overlay, Passage
from ..document.places import lines_by_location
from ..document.schema import Block, Location, Page, Span

# In type sizes, for text whose lines are not known.
LETTER_WIDTH = 0.5
LEADING = 1.2

_WORD = re.compile(rf"(?:{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})\S)+)\s*")


def overlay_of(blocks: list[Block], pages: list[Page]) -> Overlay:
    """A page whose text is all the file's own is left out."""
    placed = [block for block in blocks if block.is_placed]
    passages: defaultdict[int, list[Passage]] = defaultdict(list)
    lines = lines_by_location(placed, pages)
    for block in placed:
        is_from_pixels = block.source == "model"
        own = [(at.page, line) for at in block.locations for line in lines[at]]
        if any(line.source == "model" for _, line in own) or (own and not is_from_pixels):
            for page, line in own:
                passages[page].append(Passage(line.bbox, [line], line.source == "model"))
        else:
            for at, rows in _texts(block):
                passages[at.page].append(Passage(at.bbox, _estimated_lines(rows, at.bbox), is_from_pixels))
    in_blocks = {id(line) for own in lines.values() for line in own}
    for each in pages:
        strays = [line for line in each.lines or () if id(line) not in in_blocks]
        passages[each.number] += [Passage(line.bbox, [line], line.source == "model") for line in strays]
    wanted = {page: own for page, own in passages.items() if any(each.is_from_pixels for each in own)}
    return Overlay(wanted, _outline(placed))


def _outline(blocks: list[Block]) -> list[OutlineEntry]:
    entries = []
    open_levels: list[int] = []
    for block in blocks:
        title = " ".join("".join(span.text for span in block.spans if not span.note).split())
        if block.kind.is_heading and title:
            level = block.level or 1
            open_levels = [*(above for above in open_levels if above < level), level]
            entries.append(OutlineEntry(len(open_levels), title, block.page, block.bbox))
    return entries


def _texts(block: Block) -> Iterator[tuple[Location, list[str]]]:
    """Each place of a block, with its text as rows that begin on a fresh line."""
    if block.cells and all(cell.locations for cell in block.cells):
        yield from ((cell.locations[0], [_prose(cell.spans)]) for cell in block.cells if cell.locations)
    elif block.cells:
        ranges = block.location_rows or [(0, len(block.cells))]
        for at, (first, stop) in zip(block.locations, ranges, strict=False):
            rows = groupby((cell for cell in block.cells if first <= cell.row < stop), lambda cell: cell.row)
            yield at, [" ".join(_prose(cell.spans) for cell in row) for _, row in rows]
    elif block.kind is not Kind.FORMULA:
        words = _WORD.findall(f"{block.label or ''} {_prose(block.spans)}")
        shares = _shared_out(words, [at.bbox.area for at in block.locations])
        yield from ((at, ["".join(own)]) for at, own in zip(block.locations, shares, strict=True))


def _prose(spans: list[Span]) -> str:
    """Nobody searches a page for LaTeX."""
    return "".join(" " if Style.MATH in span.styles else span.text for span in spans)


def _estimated_lines(rows: list[str], box: Box) -> list[TextLine]:
    """The text in lines of equal length that fill the box."""
    rows = [row for row in rows if row.strip()]
    lines = []
    for number, row in enumerate(rows if box.area else ()):
        band = box.part(Box(0, number / len(rows), 1, (number + 1) / len(rows)))
        size = math.sqrt(band.area / (LEADING * _length(row)))
        count = max(1, round(band.height / (LEADING * size)))
        for at, words in enumerate(_shared_out(_WORD.findall(row), [1] * count)):
            if words:
                lines.append(_line(words, band.part(Box(0, at / count, 1, (at + 1) / count))))
    return lines


def _line(words: list[str], box: Box) -> TextLine:
    text = "".join(words).rstrip()
    whole = _length(text)
    placed = []
    start = 0.0
    for word in words:
        fractions = Box(start / whole, 0, (start + _length(word.rstrip())) / whole, 1)
        placed.append(TextWord(text=word.rstrip(), bbox=box.part(fractions)))
        start += _length(word)
    return TextLine(
        text=text, bbox=box, source="model", angle=0, font_size=box.height / LEADING, words=placed
    )


def _shared_out(words: list[str], weights: list[float]) -> list[list[str]]:
    """Consecutive shares, whose lengths are in proportion to the weights."""
    shares: list[list[str]] = [[] for _ in weights]
    per_weight = sum(map(_length, words)) / (sum(weights) or 1)
    at = 0
    room = weights[0] * per_weight
    for word in words:
        while room < _length(word) / 2 and at + 1 < len(weights):
            at += 1
            room += weights[at] * per_weight
        shares[at].append(word)
        room -= _length(word)
    return shares


def _length(text: str) -> float:
    """In type sizes. A Chinese character is square."""
    wide = len(UNSPACED.findall(text))
    return wide + LETTER_WIDTH * (len(text) - wide)
