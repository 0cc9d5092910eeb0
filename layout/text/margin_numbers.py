"""Numbers that stand beside the text and count its lines or its paragraphs.

They are told from the numbers of table rows and list items by the text beside them: sentences run on past a
line number, and a paragraph's number has unnumbered lines of prose under it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice, pairwise
from statistics import median
from typing import NamedTuple

from ..geometry import Box
from ..margins import FURNITURE_MARGIN
from . import patterns
from .lines import lines_of_table_words
from .words import Word, box_of

MAX_DIGITS = 5
STEPS = (1, 5, 10)  # between two printed line numbers
MIN_NUMBERS = 5  # where every line has one
MIN_SPARSE_NUMBERS = 2
MAX_NUMBERS_IN_ROW = 4  # more are a table of numbers, whose many chance runs would be slow to weigh
MAX_MISCOUNT = 0.3  # of the step: the lines between two sparse numbers, too many or too few
MAX_CROSSED_SHARE = 0.2  # of a column's numbers: so many other words may reach into it
MAX_REACH = 0.35  # of the page's width: a line that is further from the text's edge is in another column
MIN_PROSE_CHARACTERS = 20
MIN_PARAGRAPH_CHARACTERS = 40  # in its first line
MIN_FULL_SHARE = 0.7  # of the widest line, for a line to have been wrapped
MIN_CASELESS_FULL_SHARE = 0.95  # the same, where no capital shows that a sentence begins
MIN_BODY_SIZE = 0.95  # of the page's usual type; numbered text that is smaller is notes

# In type sizes.
MIN_CLEARANCE = 0.4  # between the numbers and the text
MIN_RIGHT_CLEARANCE = 0.8  # of a paragraph's number
MIN_LEFT_CLEARANCE = 1.8  # the same; a nearer number is read as the paragraph's first word
MIN_CELL_GAP = 2.0
HEADER_REACH = 2.5  # above the first number

# A ruler is printed down the whole page, whatever the text does, as on pleading paper.
MIN_RULER_NUMBERS = 20
MIN_RULER_HEIGHT = 0.35  # of the page's; a condensed transcript has two pages, one above the other
MAX_PITCH_RATIO = 1.25

# The evidence that a column numbers every line. It does if the sum is 1 or more.
RUN_ON_WEIGHT = 3.3  # times the share of numbered lines that continue a sentence
TURN_WEIGHT = 2.0  # times the share that open with "Q." or "A."
RULER_WEIGHT = 0.8
BLANK_WEIGHT = 0.6  # a ruler has numbers with no line beside them
CELLS_WEIGHT = -1.0  # times the share of lines that are a row of cells
HEADER_WEIGHT = -0.5  # a word stands above the numbers, as "No." does


class _Line(NamedTuple):
    """A line of the text beside the numbers. Of a row of cells, it is the nearest cell."""

    text: str
    box: Box
    size: float
    is_row: bool
    is_turn: bool


def margin_numbers(words: list[Word], page: Box) -> Iterator[list[Word]]:
    """Each column of line numbers as one group, and each paragraph's number by itself."""
    numbers = [word for word in words if word.text.isdecimal() and len(word.text) <= MAX_DIGITS]
    numbers.sort(key=lambda word: word.box.y0)
    in_row = Counter(round(word.box.y1) for word in numbers)
    taken: set[Word] = set()
    for step in STEPS:
        least = MIN_NUMBERS if step == 1 else MIN_SPARSE_NUMBERS
        for column in _columns([word for word in numbers if word not in taken], step):
            if len(column) < least or int(column[0].text) % step:
                continue
            if median(in_row[round(number.box.y1)] for number in column) > MAX_NUMBERS_IN_ROW:
                continue
            if _is_clear(column, words) and _counts_lines(column, step, words, page):
                taken.update(column)
                yield column
    rest = [word for word in words if word not in taken]
    if taken and (times := _time_stamps(rest)):
        yield times
    for column in _columns(_outside_text([word for word in numbers if word not in taken], rest, page), 1):
        if _counts_paragraphs(column, rest, page):
            yield from ([number] for number in column)


def _time_stamps(words: list[Word]) -> list[Word]:
    """The column of clock times that a filmed deposition has beside its line numbers."""
    times = [word for word in words if patterns.CLOCK_TIME.fullmatch(word.text)]
    if len(times) < MIN_NUMBERS:
        return []
    left = median(word.box.x0 for word in times)
    column = [word for word in times if abs(word.box.x0 - left) < word.size]
    text = box_of([word for word in words if word not in column] or column)
    is_outside = not text.x0 < left < text.x1 or len(column) >= MIN_RULER_NUMBERS
    return column if len(column) >= MIN_NUMBERS and is_outside else []


def _columns(numbers: list[Word], step: int) -> list[list[Word]]:
    """The runs of numbers that stand under one another and rise by `step`."""
    columns: list[list[Word]] = []
    awaiting: defaultdict[int, list[list[Word]]] = defaultdict(list)  # by the value that would come next
    for number in numbers:
        value = int(number.text)
        above = [column for column in awaiting[value] if _is_under(number, column[-1])]
        if above:
            column = above[-1]
            awaiting[value].remove(column)
        else:
            column = []
            columns.append(column)
        column.append(number)
        awaiting[value + step].append(column)
    return columns


def _is_under(lower: Word, upper: Word) -> bool:
    return lower.box.clipped(upper.box).width > 0 and lower.box.centre[1] > upper.box.y1


def _outside_text(numbers: list[Word], words: list[Word], page: Box) -> list[Word]:
    """Furniture may reach further out than the text does, so it does not count."""
    depth = FURNITURE_MARGIN * page.height
    text = [word for word in words if not word.text.isdecimal() and depth < word.box.y0 < page.y1 - depth]
    if not text:
        return []
    box = box_of(text)
    return [
        number
        for number in numbers
        if number.box.x0 > box.x1 + MIN_RIGHT_CLEARANCE * number.size
        or number.box.x1 < box.x0 - MIN_LEFT_CLEARANCE * number.size
    ]


def _is_clear(column: list[Word], words: list[Word]) -> bool:
    """Whether few other words reach into the column."""
    box = box_of(column)
    clearance = MIN_CLEARANCE * column[0].size
    channel = box._replace(x0=box.x0 - clearance, x1=box.x1 + clearance)
    most = int((1 + MAX_CROSSED_SHARE) * len(column))
    inside = (word for word in words if channel.touches(word.box))
    return next(islice(inside, most, None), None) is None


def _counts_lines(column: list[Word], step: int, words: list[Word], page: Box) -> bool:
    own = set(column)
    others = [word for word in words if word not in own]
    box = box_of(column)
    sides = _sides(box, others, page)
    if step > 1:
        return any(_counts_sparsely(column, step, lines) for lines in sides)
    above = box._replace(y0=box.y0 - HEADER_REACH * column[0].size, y1=box.y0)
    header = (
        HEADER_WEIGHT if any(above.touches(word.box) and word.text[0].isalpha() for word in others) else 0
    )
    return any(header + _line_evidence(column, lines, page) >= 1 for lines in sides)


def _counts_sparsely(column: list[Word], step: int, lines: list[_Line]) -> bool:
    """Whether about `step` lines lie between two numbers, as in verse and in patents."""
    counts = [
        sum(upper.box.centre[1] <= line.box.centre[1] < lower.box.centre[1] for line in lines)
        for upper, lower in pairwise(column)
    ]
    is_table = 2 * sum(line.is_row for line in lines) > len(lines)
    return not is_table and abs(median(counts) - step) <= MAX_MISCOUNT * step


def _line_evidence(column: list[Word], lines: list[_Line], page: Box) -> float:
    numbered = {index for number in column if (index := _index_beside(number, lines)) is not None}
    share = 1 / max(len(numbered), MIN_NUMBERS)
    evidence = RUN_ON_WEIGHT * share * len(numbered & _continuations(lines))
    evidence += TURN_WEIGHT * share * sum(lines[index].is_turn for index in numbered)
    evidence += CELLS_WEIGHT * share * sum(lines[index].is_row for index in numbered)
    if _is_ruler(column, page):
        evidence += RULER_WEIGHT
        if len(numbered) < len(column):
            evidence += BLANK_WEIGHT
    return evidence


def _is_ruler(column: list[Word], page: Box) -> bool:
    pitches = [lower.box.y1 - upper.box.y1 for upper, lower in pairwise(column)]
    is_tall = box_of(column).height >= MIN_RULER_HEIGHT * page.height
    return is_tall and len(column) >= MIN_RULER_NUMBERS and max(pitches) <= MAX_PITCH_RATIO * min(pitches)


def _counts_paragraphs(column: list[Word], words: list[Word], page: Box) -> bool:
    """Whether most of the numbers stand beside a line of prose that goes on in a line without one."""
    own = set(column)
    others = [word for word in words if word not in own]
    usual = median(word.size for word in others)
    box = box_of(column)
    for lines in _sides(box._replace(y0=page.y0, y1=page.y1), others, page):
        numbered = {index for number in column if (index := _index_beside(number, lines)) is not None}
        if len(numbered) < len(column) or any(lines[index].is_row for index in numbered):
            continue
        openings = [
            index
            for index in numbered
            if index + 1 not in numbered
            and len(lines[index].text) >= MIN_PARAGRAPH_CHARACTERS
            and lines[index].size >= MIN_BODY_SIZE * usual
            and _has_line_under(index, lines)
        ]
        if 2 * len(openings) > len(column):
            return True
    return False


def _has_line_under(index: int, lines: list[_Line]) -> bool:
    line = lines[index]
    return any(
        lower.box.y0 - line.box.y1 < MIN_CELL_GAP * line.size for lower in lines[index + 1 : index + 2]
    )


def _sides(column: Box, words: list[Word], page: Box) -> list[list[_Line]]:
    """The lines to the left of the column and those to its right, where there are any."""
    level = [word for word in words if word.box.clipped(column).height]
    left = [word for word in level if word.box.x1 <= column.x0]
    right = [word for word in level if word.box.x0 >= column.x1]
    return [_lines(side, column, page) for side in (left, right) if side]


def _lines(words: list[Word], column: Box, page: Box) -> list[_Line]:
    def distance(box: Box) -> float:
        return max(box.x0 - column.x1, column.x0 - box.x1)

    lines = []
    for row in lines_of_table_words(words):
        row.sort(key=lambda word: word.box.x0)
        is_turn = len(row) > 1 and bool(patterns.TURN_LABEL.fullmatch(row[0].text))
        cells = _cells(row[1:] if is_turn else row)
        nearest = min(cells, key=lambda cell: distance(box_of(cell)))
        text = " ".join(word.text for word in nearest)
        is_row = len(cells) > 1 and len(text) < MIN_PARAGRAPH_CHARACTERS
        lines.append(_Line(text, box_of(nearest), median(word.size for word in nearest), is_row, is_turn))
    edge = min(distance(line.box) for line in lines)
    return [line for line in lines if distance(line.box) <= edge + MAX_REACH * page.width]


def _cells(row: list[Word]) -> list[list[Word]]:
    cells = [row[:1]]
    for left, right in pairwise(row):
        if right.box.x0 - left.box.x1 > MIN_CELL_GAP * left.size:
            cells.append([])
        cells[-1].append(right)
    return cells


def _index_beside(number: Word, lines: list[_Line]) -> int | None:
    beside = (index for index, line in enumerate(lines) if abs(line.box.y1 - number.box.y1) < line.size / 2)
    return next(beside, None)


def _continuations(lines: list[_Line]) -> set[int]:
    """The indices of the lines that go on with the sentence of the line above."""
    widest = max(line.box.width for line in lines)
    found = set()
    for index, (upper, lower) in enumerate(pairwise(lines), 1):
        start = lower.text[0]
        if not start.isalpha() or start.isupper() or upper.text[-1] in patterns.CLAUSE_ENDS:
            continue
        full = MIN_FULL_SHARE if start.islower() else MIN_CASELESS_FULL_SHARE
        if len(upper.text) >= MIN_PROSE_CHARACTERS and upper.box.width >= full * widest:
            found.add(index)
    return found
