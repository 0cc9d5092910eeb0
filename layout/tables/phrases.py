"""A table's words, as lines of phrases: runs of words that belong to one cell."""

import re
from dataclasses import dataclass
from functools import cached_property

from ..geometry import Box
from ..text.glyphs import Style
from ..text.words import Word, box_of
from .rulings import Ruling

# In type sizes.
MAX_WORD_GAP = 0.65  # just over a typewriter's space
MAX_THOUSANDS_GAP = 0.4
MAX_LINE_SHIFT = 0.4

_NUMBER = re.compile(r"[-–−+±<>≤≥~$€£¥(\[ ]*[.,]?\d[\d.,' ]*[%)\]*†‡ ]*")
# Also ranges, dates and tolerances, and a letter for a unit or a note. A range cut at its dash is not whole.
_FIGURE = re.compile(r"\W*\d[\W\d]*(?<![-–])[^\W\d]?")
_THOUSANDS = re.compile(r"\D*\d{1,3} \d{3}([.,]\d+)?\D*")


@dataclass(frozen=True)
class Phrase:
    words: list[Word]

    @cached_property
    def box(self) -> Box:
        return box_of(self.words)

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def size(self) -> float:
        return self.words[0].size

    @property
    def is_figure(self) -> bool:
        return bool(_FIGURE.fullmatch(self.text))

    @property
    def is_bold(self) -> bool:
        return all(Style.BOLD in word.glyphs[0].styles for word in self.words)

    @property
    def runs_on(self) -> bool:
        """Whether it begins as the rest of some text would."""
        return self.text[0].islower() or self.text[0] in "(（["


@dataclass(frozen=True)
class Line:
    phrases: list[Phrase]  # left to right

    @cached_property
    def box(self) -> Box:
        return Box.around(phrase.box for phrase in self.phrases)

    @cached_property
    def y(self) -> float:
        return self.box.centre[1]

    @property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)


def lines_from(words: list[Word], walls: list[Ruling]) -> list[Line]:
    """Top to bottom. No phrase passes through one of the upright rules in `walls`."""
    levels: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.centre[1]):
        if levels and _is_level_with(max(levels[-1], key=lambda other: other.size), word):
            levels[-1].append(word)
        else:
            levels.append([word])
    return [_line(level, walls) for level in levels]


def _is_level_with(first: Word, word: Word) -> bool:
    return word.box.centre[1] - first.box.centre[1] <= MAX_LINE_SHIFT * max(first.size, word.size)


def _line(words: list[Word], walls: list[Ruling]) -> Line:
    xs = [wall.at for wall in walls if wall.covers(words[0].box.centre[1])]
    runs: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.x0):
        last = runs[-1][-1] if runs else None
        if last and _runs_on(last, word) and not any(last.box.centre[0] < x < word.box.centre[0] for x in xs):
            runs[-1].append(word)
        else:
            runs.append([word])
    return Line([Phrase(run) for run in runs])


def _runs_on(before: Word, word: Word) -> bool:
    """Columns of figures may stand as close as words do."""
    if not (before.is_horizontal and word.is_horizontal):
        return False
    gap, text = (word.box.x0 - before.box.x1) / max(word.size, before.size, 1), f"{before.text} {word.text}"
    if _NUMBER.fullmatch(before.text) and _NUMBER.fullmatch(word.text):
        return gap <= MAX_THOUSANDS_GAP and bool(_THOUSANDS.fullmatch(text))
    return gap <= MAX_WORD_GAP
