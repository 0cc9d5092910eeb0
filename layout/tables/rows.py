"""The rows of a table's body: what rules enclose, or else what the text and the layout model suggest."""

import re
from itertools import pairwise

from ..text.writing_systems import UNSPACED
from .phrases import Line, Phrase
from .setting import Setting

MAX_BAND_SHARE = 0.5  # of the body's lines, between two rules of a table that rules every row
MIN_RULED_ROWS = 3
MIN_LISTED_LINES = 3
# In type sizes.
MAX_WRAP_GAP = 0.9  # between the lines of one cell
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
        is_group = _holds_records(setting, band) or _holds_entries(setting, band, is_small and is_boxed)
        rows += [band] if (is_small or is_boxed) and not is_group else _unruled_rows(setting, band)
    return rows


def _holds_entries(setting: Setting, band: list[Line], is_lattice: bool) -> bool:
    """Whether labels begin anew, with cells of their own.

    A lattice rarely leaves out its rules, so there it takes a blank line, or line after line of such labels.
    """
    first = next((n for n, line in enumerate(band) if 0 in setting.columns.filled(line)), len(band))
    entries = [(upper, lower) for upper, lower in pairwise(band[first:]) if _is_entry(setting, upper, lower)]
    if not is_lattice or len(entries) + 1 >= max(MIN_LISTED_LINES, len(band) - 1):
        return bool(entries)
    return any(lower.box.y0 - upper.box.y1 > MIN_BLANK_LINE * lower.box.height for upper, lower in entries)


def _is_entry(setting: Setting, upper: Line, line: Line) -> bool:
    label = setting.columns.filled(line).get(0)
    if not label or len(line.phrases) < 2 or any(phrase.runs_on for phrase in line.phrases):
        return False
    # Without capitals, only room left on the line above shows that the text did not wrap.
    may_wrap = (
        UNSPACED.match(label.text) and upper.phrases[0].box.x1 + label.size > setting.columns.texts[0][1]
    )
    return setting.is_hinted(upper, line) and not may_wrap


def _holds_records(setting: Setting, band: list[Line]) -> bool:
    """Figures do not wrap, so lines that each have a label and a figure, or two figures, are rows."""
    filled = [setting.columns.filled(line) for line in band]
    records = [cells for cells in filled if len(cells) > 1 and _figures(cells) - {min(cells)}]
    return any(
        _figures(upper) & _figures(lower) and not lower[min(lower)].runs_on
        for upper, lower in pairwise(records)
    )


def _figures(cells: dict[int, Phrase]) -> set[int]:
    return {column for column, phrase in cells.items() if phrase.is_figure}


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
        if len(above) > 1 and _hangs(setting, above[0], cells[0]):
            return False
        if _is_new_label(setting, above[0], cells[0], is_under_label=len(above) == 1):
            return True
    return setting.is_hinted(row[-1], line) if setting.hints else 0 in cells


def _is_new_label(setting: Setting, upper: Phrase, lower: Phrase, is_under_label: bool) -> bool:
    """`is_under_label`: `upper` too stands alone on its line."""
    if lower.runs_on or _OPEN_END.search(upper.text):
        return False
    return upper.is_bold != lower.is_bold or (is_under_label and _has_room(setting, 0, upper, lower))


def _hangs(setting: Setting, upper: Phrase, lower: Phrase) -> bool:
    """The rest of a long label is indented under it."""
    is_indented = lower.box.x0 - upper.box.x0 > MIN_INDENT * lower.size
    is_alike = upper.is_bold == lower.is_bold
    return (
        is_indented and is_alike and _is_next_line(upper, lower) and not _has_room(setting, 0, upper, lower)
    )


def _wraps(setting: Setting, column: int, upper: Phrase, lower: Phrase) -> bool:
    """Whether `lower` goes on with `upper`, having found no room beside it."""
    goes_on = lower.runs_on or bool(_OPEN_END.search(upper.text))
    return goes_on and _is_next_line(upper, lower) and not _has_room(setting, column, upper, lower)


def _is_next_line(upper: Phrase, lower: Phrase) -> bool:
    return lower.box.y0 - upper.box.y1 <= MAX_WRAP_GAP * lower.size


def _has_room(setting: Setting, column: int, upper: Phrase, lower: Phrase) -> bool:
    """Whether the line of `upper` was ended on purpose."""
    end = upper.box.x1 + upper.size + lower.words[0].box.width
    return end < setting.columns.texts[column][1] or upper.text.endswith((":", "："))
