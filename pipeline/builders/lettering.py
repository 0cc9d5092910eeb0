"""A figure's words as lines to read: its titles, its legend, and each label with its values.

An axis's ticks and stray signs say nothing without the picture, so they are left out.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import dist, inf, isclose

from ...layout.geometry import Box
from ...layout.order import in_reading_order
from ...layout.text.glyphs import UNKNOWN
from ...layout.text.lines import is_right_to_left, reader_lines
from ...layout.text.words import Word, box_of
from ..document.schema import MIN_CONFIDENCE, plain_text
from ..text import lexicon
from .confidence import ocr_confidence
from .running_text import running_text

MIN_LETTERING_CONFIDENCE = 0.9  # of a figure; below it, its words may be a garbled font's
MAX_PAIRED_PHRASES = 400  # more are a map or a drawing, and pairing them takes quadratic time
MIN_VALUE_DIGITS = 3  # in what is no plain number, such as two values that touch
MIN_TICKS = 3
MIN_SERIES = 4
TICK_TOLERANCE = 0.1  # of the step between two ticks, in value and in place
MIN_SERVED_SHARE = 0.6  # of an axis's labels, that have a value

# In type sizes.
MAX_WORD_GAP = 0.9  # within a phrase
MAX_NUMBER_GAP = 0.2  # the same, between two numbers
MAX_LINE_GAP = 0.4  # between the lines of one label
MIN_TITLE_GAP = 4.0  # between the titles of two charts; the entries of a legend stand closer
MAX_MISALIGNMENT = 0.4
MAX_BAR_OFFSET = 5.0  # of a value from the middle of its label, in a group of bars
MAX_BAR_ROW_OFFSET = 1.5  # the same, for bars that lie flat
MAX_LABEL_DISTANCE = 6.0  # between the centres of a value and a label that is on no axis

_SWATCH = re.compile(r"[■□▪●○◆▲▬]")
_WORDED = re.compile(r"[^\W\d_]{2}|[A-Z]\d|\d[-–/]\d|[<>≤≥]\d")  # also "Q1", "15–24" and "≥65"
_AMOUNT = re.compile(r"[-−–]?\d*\.?\d+")


@dataclass(frozen=True, eq=False)
class _Phrase:
    text: str
    box: Box
    size: float

    @property
    def is_value(self) -> bool:
        if lexicon.CHART_VALUE.fullmatch(self.text):
            return not lexicon.YEAR.fullmatch(self.text)
        return sum(map(str.isdigit, self.text)) >= MIN_VALUE_DIGITS and not _WORDED.search(self.text)

    @property
    def is_label(self) -> bool:
        return not self.is_value and bool(_WORDED.search(self.text) or lexicon.YEAR.search(self.text))


_Pairs = dict[_Phrase, _Phrase]  # the label of each value


def is_legible(words: list[Word], confidence: float) -> bool:
    """A figure gets no finding for doubt, so words that the OCR is unsure of stay its alt text."""
    return confidence >= MIN_LETTERING_CONFIDENCE and ocr_confidence(words) >= MIN_CONFIDENCE


def lettering_of(words: list[Word]) -> list[str]:
    phrases = [
        phrase for line in reader_lines(words) for phrase in _phrases(line) if UNKNOWN not in phrase.text
    ]
    if len(phrases) > MAX_PAIRED_PHRASES:
        return [phrase.text for phrase in phrases if phrase.is_label]
    labels = _stacked([phrase for phrase in phrases if phrase.is_label])
    numbers = [phrase for phrase in phrases if phrase.is_value]
    values = _without_ticks(numbers)
    pairs = _pairs_on_axes(values, labels)
    # Near an axis's title, a bare number may be a tick that stood out of line.
    has_ticks = len(values) < len(numbers)
    loose = [
        value for value in values if value not in pairs and not (has_ticks and _AMOUNT.fullmatch(value.text))
    ]
    pairs |= _pairs_by_nearness(loose, [label for label in labels if label not in pairs.values()])
    paired = {*pairs, *pairs.values()}
    lines = _in_series([phrase for phrase in labels + values if phrase not in paired])
    for label in dict.fromkeys(pairs.values()):
        lines.append(_with_values(label, [value for value in pairs if pairs[value] is label]))
    if not pairs:
        return [line.text for line in in_reading_order(lines, lambda line: line.box, is_right_to_left(words))]
    return [line.text for chart in _charts(lines, labels) for row in _rows(chart) for line in row]


def _charts(lines: list[_Phrase], labels: list[_Phrase]) -> list[list[_Phrase]]:
    """Charts that stand side by side, each known by its title in the top row."""
    titles = _rows(lines)[0]
    are_bare = all(title in labels for title in titles)  # a label that was given values is a new phrase
    if not are_bare or any(b.box.x0 - a.box.x1 < MIN_TITLE_GAP * a.size for a, b in pairwise(titles)):
        return [lines]
    charts: dict[_Phrase, list[_Phrase]] = {title: [] for title in titles}
    for line in lines:
        x = line.box.centre[0]
        _, index = min((abs(title.box.centre[0] - x), index) for index, title in enumerate(titles))
        charts[titles[index]].append(line)
    return list(charts.values())


def _phrases(line: list[Word]) -> Iterator[_Phrase]:
    """A line's words, parted at wide gaps and at a legend's swatches. Powers of ten are ticks."""
    words = [word for word in line if not _SWATCH.fullmatch(word.text)]
    groups = [words[:1]] if words else []
    for before, word in pairwise(words):
        are_numbers = before.text[-1].isdigit() and bool(lexicon.CHART_VALUE.fullmatch(word.text))
        reach = MAX_NUMBER_GAP if are_numbers and not _WORDED.search(before.text) else MAX_WORD_GAP
        if not before.box.grown(reach * word.size).touches(word.box):
            groups.append([])
        groups[-1].append(word)
    for group in groups:
        size = max(word.size for word in group)
        text = " ".join(plain_text(running_text(group)).split())
        if not (text.startswith("10") and group[-1].glyphs[-1].size < size and not _WORDED.search(text)):
            yield _Phrase(text, box_of(group), size)


def _stacked(labels: list[_Phrase]) -> list[_Phrase]:
    """With the lines of a wrapped label joined. A legend's entries are stacked too, but flush left."""
    joined: list[_Phrase] = []
    for label in sorted(labels, key=lambda label: label.box.y0):
        if upper := next((upper for upper in joined if _is_next_line(upper, label)), None):
            joined.remove(upper)
            space = "" if upper.text.endswith("-") else " "
            label = _Phrase(upper.text + space + label.text, Box.around([upper.box, label.box]), label.size)
        joined.append(label)
    return joined


def _is_next_line(upper: _Phrase, lower: _Phrase) -> bool:
    slack = MAX_MISALIGNMENT * lower.size
    is_close = abs(lower.box.y0 - upper.box.y1) <= MAX_LINE_GAP * lower.size and upper.size == lower.size
    if abs(upper.box.x0 - lower.box.x0) <= slack:
        return is_close and lower.text[0].islower() and not upper.text[0].islower()
    return is_close and abs(upper.box.centre[0] - lower.box.centre[0]) <= slack


def _aligned(phrases: list[_Phrase], edge: Callable[[Box], float]) -> list[list[_Phrase]]:
    groups: list[list[_Phrase]] = []
    for phrase in sorted(phrases, key=lambda phrase: edge(phrase.box)):
        if not groups or edge(phrase.box) - edge(groups[-1][0].box) > MAX_MISALIGNMENT * phrase.size:
            groups.append([])
        groups[-1].append(phrase)
    return groups


def _rows(phrases: list[_Phrase]) -> list[list[_Phrase]]:
    return [sorted(row, key=lambda phrase: phrase.box.x0) for row in _aligned(phrases, lambda box: box.y0)]


def _columns(phrases: list[_Phrase]) -> list[list[_Phrase]]:
    """Flush left or flush right."""
    groups = _aligned(phrases, lambda box: box.x0) + _aligned(phrases, lambda box: box.x1)
    return [sorted(column, key=lambda phrase: phrase.box.y0) for column in groups]


def _without_ticks(values: list[_Phrase]) -> list[_Phrase]:
    ticks: set[_Phrase] = set()
    for line in _rows(values) + _columns(values):
        for start in range(len(line) - MIN_TICKS + 1):
            if _is_scale(run := line[start : start + MIN_TICKS]):
                ticks.update(run)
    return [value for value in values if value not in ticks]


def _is_scale(run: list[_Phrase]) -> bool:
    """Whether the numbers are evenly spaced, and rise or fall by one step or by one factor of ten."""
    amounts = [_amount(phrase.text) for phrase in run]
    steps = [after - before for before, after in pairwise(amounts)]
    distances = [dist(before.box.centre, after.box.centre) for before, after in pairwise(run)]
    is_linear = all(step and isclose(step, steps[0]) for step in steps)
    is_logarithmic = all(isclose(10 * min(pair), max(pair)) and min(pair) > 0 for pair in pairwise(amounts))
    return (is_linear or is_logarithmic) and isclose(min(distances), max(distances), rel_tol=TICK_TOLERANCE)


def _amount(text: str) -> float:
    found = _AMOUNT.search(text.replace(",", ""))
    return float(re.sub("[−–]", "-", found[0])) if found else 0


def _pairs_on_axes(values: list[_Phrase], labels: list[_Phrase]) -> _Pairs:
    """The axis of labels that explains the most values takes them first."""
    axes = [_along(row, values, _offset_above) for row in _rows(labels)]
    axes += [_along(column, values, _offset_beside) for column in _columns(labels)]
    pairs: _Pairs = {}
    for axis in sorted(axes, key=len, reverse=True):
        free = {value: label for value, label in axis.items() if value not in pairs}
        if len(set(free.values())) > 1:
            pairs |= free
    return pairs


def _pairs_by_nearness(values: list[_Phrase], labels: list[_Phrase]) -> _Pairs:
    """A value and a label that are each other's nearest, as on a pie."""
    pairs = {}
    for value in values:
        label = _nearest(value, labels)
        if label and _nearest(label, values) is value:
            pairs[value] = label
    return pairs


def _in_series(phrases: list[_Phrase]) -> list[_Phrase]:
    """With each row of single words, such as an axis's months, as one phrase."""
    joined: list[_Phrase] = []
    for row in _rows(phrases):
        if len(row) >= MIN_SERIES and not any(" " in phrase.text for phrase in row):
            text = ", ".join(phrase.text for phrase in row)
            joined.append(_Phrase(text, Box.around(phrase.box for phrase in row), row[0].size))
        else:
            joined += row
    return joined


def _along(axis: list[_Phrase], values: list[_Phrase], offset: Callable[[_Phrase, _Phrase], float]) -> _Pairs:
    """The values in line with these labels, if most of the labels have one."""
    pairs = {}
    for value in values:
        label = min(axis, key=lambda label: offset(value, label))
        if offset(value, label) <= 1:
            pairs[value] = label
    served = set(pairs.values())
    return pairs if len(served) >= MIN_SERVED_SHARE * len(axis) else {}


def _offset_above(value: _Phrase, label: _Phrase) -> float:
    """How far an upright bar's value is out of line with the label under it; 1 is the limit."""
    offset = abs(value.box.centre[0] - label.box.centre[0]) / (MAX_BAR_OFFSET * label.size)
    return offset if value.box.centre[1] < label.box.y0 else inf


def _offset_beside(value: _Phrase, label: _Phrase) -> float:
    """The same for a flat bar's value and the label to its left."""
    offset = abs(value.box.centre[1] - label.box.centre[1]) / (MAX_BAR_ROW_OFFSET * label.size)
    return offset if value.box.x0 > label.box.x1 else inf


def _nearest(phrase: _Phrase, others: list[_Phrase]) -> _Phrase | None:
    near = [
        other
        for other in others
        if dist(other.box.centre, phrase.box.centre) <= MAX_LABEL_DISTANCE * phrase.size
    ]
    return min(near, key=lambda other: dist(other.box.centre, phrase.box.centre), default=None)


def _with_values(label: _Phrase, values: list[_Phrase]) -> _Phrase:
    """The values go from left to right, and down each stack. The line keeps the label's place."""
    if not values:
        return label
    stacks = _aligned(values, lambda box: box.centre[0])
    texts = [value.text for stack in stacks for value in sorted(stack, key=lambda value: value.box.y0)]
    return _Phrase(f"{label.text.rstrip(':')}: {', '.join(texts)}", label.box, label.size)
