"""The rows of a table's body: what rulings enclose, or else what the text and the layout model suggest."""

from itertools import pairwise, zip_longest

from ..text.patterns import COLONS, LEADING_NUMBER, OPEN_END, QUANTITY
from ..text.writing_systems import UNSPACED
from .items import is_same_item, record_pitch
from .phrases import Phrase, TableLine, is_next_line
from .table_text import TableText

MAX_BAND_SHARE = 0.5  # of the body's lines, between two rulings of a table with a line under every row
MIN_RULED_ROWS = 3
MIN_LISTED_LINES = 3
MIN_PROSE_WORDS = 3  # in a line of a cell; the last line of prose has room to spare too
# In type sizes.
MIN_BLANK_LINE = 0.9
MIN_INDENT = 0.3

MAX_HALF_STEP = 0.62
MIN_ROW_STEP = 0.25  # of a line's height, from its centre down to the top of the next row


def body_rows(table: TableText, lines: list[TableLine]) -> list[list[TableLine]]:
    bands = [[line] for line in lines[:1]]
    for upper, lower in pairwise(lines):
        if table.rulings_between(upper.y, lower.y):
            bands.append([])
        bands[-1].append(lower)
    is_all_full = len(_full_rows(table, lines, is_lattice=False)) == len(lines)
    rows: list[list[TableLine]] = []
    for band in bands:
        is_small = len(bands) >= MIN_RULED_ROWS and len(band) <= MAX_BAND_SHARE * len(lines)
        is_boxed = len(bands) > 1 and bool(table.ruled_sides_at(band[0].y))
        is_group = _holds_records(table, band) or _holds_entries(table, band, is_small and is_boxed)
        is_lattice = is_boxed and 2 * len(table.ruled_sides_at(band[0].y)) >= len(table.columns)
        if is_lattice:
            full = _full_rows(table, band, is_small)
        else:
            full = band if is_all_full else _full_rows(table, band, False) or _entries_with_prose(table, band)
        if (is_small or is_boxed) and not is_group and not full:
            rows.append(band)
        else:
            rows += _unruled_rows(table, band, full)
    return rows


def _full_rows(table: TableText, band: list[TableLine], is_lattice: bool) -> list[TableLine]:
    """The lines that fill the columns, if their text did not wrap. Each of them opens a row.

    The first column may hold one label for several rows.
    """
    needed = set(range(1 if len(table.columns) > 2 else 0, len(table.columns)))
    lines = [line for line in band if needed <= table.columns.filled(line).keys()]
    rows = list(map(table.columns.filled, lines))
    if len(rows) < (max(MIN_LISTED_LINES, len(band) - 1) if is_lattice else max(2, len(band) / 2)):
        return []

    def is_unwrapped(column: int) -> bool:
        cells = [row[column] for row in rows]
        is_brief = max(len(cells), len(needed)) >= MIN_LISTED_LINES and all(len(c.words) == 1 for c in cells)
        if is_brief and not UNSPACED.match(cells[0].text):
            return True
        ended = [_ends_cell(table, column, *pair) for pair in pairwise(cells)]
        is_prose = any(len(cell.words) >= MIN_PROSE_WORDS for cell in cells)
        return 2 * sum(ended) > len(ended) if is_prose else any(ended)

    return lines if 2 * sum(map(is_unwrapped, needed)) >= len(needed) else []


def _entries_with_prose(table: TableText, band: list[TableLine]) -> list[TableLine]:
    """The lines with a cell in every column, if they begin anew. Their last cells may run over more lines."""
    rows = list(map(table.columns.filled, band))
    last = len(table.columns) - 1
    full = [index for index, row in enumerate(rows) if len(row) == len(table.columns)]
    if len(full) < 2 or full[0] > 0 or any(rows[index][last].runs_on for index in full):
        return []
    is_anew = (0 not in rows[at - 1] or _ends_cell(table, 0, rows[at - 1][0], rows[at][0]) for at in full[1:])
    return [band[index] for index in full] if 2 * sum(is_anew) >= len(full) - 1 else []


def _ends_cell(table: TableText, column: int, upper: Phrase, lower: Phrase) -> bool:
    """Whether `lower` repeats `upper`, is a second number, or would have found room beside it."""
    start, end = table.columns.texts[column]
    has_room = upper.box.width + upper.size / 2 + lower.words[0].box.width < end - start
    return (
        has_room
        or upper.text == lower.text
        or (upper.is_numeric and lower.is_numeric)
        or _are_values(upper, lower)
    )


def _stands_between(upper: TableLine, line: TableLine, lower: TableLine) -> bool:
    """Whether `line` is a label that is centred on an even number of rows. It goes with the upper one."""
    others = upper.phrases + lower.phrases
    is_clear = not any(own.is_in_line_with(other) for own in line.phrases for other in others)
    return is_clear and len(line.phrases) < min(len(upper.phrases), len(lower.phrases))


def _holds_entries(table: TableText, band: list[TableLine], is_lattice: bool) -> bool:
    """Whether a band between rulings has several labels, each with cells of its own.

    A lattice rarely omits a ruling, so there it takes a blank line, or several such labels.
    """
    first = next((n for n, line in enumerate(band) if 0 in table.columns.filled(line)), len(band))
    entries = [(upper, lower) for upper, lower in pairwise(band[first:]) if _is_entry(table, upper, lower)]
    if not is_lattice or len(entries) + 1 >= max(MIN_LISTED_LINES, len(band) - 1):
        return bool(entries)
    if sum(bool(LEADING_NUMBER.match(lower.phrases[-1].text)) for _, lower in entries) >= MIN_LISTED_LINES:
        return True
    return any(lower.box.y0 - upper.box.y1 > MIN_BLANK_LINE * lower.box.height for upper, lower in entries)


def _is_entry(table: TableText, upper: TableLine, line: TableLine) -> bool:
    label = table.columns.filled(line).get(0)
    if not label or len(line.phrases) < 2 or any(phrase.runs_on for phrase in line.phrases):
        return False
    # Without capitals, only room left on the line above shows that the text did not wrap.
    may_wrap = UNSPACED.match(label.text) and upper.phrases[0].box.x1 + label.size > table.columns.texts[0][1]
    return table.is_hinted(upper, line) and not may_wrap


def _holds_records(table: TableText, band: list[TableLine]) -> bool:
    """Whether a band has several lines with numbers in one column. Numbers do not wrap, so these are rows."""
    filled = [table.columns.filled(line) for line in band]
    records = [cells for cells in filled if len(cells) > 1 and _numeric_columns(cells) - {min(cells)}]
    return any(
        _numeric_columns(upper) & _numeric_columns(lower) and not lower[min(lower)].runs_on
        for upper, lower in pairwise(records)
    )


def _numeric_columns(cells: dict[int, Phrase]) -> set[int]:
    return {column for column, phrase in cells.items() if phrase.is_numeric}


def _unruled_rows(table: TableText, lines: list[TableLine], full: list[TableLine]) -> list[list[TableLine]]:
    sure = set(map(id, full))
    pitch = record_pitch(lines)
    rows = [[lines[0]]]
    for line, following in zip_longest(lines[1:], lines[2:]):
        row = rows[-1]
        is_label = following and id(following) in sure and _stands_between(row[-1], line, following)
        has_sure = any(id(own) in sure for own in row)
        is_rest = has_sure and _is_rest_of_cell(table, row[-1], line, following)
        goes_on = is_label or is_rest or is_same_item(table, row, line, following, pitch)
        is_sure = id(line) in sure and (has_sure or _is_section(row, line))
        opens_label = following and _is_tall_label(table, line, following, line.y - row[-1].y)
        if is_sure or opens_label or (not goes_on and _opens_row(table, row, line)):
            rows.append([])
        rows[-1].append(line)
    return rows


def _is_rest_of_cell(
    table: TableText, upper: TableLine, line: TableLine, following: TableLine | None
) -> bool:
    """Whether it is the end of a tall label, or of a description."""
    if following and _is_tall_label(table, line, upper, following.y - line.y):
        return True
    cell = line.phrases[0]
    return len(line.phrases) == 1 and table.columns.of(cell)[0] > 0 and cell.text[0].islower()


def _is_tall_label(table: TableText, line: TableLine, values: TableLine, step: float) -> bool:
    """Whether `line` is one of a label's two, with `values` half a line from it and the next row a `step`."""
    is_label = list(table.columns.filled(line)) == [0] and 0 not in table.columns.filled(values)
    return is_label and len(values.phrases) > 1 and abs(values.y - line.y) < MAX_HALF_STEP * step


def _is_section(row: list[TableLine], line: TableLine) -> bool:
    """Whether `row` is a lone label in another style than the row under it."""
    label = row[0].phrases[0]
    below = line.phrases[0]
    is_marked = (label.is_bold and not below.is_bold) or (label.is_italic and not below.is_italic)
    return len(row) == len(row[0].phrases) == 1 and is_marked


def _opens_row(table: TableText, row: list[TableLine], line: TableLine) -> bool:
    above = {column: phrase for upper in row for column, phrase in table.columns.filled(upper).items()}
    cells = table.columns.filled(line)
    if _numeric_columns(above) & _numeric_columns(cells) and (0 in cells or len(_numeric_columns(cells)) > 1):
        return True
    if line.box.y0 < row[-1].y + MIN_ROW_STEP * row[-1].box.height:  # cells of unequal height, centred
        return False
    shared = above.keys() & cells.keys()
    if len(cells) > 2 and sum(_are_values(above[column], cells[column]) for column in shared) > 1:
        return True
    if _all_run_on(row, line):
        return False
    is_partial = len(shared) < max(len(above), len(cells), 2)
    if shared and is_partial and all(_wraps(table, c, above[c], cells[c]) for c in shared):
        return False
    if list(cells) == [0] and 0 in above:
        if len(above) > 1 and _hangs(table, above[0], cells[0]):
            return False
        if _is_new_label(table, above[0], cells[0], is_under_label=len(above) == 1):
            return True
    return table.is_hinted(row[-1], line) if table.hints else 0 in cells


def _are_values(upper: Phrase, lower: Phrase) -> bool:
    """Whether both are quantities, with whatever error or unit."""
    return all(QUANTITY.fullmatch(cell.text) for cell in (upper, lower))


def _all_run_on(row: list[TableLine], line: TableLine) -> bool:
    """Whether each of several cells goes on in lower case, in a row that began with a capital."""
    goes_on = len(line.phrases) > 1 and all(cell.runs_on and not cell.is_numeric for cell in line.phrases)
    is_next = is_next_line(row[-1].phrases[0], line.phrases[0])
    return goes_on and is_next and row[0].text[0].isupper() and not any(c.is_numeric for c in row[-1].phrases)


def _is_new_label(table: TableText, upper: Phrase, lower: Phrase, is_under_label: bool) -> bool:
    """`is_under_label`: `upper` too stands alone on its line."""
    if lower.runs_on or OPEN_END.search(upper.text):
        return False
    return upper.is_bold != lower.is_bold or (is_under_label and _has_room(table, 0, upper, lower))


def _hangs(table: TableText, upper: Phrase, lower: Phrase) -> bool:
    """Whether `lower` is the rest of a long label, with a hanging indent."""
    is_indented = lower.box.x0 - upper.box.x0 > MIN_INDENT * lower.size
    is_alike = upper.is_bold == lower.is_bold
    return is_indented and is_alike and is_next_line(upper, lower) and not _has_room(table, 0, upper, lower)


def _wraps(table: TableText, column: int, upper: Phrase, lower: Phrase) -> bool:
    """Whether `lower` goes on with `upper`, having found no room beside it."""
    goes_on = lower.runs_on or bool(OPEN_END.search(upper.text))
    return goes_on and is_next_line(upper, lower) and not _has_room(table, column, upper, lower)


def _has_room(table: TableText, column: int, upper: Phrase, lower: Phrase) -> bool:
    """Whether `upper` was ended on purpose: by a colon, or with room left for the first word of `lower`."""
    end = upper.box.x1 + upper.size + lower.words[0].box.width
    return end < table.columns.texts[column][1] or upper.text.endswith(COLONS)
