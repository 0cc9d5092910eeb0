"""The rows of a table's body: what rules enclose, or else what the text and the layout model suggest."""

import re
from itertools import pairwise

from ...spans import UNSPACED
from .phrases import Line, Phrase
from .setting import Setting

MAX_BAND_SHARE = 0.5  # of the body's lines, between two rules of a table that rules every row
MIN_RULED_ROWS = 3
MIN_LISTED_LINES = 3
# In type sizes.
MAX_WRAP_GAP = 0.6  # between the lines of one cell
MIN_BLANK_LINE = 0.9
MIN_INDENT = 0.3

_OPEN_END = re.compile(r"([,/&，、]|[a-z]-| (and|or|of|for|in|to|the|with|by))$")


def body_rows(setting: Setting, lines: list[Line]) -> list[list[Line]]:
    bands = [[line] for line in lines[:1]]
    for upper, lower in pairwise(lines):
        if setting.rules_between(upper.y, lower.y):
            bands.append([])
        bands[-1].append(lower)
    rows: list[list[Line]] = []
    for band in bands:
        is_small = len(bands) >= MIN_RULED_ROWS and len(band) <= MAX_BAND_SHARE * len(lines)
        is_boxed = len(bands) > 1 and bool(setting.walls_at(band[0].y))
        is_one_row = (is_small or is_boxed) and not _is_several_rows(setting, band)
        rows += [band] if is_one_row else _unruled_rows(setting, band)
    return rows


def _is_several_rows(setting: Setting, band: list[Line]) -> bool:
    """Whether the rules around `band` enclose a group of rows."""
    return _holds_records(setting, band) or _is_spaced_out(setting, band) or _is_list(setting, band)


def _is_spaced_out(setting: Setting, band: list[Line]) -> bool:
    """After a blank line, a second label begins with cells of its own."""
    labelled = [n for n, line in enumerate(band) if 0 in setting.columns.filled(line)]
    return any(
        len(band[n].phrases) > 1
        and band[n].box.y0 - band[n - 1].box.y1 > MIN_BLANK_LINE * band[n].phrases[0].size
        and setting.is_hinted(band[n - 1], band[n])
        and not any(map(_runs_on, band[n].phrases))
        for n in labelled[1:]
    )


def _is_list(setting: Setting, band: list[Line]) -> bool:
    """Line after line has a new label and fills every column, as wrapped text would not."""
    return len(band) >= MIN_LISTED_LINES and all(
        len(lower.phrases) == len(setting.columns)
        and setting.is_hinted(upper, lower)
        and not (_runs_on(lower.phrases[0]) or UNSPACED.match(lower.text))
        for upper, lower in pairwise(band)
    )


def _holds_records(setting: Setting, band: list[Line]) -> bool:
    """Figures do not wrap, so lines that each have a label and a figure, or two figures, are rows."""
    filled = [setting.columns.filled(line) for line in band]
    records = [cells for cells in filled if len(cells) > 1 and _figures(cells) - {min(cells)}]
    return any(
        _figures(upper) & _figures(lower) and not _runs_on(lower[min(lower)])
        for upper, lower in pairwise(records)
    )


def _figures(cells: dict[int, Phrase]) -> set[int]:
    return {column for column, phrase in cells.items() if phrase.is_number}


def _runs_on(phrase: Phrase) -> bool:
    return phrase.text[0].islower() or phrase.text[0] in "(（["


def _unruled_rows(setting: Setting, lines: list[Line]) -> list[list[Line]]:
    rows = [[lines[0]]]
    for line in lines[1:]:
        if _opens_row(setting, rows[-1], line):
            rows.append([])
        rows[-1].append(line)
    return rows


def _opens_row(setting: Setting, row: list[Line], line: Line) -> bool:
    above = {column: phrase for upper in row for column, phrase in setting.columns.filled(upper).items()}
    cells = setting.columns.filled(line)
    if _figures(above) & _figures(cells) and (0 in cells or len(_figures(cells)) > 1):
        return True
    if line.box.y0 < row[-1].y + row[-1].box.height / 4:  # cells of unequal height, centred
        return False
    shared = above.keys() & cells.keys()
    is_partial = len(shared) < max(len(above), len(cells), 2)
    if shared and is_partial and all(_wraps(setting, c, above[c], cells[c]) for c in shared):
        return False
    if list(cells) == [0] and 0 in above:
        label, has_room = cells[0], _has_room(setting, 0, above[0], cells[0])
        if has_room and not _runs_on(label) and not _OPEN_END.search(above[0].text) and len(above) == 1:
            return True
        is_hanging = label.box.x0 - above[0].box.x0 > MIN_INDENT * label.size
        if is_hanging and len(above) > 1 and not has_room and _is_next_line(above[0], label):
            return False
    return setting.is_hinted(row[-1], line) if setting.hints else 0 in cells


def _wraps(setting: Setting, column: int, upper: Phrase, lower: Phrase) -> bool:
    """Whether `lower` goes on with `upper`, having found no room beside it."""
    goes_on = _runs_on(lower) or bool(_OPEN_END.search(upper.text))
    return goes_on and _is_next_line(upper, lower) and not _has_room(setting, column, upper, lower)


def _is_next_line(upper: Phrase, lower: Phrase) -> bool:
    return lower.box.y0 - upper.box.y1 <= MAX_WRAP_GAP * lower.size


def _has_room(setting: Setting, column: int, upper: Phrase, lower: Phrase) -> bool:
    """Whether the line of `upper` was ended on purpose."""
    end = upper.box.x1 + upper.size + lower.words[0].box.width
    return end < setting.columns.texts[column][1] or upper.text.endswith((":", "："))
