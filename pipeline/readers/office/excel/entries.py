"""What one cell shows."""

import re
from datetime import date, datetime, timedelta
from typing import NamedTuple

from ....document.schema import Span, plain_text
from ..number_formats.dates import EPOCH_1900, EPOCH_1904
from .areas import Area
from .strings import Text, unescaped
from .styles import CellStyle
from .workbook import Workbook

# Numbers and dates that were typed as text, and the dash that stands for nought.
_NUMERAL = re.compile(r"[-+−(]?[$€£¥]? ?\d[\d.,:/ -]*[%)]?|[-–—]")


class MissingString(Exception):
    """A cell names a shared string that the workbook lacks."""


class Entry(NamedTuple):
    text: str  # empty if the format hides the value
    is_number: bool
    style: CellStyle
    spans: list[Span] | None = None  # if the text has styles or a link
    height: int = 1  # of a merged cell
    width: int = 1
    comment: list[Span] | None = None
    images: tuple[str, ...] = ()  # the paths of the pictures in it

    @property
    def is_plain(self) -> bool:
        is_marked = self.spans or self.comment or self.images or self.style.is_struck
        return not is_marked and self.height == self.width == 1

    def as_large_as(self, area: Area) -> "Entry":
        return self._replace(height=area.bottom - area.top + 1, width=area.right - area.left + 1)

    def linked(self, address: str) -> "Entry":
        spans = self.spans or [Span(text=self.text)]
        return self._replace(spans=[span.model_copy(update={"link": address}) for span in spans])


class Row(NamedTuple):
    number: int
    entries: dict[int, Entry]  # by their columns, in order

    @property
    def left(self) -> int:
        return next(iter(self.entries))

    @property
    def right(self) -> int:
        """The column in which its last cell begins."""
        return next(reversed(self.entries))

    @property
    def first(self) -> Entry:
        return self.entries[self.left]

    @property
    def bottom(self) -> int:
        return self.number + max([entry.height for entry in self.entries.values()]) - 1

    @property
    def is_single(self) -> bool:
        return len(self.entries) == 1

    @property
    def has_numbers(self) -> bool:
        return any(entry.is_number for entry in self.entries.values())


def stored_entry(workbook: Workbook, kind: str | None, style: CellStyle, value: str) -> Entry | None:
    """`kind` is the cell's `t`. None if it is blank."""
    if kind == "s":
        return text_entry(_shared_string(workbook, value), style)
    if kind == "b":
        return Entry("TRUE" if value.strip().lower() in ("1", "true") else "FALSE", True, style)
    if kind == "e":
        return Entry(value, True, style)
    if kind == "d" and not style.format.is_date:
        return Entry(value, True, style)
    if kind in ("str", "inlineStr"):
        return text_entry(unescaped(value).strip(), style)
    try:
        number = _serial(value, workbook.is_1904) if kind == "d" else float(value)
    except ValueError:  # some programs write text without saying so
        return text_entry(value.strip(), style)
    text = style.format.number(number)
    return Entry(text, True, style) if text or number else None  # a zero left blank hides nothing


def text_entry(text: Text, style: CellStyle) -> Entry | None:
    if not text:
        return None
    if isinstance(text, str):
        return Entry(style.format.text(text), bool(_NUMERAL.fullmatch(text)), style)
    return Entry(plain_text(text), bool(_NUMERAL.fullmatch(text[0].text)), style, text)


def _shared_string(workbook: Workbook, index: str) -> Text:
    if index.strip().isdecimal() and int(index) < len(workbook.strings):
        return workbook.strings[int(index)]
    raise MissingString


def _serial(iso: str, is_1904: bool) -> float:
    """Strict files spell out a date, or a time alone."""
    epoch = date.fromordinal(EPOCH_1904 if is_1904 else EPOCH_1900).isoformat()
    moment = datetime.fromisoformat(iso if "-" in iso else f"{epoch}T{iso.removeprefix('T')}")
    return (moment.replace(tzinfo=None) - datetime.fromisoformat(epoch)) / timedelta(days=1)
