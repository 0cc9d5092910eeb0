"""Each tick box among a page's words, with its label and the question that it answers."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from ..text import patterns
from ..text.glyphs import TICKED, UNTICKED, Glyph
from ..text.lines import reader_lines
from ..text.words import Word
from .rows import Rows
from .signs import MAX_ROW_GAP

MAX_QUESTION_RISE = 1.5  # in type sizes, from a line of tick boxes up to its question
MAX_INDENT_CHANGE = 1.0  # in type sizes, between the tick boxes of one list


class Choice(NamedTuple):
    box: Glyph
    label: list[Word]
    question: list[Word]


def find_choices(words: list[Word]) -> list[Choice]:
    if not any(map(_has_tick_box, words)):
        return []
    words = [piece for word in words for piece in _parted(word)]
    lines = {word: line for line in reader_lines(words) for word in line}
    rows = Rows(words)
    choices = []
    questions: dict[Word, list[Word]] = {}  # by the first word of a line with tick boxes
    for line in sorted(reader_lines(words), key=lambda line: (round(line[0].box.y1), line[0].box.x0)):
        if not any(map(_has_tick_box, line)):
            continue
        question, labelled = _read_line(line)
        if not question and (before := _line_before(line, rows, lines)):
            if any(map(_has_tick_box, before)):
                question = questions.get(before[0], [])
            elif before[-1].text.endswith(patterns.PROMPT_ENDS):
                question = before
        questions[line[0]] = question
        for box, label in labelled:
            beside = lines.get(box.label, []) if box.label else []
            if not label and not any(map(_has_tick_box, beside)):
                label = beside
            choices.append(Choice(box.glyphs[0], label, question if question != label else []))
    return choices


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


def _line_before(line: list[Word], rows: Rows, lines: dict[Word, list[Word]]) -> list[Word]:
    """The one to its left, else the one just above its start."""
    start = line[0]
    if left := rows.beside(start.box).within(MAX_ROW_GAP).left:
        return lines[left.word]
    reach = MAX_INDENT_CHANGE * start.size
    top = start.box.y0 - MAX_QUESTION_RISE * start.size
    over = start.box._replace(x0=start.box.x0 - reach, y0=top, y1=start.box.y0)
    above = [word for word in rows.index.meeting(over) if word.box.centre[1] < start.box.y0]
    return lines[max(above, key=lambda word: word.box.y1)] if above else []
