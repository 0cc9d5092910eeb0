"""The four ways of grouping text into lines. Each was tuned for its own callers, and their results differ.

- `reader_lines` takes the reader's own lines, and uses no geometry.
- `lines_of` joins the reader's lines whose boxes overlap in height, and never splits one. For running text.
- `lines_of_runs` compares each run's centre with that of its line's highest run. For finding regions.
- `lines_of_table_words` compares each word's centre with that of its line's largest word, more strictly, and
  ignores the reader's lines. For a table's grid.
"""

import heapq
from collections.abc import Iterable
from itertools import chain, groupby
from operator import attrgetter, itemgetter
from statistics import median

from ..geometry import Box
from .glyphs import ASCENT, DESCENT
from .runs import Run
from .words import Word, box_of
from .writing_systems import runs_right_to_left

MIN_LINE_OVERLAP = 0.5  # of the less tall of two pieces of text, for them to share a line
# In type sizes, between the centres of two that share a line.
MAX_RUN_SHIFT = 0.45
MAX_TABLE_WORD_SHIFT = 0.4


def reader_lines(words: list[Word]) -> list[list[Word]]:
    """Consecutive words that the reader put in one line."""
    return [list(line) for _, line in groupby(words, key=attrgetter("line"))]


def lines_of(words: list[Word]) -> list[list[Word]]:
    """Top to bottom, each in its reading direction. With any rotated word, the reader's lines are kept."""
    pieces = reader_lines(words)
    if len(words) < 2 or any(word.angle for word in words):
        return pieces
    lines = _level_pieces(pieces) if pieces[1:] else [pieces]
    if is_right_to_left(words):
        return [sorted(chain(*line), key=lambda word: word.box.x0, reverse=True) for line in lines]
    # Each piece keeps its own order, in which a numerator comes before its wider denominator.
    return [list(heapq.merge(*line, key=lambda word: word.box.x0)) if line[1:] else line[0] for line in lines]


def lines_of_runs(runs: Iterable[Run]) -> list[list[Run]]:
    """Top to bottom, each from left to right."""
    lines: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.box.centre[1]):
        if lines and _is_level_with(lines[-1][0], run):
            lines[-1].append(run)
        else:
            lines.append([run])
    return [sorted(line) for line in lines]


def lines_of_table_words(words: list[Word]) -> list[list[Word]]:
    """Top to bottom. The words within a line are sorted by height too."""
    lines: list[list[Word]] = []
    level = size = 0.0  # of the line's largest word
    for y, word in sorted([(word.box.centre[1], word) for word in words], key=itemgetter(0)):
        if not lines or y - level > MAX_TABLE_WORD_SHIFT * max(size, word.size):
            lines.append([])
        if not lines[-1] or word.size > size:
            level, size = y, word.size
        lines[-1].append(word)
    return lines


def level_box(line: list[Word]) -> Box:
    """Of a line with formulas: as high as its type, whatever they have above and below that."""
    middle = line[0].line_middle or 0
    half = (ASCENT + DESCENT) / 2 * median(word.size for word in line)
    return box_of(line)._replace(y0=middle - half, y1=middle + half)


def is_right_to_left(words: list[Word]) -> bool:
    return runs_right_to_left("".join([word.text for word in words]))


def _is_level_with(upper: Run, lower: Run) -> bool:
    return lower.box.centre[1] - upper.box.centre[1] <= MAX_RUN_SHIFT * max(upper.size, lower.size)


def _level_pieces(pieces: list[list[Word]]) -> list[list[list[Word]]]:
    """The pieces of each line. Each is held against its line's longest so far."""
    lines: list[list[list[Word]]] = []
    longest: tuple[list[Word], Box] | None = None
    # By their tops, so that a drop capital comes with its first line.
    for piece, box in sorted([(piece, _typical_box(piece)) for piece in pieces], key=lambda pair: pair[1].y0):
        if longest and _overlap_in_height(longest[1], box):
            lines[-1].append(piece)
            longest = max(longest, (piece, box), key=lambda pair: _glyph_count(pair[0]))
        else:
            lines.append([piece])
            longest = piece, box
    return lines


def _typical_box(piece: list[Word]) -> Box:
    """The box of the glyph two thirds of the way up in size: neither a script nor a drop capital."""
    if piece[0].line_middle is not None:
        return level_box(piece)
    glyphs = [glyph for word in piece for glyph in word.glyphs]
    return sorted(glyphs, key=attrgetter("size"))[len(glyphs) * 2 // 3].box


def _glyph_count(piece: list[Word]) -> int:
    return sum(len(word.glyphs) for word in piece)


def _overlap_in_height(first: Box, second: Box) -> bool:
    return first.clipped(second).height >= MIN_LINE_OVERLAP * min(first.height, second.height)
