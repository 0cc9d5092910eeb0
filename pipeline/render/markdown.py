"""A document's blocks as Markdown. Page furniture stays out."""

import re
from collections.abc import Iterator
from itertools import groupby

from ...layout.regions import Kind
from ..schema import Block, Span, Style
from .inline import markdown_paragraph, markdown_text, safe_latex
from .tables import render_table


def render_markdown(blocks: list[Block]) -> str:
    body = (block for block in blocks if not block.kind.is_furniture)
    parts: list[str] = []
    for is_list, run in groupby(body, key=lambda block: block.kind is Kind.LIST_ITEM):
        members = list(run)
        parts += ["\n".join(_list_lines(members))] if is_list else map(_block, members)
    return "\n".join(f"{part}\n" for part in parts if part)


def _block(block: Block) -> str:
    if block.cells:
        return render_table(block.cells)
    if block.kind in (Kind.TITLE, Kind.HEADING):
        return _heading(block)
    if block.kind is Kind.CODE:
        return _code(block)
    if block.kind is Kind.FORMULA and any(Style.MATH in span.styles for span in block.spans):
        tag = rf" \tag{{{block.label.strip('()')}}}" if block.label else ""
        return f"$$\n{safe_latex(block.text + tag)}\n$$"
    if block.kind is Kind.FIGURE:  # the words inside a figure describe it
        words = re.sub(r"(?<!\\)((?:\\\\)*)([\[\]])", r"\1\\\2", markdown_text([Span(text=block.text)]))
        return f"![{words}]({block.image})" if block.image else ""
    text = markdown_paragraph([*block.spans, Span(text=f" {block.label or ''}")])
    return f"![]({block.image})\n\n{text}" if block.image else text


def _heading(block: Block) -> str:
    """A heading is emphasis enough by itself."""
    plain = [span.without(Style.BOLD, Style.ITALIC) for span in block.spans]
    return "#" * (block.level or 1) + " " + re.sub(r"#$", r"\\#", markdown_text(plain))


def _code(block: Block) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
    language = re.sub(r"[^\w+#-]", "", block.language or "")
    return f"{fence}{language}\n{block.text}\n{fence}"


def _list_lines(items: list[Block]) -> Iterator[str]:
    """Markdown numbers a list itself, so a label becomes its marker only where that gives the same number."""
    widths: list[int] = []  # of the markers of the open levels
    counts: list[int] = []
    for item in items:
        depth = min((item.level or 1) - 1, len(widths))
        count = counts[depth] + 1 if depth < len(counts) else 1
        if item.label == f"{count}.":
            marker, spans = f"{item.label} ", item.spans
        else:
            marker, spans, count = "- ", [Span(text=f"{item.label or ''} "), *item.spans], 0
        widths[depth:], counts[depth:] = [len(marker)], [count]
        yield " " * sum(widths[:depth]) + marker + markdown_paragraph(spans)
