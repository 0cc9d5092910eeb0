"""A page's fields as data: those that are printed, and the file's interactive ones."""

import math
from collections.abc import Iterable

from ...layout.box_index import BoxIndex
from ...layout.forms.choices import Choice, find_choices
from ...layout.forms.fields import FieldRow, LabelledValue
from ...layout.forms.signs import BLANK, REDACTED
from ...layout.geometry import Box
from ...layout.rotation import Rotation
from ...layout.text import patterns
from ...layout.text.glyphs import TICKED, UNTICKED
from ...layout.text.lines import lines_of
from ...layout.text.page_text import Widget
from ...layout.text.words import Word, box_of
from ..document.form_fields import FormField
from ..document.places import Move
from ..document.schema import plain_text
from .running_text import running_text
from .text_lines import printed_text

MAX_LABEL_DISTANCE = 1.0  # in heights of a label, above or below its empty field


def printed_fields(words: list[Word], rows: Iterable[FieldRow], page: int, display: Move) -> list[FormField]:
    """`display` gives a box's place on the page as displayed."""
    pairs = [pair for row in rows for pair in row.fields if pair.label and not _has_tick_box(pair)]
    fields = [(box_of(pair.label + pair.value), _written(pair, page, display)) for pair in pairs]
    fields += [(choice.box.box, _ticked(choice, page, display)) for choice in find_choices(words)]
    return _in_rows(fields)


def with_widgets(
    printed: list[FormField], widgets: list[Widget], page: int, rotation: Rotation
) -> list[FormField]:
    """An interactive field takes the place of what it looks like in print, and keeps that one's label."""
    if not widgets:
        return printed
    index = BoxIndex(printed, lambda field: field.bbox)
    fields = []
    replaced: set[int] = set()
    for widget in widgets:
        box = rotation.invert(widget.box)
        is_tick_box = widget.kind in ("tick", "radio")
        twins = [field for field in index.meeting(box) if _is_printed_form(field, box, is_tick_box)]
        label = _name(widget.label)
        if not twins and not is_tick_box:
            twins = _empty_twins(box, label, index)
        replaced.update(map(id, twins))
        printed_name = twins[0].name if twins else ""
        fields.append(
            FormField(
                kind=widget.kind,
                name=printed_name or widget.tooltip or label or widget.key,
                key=widget.key or None,
                group=twins[0].group if twins else None,
                value=widget.value,
                is_ticked=widget.is_ticked,
                is_withheld=widget.is_withheld,
                page=page,
                bbox=box,
            )
        )
    fields += [field for field in printed if id(field) not in replaced]
    return _in_rows([(rotation.apply(field.bbox), field) for field in fields])


def _has_tick_box(pair: LabelledValue) -> bool:
    return any(TICKED in word.text or UNTICKED in word.text for word in pair.label + pair.value)


def _written(pair: LabelledValue, page: int, display: Move) -> FormField:
    words = [word for word in pair.value if word.text != BLANK]
    is_withheld = any(word.text == REDACTED for word in words)
    value = plain_text(running_text(words, keep_line_ends=True)) if words and not is_withheld else None
    return FormField(
        kind="text",
        name=_name(pair.label),
        value=value,
        is_withheld=is_withheld,
        page=page,
        bbox=display(box_of(pair.value or pair.label)),
    )


def _ticked(choice: Choice, page: int, display: Move) -> FormField:
    return FormField(
        kind="tick",
        name=_name(choice.label),
        group=_name(choice.question) or None,
        is_ticked=choice.box.text == TICKED,
        page=page,
        bbox=display(choice.box.box),
    )


def _name(label: list[Word]) -> str:
    words = [word for word in label if word.text.strip("_")]
    text = " ".join(map(printed_text, lines_of(words)))
    return text[1:-1] if patterns.BRACKETED.fullmatch(text) else text.rstrip(" " + "".join(patterns.COLONS))


def _is_printed_form(field: FormField, widget: Box, is_tick_box: bool) -> bool:
    is_on_it = widget.contains_centre(field.bbox) or field.bbox.contains_centre(widget)
    return is_on_it and (field.kind == "tick") == is_tick_box


def _empty_twins(widget: Box, label: str, index: BoxIndex[FormField]) -> list[FormField]:
    """An empty printed field has its label's box, which stands before the widget, or over or under it."""
    reach = MAX_LABEL_DISTANCE * widget.height
    near = index.between_heights(widget.y0 - reach, widget.y1 + reach)
    empty = [field for field in near if field.kind == "text" and not field.value]
    before = [field for field in empty if field.name == label and field.bbox.centre[0] < widget.x0]
    stacked = [field for field in empty if field.bbox.clipped(widget).width]
    found = before or stacked
    return [min(found, key=lambda field: math.dist(field.bbox.centre, widget.centre))] if found else []


def _in_rows(fields: list[tuple[Box, FormField]]) -> list[FormField]:
    """From the top, and each row from the left, by their boxes on the upright page."""
    rows: list[list[tuple[Box, FormField]]] = []
    for box, field in sorted(fields, key=lambda each: each[0].y0):
        if not rows or box.y0 >= min(other.centre[1] for other, _ in rows[-1]):
            rows.append([])
        rows[-1].append((box, field))
    return [field for row in rows for _, field in sorted(row, key=lambda each: each[0].x0)]
