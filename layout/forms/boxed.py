"""Fields whose label comes first: inside the field's box, or above or to the left of its box or line."""

from itertools import takewhile

from ..geometry import Box
from ..text import patterns
from ..text.runs import Run
from .sheet import Field, Sheet, are_set_alike, is_choice, is_smaller, may_be_label

MIN_FILLED = 2  # fields on a page
MIN_FILLED_SAME_SIZE = 4  # where only their weight or font tells the labels from the values
MAX_LABEL_LINES = 3
MAX_VALUE_LINES = 8
# In type sizes.
LINE_PITCH = 1.3
MAX_LABEL_INSET = 1.2  # from the top left corner of its box
MIN_WRITING_ROOM = 0.9  # under the label of an empty box
MAX_LABEL_RISE = 1.0  # above a box
MAX_ROW_GAP = 1.5
MAX_LABEL_GAP = 15.0  # to the left of a box


def fields_in_boxes(sheet: Sheet) -> list[Field]:
    """Each box has its label in its top left corner, as on tax and shipping forms."""
    cells: dict[Box, list[Run]] = {}
    for run in sheet.runs if sheet.rulings.vertical else ():
        if cell := sheet.cell_around(run.box):
            cells.setdefault(cell, []).append(run)
    fields = [field for cell, runs in cells.items() if (field := _in_box(cell, runs, sheet))]
    filled = [field for field in fields if field.value]
    plain = [field for field in filled if _is_plainly_filled(field, sheet)]
    if len(plain) < MIN_FILLED:
        rows = {round(field.box.y0) for field in filled}
        names = {field.label[0].text for field in filled}
        plain = filled if len(names) >= MIN_FILLED_SAME_SIZE and len(rows) > 1 else []
    labels = [field.label[0] for field in plain]
    return [field for field in fields if any(are_set_alike(field.label[0], label) for label in labels)]


def _in_box(cell: Box, runs: list[Run], sheet: Sheet) -> Field | None:
    top = [run for run in runs if run.box.y0 < runs[0].box.centre[1]]
    first = max(top, key=lambda run: len(run.text))
    inset = max(min(run.box.x0 for run in top) - cell.x0, first.box.y0 - cell.y0)
    if inset > MAX_LABEL_INSET * sheet.usual_size or not any(map(str.isalpha, first.text)):
        return None
    if patterns.LABEL_AND_VALUE.search(first.text):
        return None

    def is_label(run: Run) -> bool:
        return not is_choice(run) and not sheet.is_entered(run) and (run in top or are_set_alike(run, first))

    label = list(takewhile(is_label, runs))
    value = runs[len(label) :]
    if not label or label[-1].box.y1 - first.box.y0 > MAX_LABEL_LINES * LINE_PITCH * first.size:
        return None
    if not value:
        return Field(label, []) if cell.y1 - label[-1].box.y1 >= MIN_WRITING_ROOM * sheet.usual_size else None
    is_remark = value[0].text[0] in "(（" and not any(map(str.isdigit, value[0].text))
    is_lesser = is_smaller(value[0], first) and not sheet.is_entered(value[0])
    return None if is_remark or is_lesser or len(value) > MAX_VALUE_LINES else Field(label, value)


def _is_plainly_filled(field: Field, sheet: Sheet) -> bool:
    return sheet.is_entered(field.value[0]) or is_smaller(field.label[0], field.value[0])


def fields_under_labels(sheet: Sheet) -> list[Field]:
    """Each has a box or a line of its own, as on a web form. In one column they read rightly as they are."""
    fields = [field for place in sheet.places if (field := _under_label(place, sheet))]
    fields = list({field.label[0]: field for field in reversed(fields)}.values())
    filled = [field for field in fields if field.value]
    tops = [round(field.label[0].box.y0) for field in fields]
    return fields if len(filled) >= MIN_FILLED and len(set(tops)) < len(tops) else []


def _under_label(place: Box, sheet: Sheet) -> Field | None:
    size = sheet.usual_size
    value = sheet.index.centred_in(place)
    over = sheet.above(place, MAX_LABEL_RISE * size)
    if len(over) != 1 or not may_be_label(over[0]) or abs(over[0].box.x0 - place.x0) > size:
        return None
    label = over[0]
    if sheet.is_entered(label) or label.box.x1 > place.x1 + size:
        return None
    before = sheet.previous_line(label)
    if before and are_set_alike(before, label):
        return None
    if not value:
        return Field([label], [])
    if sheet.is_entered(value[0]):
        return Field([label], value)
    following = sheet.below(place, MAX_ROW_GAP * size)
    if following and are_set_alike(following[0], value[0]):  # a table's column
        return None
    is_one_column = all(abs(run.box.x0 - value[0].box.x0) <= size for run in value)
    is_set_apart = not are_set_alike(label, value[0]) and not is_smaller(value[0], label)
    return Field([label], value) if is_one_column and is_set_apart and value[0].text[0] not in "(（" else None


def fields_after_labels(sheet: Sheet) -> list[Field]:
    """Rows that are nothing but labels, each with its box or line after it."""
    rows: dict[int, dict[Run, Field]] = {}
    for place in sheet.places:
        if field := _after_label(place, sheet):
            rows.setdefault(round(field.label[0].box.y1), {}).setdefault(field.label[0], field)
    whole = [list(row.values()) for row in rows.values() if _fill_their_row(list(row.values()), sheet)]
    fields = [field for row in whole for field in row]
    return fields if sum(bool(field.value) for field in fields) >= MIN_FILLED else []


def _after_label(place: Box, sheet: Sheet) -> Field | None:
    before = sheet.index.centred_in(place._replace(x0=0, x1=place.x0))
    label = max(before, key=lambda run: run.box.x1, default=None)
    if not label or not 0 <= place.x0 - label.box.x1 <= MAX_LABEL_GAP * label.size:
        return None
    if not may_be_label(label) or is_choice(label) or sheet.is_entered(label):
        return None
    if any(other.contains_centre(label.box) for other in sheet.places):
        return None
    following = sheet.next_line(label)
    if following and following.text[0].islower():  # the label goes on
        return None
    value = sheet.index.centred_in(place)
    if len({round(run.box.y1) for run in value}) < len(value):  # several columns
        return None
    if not value or sheet.is_entered(value[0]):
        return Field([label], value)
    # A table's stub is often bold, and its numbers in a font of their own.
    is_set_apart = (
        value[0].font != label.font and not label.is_bold and not patterns.NUMBER.fullmatch(value[0].text)
    )
    return Field([label], value) if is_set_apart or label.text.endswith(patterns.COLONS) else None


def _fill_their_row(fields: list[Field], sheet: Sheet) -> bool:
    own = {run for field in fields for run in field.label + field.value}
    y = fields[0].label[0].box.centre[1]
    return own.issuperset(sheet.index.between_heights(y, y))
