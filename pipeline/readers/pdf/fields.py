"""Form fields: their values as words that stand beside their labels, and their tick boxes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import pymupdf
from pymupdf import mupdf

from ....layout.forms.rows import Rows, neighbours_among
from ....layout.forms.signs import Sign
from ....layout.geometry import Box
from ....layout.text.glyphs import TICKED, UNTICKED
from ....layout.text.lines import reader_lines
from ....layout.text.page_text import Widget
from ....layout.text.words import Word, index_of
from .annotations import annotations_of
from .glyphs import encodable
from .visibility import MAX_BLACK, Visibility

MAX_LABEL_GAP = 20.0  # in type sizes, along a row
MAX_LABEL_RISE = 14.0  # points, of a label that stands above its field
MIN_BARRED_SHARE = 0.5  # of a field's height, or of a lower bar's
MIN_BAR_RATIO = 2.0  # of a black area to a tick box; a smaller one is its mark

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
    secrets: list[Entry]  # passwords, and values under a black annotation
    widgets: list[Widget]  # all of them, before anyone has looked whether their values show


def read_fields(page: pymupdf.Page) -> Fields:
    fields = Fields([], [], [], [], [])
    bars = _black_annotations(page) if page.first_widget else []
    for widget in _widgets(page):
        box = Box(*widget.rect)
        value = str(widget.field_value or "")
        if widget.field_display in _HIDDEN or not box.area:
            continue
        key = encodable(widget.field_name or "")
        tooltip = encodable(widget.field_label or "").strip()
        if widget.field_type in _TICK_BOXES:
            is_on = _is_on(widget, page.parent)
            fields.tick_boxes.append(Sign(TICKED if is_on else UNTICKED, box))
            is_radio = widget.field_type == pymupdf.PDF_WIDGET_TYPE_RADIOBUTTON
            fields.widgets.append(Widget("radio" if is_radio else "tick", box, key, tooltip, is_ticked=is_on))
            continue
        written = _written(widget, page.parent, box, key, tooltip)
        is_password = written.kind == "text" and widget.field_flags & pymupdf.PDF_TX_FIELD_IS_PASSWORD
        is_barred = any(
            bar.clipped(box).height > MIN_BARRED_SHARE * min(bar.height, box.height)
            for bar in bars
            if bar.touches(box)
        )
        is_secret = bool(written.value and (is_password or is_barred))
        fields.widgets.append(replace(written, value=None, is_withheld=True) if is_secret else written)
        if is_secret:
            fields.secrets.append(Entry(box, value))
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


def without_secrets(words: list[Word], fields: Fields) -> list[Word]:
    """MuPDF draws a password as it is stored, and a field over any annotation. Viewers do neither."""
    for box, value in fields.secrets:
        words = [word for word in words if not (box.touches(word.box) and word.text in value)]
    return words


def shown_widgets(widgets: list[Widget], visibility: Visibility) -> list[Widget]:
    """With their labels, and without any value that a reader of the page cannot see."""
    if not widgets:
        return []
    shown = index_of(visibility.shown)
    blacked_out = index_of(visibility.blacked_out)
    hidden = index_of(visibility.hidden)
    entered = {
        word
        for widget in widgets
        if widget.value
        for word in shown.meeting(widget.box)
        if word.box.x0 >= widget.box.x0
    }
    printed = Rows([word for word in visibility.shown if word not in entered])
    lines = {word: line for line in reader_lines(printed.words) for word in line}

    def is_covered(widget: Widget) -> bool:
        box = widget.box
        if widget.is_ticked is not None:
            return any(
                bar.contains_centre(box) and bar.area >= MIN_BAR_RATIO * box.area for bar in visibility.bars
            )
        if not widget.value:
            return False
        seen = {word.text for word in shown.centred_in(box)}
        lost = {word.text for word in hidden.centred_in(box)} - seen
        is_blacked_out = any(
            box.contains_centre(word.box) or word.text in widget.value for word in blacked_out.meeting(box)
        )
        return is_blacked_out or not lost.isdisjoint(widget.value.split()) or not seen

    kept = []
    for widget in widgets:
        if is_covered(widget):
            widget = replace(widget, value=None, is_ticked=None, is_withheld=True)
        word = _label(widget.box, printed) if widget.kind in ("text", "choice") else None
        kept.append(replace(widget, label=lines[word]) if word else widget)
    return kept


def _is_on(widget: Any, pdf: pymupdf.Document) -> bool:
    """The buttons of a radio group share one value, so each one's own appearance tells."""
    kind, state = pdf.xref_get_key(widget.xref, "AS")
    if kind == "name":
        return state not in ("/", "/Off")
    value = str(widget.field_value or "").lstrip("/")
    if widget.field_type == pymupdf.PDF_WIDGET_TYPE_RADIOBUTTON:
        return bool(value == widget.on_state())
    return value not in ("", "Off")


def _written(widget: Any, pdf: pymupdf.Document, box: Box, key: str, tooltip: str) -> Widget:
    value = "\n".join(encodable(str(widget.field_value or "")).splitlines()).strip()
    if widget.field_type != pymupdf.PDF_WIDGET_TYPE_TEXT:
        # An option may be a pair: what the file stores, and what it shows.
        shown = dict(option for option in widget.choice_values or () if not isinstance(option, str))
        chosen = [shown.get(each, each) for each in _several_chosen(widget, pdf) or [value]]
        return Widget("choice", box, key, tooltip, encodable("\n".join(chosen)) or None)
    return Widget("text", box, key, tooltip, value or None)


def _several_chosen(widget: Any, pdf: pymupdf.Document) -> list[str]:
    """Of a list that allows several. PyMuPDF gives no value for it."""
    document = mupdf.pdf_document_from_fz_document(pdf.this)
    values = mupdf.pdf_dict_gets_inheritable(mupdf.pdf_load_object(document, widget.xref), "V")
    return [mupdf.pdf_array_get_text_string(values, at) for at in range(mupdf.pdf_array_len(values))]


def _black_annotations(page: pymupdf.Page) -> list[Box]:
    bars = []
    for annotation in annotations_of(page, [pymupdf.PDF_ANNOT_SQUARE]):
        fill = annotation.colors["fill"]
        if len(fill or ()) in (1, 3) and max(fill) * 255 <= MAX_BLACK:
            bars.append(Box(*annotation.rect))
    return bars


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
