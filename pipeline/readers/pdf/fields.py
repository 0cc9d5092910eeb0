"""Form fields, as words that stand beside their labels."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

import pymupdf

from ....layout.box_index import BoxIndex
from ....layout.geometry import Box
from ....layout.text.glyphs import Glyph
from ....layout.text.words import Word

TICKED = "☒"
UNTICKED = "☐"
MAX_LABEL_DISTANCE = 200.0  # points along a row
MAX_LABEL_RISE = 14.0  # points, of a label that stands above its field

_TICK_BOXES = (pymupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_WRITTEN = (pymupdf.PDF_WIDGET_TYPE_TEXT, pymupdf.PDF_WIDGET_TYPE_COMBOBOX, pymupdf.PDF_WIDGET_TYPE_LISTBOX)
_HIDDEN = (1, 3)  # values of `field_display`: nowhere, and in print only
_BLANK_LINE = "_.…"


class _Field(NamedTuple):
    box: Box
    value: str
    is_tick_box: bool


def with_fields(words: list[Word], page: pymupdf.Page) -> list[Word]:
    """MuPDF draws a field's value as text, and a tick as some letter of a symbol font."""
    fields = list(_fields(page))
    if not fields:
        return words
    # A slot for each word, and then one for each field. A value's words move to their field's slot.
    slots = [[word] for word in words] + [[] for _ in fields]
    boxes = [word.box for word in words] + [field.box for field in fields]
    index = BoxIndex(range(len(slots)), boxes.__getitem__)
    for number, field in enumerate(fields, 1):
        near = [slots[at] for at in index.between_heights(field.box.y0 - MAX_LABEL_RISE, field.box.y1)]
        slots[len(words) + number - 1] = _take_value(field, near, line=-number)
    return list(chain(*slots))


def _take_value(field: _Field, slots: list[list[Word]], line: int) -> list[Word]:
    """Remove what the field draws from the slots, and return its value's words, with their label."""
    inside = [word for word in chain(*slots) if field.box.contains_centre(word.box)]
    if field.is_tick_box:
        own = [_tick(field, line)]
        dropped = {word for word in inside if len(word.text) == 1}
    else:
        own = _value_words(field, inside)
        dropped = set(own)
    if not own:
        return []
    for slot in slots:
        rest = (_without_blank(word, field.box) for word in slot if word not in dropped)
        slot[:] = filter(None, rest)
    label = _label(field, [word for word in chain(*slots) if not word.label and word.is_horizontal])
    return [replace(word, label=label) for word in own]


def _widgets(page: pymupdf.Page) -> Iterator[Any]:
    """`page.widgets()` would search the whole list again for each one."""
    widget = page.first_widget
    while widget:
        if widget.field_type in _TICK_BOXES + _WRITTEN:
            yield widget
        widget = widget.next


def _fields(page: pymupdf.Page) -> Iterator[_Field]:
    for widget in _widgets(page):
        box = Box(*widget.rect)
        value = str(widget.field_value or "")
        if widget.field_display in _HIDDEN or not box.area:
            continue
        if widget.field_type in _TICK_BOXES:
            # The buttons of a radio group share one value, so each one's own appearance tells.
            kind, state = page.parent.xref_get_key(widget.xref, "AS")
            is_on = (state if kind == "name" else value).lstrip("/") not in ("", "Off")
            yield _Field(box, TICKED if is_on else UNTICKED, is_tick_box=True)
        elif value.strip():
            yield _Field(box, value, is_tick_box=False)


def _tick(field: _Field, line: int) -> Word:
    return Word([Glyph(field.value, field.box, min(field.box.height, 10), field.box.y1)], line, line)


def _value_words(field: _Field, inside: list[Word]) -> list[Word]:
    """A comb's letters, which stand each in a box of its own, are one word again."""
    own = [word for word in inside if word.text in field.value]
    if len(own) > 1 and "".join(word.text for word in own) == field.value:
        return [replace(own[0], glyphs=[glyph for word in own for glyph in word.glyphs])]
    return own


def _without_blank(word: Word, field: Box) -> Word | None:
    """The line that was printed to be written on says nothing once it is filled."""
    if not word.box.touches(field) or not any(mark * 3 in word.text for mark in _BLANK_LINE):
        return word
    blank = max(_BLANK_LINE, key=word.text.count)
    glyphs = [glyph for glyph in word.glyphs if glyph.text != blank]
    return replace(word, glyphs=glyphs) if glyphs else None


def _label(field: _Field, words: list[Word]) -> Word | None:
    """A value's label stands to its left, else above it. A tick's is the nearest word of its row."""
    box = field.box

    def distance(word: Word) -> float:
        return max(word.box.x0 - box.x1, box.x0 - word.box.x1)

    row = [word for word in words if box.y0 <= word.box.centre[1] <= box.y1]
    row = [w for w in row if distance(w) < MAX_LABEL_DISTANCE and (field.is_tick_box or w.box.x0 < box.x0)]
    over = box._replace(y0=box.y0 - MAX_LABEL_RISE, y1=box.y0)
    return min(
        row, key=distance, default=next((word for word in words if over.contains_centre(word.box)), None)
    )
