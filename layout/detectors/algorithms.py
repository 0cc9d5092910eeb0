"""Algorithms in pseudocode. The layout model takes their steps for a list, a formula or a table."""

from collections.abc import Iterator

from ..geometry import Box
from ..regions import Kind
from ..repair.filling import Filled
from ..tables.rulings import SNAP, Ruling, drawn_rulings
from ..text import patterns
from ..text.glyphs import Alphabet, Style
from ..text.line_ends import TextLine, text_of
from ..text.lines import lines_of
from ..text.page_text import PageText
from ..text.runs import Run, runs_of
from ..text.words import Word, box_of, index_of

MIN_KEYWORD_LINES = 3
MAX_CAPTION_LINES = 4
MEASURE_LINES = 8  # of prose, above and below, that show the column's width
# In type sizes.
MAX_RULING_GAP = 1.2  # from a caption to the ruling above it
MAX_STEP_GAP = 1.0  # between two steps
MAX_NUMBER_OUTSET = 2.5  # left of the column
MAX_CAPTION_GAP = 2.5


def with_algorithms(filled: list[Filled], text: PageText) -> list[Filled]:
    """Each algorithm is one region of code, with its caption beside it, in place of what held its words."""
    for part in _algorithms(text):
        taken = set(part.words)
        filled = [rest for each in filled for rest in _without(each, taken, part.region.box)] + [part]
    return filled


def _algorithms(text: PageText) -> Iterator[Filled]:
    words = [word for word in text.words if word.is_horizontal]
    names = [word for word in words if patterns.ALGORITHM_CAPTION.match(word.text + " 1")]
    rulings = drawn_rulings(text.drawings).horizontal if names else []
    for name in names:
        if parts := _ruled(name, words, rulings):
            yield from parts
            taken = {word for part in parts for word in part.words}
            words = [word for word in words if word not in taken]
    controls = [word for word in words if _is_keyword(word) and patterns.CONTROL_KEYWORD.fullmatch(word.text)]
    if not controls or sum(map(_is_keyword, words)) < MIN_KEYWORD_LINES:
        return
    prose = [run for run in runs_of(words) if run.is_prose]
    seen: set[Word] = set()
    for control in controls:
        if control not in seen:
            parts, searched = _unruled(control, [word for word in words if word not in seen], prose)
            yield from parts
            seen.update(searched)


def _ruled(name: Word, words: list[Word], rulings: list[Ruling]) -> list[Filled]:
    """A caption between two rulings, and steps down to a third."""
    own = [ruling for ruling in rulings if 0 <= name.box.x0 - ruling.start + SNAP <= 2 * name.size]
    top = next((r for r in own if 0 < name.box.centre[1] - r.at <= MAX_RULING_GAP * name.size), None)
    if not top:
        return []
    below = [ruling.at for ruling in own if ruling.at > top.at and abs(ruling.end - top.end) <= SNAP][:2]
    if len(below) < 2:
        return []
    index = index_of(words)
    caption = index.centred_in(Box(top.start, top.at, top.end, below[0]))
    steps = index.centred_in(Box(top.start - name.size, below[0], top.end, below[1]))
    lines = lines_of(caption) if caption else []
    if not (
        steps and 0 < len(lines) <= MAX_CAPTION_LINES and patterns.ALGORITHM_CAPTION.match(text_of(lines[0]))
    ):
        return []
    return [Filled.around(caption, Kind.CAPTION), Filled.around(steps, Kind.CODE)]


def _unruled(control: Word, words: list[Word], prose: list[Run]) -> tuple[list[Filled], list[Word]]:
    """The close lines around a keyword, if enough begin with one; and the words that are done with."""
    column = _column(control, prose) or box_of(words)
    left = column.x0 - MAX_NUMBER_OUTSET * control.size
    # The neighbouring column's lines end in the gutter, where only a step's number may begin.
    own = [w for w in words if (left if w.text.isdecimal() else column.x0 - SNAP) <= w.box.x0 < column.x1]
    lines = lines_of(own) if control in own else [[control]]
    start = next(index for index, line in enumerate(lines) if control in line)
    stop = start + 1
    while start > 0 and _is_step(lines[start - 1], column) and _are_close(*lines[start - 1 : start + 1]):
        start -= 1
    while stop < len(lines) and _is_step(lines[stop], column) and _are_close(*lines[stop - 1 : stop + 1]):
        stop += 1
    steps = [word for line in lines[start:stop] for word in line]
    if sum(map(_opens_with_keyword, lines[start:stop])) < MIN_KEYWORD_LINES:
        return [], [control]
    parts = [Filled.around(steps, Kind.CODE)]
    for line in lines[max(0, start - 1) : start] + lines[stop : stop + 1]:
        is_near = box_of(line).grown(MAX_CAPTION_GAP * control.size).touches(box_of(steps))
        is_short = box_of(line).x1 < column.x1 - control.size  # a longer one may go on in the next line
        if is_near and is_short and patterns.ALGORITHM_CAPTION.match(text_of(line)):
            parts.append(Filled.around(line, Kind.CAPTION))
    return parts, [word for part in parts for word in part.words]


def _column(keyword: Word, prose: list[Run]) -> Box | None:
    """The longest of the nearest lines of prose above or below a word."""
    x, y = keyword.box.centre
    near = sorted(
        (run.box for run in prose if run.box.x0 <= x <= run.box.x1), key=lambda box: abs(box.y0 - y)
    )
    return max(near[:MEASURE_LINES], key=lambda box: box.width, default=None)


def _is_step(line: TextLine, column: Box) -> bool:
    """Neither a caption, nor a line of a paragraph: words that begin at the margin."""
    if patterns.ALGORITHM_CAPTION.match(text_of(line)):
        return False
    if _opens_with_keyword(line) or patterns.STEP_NUMBER.fullmatch(line[0].text):
        return True
    first = line[0]
    is_word = len(first.text) > 1 and all(glyph.alphabet is Alphabet.TEXT for glyph in first.glyphs)
    return first.box.x0 > column.x0 + first.size / 2 or not is_word


def _are_close(upper: TextLine, lower: TextLine) -> bool:
    return box_of(lower).y0 - box_of(upper).y1 <= MAX_STEP_GAP * max(word.size for word in lower)


def _opens_with_keyword(line: TextLine) -> bool:
    words = line[1:] if patterns.STEP_NUMBER.fullmatch(line[0].text) else line
    return bool(words) and _is_keyword(words[0])


def _is_keyword(word: Word) -> bool:
    """A listing's keywords may be bold too, but are monospaced."""
    styles = word.glyphs[0].styles
    return Style.BOLD in styles and Style.CODE not in styles and bool(patterns.KEYWORD.fullmatch(word.text))


def _without(each: Filled, taken: set[Word], box: Box) -> list[Filled]:
    """What is left of a region above and below the words that were taken."""
    if taken.isdisjoint(each.words):
        is_inside = not each.words and box.contains_centre(each.region.box)
        return [] if is_inside else [each]
    rest = [word for word in each.words if word not in taken]
    above = [word for word in rest if word.box.centre[1] < box.centre[1]]
    below = [word for word in rest if word.box.centre[1] >= box.centre[1]]
    return [Filled.around(part) for part in (above, below) if part]
