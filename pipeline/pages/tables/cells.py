"""A table's cells, from the layout's grid and the text layer's words."""

from bisect import bisect
from collections import defaultdict

from ....layout.regions import Grid
from ...schema import Cell
from ..lines import box_of, running_text
from ..words import Word

MAX_WORD_GAP = 0.6  # in type sizes: words further apart may belong to different cells


def cells_from(words: list[Word], grid: Grid, compounds: frozenset[str]) -> list[Cell]:
    """Every slot of the grid, row by row; nothing if the words do not fill two rows and two columns."""
    slots: defaultdict[tuple[int, int], list[Word]] = defaultdict(list)
    for phrase in _phrases(words):
        x, y = box_of(phrase).centre
        slots[bisect(grid.ys, y), bisect(grid.xs, x)] += phrase
    rows, columns = sorted({row for row, _ in slots}), sorted({column for _, column in slots})
    if len(rows) < 2 or len(columns) < 2:
        return []
    return [
        Cell(row=r, column=c, header=r == 0, spans=running_text(slots[row, column], compounds))
        for r, row in enumerate(rows)
        for c, column in enumerate(columns)
    ]


def _phrases(words: list[Word]) -> list[list[Word]]:
    """Runs of words that stay together even where a heading crosses a grid line. Numbers never do."""
    phrases: list[list[Word]] = []
    for word in words:
        if phrases and _runs_on(phrases[-1][-1], word):
            phrases[-1].append(word)
        else:
            phrases.append([word])
    return phrases


def _runs_on(before: Word, word: Word) -> bool:
    is_near = before.line == word.line and word.box.x0 - before.box.x1 <= MAX_WORD_GAP * word.size
    return is_near and any(letter.isalpha() for letter in before.text + word.text)
