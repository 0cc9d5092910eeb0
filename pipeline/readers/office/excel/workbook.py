"""What a workbook's sheets share."""

from functools import cached_property
from typing import NamedTuple

from ..markup import qn
from ..package import Part
from .rich_values import RichValue, rich_values
from .strings import Text, text_of, unescaped
from .styles import CellStyle, cell_styles, is_on


class Tab(NamedTuple):
    name: str
    id: str | None  # of the relationship to its part
    is_hidden: bool


class Workbook:
    def __init__(self, part: Part) -> None:
        self.part = part
        self.is_1904 = is_on(part.xml.find("{*}workbookPr"), "date1904", "0")
        self.is_calculated_on_load = is_on(part.xml.find("{*}calcPr"), "fullCalcOnLoad", "0")
        self.tabs = [
            Tab(unescaped(tab.get("name", "")), tab.get(qn("r:id")), tab.get("state", "visible") != "visible")
            for tab in part.xml.iterfind("{*}sheets/{*}sheet")
        ]

    @cached_property
    def styles(self) -> dict[str, CellStyle]:
        part = self._shared("styles")
        return cell_styles(part.xml, self.is_1904) if part else {}

    @cached_property
    def strings(self) -> list[Text]:
        part = self._shared("sharedStrings")
        return list(map(text_of, part.stream("si"))) if part else []

    @cached_property
    def rich_values(self) -> dict[str, RichValue]:
        return rich_values(self.part)

    def _shared(self, kind: str) -> Part | None:
        """Some programs leave out the relationship."""
        return self.part.first(kind) or self.part.package.part(f"xl/{kind}.xml")
