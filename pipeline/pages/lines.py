"""From a region's words to its lines, and from lines to running text."""

import unicodedata
from itertools import groupby, pairwise
from statistics import median

from ...layout.geometry import Box
from ..schema import Span
from ..spans import SOFT_HYPHEN, SPACE, UNSPACED, continued, merged
from .words import Word

MIN_ROW_OVERLAP = 0.5  # of the lower of two pieces of text, for them to share a line
MAX_TOUCHING_GAP = 0.1  # in type sizes: pieces this close are one word
MAX_UNSPACED_GAP = 0.5  # in type sizes: between Chinese characters, this much is only justification


def box_of(words: list[Word]) -> Box:
    return Box.around(word.box for word in words)


def is_right_to_left(words: list[Word]) -> bool:
    directions = [unicodedata.bidirectional(word.text[0]) for word in words]
    return directions.count("R") + directions.count("AL") > directions.count("L")


def lines_of(words: list[Word]) -> list[list[Word]]:
    """Top to bottom. MuPDF's lines keep their inner order, and those at one height are joined."""
    pieces = [list(piece) for _, piece in groupby(words, key=lambda word: word.line)]
    if not all(word.is_horizontal for word in words):
        return pieces
    rows: list[list[list[Word]]] = []
    # By their tops, so that a drop capital comes with its first line.
    for piece in sorted(pieces, key=lambda piece: median(word.box.y0 for word in piece)):
        if rows and _share_a_row(max(rows[-1], key=len), piece):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    backwards = is_right_to_left(words)
    for row in rows:
        row.sort(key=lambda piece: box_of(piece).x0, reverse=backwards)
    return [[word for piece in row for word in piece] for row in rows]


def _share_a_row(first: list[Word], second: list[Word]) -> bool:
    a, b = box_of(first), box_of(second)
    return a.clipped(b).height >= MIN_ROW_OVERLAP * min(a.height, b.height)


def running_text(words: list[Word], compounds: frozenset[str] = frozenset()) -> list[Span]:
    spans: list[Span] = []
    for line in lines_of(words):
        spans = continued(spans, _line_spans(line), compounds)
    return merged(Span(text=span.text.replace(SOFT_HYPHEN, ""), styles=span.styles) for span in spans)


def _line_spans(line: list[Word]) -> list[Span]:
    spans = list(line[0].spans)
    for before, word in pairwise(line):
        spans += word.spans if _touch(before, word) else [SPACE, *word.spans]
    return merged(spans)


def _touch(before: Word, word: Word) -> bool:
    gap = (word.box.x0 - before.box.x1) / max(word.size, before.size, 1)
    if UNSPACED.match(before.text[-1]) and UNSPACED.match(word.text):
        return gap < MAX_UNSPACED_GAP
    return before.line != word.line and abs(gap) < MAX_TOUCHING_GAP


def preformatted_text(words: list[Word]) -> str:
    """Monospaced text, with the spaces and blank lines that its positions imply."""
    left, pitch = box_of(words).x0, max(1.0, median(word.box.width / len(word.text) for word in words))
    lines = lines_of(words)
    steps = [box_of(lower).y1 - box_of(upper).y1 for upper, lower in pairwise(lines)]
    leading = max(1.0, words[0].size, min(steps, default=0))
    text = ""
    for line, step in zip(lines, [0.0, *steps], strict=True):
        row = ""
        for word in line:
            row = row.ljust(max(round((word.box.x0 - left) / pitch), len(row) + bool(row))) + word.text
        text += "\n" * max(bool(text), round(step / leading)) + row
    return text
