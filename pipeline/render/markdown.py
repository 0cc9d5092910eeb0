"""A document's blocks as Markdown. Page furniture stays out."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ...layout.regions import Kind
from ...layout.text.glyphs import Style
from ..document.schema import INDENT, Block, Page, Span, plain_text
from ..document.spans import on_one_line, split_lines
from ..options import TableFormat
from .inline import HARD_BREAK, bracketed, markdown_paragraph, markdown_text, safe_latex
from .tables import render_table
from .visible import other_words, parts_by_page

_LIST_NUMBER = re.compile(r"[1-9]\d{0,3}\.", re.ASCII)


def render_markdown(blocks: list[Block], tables: TableFormat = "auto", marked: Sequence[Page] = ()) -> str:
    parts = parts_by_page(blocks, marked, lambda run: _parts(run, tables))
    return "\n".join(f"{part}\n" for part in parts)


def _parts(blocks: list[Block], tables: TableFormat) -> Iterator[str]:
    for is_list, run in groupby(blocks, key=lambda block: block.kind is Kind.LIST_ITEM):
        if is_list:
            yield "\n".join(_list_lines(list(run)))
        else:
            yield from (_block(block, tables) for block in run)


def _block(block: Block, tables: TableFormat) -> str:
    if block.cells:
        return render_table(block.cells, tables)
    if block.note:
        return f"[^{block.note}]: {markdown_paragraph(block.spans)}"
    if block.kind.is_heading:
        return _heading(block)
    if block.is_algorithm:
        return HARD_BREAK.join(map(_step, split_lines(block.spans)))
    if block.kind is Kind.CODE:
        return _code(block)
    if block.is_latex:
        return f"$$\n{safe_latex(numbered_latex(block))}\n$$"
    if block.kind is Kind.FIGURE:
        return _figure(block)
    text = markdown_paragraph([*block.spans, Span(text=f" {block.label or ''}")])
    return f"![]({block.image})\n\n{text}".rstrip() if block.image else text


def numbered_latex(block: Block) -> str:
    tag = rf" \tag{{{block.label.strip('()（）')}}}" if block.label else ""
    return block.text + tag


def _figure(block: Block) -> str:
    """Its lettering stands under the picture. Its other words, such as an axis's ticks, are the alt text."""
    lettering = "\n".join(block.lettering)
    others = other_words(block)
    if block.image:
        picture = f"!{bracketed(markdown_text([Span(text=others)]))}({block.image})"
    else:
        picture = markdown_paragraph([Span(text=others)])
    return f"{picture}\n\n{markdown_paragraph([Span(text=lettering)])}".strip()


def _heading(block: Block) -> str:
    """Without bold or italics, which a heading does not need."""
    plain = [span.without(Style.BOLD, Style.ITALIC) for span in on_one_line(block.spans)]
    return "#" * (block.level or 1) + " " + re.sub(r"#$", r"\\#", markdown_text(plain))


def _step(spans: list[Span]) -> str:
    """A line of an algorithm. A fence would not show its mathematics, so entities indent it."""
    text = plain_text(spans)
    depth = len(text) - len(text.lstrip(INDENT))
    line = INDENT * depth + markdown_paragraph(spans)
    return re.sub(f"{INDENT}+", lambda indent: "&emsp;" * len(indent[0]) + " ", line)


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
        label = item.label or ""
        if not widths and _LIST_NUMBER.fullmatch(label):  # a list may start at any number
            count = int(label[:-1])
        if label == f"{count}.":
            marker = f"{label} "
            spans = item.spans
        else:
            marker = "- "
            spans = [Span(text=f"{label} "), *item.spans]
            count = 0
        widths[depth:] = [len(marker)]
        counts[depth:] = [count]
        text = markdown_paragraph(spans).replace("\n", "\n" + " " * sum(widths))
        yield " " * sum(widths[:depth]) + marker + text
