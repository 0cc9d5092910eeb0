"""A document's tables as data: rows of text, CSV, or a pandas frame."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ...layout.regions import Kind
from ..document.schema import Block, Cell, Span
from .amounts import Notation
from .text import readable_text

_FORMULA_STARTS = ("=", "+", "-", "@")
# These begin like a formula, but can call nothing and compute nothing.
_SIGNED_NUMBER = re.compile(r"[-+−][$€£¥]?[.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?( ?[%$€£¥])?|-+|\+")


@dataclass(frozen=True)
class Table:
    number: int  # from 1, in reading order
    caption: str | None
    block: Block = field(repr=False)

    @property
    def pages(self) -> list[int]:
        return sorted({location.page for location in self.block.locations})

    @property
    def needs_review(self) -> bool:
        """Whether it is in doubt, or its grid was not found."""
        return self.block.is_doubtful or not self.block.cells

    @cached_property
    def cells(self) -> list[Cell]:
        """Where no grid was found, each line of its words is a cell."""
        if self.block.cells:
            return self.block.cells
        lines = readable_text(self.block.spans).splitlines()
        return [Cell(row=row, column=0, spans=[Span(text=line)]) for row, line in enumerate(lines)]

    @cached_property
    def rows(self) -> list[list[str]]:
        """Header rows included. A spanning cell is repeated in each of its slots."""
        width = max((cell.column + cell.column_span for cell in self.cells), default=0)
        height = max((cell.row + cell.row_span for cell in self.cells), default=0)
        rows = [[""] * width for _ in range(height)]
        for cell in self.cells:
            texts = [cell_text(cell)] * cell.column_span
            for row in rows[cell.row : cell.row + cell.row_span]:
                row[cell.column : cell.column + cell.column_span] = texts
        return rows

    @cached_property
    def header_rows(self) -> int:
        """How many of the first rows are its header. A header cell at the side of a row does not count."""
        first_of_body = (cell.row for cell in self.cells if not cell.header and cell_text(cell))
        after_headers = (cell.row + cell.row_span for cell in self.cells if cell.header)
        return min([max(after_headers, default=0), *first_of_body])

    @cached_property
    def notation(self) -> Notation:
        return Notation.of(text for row in self.rows[self.header_rows :] for text in row)

    def to_csv(self) -> str:
        """A text that a spreadsheet would take for a formula gets an apostrophe in front."""
        file = io.StringIO()
        # All are quoted, since a spreadsheet may also split a line at its semicolons.
        writer = csv.writer(file, quoting=csv.QUOTE_ALL, lineterminator="\n")
        writer.writerows(map(_csv_field, row) for row in self.rows)
        return file.getvalue()

    def to_pandas(self, *, numbers: bool = False) -> Any:
        """A `DataFrame` of text, whose columns are the header rows. `numbers` converts what is a number."""
        try:
            import pandas
        except ImportError:
            raise ImportError("to_pandas needs pandas; run `pip install pandas`") from None
        header = self.rows[: self.header_rows]
        body = self.rows[self.header_rows :]
        columns = pandas.MultiIndex.from_arrays(header) if len(header) > 1 else next(iter(header), None)
        values = [list(map(self._value, row)) for row in body] if numbers else body
        return pandas.DataFrame(values, columns=columns)

    def _value(self, text: str) -> int | float | str | None:
        amount = self.notation.amount(text)
        return amount.value if amount else text or None


def tables_of(blocks: list[Block]) -> list[Table]:
    captions: defaultdict[int, list[str]] = defaultdict(list)
    for block in blocks:
        if block.caption_of is not None:
            captions[block.caption_of].append(" ".join(readable_text(block.spans).split()))
    indices = [index for index, block in enumerate(blocks) if block.kind is Kind.TABLE]
    return [
        Table(number, " ".join(captions[index]) or None, blocks[index])
        for number, index in enumerate(indices, start=1)
    ]


def cell_text(cell: Cell) -> str:
    return readable_text(cell.spans).strip()


def _csv_field(text: str) -> str:
    if _SIGNED_NUMBER.fullmatch(text):
        return text.replace("−", "-")
    is_like_formula = unicodedata.normalize("NFKC", text[:1]).startswith(_FORMULA_STARTS)
    return f"'{text}" if is_like_formula else text
