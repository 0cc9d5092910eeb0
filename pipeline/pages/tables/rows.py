"""The rows of a table's body: what rules enclose, or else what the text and the layout model suggest."""

from itertools import pairwise

from .phrases import Line, Phrase
from .setting import Setting

MAX_BAND_SHARE = 0.5  # of the body's lines, between two rules of a table that rules every row
MIN_RULED_ROWS = 3
MAX_WRAP_GAP = 0.6  # in type sizes, between the lines of one cell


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
        is_one_row = (is_small or is_boxed) and not _holds_records(setting, band)
        rows += [band] if is_one_row else _unruled_rows(setting, band)
    return rows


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
    is_partial = len(shared) < max(len(above), len(cells))
    if shared and is_partial and all(_wraps(setting, c, above[c], cells[c]) for c in shared):
        return False
    return setting.is_hinted(row[-1], line) if setting.hints else 0 in cells


def _wraps(setting: Setting, column: int, upper: Phrase, lower: Phrase) -> bool:
    """Whether `lower` goes on with `upper`, having found no room beside it."""
    has_room = upper.box.x1 + upper.size + lower.words[0].box.width < setting.columns.texts[column][1]
    is_next = lower.box.y0 - upper.box.y1 <= MAX_WRAP_GAP * lower.size
    return is_next and _runs_on(lower) and not has_room and not upper.text.endswith(":")
