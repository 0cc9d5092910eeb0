"""A document's blocks as Markdown. Page furniture stays out."""

import re
from collections.abc import Iterator, Sequence

from ...layout.regions import Kind
from ...layout.text.glyphs import Style
from ..document.schema import INDENT, Block, Page, Span, plain_text
from ..document.spans import on_one_line, split_lines
from ..options import TableFormat
from .inline import HARD_BREAK, bracketed, markdown_paragraph, markdown_text, safe_latex
from .tables import render_table
from .visible import list_depths, other_words, parts_by_page

LIST_END = "<!-- -->"  # a blank line does not part two lists

_LIST_NUMBER = re.compile(r"[1-9]\d{0,3}\.", re.ASCII)


def render_markdown(blocks: list[Block], tables: TableFormat = "auto", marked: Sequence[Page] = ()) -> str:
    parts = parts_by_page(blocks, marked, lambda run: _parts(run, tables))
    return "\n".join(f"{part}\n" for part in parts)


def _parts(blocks: list[Block], tables: TableFormat) -> Iterator[str]:
    for run in _lists_and_single_blocks(blocks):
        yield "\n".join(_list_lines(run, tables)) if _is_item(run[0]) else _block(run[0], tables)


def _is_item(block: Block) -> bool:
    return block.kind is Kind.LIST_ITEM


def _lists_and_single_blocks(blocks: list[Block]) -> list[list[Block]]:
    """What stands between an item and a nested one is a part of their list, which would else be flattened."""
    runs: list[list[Block]] = []
    open_list = None  # its index in `runs`
    for block in blocks:
        goes_on = open_list == len(runs) - 1 or (block.level or 1) > 1
        if _is_item(block) and open_list is not None and goes_on:
            runs[open_list] += [*(run[0] for run in runs[open_list + 1 :]), block]
            del runs[open_list + 1 :]
            continue
        if _is_item(block):
            open_list = len(runs)
        elif block.kind.is_heading or block.note:
            open_list = None
        runs.append([block])
    return runs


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


def _list_lines(blocks: list[Block], tables: TableFormat) -> Iterator[str]:
    """Markdown numbers a list itself, so a label becomes its marker only where that gives the same number."""
    widths: list[int] = []  # of the markers of the open levels
    counts: list[int] = []  # 0 for a bullet
    depths = list_depths(filter(_is_item, blocks))
    between: list[Block] = []
    for item in blocks:
        if not _is_item(item):
            between.append(item)
            continue
        depth = next(depths)
        if texts := list(filter(None, (_block(block, tables) for block in between))):
            yield from ("", _indented("\n\n".join(texts), sum(widths[: depth + 1])), "")
        between = []
        label = item.label or ""
        number = int(label[:-1]) if _LIST_NUMBER.fullmatch(label) else 0
        before = counts[depth] if depth < len(counts) else 0
        if counts and number not in (1, before + 1):  # only the first item may have any number
            number = 0
        if number == 1 and before:
            yield " " * sum(widths[:depth]) + LIST_END
        marker = f"{label} " if number else "- "
        spans = item.spans if number else [Span(text=f"{label} "), *item.spans]
        widths[depth:] = [len(marker)]
        counts[depth:] = [number]
        text = markdown_paragraph(spans).replace("\n", "\n" + " " * sum(widths))
        yield " " * sum(widths[:depth]) + marker + text


def _indented(text: str, width: int) -> str:
    return "\n".join(line and " " * width + line for line in text.split("\n"))
