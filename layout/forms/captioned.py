"""Fields whose label stands under the value: beneath a line to write on, or in brackets."""

from itertools import groupby

from ..gaps import extent_of
from ..geometry import Box
from ..tables.rulings import SNAP, Ruling
from ..text import patterns
from ..text.runs import Run
from .sheet import Field, Sheet, are_set_alike, is_choice, is_smaller, may_be_label

MIN_BRACKETED = 3  # on a page; one or two are a heading's or a table's remarks
MAX_LINES = 3  # of a caption or a value
MAX_VALUE_SIZE = 1.3  # of the usual size; larger type is a heading
PLAIN_SIZE = 12.0  # points; the usual size of a form may be that of its small print
# In type sizes.
LINE_PITCH = 1.5
MAX_ROW_GAP = 2.0
MAX_CAPTION_DROP = 0.9
MAX_VALUE_RISE = 1.4
MIN_WRITING_ROOM = 1.3  # above an empty line
MAX_BRACKET_DROP = 1.2
MAX_MISALIGNMENT = 1.5


def fields_on_lines(sheet: Sheet) -> list[Field]:
    fields = []
    for _, level in groupby(sheet.rulings.horizontal, key=lambda line: line.at):
        by_line = [own for line in level if (own := _on_line(line, sheet))]
        row = [field for own in by_line for field in own]
        if _is_form_row(row, len(by_line), sheet):
            fields += row
    return fields


def _on_line(line: Ruling, sheet: Sheet) -> list[Field]:
    """Nothing if the line is a table's, a frame's or a heading's."""
    size = sheet.usual_size
    box = Box(line.start, line.at, line.end, line.at)
    captions = sheet.below(box, MAX_CAPTION_DROP * size)
    if not captions or not all(_is_caption(run, box, sheet) for run in captions):
        return []
    if any(
        line.start - SNAP <= upright.at <= line.end + SNAP
        for upright in sheet.uprights_at(line.at + size / 2)
    ):
        return []
    values = [run for run in sheet.above(box, MAX_VALUE_RISE * size) if not _ends_a_paragraph(run, sheet)]
    fields = [Field([caption], []) for caption in sorted(captions)]
    for value in sorted(values):
        field = min(fields, key=lambda field: _distance(field.label[0].box, value.box))
        field.value.append(value)
    fields = _with_shared_values(fields)
    for field in fields:
        room = field.label[0].box._replace(y0=line.at)
        if not field.value and sheet.above(room, MIN_WRITING_ROOM * size) and not _asks_to_sign(field):
            return []
        if len(field.value) > 1 and not any(sheet.is_entered(run) or is_choice(run) for run in field.value):
            return []
    return fields


def _with_shared_values(fields: list[Field]) -> list[Field]:
    """Captions under one long value are one label."""
    merged = fields[:1]
    for field in fields[1:]:
        last = merged[-1]
        if not field.value and last.value and last.value[-1].box.x1 > field.box.x0:
            last.label.extend(field.label)
        else:
            merged.append(field)
    return merged


def _ends_a_paragraph(run: Run, sheet: Sheet) -> bool:
    before = sheet.previous_line(run)
    return before is not None and before.is_prose and run.is_prose and are_set_alike(before, run)


def _asks_to_sign(field: Field) -> bool:
    return bool(patterns.SIGNATURE_CAPTION.search(field.label[0].text))


def _is_caption(run: Run, line: Box, sheet: Sheet) -> bool:
    """It lies within the line's length, and is not the first line of a paragraph or a column."""
    if run.box.x0 < line.x0 - run.size or run.box.x1 > line.x1 + run.size or not may_be_label(run):
        return False
    if patterns.FOOTNOTE_START.match(run.text) and not run.text[0].isdigit():
        return False
    following = sheet.next_line(run)
    return not following or sheet.is_entered(following) or is_smaller(run, following)


def _distance(caption: Box, value: Box) -> tuple[float, float]:
    return max(caption.x0 - value.x1, value.x0 - caption.x1, 0), abs(caption.x0 - value.x0)


def _is_form_row(row: list[Field], line_count: int, sheet: Sheet) -> bool:
    """A table's header stands over a ruling too, but in type no larger than its first row's."""
    filled = [field for field in row if field.value]
    if any(sheet.is_entered(run) for field in filled for run in field.value):
        return True
    if not all(_is_written_in(field, sheet) for field in filled):
        return False
    is_signed = any(map(_asks_to_sign, row))
    return (
        is_signed
        or len(filled) > 1
        or (line_count > 1 and not any(_is_header(field, sheet) for field in row))
    )


def _is_written_in(field: Field, sheet: Sheet) -> bool:
    value = field.value[0]
    label = field.label[0]
    before = sheet.previous_line(value)
    if (before and are_set_alike(before, value)) or (
        value.is_bold and not patterns.BRACKETED.fullmatch(label.text)
    ):
        return False
    is_caption = (
        is_smaller(label, value) or _asks_to_sign(field) or label.text.lower() in patterns.SIGNER_CAPTIONS
    )
    return is_caption and value.size <= MAX_VALUE_SIZE * max(sheet.usual_size, PLAIN_SIZE)


def _is_header(field: Field, sheet: Sheet) -> bool:
    label = field.label[0]
    x = label.box.centre[0]
    return any(
        0 < line.at - label.box.y1 < label.size and line.covers(x) for line in sheet.rulings.horizontal
    )


def fields_over_brackets(sheet: Sheet) -> list[Field]:
    """As on the cover of a company's filing: "Delaware" over "(State of incorporation)"."""
    captions = [lines for run in sheet.runs if run.text[0] in "(（" and (lines := _bracketed(run, sheet))]
    fields = [Field(lines, value) for lines in captions if (value := _value_over(lines, sheet))]
    values = {run for field in fields for run in field.value}
    fields = [field for field in fields if not _heads_numbers(field, values, sheet)]
    if len({field.label[0].text for field in fields}) < MIN_BRACKETED:
        return []
    return [field for field in fields if field.value[0].size <= MAX_VALUE_SIZE * sheet.usual_size]


def _bracketed(first: Run, sheet: Sheet) -> list[Run]:
    lines = [first]
    while not patterns.BRACKETED.fullmatch(" ".join(line.text for line in lines)):
        following = sheet.next_line(lines[-1])
        if not following or len(lines) == MAX_LINES:
            return []
        lines.append(following)
    return lines


def _value_over(caption: list[Run], sheet: Sheet) -> list[Run]:
    first = caption[0]
    over = sheet.above(first.box, MAX_BRACKET_DROP * first.size)
    if not over or are_set_alike(over[0], first) or is_smaller(over[0], first):
        return []
    lines = [run for run in over if run.box.y1 > over[0].box.centre[1]]
    while (before := sheet.previous_line(lines[-1])) and are_set_alike(before, lines[-1]):
        lines.append(before)
    box = extent_of(lines)
    offset = min(abs(box.x0 - first.box.x0), abs(box.centre[0] - first.box.centre[0]))
    is_short = box.height <= MAX_LINES * LINE_PITCH * over[0].size
    return lines if is_short and offset <= MAX_MISALIGNMENT * first.size else []


def _heads_numbers(field: Field, values: set[Run], sheet: Sheet) -> bool:
    """As a table's header does, with its unit in brackets."""
    below = sheet.below(field.box, MAX_ROW_GAP * sheet.usual_size)
    return any(patterns.NUMBER.fullmatch(run.text) and run not in values for run in below)
