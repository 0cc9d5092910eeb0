"""A table's words, as lines of phrases: runs of words that belong to one cell."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise

from ..geometry import Box
from ..text import patterns
from ..text.glyphs import Style
from ..text.lines import lines_of_table_words
from ..text.words import Word, box_of
from .rulings import Ruling

# In type sizes.
MAX_WORD_GAP = 0.65  # just over a typewriter's space
MAX_THOUSANDS_GAP = 0.4
MAX_QUALIFIER_GAP = 0.45  # before a value's error or interval
MAX_JUSTIFIED_GAP = 1.5
FLUSH = 0.25
MAX_WRAP_GAP = 0.9  # between the lines of one cell
OVERHANG = 0.3  # text may reach this far over the edge of its column

MIN_PROSE_WORDS = 4
REMEMBERED_LINES = 512  # each step of finding a table asks for its lines again


@dataclass(slots=True)
class Phrase:
    words: list[Word]
    box: Box = field(init=False)
    text: str = field(init=False)
    size: float = field(init=False)
    core: tuple[float, float] = field(init=False)  # from where to where it runs, without what may overhang

    def __post_init__(self) -> None:
        self.box = box_of(self.words)
        self.text = " ".join([word.text for word in self.words])
        self.size = self.words[0].size
        slack = min(OVERHANG * self.size, self.box.width / 2)
        self.core = self.box.x0 + slack, self.box.x1 - slack

    @property
    def is_numeric(self) -> bool:
        return bool(patterns.NUMERIC_CELL.fullmatch(self.text))

    @property
    def is_bold(self) -> bool:
        return all(Style.BOLD in word.glyphs[0].styles for word in self.words)

    @property
    def colour(self) -> int | None:
        return self.words[0].glyphs[0].colour

    @property
    def is_italic(self) -> bool:
        return Style.ITALIC in self.words[0].glyphs[0].styles

    def is_in_line_with(self, other: "Phrase") -> bool:
        """Whether one stands above the other."""
        return self.box.x0 < other.box.x1 and other.box.x0 < self.box.x1

    @property
    def runs_on(self) -> bool:
        """Whether it begins like the continuation of some text: in lower case, or with a bracket."""
        return self.text[0].islower() or self.text[0] in patterns.OPENING_BRACKETS


@dataclass(frozen=True)
class TableLine:
    phrases: list[Phrase]  # left to right

    @cached_property
    def box(self) -> Box:
        return Box.around([phrase.box for phrase in self.phrases])

    @cached_property
    def y(self) -> float:
        return self.box.centre[1]

    @property
    def words(self) -> list[Word]:
        return [word for phrase in self.phrases for word in phrase.words]

    @property
    def text(self) -> str:
        return " ".join([phrase.text for phrase in self.phrases])

    @property
    def is_prose(self) -> bool:
        """Whether it is mostly plain words, no further apart than justification sets them."""
        words = self.words
        is_plain = 2 * sum(bool(patterns.LETTERS.match(word.text)) for word in words) > len(words)
        is_close = all(gap_between(*pair) <= MAX_JUSTIFIED_GAP for pair in pairwise(words))
        return len(words) >= MIN_PROSE_WORDS and is_plain and is_close


def table_lines(words: list[Word], verticals: list[Ruling]) -> list[TableLine]:
    """Top to bottom. No phrase crosses a vertical ruling."""
    return [_line(tuple(line), _crossings(line, verticals)) for line in lines_of_table_words(words)]


def lines_up(first: Phrase, second: Phrase) -> bool:
    """Whether one stands under the other, flush left, flush right or centred."""
    a = first.box
    b = second.box
    return min(abs(a.x0 - b.x0), abs(a.x1 - b.x1), abs(a.centre[0] - b.centre[0])) <= FLUSH * first.size


def is_next_line(upper: Phrase, lower: Phrase) -> bool:
    return lower.box.y0 - upper.box.y1 <= MAX_WRAP_GAP * lower.size


def _crossings(line: list[Word], verticals: list[Ruling]) -> tuple[float, ...]:
    y = line[0].box.centre[1]
    return tuple(sorted([at for at, start, end in verticals if start <= y <= end]))


@lru_cache(maxsize=REMEMBERED_LINES)
def _line(unsorted: tuple[Word, ...], xs: tuple[float, ...]) -> TableLine:
    words = sorted(unsorted, key=lambda word: word.box.x0)
    signs = _leading_signs(words)
    runs = [words[:1]]
    for last, word in pairwise(words):
        is_ruled_off = xs and bisect_right(xs, last.box.centre[0]) < bisect_left(xs, word.box.centre[0])
        is_next_amount = word in signs and patterns.NUMBER.fullmatch(last.text)
        if not is_ruled_off and (last in signs or (_runs_on(last, word) and not is_next_amount)):
            runs[-1].append(word)
        else:
            runs.append([word])
    return TableLine([Phrase(run) for run in runs])


def _leading_signs(words: list[Word]) -> set[Word]:
    """The currency signs that belong to the amount on their right, which filings set a whole column away."""
    signs: set[Word] = set()
    for index, (word, amount) in enumerate(pairwise(words)):
        if not patterns.CURRENCY.fullmatch(word.text):
            continue
        before = words[index - 1]
        is_trailing = index > 0 and patterns.NUMBER.fullmatch(before.text) and _is_spaced(before, word)
        is_amount = patterns.NUMBER.fullmatch(amount.text) or patterns.NO_AMOUNT.fullmatch(amount.text)
        if is_amount and (signs or not is_trailing):
            signs.add(word)
    return signs


def _is_spaced(before: Word, word: Word) -> bool:
    """Whether no more than a space stands between them."""
    return gap_between(before, word) <= MAX_THOUSANDS_GAP


def gap_between(before: Word, word: Word) -> float:
    """In type sizes."""
    return (word.box.x0 - before.box.x1) / max(word.size, before.size, 1)


def _is_one_value(first: str, second: str) -> bool:
    """Whether two numbers are of a list, as in [1, 2], or a value with its error: 5 ±1, or 5 (1)."""
    is_qualified = second[0] in "±([" and first[-1] not in ")]"
    return first.endswith(",") or is_qualified


def _runs_on(before: Word, word: Word) -> bool:
    """Whether two words are of one phrase. Columns of numbers may stand as close as words do."""
    gap = gap_between(before, word)
    if gap > MAX_WORD_GAP or before.angle or word.angle:
        return False
    if patterns.NUMBER.fullmatch(before.text) and patterns.NUMBER.fullmatch(word.text):
        if _is_one_value(before.text, word.text):
            return gap <= MAX_QUALIFIER_GAP
        is_one_number = bool(patterns.SPACED_THOUSANDS.fullmatch(f"{before.text} {word.text}"))
        return _is_spaced(before, word) and is_one_number
    return True
