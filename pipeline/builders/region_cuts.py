"""Where a region holds several things: stacked headings, a heading and its text, items or listings."""

from itertools import groupby, pairwise

from ...layout.geometry import Box
from ...layout.regions import Kind, Region
from ...layout.text.lines import lines_of
from ...layout.text.words import Word, box_of
from ..text.lexicon import AUTHOR, COLONS, LEAD_IN_END, SENTENCE_OR_ITEM_END
from ..text.numbering import BULLET, Number, heading_readings, in_company, in_sequence, is_outline, readings
from .line_breaks import MIN_INDENT, RegionLine, entry_starts, listings, paragraph_starts
from .running_text import MIN_CODE_SHARE, monospaced_share

MAX_HEADING_LINES = 2  # inside a paragraph
MIN_SIZE_STEP = 1.15  # between two stacked headings


def cut_up(region: Region, words: list[Word]) -> list[Region]:
    """Split a region of text into its parts. A later pass decides which parts are headings."""
    rows = lines_of(words) if words and all(word.is_horizontal for word in words) else []
    if len(rows) < 2 or monospaced_share(words) >= MIN_CODE_SHARE:
        return [region]
    whole = box_of(words)
    lines = [RegionLine.of(row, whole) for row in rows]
    is_heading = region.kind.is_heading
    code = [] if is_heading else listings(lines)
    cuts = _stacked_headings(lines) if is_heading else _text_cuts(lines, region.kind)
    cuts = {cut for cut in cuts if not any(cut in listing for listing in code)}
    ends = {listing.stop for listing in code}
    edges = sorted({0, *cuts, *(listing.start for listing in code), *ends, len(lines)})
    parts = []
    for start, stop in pairwise(edges):
        # What follows a listing in an item is no new item, unless its label says so.
        kind = Kind.PARAGRAPH if start in ends else region.kind
        parts.append(Region(kind, Box.around(line.box for line in lines[start:stop])))
    return parts if len(parts) > 1 else [region]


def _text_cuts(lines: list[RegionLine], kind: Kind) -> set[int]:
    """An item's paragraphs stay together, as each would pass for an item whose bullet is a drawing."""
    paragraphs = paragraph_starts(lines) if kind is Kind.PARAGRAPH else set()
    return _items(lines) | _inner_headings(lines) | entry_starts(lines) | paragraphs


def _stacked_headings(lines: list[RegionLine]) -> set[int]:
    is_numbered = bool(heading_readings(lines[0].text))
    return {
        index
        for index, (upper, lower) in enumerate(pairwise(lines), 1)
        if any(is_numbered or number.is_first for number in readings(lower.text)) or _steps_down(upper, lower)
    }


def _steps_down(upper: RegionLine, lower: RegionLine) -> bool:
    """Whether `lower` is a lesser heading. Small capitals, and a subtitle after a colon, do not count."""
    if upper.text.endswith(COLONS) or lower.text[0].islower():
        return False
    is_smaller = upper.style.size >= MIN_SIZE_STEP * lower.style.size
    is_lighter = upper.style.is_bold and not lower.style.is_bold
    return is_lighter or (is_smaller and not (upper.style.is_capitals and lower.style.is_capitals))


def _items(lines: list[RegionLine]) -> set[int]:
    """The lines that begin a list item. A number must be in sequence, or follow a finished line."""
    numbers = in_sequence(readings(line.text) for line in lines)
    accompanied = in_company(numbers)
    dashes = sum(bool(BULLET.match(line.text)) for line in lines)
    is_in_list = bool(BULLET.match(lines[0].text))
    cuts = set()
    for index, (upper, line) in enumerate(pairwise(lines), 1):
        bullet = BULLET.match(line.text)
        number = numbers[index]
        is_hanging = not upper.is_short and line.box.x0 - lines[0].box.x0 > MIN_INDENT * line.style.size
        if (is_hanging or upper.text.endswith(",")) and AUTHOR.match(line.text):  # an initial in a reference
            continue
        is_fresh = upper.is_short or bool(SENTENCE_OR_ITEM_END.search(upper.text))
        is_bulleted = bullet and (bullet[1] or dashes > 1) and (is_fresh or is_in_list)
        if is_bulleted and bullet and bullet[1]:  # a dash may be a speaker's, or a sentence's own
            is_in_list = True
        is_in_sequence = index in accompanied and (is_fresh or numbers[0])
        is_clause = number and (_opens_clause(number, upper) or (upper.is_short and numbers[index - 1]))
        if is_bulleted or is_in_sequence or is_clause:
            cuts.add(index)
    return cuts


def _opens_clause(number: Number, upper: RegionLine) -> bool:
    """A bracketed number after a sentence is a citation."""
    is_ended = LEAD_IN_END.search(upper.text) or (upper.is_short and SENTENCE_OR_ITEM_END.search(upper.text))
    return bool(is_ended) and not number.label.startswith("[")


def _inner_headings(lines: list[RegionLine]) -> set[int]:
    """The cuts around each line or two that stand out between finished sentences."""
    cuts: set[int] = set()
    start = 0
    for style, run in groupby(line.style._replace(is_capitals=False) for line in lines):
        stop = start + len(list(run))
        if stop < len(lines) and stop - start <= MAX_HEADING_LINES:
            first = lines[start]
            last = lines[stop - 1]
            after = lines[stop]
            is_marked = style.is_bold or style.is_larger_than(after.style) or readings(first.text)
            is_apart = (not start or SENTENCE_OR_ITEM_END.search(lines[start - 1].text)) and last.is_short
            if is_marked and is_apart and style.stands_out_from(after.style) and not after.text[0].islower():
                cuts |= {start, stop}
        elif start and stop - start <= MAX_HEADING_LINES:  # it heads the next region
            before = lines[start - 1]
            if style.size >= MIN_SIZE_STEP * before.style.size and SENTENCE_OR_ITEM_END.search(before.text):
                cuts.add(start)
        start = stop
    return cuts | {edge for index in _numbered_titles(lines) for edge in (index, index + 1)}


def _numbered_titles(lines: list[RegionLine]) -> list[int]:
    """Short lines such as "第二章 租金" or "2.1 Scope", which may be set like the text around them."""
    return [
        index
        for index, line in enumerate(lines[:-1])
        if line.is_short
        and not SENTENCE_OR_ITEM_END.search(line.text)
        and not lines[index + 1].text[0].islower()
        and (not index or lines[index - 1].is_short or SENTENCE_OR_ITEM_END.search(lines[index - 1].text))
        and any(is_outline(number, line.text) for number in readings(line.text))
    ]
