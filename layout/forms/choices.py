"""Each tick box among a page's words, with its label and the question that it answers."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ..geometry import Box
from ..text import patterns
from ..text.glyphs import TICKED, UNTICKED, Glyph
from ..text.lines import reader_lines
from ..text.words import Word, box_of, index_of
from .rows import Rows
from .signs import MAX_ROW_GAP

MAX_QUESTION_RISE = 1.5  # in type sizes, from a line of tick boxes up to its question
MAX_HEADING_WORDS = 6
MAX_INDENT_CHANGE = 1.0  # in type sizes, between the tick boxes of one list


class Choice(NamedTuple):
    box: Glyph
    label: list[Word]
    question: list[Word]


def find_choices(words: list[Word]) -> list[Choice]:
    if not any(map(_has_tick_box, words)):
        return []
    page = _Page([piece for word in words for piece in _parted(word)])
    choices = []
    questions: dict[Word, list[Word]] = {}  # by the first word of a line with tick boxes
    for line in sorted(page.lines, key=lambda line: (round(line[0].box.y1), line[0].box.x0)):
        if _is_bare(line):
            choices += [_bare_choice(box, page) for box in line]
        elif any(map(_has_tick_box, line)):
            question, labelled = _read_line(line)
            question = question or _question_before(line, page, questions)
            questions[line[0]] = question
            choices += [Choice(box.glyphs[0], label, question) for box, label in labelled]
    return choices


class _Page:
    def __init__(self, words: list[Word]) -> None:
        self.lines = reader_lines(words)
        self.line_of = {word: line for line in self.lines for word in line}
        self.rows = Rows(words)
        self._boxes = index_of(filter(_has_tick_box, words))

    def has_box_level_with(self, word: Word) -> bool:
        y = word.box.centre[1]
        return _has_tick_box(word) or bool(self._boxes.between_heights(y, y))

    def above(self, box: Box, reach: float) -> list[Word]:
        """From the bottom up."""
        found = self.rows.index.meeting(box._replace(y0=box.y0 - reach, y1=box.y0))
        return sorted((word for word in found if word.box.centre[1] < box.y0), key=lambda word: -word.box.y1)


def _is_bare(line: list[Word]) -> bool:
    return all(map(_has_tick_box, line))


def _has_tick_box(word: Word) -> bool:
    return TICKED in word.text or UNTICKED in word.text


def _parted(word: Word) -> Iterator[Word]:
    """A tick box that touches its label becomes a word of its own."""
    is_box = [glyph.text in (TICKED, UNTICKED) for glyph in word.glyphs]
    cuts = [at for at, pair in enumerate(pairwise(is_box), 1) if any(pair)]
    for start, stop in pairwise([0, *cuts, len(word.glyphs)]):
        yield replace(word, glyphs=word.glyphs[start:stop]) if cuts else word


def _read_line(line: list[Word]) -> tuple[list[Word], list[tuple[Word, list[Word]]]]:
    """Its question, and each box with its label. Labels follow their boxes, unless a box ends the line."""
    places = [at for at, word in enumerate(line) if _has_tick_box(word)]
    boxes = [line[at] for at in places]
    first, *rest = (line[start + 1 : stop] for start, stop in pairwise([-1, *places, len(line)]))
    if rest[-1] or not first:
        return first, list(zip(boxes, rest, strict=True))
    prompts = [at for at, word in enumerate(first[:-1], 1) if word.text.endswith(patterns.PROMPT_ENDS)]
    cut = max(prompts, default=0)
    return first[:cut], list(zip(boxes, [first[cut:], *rest[:-1]], strict=True))


def _question_before(line: list[Word], page: _Page, questions: dict[Word, list[Word]]) -> list[Word]:
    """To its left, else just above its start. The tick boxes of a list share theirs."""
    start = line[0]
    if left := page.rows.beside(start.box).within(MAX_ROW_GAP).left:
        near = [left.word]
    else:
        indented = start.box._replace(x0=start.box.x0 - MAX_INDENT_CHANGE * start.size)
        near = page.above(indented, MAX_QUESTION_RISE * start.size)
    if not near:
        return []
    before = page.line_of[near[0]]
    if any(map(_has_tick_box, before)):
        return questions.get(before[0], [])
    return before if before[-1].text.endswith(patterns.PROMPT_ENDS) else []


def _bare_choice(box: Word, page: _Page) -> Choice:
    """One with no label close by. In a row of such boxes, its column's heading is its label."""
    beside = page.rows.beside(box.box)
    if any(side and _is_bare(page.line_of[side.word]) for side in beside):
        return Choice(box.glyphs[0], _heading(box, page), _row_label(box, page))
    sides = [side for side in beside if side and not any(map(_has_tick_box, page.line_of[side.word]))]
    nearest = min(sides, key=lambda side: side.gap, default=None)
    return Choice(box.glyphs[0], page.line_of[nearest.word] if nearest else [], [])


def _heading(box: Word, page: _Page) -> list[Word]:
    """The first text above it that is not level with another tick box."""
    word = next((word for word in page.above(box.box, box.box.y0) if not page.has_box_level_with(word)), None)
    if not word or len(page.line_of[word]) > MAX_HEADING_WORDS:
        return []
    line = page.line_of[word]
    columns = [each for each in page.rows.index.meeting(_below(line, box)) if _has_tick_box(each)]
    return line if len(columns) == 1 else [word]  # a line over several columns holds the heading of each


def _below(line: list[Word], box: Word) -> Box:
    y = box.box.centre[1]
    return box_of(line)._replace(y0=y, y1=y)


def _row_label(box: Word, page: _Page) -> list[Word]:
    """The nearest text to the left, which may be two lines with the box between them."""
    level = page.rows.index.meeting(box.box._replace(x0=0).grown(-box.size / 4))
    texts = [word for word in level if not _is_bare(page.line_of[word])]
    if not texts:
        return []
    last = page.line_of[max(texts, key=lambda word: word.box.x1)]
    if any(map(_has_tick_box, last)):
        return []
    starts = dict.fromkeys(page.line_of[word][0] for word in texts if word.box.x1 > last[0].box.x0)
    return [word for start in starts for word in page.line_of[start]]
