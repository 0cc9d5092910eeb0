"""Neighbouring cells that stand so close that they passed for one phrase."""

from itertools import pairwise
from statistics import median

from ..text.words import Word
from .columns import Columns
from .phrases import Phrase, TableLine

MIN_WIDENING = 1.2  # times the table's usual space, for a gap to be more than a space
GUTTER_SLACK = 0.5  # in type sizes


def parted_at_gutters(lines: list[TableLine], columns: Columns) -> list[TableLine]:
    """Split phrases at a wide gap over a gutter. A heading over several columns is evenly spaced."""
    gaps = [_gap(*pair) for line in lines for phrase in line.phrases for pair in pairwise(phrase.words)]
    space = median(gaps) if gaps else 0
    return [
        TableLine([part for phrase in line.phrases for part in _parts(phrase, columns, space)])
        for line in lines
    ]


def _gap(before: Word, word: Word) -> float:
    return (word.box.x0 - before.box.x1) / max(word.size, 1)


def _parts(phrase: Phrase, columns: Columns, space: float) -> list[Phrase]:
    gutters = [(columns.texts[c - 1][1], columns.texts[c][0]) for c in columns.of(phrase)[1:]]
    slack = GUTTER_SLACK * phrase.size
    runs = [[phrase.words[0]]]
    for before, word in pairwise(phrase.words):
        is_over_gutter = any(
            start - slack <= word.box.x0 and before.box.x1 <= end + slack for start, end in gutters
        )
        if is_over_gutter and _gap(before, word) > MIN_WIDENING * space:
            runs.append([])
        runs[-1].append(word)
    return [Phrase(run) for run in runs] if len(runs) > 1 else [phrase]
