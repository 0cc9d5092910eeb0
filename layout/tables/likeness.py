"""Whether a line at a table's top is more like headings or like the data under it. A scored decision."""

import re
from collections import Counter
from itertools import pairwise
from statistics import mean

from ..text import patterns
from ..text.glyphs import TICKED, UNTICKED
from .phrases import Phrase, TableLine
from .table_text import TableText

SAMPLE_LINES = 12  # of the body, with which a line is compared
MIN_LENGTH_RATIO = 2  # of every text in a column to its heading, for that to be brief
MAX_RULED_SHARE = 0.5  # of the body's lines with a ruling under them, for one more ruling to mean something

# What each sign adds to a line's score.
AT_THE_TOP = 1.0
IS_PAIR = -1.25  # two columns are more often labels with their values
IS_NAME = 1.0  # a common heading, or one far shorter than the texts under it
SET_APART = 3.0  # bold, coloured, shaded or in capitals, unlike the body
RULED_OFF = 2.5
NO_LABEL = 1.0
NAMES_VALUES = 3.0  # words or years over numbers
LIKE_THE_VALUES = -3.0  # numbers in the same form as those below
UNLIKE_THE_VALUES = -0.5  # numbers in another form, which may number the columns
BEGINS_WITH_NUMBER = -1.5
IS_MONEY = -2.0
IS_FIELD = -4.0  # a label and its value, like those below

_SIGNS = re.compile(r"[\s$€£¥()+*†‡−-]|[,.'](?=\d{3}\b)")
_WORDS = "words"
_YEAR = "year"


def heading_score(table: TableText, index: int) -> float:
    """Above zero for a line of headings, and below it for one of data."""
    line = table.lines[index]
    body = [lower for lower in table.lines[index + 1 :] if len(lower.phrases) > 1][:SAMPLE_LINES]
    if not body:
        return 0
    cells = table.columns.filled(line)
    rows = list(map(table.columns.filled, body))
    columns = {column: [row[column] for row in rows if column in row] for column in cells}
    values = [column for column in cells if column > 0]
    signs = [
        (AT_THE_TOP, index == 0),
        (IS_PAIR, index == 0 and len(table.columns) == len(cells) == 2),
        (IS_NAME, any(_is_name(cells[column], columns[column]) for column in values)),
        (NO_LABEL, 0 not in cells),
        (SET_APART, _is_set_apart(table, cells, columns)),
        (RULED_OFF, _is_ruled_off(table, index)),
        (IS_FIELD, 2 * sum(map(_is_field, body)) > len(body) and _is_field(line)),
    ]
    scores = [_cell_score(cells[column], columns[column]) for column in values]
    if len(table.columns) == 2 and all(_are_mixed(columns[column]) for column in values):
        scores = [min(score, 0) for score in scores]  # a word is as likely a value as any other
    # One number among words may be all that tells a row of data, as in a table of pins.
    if 0 in cells and _form(cells[0]) != _WORDS and not any(scores):
        scores = [_cell_score(cells[0], columns[0])]
    telling = [score for score in scores if score]
    return sum(weight for weight, is_seen in signs if is_seen) + mean(telling or [0])


def _cell_score(cell: Phrase, below: list[Phrase]) -> float:
    form = _form(cell)
    forms = Counter(map(_form, below))
    is_over_values = 2 * forms[_WORDS] < len(below)
    if form == _WORDS and cell.text[0].isdigit() and not is_over_values:
        return BEGINS_WITH_NUMBER
    is_period = form == _YEAR or (is_over_values and patterns.YEAR.search(cell.text))
    if form == _WORDS or (is_period and form not in forms):
        return NAMES_VALUES if is_over_values else 0
    if form not in forms:
        return UNLIKE_THE_VALUES if is_over_values else BEGINS_WITH_NUMBER
    return LIKE_THE_VALUES + (IS_MONEY if patterns.CURRENCY.search(cell.text) else 0)


def _are_mixed(cells: list[Phrase]) -> bool:
    """Whether no two have one form, as with the values of a list of fields."""
    return len(set(map(_form, cells))) == len(cells) > 2


def _form(cell: Phrase) -> str:
    """What the values of one column have in common: 12.50 and $ 1,300.00 are both `9.99`."""
    if cell.text in (TICKED, UNTICKED):
        return UNTICKED
    if not cell.is_numeric:
        return _WORDS
    if patterns.YEAR.fullmatch(cell.text):
        return _YEAR
    return re.sub(r"^9+", "9", re.sub(r"\d", "9", _SIGNS.sub("", cell.text)))


def _is_name(cell: Phrase, below: list[Phrase]) -> bool:
    is_brief = bool(below) and all(len(other.text) > MIN_LENGTH_RATIO * len(cell.text) for other in below)
    return not cell.is_numeric and (is_brief or bool(patterns.COLUMN_NAME.fullmatch(cell.text)))


def _is_set_apart(table: TableText, cells: dict[int, Phrase], columns: dict[int, list[Phrase]]) -> bool:
    def look(cell: Phrase) -> tuple[int | None, float]:
        return cell.colour, table.tone_behind(cell)

    def stands_out(cell: Phrase, below: list[Phrase]) -> bool:
        is_bolder = cell.is_bold and 2 * sum(other.is_bold for other in below) < len(below)
        is_louder = cell.text.isupper() and all(any(map(str.islower, other.text)) for other in below)
        is_unlike = all(look(other) != look(cell) for other in below)
        return bool(below) and (is_bolder or is_louder or is_unlike)

    return 2 * sum(stands_out(cell, columns[column]) for column, cell in cells.items()) >= len(cells)


def _is_ruled_off(table: TableText, index: int) -> bool:
    lines = table.lines[index : index + SAMPLE_LINES]
    first, *others = (bool(table.rulings_between(upper.y, lower.y)) for upper, lower in pairwise(lines))
    return first and sum(others) <= MAX_RULED_SHARE * (len(others) - 1)


def _is_field(line: TableLine) -> bool:
    if len(line.phrases) < 2:
        return False
    label, value = line.phrases[:2]
    if label.text.endswith(patterns.COLONS):
        return not value.text.endswith(patterns.COLONS)
    return label.is_bold and not any(phrase.is_bold for phrase in line.phrases[1::2])
