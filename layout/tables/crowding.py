"""Neighbouring cells that stand so close that they passed for one phrase."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from statistics import median_low

from ..text import patterns
from ..text.glyphs import Style
from ..text.words import Word
from .columns import Columns
from .phrases import MAX_QUALIFIER_GAP, Phrase, TableLine, gap_between

MIN_WIDENING = 1.2  # times the table's usual space, for a gap to be more than a space
HEADER_LINES = 3  # at the top, whose headings may show a gutter
MIN_FUSED_LINES = 2
MIN_NUMBERED_LINES = 3
MAX_CROSSING_SHARE = 0.2  # of the fused lines, with a word across their gutter
# In type sizes.
GUTTER_SLACK = 0.5
MAX_SPACE = 0.38  # in a proportional font
MIN_VALUE_GAP = 0.47
FLUSH = 0.1
MIN_NARROW_GUTTER = 0.1

IsCut = Callable[[Phrase, Word, Word], bool]


def narrow_gutters(lines: list[TableLine]) -> list[float]:
    """Where line after line runs on under two headings, or from a number into words that line up."""
    found = _after_numbers(lines) + _between_values(lines)
    for index, line in enumerate(lines[:HEADER_LINES]):
        below = [phrase for lower in lines[index + 1 :] for phrase in lower.phrases]
        for left, right in pairwise(line.phrases):
            if not any(left.box.x1 < x < right.box.x0 for x in found):
                found += _narrow_gutter(left, right, below)
    return sorted(found)


def _after_numbers(lines: list[TableLine]) -> list[float]:
    """Where most lines have more than a space between a number and a word, and no line crosses."""
    pairs = _neighbours(lines)
    space = _usual_space(lines)
    starts = Counter(
        round(word.box.x0, 1) - MIN_NARROW_GUTTER * word.size
        for before, word in pairs
        if word.text[0].isalpha()
        and gap_between(before, word) > MIN_WIDENING * space
        and Phrase([before]).is_numeric
    )
    words = [word for line in lines for word in line.words]
    return [
        x
        for x, count in starts.items()
        if count >= max(MIN_NUMBERED_LINES, len(lines) / 2)
        and not any(word.box.x0 < x < word.box.x1 for word in words)
    ]


def _between_values(lines: list[TableLine]) -> list[float]:
    """Where line after line has more than a space between two values, and only headings cross."""
    gaps = [
        (before.box.x1, word.box.x0)
        for before, word in _neighbours(lines)
        if gap_between(before, word) >= MIN_VALUE_GAP
        and not _is_typed(word)
        and (before.text[-1].isdigit() or before.text[-1] in ")]%")
        and (word.text[0].isdigit() or before.text[-1] + word.text[0] in (")(", "]["))
    ]
    words = [word for line in lines[min(HEADER_LINES, len(lines) // 2) :] for word in line.words]
    found: list[float] = []
    for start, end in sorted(set(gaps)):
        x = (start + end) / 2
        is_new = not found or found[-1] < start
        if is_new and sum(left < x < right for left, right in gaps) >= MIN_FUSED_LINES:
            found += [] if any(word.box.x0 < x < word.box.x1 for word in words) else [x]
    return found


def _is_typed(word: Word) -> bool:
    return Style.CODE in word.glyphs[0].styles


def _neighbours(lines: list[TableLine]) -> list[tuple[Word, Word]]:
    return [pair for line in lines for phrase in line.phrases for pair in pairwise(phrase.words)]


def _usual_space(lines: list[TableLine]) -> float:
    """In type sizes. Gaps after numbers do not count while there are others, as they may be gutters."""
    pairs = _neighbours(lines)
    between_words = [pair for pair in pairs if not pair[0].text[-1].isdigit()]
    if not pairs:
        return 0
    usual = median_low(gap_between(*pair) for pair in between_words or pairs)
    # Where each cell is one word, the only gaps inside phrases are gutters.
    return usual if any(_is_typed(word) for word, _ in pairs) else min(usual, MAX_SPACE)


def _narrow_gutter(left: Phrase, right: Phrase, below: list[Phrase]) -> list[float]:
    fused = [phrase for phrase in below if phrase.box.x0 < left.box.x1 and right.box.x0 < phrase.box.x1]
    slack = FLUSH * right.size
    gaps = [
        (before.box.x1, word.box.x0)
        for phrase in fused
        for before, word in pairwise(phrase.words)
        if abs(word.box.x0 - right.box.x0) <= slack or abs(before.box.x1 - left.box.x1) <= slack
    ]
    if len(gaps) < max(MIN_FUSED_LINES, (1 - MAX_CROSSING_SHARE) * len(fused)):
        return []
    start = max(left.box.x1, *(start for start, _ in gaps))
    end = min(right.box.x0, *(end for _, end in gaps))
    return [(start + end) / 2] if end - start >= MIN_NARROW_GUTTER * right.size else []


def parted_at(lines: list[TableLine], xs: list[float]) -> list[TableLine]:
    def is_cut(_: Phrase, before: Word, word: Word) -> bool:
        return any(before.box.x1 <= x <= word.box.x0 for x in xs)

    return _parted(lines, is_cut) if xs else lines


def parted_at_gutters(lines: list[TableLine], columns: Columns) -> list[TableLine]:
    """Split phrases over a gutter, at a wide gap or where both parts are flush with their columns.

    A heading over several columns is evenly spaced, and its words fall anywhere.
    """
    space = _usual_space(lines)
    # A line with a cell for each column but one has no heading over several.
    nearly_full = {id(p) for line in lines if 1 < len(line.phrases) == len(columns) - 1 for p in line.phrases}

    def is_cut(phrase: Phrase, before: Word, word: Word) -> bool:
        if word.text[0] in patterns.OPENING_BRACKETS and gap_between(before, word) <= MAX_QUALIFIER_GAP:
            return False
        slack = GUTTER_SLACK * phrase.size
        for column in columns.of(phrase)[1:]:
            left_end = columns.texts[column - 1][1]
            start, end = columns.texts[column]
            if left_end - slack > word.box.x0 or before.box.x1 > start + slack:
                continue
            is_flush_right = max(abs(before.box.x1 - left_end), abs(phrase.box.x1 - end)) <= slack
            is_flush_left = abs(word.box.x0 - start) <= FLUSH * phrase.size
            is_flush = id(phrase) in nearly_full and (is_flush_left or is_flush_right)
            if is_flush or gap_between(before, word) > MIN_WIDENING * space:
                return not patterns.CURRENCY.fullmatch(before.text)
        return False

    return _parted(lines, is_cut)


def _parted(lines: list[TableLine], is_cut: IsCut) -> list[TableLine]:
    return [TableLine([part for phrase in line.phrases for part in _parts(phrase, is_cut)]) for line in lines]


def _parts(phrase: Phrase, is_cut: IsCut) -> list[Phrase]:
    runs = [[phrase.words[0]]]
    for before, word in pairwise(phrase.words):
        if is_cut(phrase, before, word):
            runs.append([])
        runs[-1].append(word)
    return [Phrase(run) for run in runs] if len(runs) > 1 else [phrase]
