"""A table's columns: from its vertical rulings, and from the gutters that run down through its text."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise, product
from math import ceil, inf
from statistics import median
from typing import NamedTuple

from ..text import patterns
from .phrases import Phrase, TableLine
from .rulings import Ruling

MAX_CROSSING_SHARE = 0.5  # of the lines in the emptier of two columns, that may run over their gutter
MIN_PAIRED_SHARE = 0.5  # of the lines in two columns, with text in both
MIN_PAIRED_LINES = 3
MAX_HEADING_LINES = 4
WEIGHT = 100  # of a phrase that runs over a gutter
TOP_LINE_WEIGHT = 99  # it breaks a tie, as the headings of groups stand there
# In type sizes.
MIN_GUTTER = 1.0  # where nothing else speaks for a column
MIN_HEADED_GUTTER = 0.5
CENTRING_SLACK = 1.0


@dataclass(frozen=True)
class Columns:
    xs: list[float]  # the lines between them
    texts: list[tuple[float, float]]  # from where to where each one's own text runs

    def __len__(self) -> int:
        return len(self.texts)

    def middle(self, column: int) -> float:
        return sum(self.texts[column]) / 2

    def of(self, phrase: Phrase) -> range:
        """The columns that a phrase covers."""
        return _columns_of(phrase, self.xs)

    def is_centred(self, phrase: Phrase, span: range) -> bool:
        middle = (self.texts[span[0]][0] + self.texts[span[-1]][1]) / 2
        return abs(middle - phrase.box.centre[0]) <= CENTRING_SLACK * phrase.size

    def filled(self, line: TableLine) -> dict[int, Phrase]:
        """The line's leftmost phrase in each column where one starts."""
        return {bisect(self.xs, phrase.core[0]): phrase for phrase in reversed(line.phrases)}


class _Placed(NamedTuple):
    line: int
    phrase: Phrase


def find_columns(
    lines: list[TableLine], verticals: list[Ruling], hints: Sequence[float], narrow: list[float]
) -> Columns:
    """`hints` are the layout model's lines, which settle the doubtful gutters. `narrow` gutters are sure."""
    placed = _without_sections(lines)
    ruled = _ruled(placed, verticals)
    sure = sorted(ruled + narrow)
    gutters = [x for group in _grouped(placed, sure) for x in _gutters(group)]
    xs = sorted(sure + gutters)
    while (false_gutter := _false_gutter(placed, xs, sure, len(ruled), hints)) is not None:
        xs.remove(false_gutter)
    edges = [min(line.box.x0 for line in lines), *xs, max(line.box.x1 for line in lines)]
    groups = zip(_grouped(placed, xs), pairwise(edges), strict=True)
    return Columns(xs, [_reach(group) if group else between for group, between in groups])


def _without_sections(lines: list[TableLine]) -> list[_Placed]:
    """The phrases, but for those that stand alone over several cells of a row, which would hide a gutter."""
    fullest = max(lines, key=lambda line: len(line.phrases)).phrases

    def is_section(line: TableLine) -> bool:
        return len(line.phrases) == 1 and sum(map(line.phrases[0].is_in_line_with, fullest)) > 1

    kept = ((number, line) for number, line in enumerate(lines) if not is_section(line))
    return [_Placed(number, phrase) for number, line in kept for phrase in line.phrases]


def _columns_of(phrase: Phrase, xs: list[float]) -> range:
    start, end = phrase.core
    first = bisect(xs, start)
    return range(first, bisect(xs, end, first) + 1)


def _grouped(placed: list[_Placed], xs: list[float]) -> list[list[_Placed]]:
    """Column by column, without the phrases that span several."""
    groups: list[list[_Placed]] = [[] for _ in range(len(xs) + 1)]
    for item in placed:
        if len(columns := _columns_of(item.phrase, xs)) == 1:
            groups[columns[0]].append(item)
    return groups


def _reach(group: list[_Placed]) -> tuple[float, float]:
    return min(phrase.box.x0 for _, phrase in group), max(phrase.box.x1 for _, phrase in group)


def _ruled(placed: list[_Placed], verticals: list[Ruling]) -> list[float]:
    """The rulings that have text on both sides. Of those with no text between them, the longest."""
    heights = sorted(phrase.box.centre[1] for _, phrase in placed)
    lengths = Counter[float]()
    for ruling in verticals:
        lengths[ruling.at] += bisect(heights, ruling.end) - bisect(heights, ruling.start)
    cores = [phrase.core for _, phrase in placed]

    def has_text(left: float, right: float) -> bool:
        return any(left <= start and end < right for start, end in cores)

    edges = [-inf, inf]
    for x, length in lengths.most_common():
        index = bisect(edges, x)
        if length and has_text(edges[index - 1], x) and has_text(x, edges[index]):
            edges.insert(index, x)
    return edges[1:-1]


def _gutters(placed: list[_Placed]) -> list[float]:
    """Cut where fewest phrases cross, and again on each side, without the phrases that crossed."""
    weighted = [(phrase.box, WEIGHT if line else TOP_LINE_WEIGHT) for line, phrase in placed]
    steps = sorted(step for box, weight in weighted for step in ((box.x0, weight), (box.x1, -weight)))
    depths = list(accumulate(change for _, change in steps))
    peaks_before = list(accumulate(depths, max))
    peaks_after = list(accumulate(reversed(depths), max))[::-1]
    valleys = []  # they sort by the share of phrases that cross, and then the widest first
    for index, ((start, _), (end, _)) in enumerate(pairwise(steps)):
        if end <= start:
            continue
        peak = WEIGHT * ceil(min(peaks_before[index], peaks_after[index]) / WEIGHT)
        if peak and depths[index] <= MAX_CROSSING_SHARE * peak:
            valleys.append((depths[index] / peak, start - end, (start + end) / 2))
    if not valleys:
        return []
    *_, x = min(valleys)
    left = [item for item in placed if item.phrase.box.x1 < x]
    right = [item for item in placed if item.phrase.box.x0 > x]
    return [*_gutters(left), x, *_gutters(right)]


def _false_gutter(
    placed: list[_Placed], xs: list[float], sure: list[float], rulings: int, hints: Sequence[float]
) -> float | None:
    """The narrowest of the gutters that lie inside a column."""
    false_gutters = []
    for x, (left, right) in zip(xs, pairwise(_grouped(placed, xs)), strict=True):
        if x in sure:
            continue
        if not (left and right):
            false_gutters.append((0.0, x))
        elif not _are_apart(left, right, rulings, hints):
            false_gutters.append((_reach(right)[0] - _reach(left)[1], x))
    return min(false_gutters)[1] if false_gutters else None


def _are_apart(left: list[_Placed], right: list[_Placed], rulings: int, hints: Sequence[float]) -> bool:
    """Whether the phrases on the two sides of a gutter form separate columns.

    The hints cost a run of the layout model, so they are read only if they could change the answer.
    """
    cases = product({False, rulings > 0}, (False, True))
    answers = {_seem_apart(left, right, is_ruled, is_hinted) for is_ruled, is_hinted in cases}
    if len(answers) == 1:
        return answers.pop()
    is_ruled = rulings > 0 and rulings >= len(hints) / 2  # and not only beside the labels
    start = median(phrase.box.centre[0] for phrase in dict(left).values())
    end = median(phrase.box.x0 for phrase in dict(reversed(right)).values())
    return _seem_apart(left, right, is_ruled, any(start < x < end + left[0].phrase.size for x in hints))


def _seem_apart(left: list[_Placed], right: list[_Placed], is_ruled: bool, is_hinted: bool) -> bool:
    lefts = dict(left)
    rights = dict(reversed(right))
    pairs = [(lefts[line], rights[line]) for line in lefts if line in rights]
    if pairs and all(patterns.CELL_PREFIX.fullmatch(first.text) for first, _ in pairs):
        return False
    if is_hinted and not is_ruled:
        return bool(pairs) or min(len(lefts), len(rights)) > 1
    if _are_headed(left, right) or (not is_ruled and _are_headed_amounts(left, right)):
        return True
    is_full = len(pairs) == len(lefts | rights) > 1  # a table may have only two rows
    is_paired = is_full or len(pairs) >= max(MIN_PAIRED_LINES, MIN_PAIRED_SHARE * len(lefts | rights))
    numeric_pairs = sum(a.is_numeric and b.is_numeric and b.text[0] not in "([" for a, b in pairs)
    if not is_paired or numeric_pairs >= MIN_PAIRED_SHARE * len(pairs):
        return is_paired
    is_wide = median((b.box.x0 - a.box.x1) / max(a.size, 1) for a, b in pairs) >= MIN_GUTTER
    has_values = all(b.is_numeric for _, b in pairs[1:])
    return is_hinted or (is_wide and (has_values or not is_ruled))


def _are_headed(left: list[_Placed], right: list[_Placed]) -> bool:
    """Whether each side has a heading of its own, however few cells stand under it."""
    first = left[0].phrase
    second = right[0].phrase
    is_level = abs(first.box.centre[1] - second.box.centre[1]) <= first.size
    are_names = all(
        heading.text[0].isalpha() and not heading.text[0].islower() for heading in (first, second)
    )
    is_clear = _reach(right)[0] - _reach(left)[1] >= MIN_HEADED_GUTTER * first.size
    is_at_top = max(left[0].line, right[0].line) < MAX_HEADING_LINES
    shorter, longer = sorted((left[-1].line, right[-1].line))
    have_cells = min(len(left), len(right)) > 1 and 2 * shorter >= longer
    return is_level and are_names and is_clear and is_at_top and have_cells


def _are_headed_amounts(left: list[_Placed], right: list[_Placed]) -> bool:
    """Whether each side has a heading over numbers. A statement's debits and credits share no row."""
    first = left[0].phrase
    second = right[0].phrase
    is_headed = left[0].line == right[0].line and not (
        first.is_numeric or second.is_numeric or second.runs_on
    )
    is_wide = second.box.x0 - first.box.x1 >= MIN_GUTTER * first.size
    has_amounts = all(side[1:] and all(cell.is_numeric for _, cell in side[1:]) for side in (left, right))
    return is_headed and is_wide and has_amounts
