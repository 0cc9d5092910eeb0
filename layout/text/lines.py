"""Grouping words into lines."""

from itertools import groupby

from ..geometry import Box
from .words import Word
from .writing_systems import runs_right_to_left

MIN_ROW_OVERLAP = 0.5  # of the lower of two pieces of text, for them to share a line


def is_right_to_left(words: list[Word]) -> bool:
    return runs_right_to_left("".join(word.text for word in words))


def lines_of(words: list[Word]) -> list[list[Word]]:
    """Top to bottom, each from its start. MuPDF's lines that stand at one height are joined."""
    pieces = [list(piece) for _, piece in groupby(words, key=lambda word: word.line)]
    if not all(word.is_horizontal for word in words):
        return pieces
    rows: list[list[list[Word]]] = []
    # By their tops, so that a drop capital comes with its first line.
    for piece in sorted(pieces, key=lambda piece: _usual(piece).y0):
        if rows and _share_a_row(max(rows[-1], key=_length), piece):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    backwards = is_right_to_left(words)
    return [
        sorted((word for piece in row for word in piece), key=lambda word: word.box.x0, reverse=backwards)
        for row in rows
    ]


def _usual(piece: list[Word]) -> Box:
    """The box of its middling letter, which neither scripts nor a tall initial disturb."""
    letters = [letter for word in piece for letter in word.glyphs]
    return sorted(letters, key=lambda letter: letter.size)[len(letters) * 2 // 3].box


def _length(piece: list[Word]) -> int:
    return sum(len(word.glyphs) for word in piece)


def _share_a_row(first: list[Word], second: list[Word]) -> bool:
    a, b = _usual(first), _usual(second)
    return a.clipped(b).height >= MIN_ROW_OVERLAP * min(a.height, b.height)
