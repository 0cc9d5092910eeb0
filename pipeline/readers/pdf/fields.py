"""Form fields: their values as words that stand beside their labels, and their tick boxes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import pymupdf

from ....layout.forms.rows import Rows, neighbours_among
from ....layout.forms.signs import Sign
from ....layout.geometry import Box
from ....layout.text.glyphs import TICKED, UNTICKED
from ....layout.text.words import Word

MAX_LABEL_GAP = 20.0  # in type sizes, along a row
MAX_LABEL_RISE = 14.0  # points, of a label that stands above its field

_TICK_BOXES = (pymupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_WRITTEN = (pymupdf.PDF_WIDGET_TYPE_TEXT, pymupdf.PDF_WIDGET_TYPE_COMBOBOX, pymupdf.PDF_WIDGET_TYPE_LISTBOX)
_HIDDEN = (1, 3)  # values of `field_display`: nowhere, and in print only


class Entry(NamedTuple):
    box: Box
    value: str


class Fields(NamedTuple):
    entries: list[Entry]  # the fields that are filled in
    empty: list[Box]
    tick_boxes: list[Sign]


def read_fields(page: pymupdf.Page) -> Fields:
    fields = Fields([], [], [])
    for widget in _widgets(page):
        box = Box(*widget.rect)
        value = str(widget.field_value or "")
        if widget.field_display in _HIDDEN or not box.area:
            continue
        if widget.field_type in _TICK_BOXES:
            # The buttons of a radio group share one value, so each one's own appearance tells.
            kind, state = page.parent.xref_get_key(widget.xref, "AS")
            is_on = (state if kind == "name" else value).lstrip("/") not in ("", "Off")
            fields.tick_boxes.append(Sign(TICKED if is_on else UNTICKED, box))
        elif value.strip():
            fields.entries.append(Entry(box, value))
        else:
            fields.empty.append(box)
    return fields


def with_values(words: list[Word], fields: Fields) -> list[Word]:
    """MuPDF draws a field's value as text. Its words are tied to their label here."""
    if not fields.entries:
        return words
    rows = Rows(words)
    taken: set[Word] = set()
    drawn = []
    for box, value in fields.entries:
        own = [word for word in rows.index.centred_in(box) if word.text in value and word not in taken]
        taken.update(own)
        drawn.append(_as_written(value, own))
    printed = [word for word in words if word not in taken]
    labels = Rows(printed)
    values = []
    for entry, own in zip(fields.entries, drawn, strict=True):
        label = _label(entry.box, labels)
        values += [replace(word, label=label) for word in own]
    return printed + values


def _widgets(page: pymupdf.Page) -> Iterator[Any]:
    """`page.widgets()` would search the whole list again for each one."""
    widget = page.first_widget
    while widget:
        if widget.field_type in _TICK_BOXES + _WRITTEN:
            yield widget
        widget = widget.next


def _as_written(value: str, words: list[Word]) -> list[Word]:
    """A comb's letters, which stand each in a box of its own, are one word again."""
    if len(words) > 1 and "".join(word.text for word in words) == value:
        return [replace(words[0], glyphs=[glyph for word in words for glyph in word.glyphs])]
    return words


def _label(field: Box, rows: Rows) -> Word | None:
    """A value's label stands to its left, else above it."""
    row = rows.index.centred_in(field._replace(x0=0))
    if left := neighbours_among(row, field).within(MAX_LABEL_GAP).left:
        return left.word
    over = field._replace(y0=field.y0 - MAX_LABEL_RISE, y1=field.y0)
    return next(iter(rows.index.centred_in(over)), None)
