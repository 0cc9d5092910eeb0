"""Words that belong to no sentence: watermarks, line numbers, and stamps up the margin."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from ..geometry import Box
from ..margins import SIDE_MARGIN
from ..regions import Kind
from .words import Word, box_of

MIN_WATERMARK_SIZE = 2.0  # in sizes of the page's usual type
MIN_TILED_REPEATS = 3
MAX_WATERMARK_DARKNESS = 0.5
MIN_LINE_NUMBERS = 5
MIN_NUMBERED_SHARE = 0.5  # of the height of the page's text
MIN_RUNNING_SHARE, MIN_PROSE_CHARACTERS = 0.3, 20  # of the numbered lines; of each

Marginalia = tuple[Kind, list[Word]]


def set_aside(words: list[Word], page: Box) -> tuple[list[Word], list[Marginalia]]:
    """The words of the body, and the groups that were taken out of them."""
    upright = [word for word in words if word.is_horizontal]
    if not upright:
        return words, []
    lines = [list(line) for _, line in groupby(words, key=lambda word: word.line)]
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
            if sum(box.contains_centre(word.box) and word.line != line[0].line for word in upright) > len(
                line
            ):
                yield line


def _text(line: list[Word]) -> str:
    return "".join(word.text for word in line)


def _darkness(word: Word) -> float:
    letter = word.glyphs[0]
    return letter.opacity * (1 - min((letter.colour or 0).to_bytes(3)) / 255)


def _is_stamp(line: list[Word], body: list[Word], page: Box) -> bool:
    if line[0].is_horizontal or not body:
        return False
    box, text, margin = box_of(line), box_of(body), SIDE_MARGIN * page.width
    return box.x1 <= min(margin, text.x0) or box.x0 >= max(page.x1 - margin, text.x1)


def _line_numbers(words: list[Word]) -> Iterator[list[Word]]:
    """A column of evenly rising numbers, outside all the text, that runs beside lines of prose."""
    numbers = [word for word in words if word.text.isdecimal() and len(word.text) <= 4]
    if len(numbers) < MIN_LINE_NUMBERS or not (
        prose := [word for word in words if not word.text.isdecimal()]
    ):
        return
    # Furniture may start further out than the body does.
    middle = sorted(prose, key=lambda word: word.box.y0)[len(prose) // 10 : len(prose) - len(prose) // 10]
    text = box_of(middle)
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
        if int(word.text) - int(before.text) not in (1, 5):
            runs.append([])
        runs[-1].append(word)
    return max(runs, key=len)


def _numbers_prose(column: list[Word], prose: list[Word]) -> bool:
    """Rows, items and numbered clauses begin anew at each number. Lines of prose run on."""
    running_on = beside = 0
    for number in column:
        row = sorted((w for w in prose if abs(w.box.y1 - number.box.y1) < w.size / 2), key=lambda w: w.box.x0)
        if row:
            beside += 1
            has_cells = any(right.box.x0 - left.box.x1 > 2 * left.size for left, right in pairwise(row[:6]))
            is_full = len(_text(row)) >= MIN_PROSE_CHARACTERS and not has_cells
            running_on += is_full and not row[0].text[0].isupper() and row[-1].text[-1] not in "。；;"
    return running_on >= MIN_RUNNING_SHARE * max(beside, 1)
