"""A form's fields, row by row. They are taken out of the page, where they would pass for a table."""

from dataclasses import replace
from typing import NamedTuple

from ..geometry import Box
from ..text.page_text import PageText
from ..text.runs import Run
from ..text.words import Word, box_of, index_of
from ..text.writing_systems import runs_right_to_left
from .boxed import fields_after_labels, fields_in_boxes, fields_under_labels
from .captioned import fields_on_lines, fields_over_brackets
from .shapes import lies_in
from .sheet import Field, Sheet, are_set_alike

MAX_RUNS = 2000  # on a page of a form
MAX_ROW_GAP = 2.0  # in type sizes
FRAME_REACH = 1.2  # in type sizes, around a row's text, within which lie its lines and boxes


class LabelledValue(NamedTuple):
    label: list[Word]  # none for text that stands among the fields
    value: list[Word]  # none if it is not filled in


class FieldRow(NamedTuple):
    fields: list[LabelledValue]

    @property
    def words(self) -> list[Word]:
        return [word for label, value in self.fields for word in label + value]

    @property
    def box(self) -> Box:
        return box_of(self.words)


def split_off_fields(text: PageText) -> tuple[PageText, list[FieldRow]]:
    """The rest of the page, and its rows of fields."""
    sheet = Sheet(text)
    if not sheet.runs or len(sheet.runs) > MAX_RUNS:
        return text, []
    rows = [row for fields in _by_row(_find_fields(sheet)) if (row := _whole_row(fields, sheet))]
    if not rows:
        return text, []
    index = index_of(word for word in text.words if word.is_horizontal)
    taken: set[Word] = set()

    def take(runs: list[Run]) -> list[Word]:
        found = dict.fromkeys(word for run in runs for word in index.centred_in(run.box) if word not in taken)
        taken.update(found)
        return list(found)

    field_rows = []
    for row in rows:
        fields = [LabelledValue(take(label), take(value)) for label, value in row]
        if fields := [field for field in fields if field.label or field.value]:
            field_rows.append(FieldRow(fields))
    areas = [_frame_area(row.box, text.box, sheet.usual_size) for row in field_rows]
    rest = replace(
        text,
        words=[_unlabelled(word, taken) for word in text.words if word not in taken],
        drawings=[each for each in text.drawings if not _is_of_fields(each.box, areas, sheet.usual_size)],
    )
    return rest, field_rows


def _find_fields(sheet: Sheet) -> list[Field]:
    """The surer kinds come first, and a run is in one field at most."""
    fields = []
    used: set[Run] = set()
    for find in (
        fields_over_brackets,
        fields_in_boxes,
        fields_under_labels,
        fields_on_lines,
        fields_after_labels,
    ):
        for field in find(sheet):
            if used.isdisjoint(field.label + field.value):
                fields.append(field)
                used.update(field.label + field.value)
    return fields


def _by_row(fields: list[Field]) -> list[list[Field]]:
    rows: list[list[Field]] = []
    bottom = 0.0
    for field in sorted(fields, key=lambda field: field.box.y0):
        top = min(field.label + field.value, key=lambda run: run.box.y0)
        if not rows or top.box.centre[1] > bottom:
            rows.append([])
        rows[-1].append(field)
        bottom = max(bottom, field.box.y1)
    return rows


def _whole_row(fields: list[Field], sheet: Sheet) -> list[Field]:
    """In reading order, with any text between them. Nothing if they are only some cells of a table's row."""
    box = Box.around(field.box for field in fields)
    own = {run for field in fields for run in field.label + field.value}
    level = [
        run for run in sheet.index.between_heights(box.y0, box.y1) if box.y0 < run.box.centre[1] < box.y1
    ]
    others = [run for run in level if run not in own]
    cell = sheet.cell_around(fields[0].label[0].box)
    if (
        cell
        and not any(field.value for field in fields)
        and (others or _heads_a_column(cell, fields[0], sheet))
    ):
        return []
    if cell and len([run for run in others if sheet.cell_around(run.box)]) >= len(fields):
        return []
    between = [Field([], [run]) for run in others if box.contains_centre(run.box)]
    return _in_order(fields + between)


def _in_order(fields: list[Field]) -> list[Field]:
    """Line by line, even beside a tall field."""
    is_reversed = runs_right_to_left("".join(run.text for field in fields for run in field.label))
    lines: list[list[Field]] = []
    for field in sorted(fields, key=lambda field: field.box.y0):
        if not lines or field.box.y0 > min(other.box.y1 for other in lines[-1]):
            lines.append([])
        lines[-1].append(field)
    return [
        field for line in lines for field in sorted(line, key=lambda field: field.box.x0, reverse=is_reversed)
    ]


def _heads_a_column(cell: Box, field: Field, sheet: Sheet) -> bool:
    """Whether the box below begins with something other than a label like this one."""
    below = sheet.below(cell, MAX_ROW_GAP * sheet.usual_size)
    return not below or not are_set_alike(below[0], field.label[0])


def _unlabelled(word: Word, taken: set[Word]) -> Word:
    return replace(word, label=None) if word.label in taken else word


def _frame_area(box: Box, page: Box, size: float) -> Box:
    return Box(page.x0, box.y0 - FRAME_REACH * size, page.x1, box.y1 + FRAME_REACH * size)


def _is_of_fields(drawing: Box, areas: list[Box], size: float) -> bool:
    """Whether it is an upright or a box of a row of fields. A long line may be the next table's too."""
    return drawing.height > size / 2 and any(lies_in(drawing, area) for area in areas)
