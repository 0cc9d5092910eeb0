"""A document's blocks as Markdown. Page furniture stays out."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ...layout.regions import Kind
from ...layout.text.glyphs import Style
from ..document.schema import Block, Page, Span
from ..options import TableFormat
from .inline import bracketed, markdown_paragraph, markdown_text, safe_latex
from .tables import render_table


def render_markdown(blocks: list[Block], tables: TableFormat = "auto", marked: Sequence[Page] = ()) -> str:
    """Each page of `marked` gets a comment before the first block that begins on it or after it."""
    body = [block for block in blocks if not block.kind.is_furniture]
    parts: list[str] = []
    done = 0
    for page in marked:
        stop = next((at for at in range(done, len(body)) if body[at].page >= page.number), len(body))
        parts += [*_parts(body[done:stop], tables), f"<!-- page {page.number} -->"]
        done = stop
    return "\n".join(f"{part}\n" for part in [*parts, *_parts(body[done:], tables)] if part)


def _parts(blocks: list[Block], tables: TableFormat) -> Iterator[str]:
    for is_list, run in groupby(blocks, key=lambda block: block.kind is Kind.LIST_ITEM):
        members = list(run)
        yield from ["\n".join(_list_lines(members))] if is_list else (_block(b, tables) for b in members)


def _block(block: Block, tables: TableFormat) -> str:
    if block.cells:
        return render_table(block.cells, tables)
    if block.note:
        return f"[^{block.note}]: {markdown_paragraph(block.spans)}"
    if block.kind.is_heading:
        return _heading(block)
    if block.kind is Kind.CODE:
        return _code(block)
    if block.is_latex:
        return f"$$\n{safe_latex(numbered_latex(block))}\n$$"
    if block.kind is Kind.FIGURE:  # the words inside a figure describe it
        return f"!{bracketed(markdown_text([Span(text=block.text)]))}({block.image})" if block.image else ""
    text = markdown_paragraph([*block.spans, Span(text=f" {block.label or ''}")])
    return f"![]({block.image})\n\n{text}".rstrip() if block.image else text


def numbered_latex(block: Block) -> str:
    tag = rf" \tag{{{block.label.strip('()（）')}}}" if block.label else ""
    return block.text + tag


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
        if not widths and re.fullmatch(
            r"[1-9]\d{0,3}\.", item.label or "", re.ASCII
        ):  # it may start anywhere
            count = int((item.label or "")[:-1])
        if item.label == f"{count}.":
            marker, spans = f"{item.label} ", item.spans
        else:
            marker, spans, count = "- ", [Span(text=f"{item.label or ''} "), *item.spans], 0
        widths[depth:], counts[depth:] = [len(marker)], [count]
        yield " " * sum(widths[:depth]) + marker + markdown_paragraph(spans)
