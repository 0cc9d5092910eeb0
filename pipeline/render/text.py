"""A document's blocks as plain text, with nothing escaped."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ...layout.regions import Kind
from ...layout.text.glyphs import Style
from ..document.schema import Block, Cell, Page, Span
from .visible import other_words, parts_by_page

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
_SCRIPT_SIGNS = "0123456789+-−=()"
_SCRIPTS = {
    Style.SUPERSCRIPT: ("^", str.maketrans(_SCRIPT_SIGNS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")),
    Style.SUBSCRIPT: ("_", str.maketrans(_SCRIPT_SIGNS, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")),
}
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th")


def render_text(blocks: list[Block], marked: Sequence[Page] = ()) -> str:
    return "\n".join(f"{part}\n" for part in parts_by_page(blocks, marked, _parts))


def readable_text(spans: list[Span]) -> str:
    """Without styles, but for those that change the meaning: 10² does not become 102."""
    return _CONTROL.sub(" ", "".join(map(_span_text, spans)))


def _span_text(span: Span) -> str:
    if span.note:
        return f"[{span.text.strip().strip('[]')}]"
    body = span.text.strip()
    if not span.styles or not body:
        return span.text
    text = f"${body}$" if Style.MATH in span.styles else body
    for style in _SCRIPTS.keys() & span.styles:
        text = _script(text, style)
    if Style.STRIKE in span.styles:
        text = f"~~{text}~~"
    return span.text.replace(body, text, 1)


def _script(text: str, style: Style) -> str:
    sign, letters = _SCRIPTS[style]
    if set(text) <= set(_SCRIPT_SIGNS):
        return text.translate(letters)
    if text in _ORDINAL_ENDINGS or not any(map(str.isalnum, text)):
        return text
    return sign + text if len(text) == 1 else f"{sign}({text})"


def _parts(blocks: list[Block]) -> Iterator[str]:
    for is_list, run in groupby(blocks, key=lambda block: block.kind is Kind.LIST_ITEM):
        if is_list:
            yield "\n".join(map(_list_item, run))
        else:
            yield from map(_block, run)


def _list_item(item: Block) -> str:
    indent = "  " * ((item.level or 1) - 1)
    return indent + _line(item.label or "-", item.spans).replace("\n", f"\n{indent}  ")


def _block(block: Block) -> str:
    if block.cells:
        return _table(block.cells)
    if block.kind is Kind.FIGURE:
        return readable_text([Span(text="\n".join([other_words(block), *block.lettering]))]).strip()
    if block.kind is Kind.CODE:
        return readable_text(block.spans)
    if block.kind is Kind.FOOTNOTE and block.note:
        return _line(f"[{(block.label or block.note).strip('[]')}]", block.spans)
    return _line("", [*block.spans, Span(text=f" {block.label or ''}")])


def _line(label: str, spans: list[Span]) -> str:
    return readable_text([Span(text=f"{label} "), *spans]).strip()


def _table(cells: list[Cell]) -> str:
    """A line for each row, and tabs between the columns. A spanning cell is in its first slot."""
    width = max(cell.column + cell.column_span for cell in cells)
    rows = [[""] * width for _ in range(max(cell.row for cell in cells) + 1)]
    for cell in cells:
        rows[cell.row][cell.column] = " ".join(readable_text(cell.spans).split())
    return "\n".join(map("\t".join, rows))
