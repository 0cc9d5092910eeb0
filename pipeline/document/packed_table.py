"""A table whose plain cells are bare strings, for its way from a page worker to the parent.

A `Cell` takes twenty times the memory of its text, and longer to pickle than to read.
"""

import gc
from typing import Any, TypeVar

from pydantic import BaseModel, SkipValidation

from .schema import Block, Cell, Span

_Model = TypeVar("_Model", bound=BaseModel)
_set = object.__setattr__
# With every field in it, a model never adds to this set, so all can share one.
_CELL_FIELDS = set(Cell.model_fields)
_SPAN_FIELDS = set(Span.model_fields)


class PackedTable(Block):
    """Its `cells` are only those that span, or have styles, links or notes."""

    texts: SkipValidation[list[list[str | None]]]  # of each row; None in a slot that one of `cells` covers
    header_rows: int


def unpacked(block: Block) -> Block:
    if not isinstance(block, PackedTable):
        return block
    was_collecting = gc.isenabled()
    gc.disable()  # cells hold no cycles, and seeking them again and again would double the time
    try:
        cells = _cells(block)
    finally:
        if was_collecting:
            gc.enable()
    table = Block.model_validate({name: getattr(block, name) for name in Block.model_fields})
    table.cells = cells
    return table


def _cells(block: PackedTable) -> list[Cell]:
    own = {(cell.row, cell.column): cell for cell in block.cells}
    spans: dict[str, Span] = {}  # which are frozen, so equal cells can share one
    blank_cell = vars(Cell(row=0, column=0))
    blank_span = vars(Span(text=""))
    cells = []
    for row, texts in enumerate(block.texts):
        header = row < block.header_rows
        for column, text in enumerate(texts):
            if text is None:
                if cell := own.get((row, column)):
                    cell.header = header
                    cells.append(cell)
                continue
            if text and text not in spans:
                spans[text] = _unchecked(Span, _SPAN_FIELDS, {**blank_span, "text": text})
            fields = {**blank_cell, "row": row, "column": column, "header": header}
            fields["spans"] = [spans[text]] if text else []
            cells.append(_unchecked(Cell, _CELL_FIELDS, fields))
    return cells


def _unchecked(model: type[_Model], names: set[str], fields: dict[str, Any]) -> _Model:
    """As unpickling makes a model. `model_construct` takes thrice the time, and a set for each."""
    instance = model.__new__(model)
    _set(instance, "__dict__", fields)
    _set(instance, "__pydantic_fields_set__", names)
    _set(instance, "__pydantic_extra__", None)
    _set(instance, "__pydantic_private__", None)
    return instance
