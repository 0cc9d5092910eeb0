"""A table that a model wrote in HTML. Only its text and spans are kept, never its markup."""

from collections.abc import Callable
from html.parser import HTMLParser

from ...document.schema import Cell, Span
from .otsl import Slot, cells_of_slots

MAX_SPAN = 100


def html_cells(text: str, read_spans: Callable[[str], list[Span]]) -> list[Cell]:
    parser = _SlotParser()
    parser.feed(text)
    parser.close()
    height = max((row + 1 for row, _ in parser.slots), default=0)
    width = max((column + 1 for _, column in parser.slots), default=0)
    rows = [
        [parser.slots.get((row, column), ("ecel", "")) for column in range(width)] for row in range(height)
    ]
    return cells_of_slots(rows, read_spans)


class _SlotParser(HTMLParser):
    """Lays the cells out as OTSL's slots."""

    def __init__(self) -> None:
        super().__init__()
        self.slots: dict[tuple[int, int], Slot] = {}
        self._row = -1
        self._cell: tuple[int, int] | None = None

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._row += tag == "tr"
        if tag not in ("td", "th"):
            self.handle_data(" " * (tag == "br"))
            return
        spans = {name: min(MAX_SPAN, int(value[:9])) for name, value in attrs if value and value.isdecimal()}
        row = max(0, self._row)
        column = 0
        while (row, column) in self.slots:
            column += 1
        for down in range(spans.get("rowspan", 1)):
            for right in range(spans.get("colspan", 1)):
                self.slots.setdefault(
                    (row + down, column + right),
                    ("xcel" if down and right else "ucel" if down else "lcel", ""),
                )
        self._cell = row, column
        self.slots[self._cell] = "ched" if tag == "th" else "fcel", ""

    def handle_data(self, data: str) -> None:
        if self._cell:
            tag, text = self.slots[self._cell]
            self.slots[self._cell] = tag, text + data
