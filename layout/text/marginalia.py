"""Words that belong to no sentence: watermarks, line numbers, and stamps up the margin."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from ..geometry import Box
from ..margins import SIDE_MARGIN
from ..regions import Kind
from . import patterns
from .lines import reader_lines
from .words import Word, box_of

MIN_WATERMARK_SIZE = 2.0  # in sizes of the page's usual type
MIN_TILED_REPEATS = 3
MAX_WATERMARK_DARKNESS = 0.5
MIN_LINE_NUMBERS = 5
MIN_NUMBERED_SHARE = 0.5  # of the height of the page's text
MAX_LINE_NUMBER_DIGITS = 4
LINE_NUMBER_STEPS = (1, 5)
MIN_RUNNING_SHARE = 0.3  # of the numbered lines, that continue a sentence
MIN_PROSE_CHARACTERS = 20  # in each of those
MIN_CELL_GAP = 2  # in type sizes
CELL_GAP_WORDS = 6  # at a line's start, among which such a gap is looked for

Marginalia = tuple[Kind, list[Word]]


def set_aside(words: list[Word], page: Box) -> tuple[list[Word], list[Marginalia]]:
    """Split a page's words into its body and its marginalia."""
    upright = [word for word in words if word.is_horizontal]
    if not upright:
        return words, []
    lines = reader_lines(words)
    marginalia: list[Marginalia] = [(Kind.WATERMARK, line) for line in _watermarks(lines, upright)]
    taken = {word for _, group in marginalia for word in group}
    body = [word for word in upright if word not in taken]
    marginalia += [
        (Kind.PAGE_MARGIN, line) for line in lines if line[0] not in taken and _is_stamp(line, body, page)
    ]
    marginalia += [(Kind.PAGE_MARGIN, column) for column in _line_numbers(body)]
    taken = {word for _, group in marginalia for word in group}
    return [word for word in words if word not in taken], marginalia


def _watermarks(lines: list[list[Word]], upright: list[Word]) -> Iterator[list[Word]]:
    """Slanted text that is large or tiled, and large faint text that lies across other words."""
    usual = median(word.size for word in upright)
    slanted = [_text(line) for line in lines if line[0].angle % 90]
    for line in lines:
        is_large = line[0].size >= MIN_WATERMARK_SIZE * usual
        is_faint = _darkness(line[0]) <= MAX_WATERMARK_DARKNESS
        if line[0].angle % 90:
            if is_large or (is_faint and slanted.count(_text(line)) >= MIN_TILED_REPEATS):
                yield line
        elif is_large and is_faint:
            box = box_of(line)
            covered = sum(box.contains_centre(word.box) and word.line != line[0].line for word in upright)
            if covered > len(line):
                yield line


def _text(line: list[Word]) -> str:
    return "".join(word.text for word in line)


def _darkness(word: Word) -> float:
    glyph = word.glyphs[0]
    return glyph.opacity * (1 - min((glyph.colour or 0).to_bytes(3)) / 255)


def _is_stamp(line: list[Word], body: list[Word], page: Box) -> bool:
    if line[0].is_horizontal or not body:
        return False
    box = box_of(line)
    text = box_of(body)
    margin = SIDE_MARGIN * page.width
    return box.x1 <= min(margin, text.x0) or box.x0 >= max(page.x1 - margin, text.x1)


def _line_numbers(words: list[Word]) -> Iterator[list[Word]]:
    """A column of evenly rising numbers, outside all the text, that runs beside lines of prose."""
    numbers = [word for word in words if word.text.isdecimal() and len(word.text) <= MAX_LINE_NUMBER_DIGITS]
    if len(numbers) < MIN_LINE_NUMBERS:
        return
    prose = [word for word in words if not word.text.isdecimal()]
    if not prose:
        return
    # Furniture may start further out than the body does, so the top and bottom tenths are left out.
    tenth = len(prose) // 10
    text = box_of(sorted(prose, key=lambda word: word.box.y0)[tenth : len(prose) - tenth])
    for side in (
        [word for word in numbers if word.box.x1 < text.x0 - word.size / 2],
        [word for word in numbers if word.box.x0 > text.x1 + word.size / 2],
    ):
        column = _rising(sorted(side, key=lambda word: word.box.y0))
        is_long = (
            len(column) >= MIN_LINE_NUMBERS and box_of(column).height >= MIN_NUMBERED_SHARE * text.height
        )
        if is_long and _numbers_prose(column, prose):
            yield column


def _rising(numbers: list[Word]) -> list[Word]:
    """The longest run that counts by one or by five."""
    runs: list[list[Word]] = [numbers[:1]]
    for before, word in pairwise(numbers):
        if int(word.text) - int(before.text) not in LINE_NUMBER_STEPS:
            runs.append([])
        runs[-1].append(word)
    return max(runs, key=len)


def _numbers_prose(column: list[Word], prose: list[Word]) -> bool:
    """Whether the lines beside the numbers run on, unlike table rows, list items and numbered clauses."""
    lines = [line for number in column if (line := _words_beside(number, prose))]
    return sum(map(_continues_sentence, lines)) >= MIN_RUNNING_SHARE * max(len(lines), 1)


def _words_beside(number: Word, prose: list[Word]) -> list[Word]:
    beside = (word for word in prose if abs(word.box.y1 - number.box.y1) < word.size / 2)
    return sorted(beside, key=lambda word: word.box.x0)


def _continues_sentence(line: list[Word]) -> bool:
    pairs = pairwise(line[:CELL_GAP_WORDS])
    has_cells = any(right.box.x0 - left.box.x1 > MIN_CELL_GAP * left.size for left, right in pairs)
    is_full = len(_text(line)) >= MIN_PROSE_CHARACTERS and not has_cells
    return is_full and not line[0].text[0].isupper() and line[-1].text[-1] not in patterns.CLAUSE_ENDS
