"""A table's words, as lines of phrases: runs of words that belong to one cell."""

from dataclasses import dataclass
from functools import cached_property

from ..geometry import Box
from ..text import patterns
from ..text.glyphs import Style
from ..text.lines import lines_of_table_words
from ..text.words import Word, box_of
from .rulings import Ruling

# In type sizes.
MAX_WORD_GAP = 0.65  # just over a typewriter's space
MAX_THOUSANDS_GAP = 0.4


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
    def is_numeric(self) -> bool:
        return bool(patterns.NUMERIC_CELL.fullmatch(self.text))

    @property
    def is_bold(self) -> bool:
        return all(Style.BOLD in word.glyphs[0].styles for word in self.words)

    @property
    def runs_on(self) -> bool:
        """Whether it begins like the continuation of some text: in lower case, or with a bracket."""
        return self.text[0].islower() or self.text[0] in patterns.OPENING_BRACKETS


@dataclass(frozen=True)
class TableLine:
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


def table_lines(words: list[Word], verticals: list[Ruling]) -> list[TableLine]:
    """Top to bottom. No phrase crosses a vertical ruling."""
    return [_line(line, verticals) for line in lines_of_table_words(words)]


def _line(words: list[Word], verticals: list[Ruling]) -> TableLine:
    xs = [ruling.at for ruling in verticals if ruling.covers(words[0].box.centre[1])]
    runs: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.box.x0):
        last = runs[-1][-1] if runs else None
        if last and _runs_on(last, word) and not any(last.box.centre[0] < x < word.box.centre[0] for x in xs):
            runs[-1].append(word)
        else:
            runs.append([word])
    return TableLine([Phrase(run) for run in runs])


def _runs_on(before: Word, word: Word) -> bool:
    """Whether two words are of one phrase. Columns of numbers may stand as close as words do."""
    if not (before.is_horizontal and word.is_horizontal):
        return False
    gap = (word.box.x0 - before.box.x1) / max(word.size, before.size, 1)
    if patterns.NUMBER.fullmatch(before.text) and patterns.NUMBER.fullmatch(word.text):
        is_one_number = bool(patterns.SPACED_THOUSANDS.fullmatch(f"{before.text} {word.text}"))
        return gap <= MAX_THOUSANDS_GAP and is_one_number
    return gap <= MAX_WORD_GAP
