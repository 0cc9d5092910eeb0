"""A document as the tools need it: its Markdown in passages, which sections and tables point into."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ...pipeline import Block, Document, Kind, Location, Page
from ...pipeline.document.schema import plain_text
from ...pipeline.render.markdown import render_markdown

LIST_INDENT = "    "


class Passage(NamedTuple):
    """A block, a table's header, or one of its other rows."""

    offset: int  # of its Markdown in the whole document's
    markdown: str  # with the line ends that follow it
    text: str  # without markup, for searching
    locations: list[Location]
    section: int | None  # sections and tables count from 1
    table: int | None
    is_row: bool

    @property
    def end(self) -> int:
        return self.offset + len(self.markdown)

    @property
    def pages(self) -> list[int]:
        return [location.page for location in self.locations]

    @property
    def bbox(self) -> str | None:
        """On its first page. A flowing format has none."""
        box = self.locations[0].bbox
        return str(box) if any(box) else None


@dataclass
class Section:
    """It runs from its heading to the next of the same level or a higher one."""

    title: str
    level: int
    depth: int  # 1 if it lies in no other section
    start: int  # among the passages
    stop: int | None = None


class Table(NamedTuple):
    caption: str | None
    rows: int  # under its header; 0 also if only its words are known
    columns: int
    start: int  # among the passages: its header
    stop: int


@dataclass
class Contents:
    title: str | None
    status: str
    pages: list[Page]
    passages: list[Passage] = field(default_factory=list)
    sections: list[Section] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)

    @property
    def length(self) -> int:
        return self.passages[-1].end if self.passages else 0

    def passages_of(self, part: Section | Table) -> list[Passage]:
        return self.passages[part.start : part.stop]


def contents_of(document: Document) -> Contents:
    contents = Contents(document.title, document.status, document.pages)
    captions = {
        block.caption_of: block.text for block in reversed(document.blocks) if block.caption_of is not None
    }
    body = [(index, block) for index, block in enumerate(document.blocks) if not block.kind.is_furniture]
    open_sections: list[Section] = []
    for position, (index, block) in enumerate(body):
        if block.kind.is_heading:
            _open_section(contents, open_sections, block)
        if block.cells or block.kind is Kind.TABLE:
            _add_table(contents, block, captions.get(index))
        elif block.kind is Kind.LIST_ITEM:
            is_last = position + 1 == len(body) or body[position + 1][1].kind is not Kind.LIST_ITEM
            indent = LIST_INDENT * ((block.level or 1) - 1)
            _add_block(contents, block, indent + _markdown(block) + ("\n\n" if is_last else "\n"))
        elif markdown := _markdown(block):
            _add_block(contents, block, f"{markdown}\n\n")
    return contents


def _markdown(block: Block) -> str:
    """A pipe table has a line for each row, which can be read without the others."""
    return render_markdown([block], "pipe").removesuffix("\n")


def _open_section(contents: Contents, open_sections: list[Section], heading: Block) -> None:
    level = heading.level or 1
    start = len(contents.passages)
    while open_sections and open_sections[-1].level >= level:
        open_sections.pop().stop = start
    open_sections.append(Section(heading.text, level, len(open_sections) + 1, start))
    contents.sections.append(open_sections[-1])


def _add_block(contents: Contents, block: Block, markdown: str, table: int | None = None) -> None:
    text = f"{block.label} {block.text}" if block.label else block.text
    _add(contents, markdown, text, block.locations, table)


def _add(
    contents: Contents,
    markdown: str,
    text: str,
    locations: list[Location],
    table: int | None,
    is_row: bool = False,
) -> None:
    section = len(contents.sections) or None
    contents.passages.append(Passage(contents.length, markdown, text, locations, section, table, is_row))


def _add_table(contents: Contents, block: Block, caption: str | None) -> None:
    number = len(contents.tables) + 1
    start = len(contents.passages)
    if block.cells:
        _add_rows(contents, block, number)
    else:
        _add_block(contents, block, f"{_markdown(block)}\n\n", number)
    stop = len(contents.passages)
    columns = max((cell.column + cell.column_span for cell in block.cells), default=0)
    contents.tables.append(Table(caption, stop - start - 1, columns, start, stop))


def _add_rows(contents: Contents, block: Block, table: int) -> None:
    row_count = max(cell.row + cell.row_span for cell in block.cells)
    texts: list[list[str]] = [[] for _ in range(row_count)]
    for cell in block.cells:
        texts[cell.row].append(plain_text(cell.spans))
    lines = [f"{line}\n" for line in _markdown(block).split("\n")]
    lines[-1] += "\n"
    first_row = _header_row_count(block, row_count)
    header_lines = len(lines) - (row_count - first_row)
    header_text = " | ".join(text for row in texts[:first_row] for text in row if text)
    _add(contents, "".join(lines[:header_lines]), header_text, _locations_of_row(block, 0), table)
    for row, line in enumerate(lines[header_lines:], first_row):
        _add(contents, line, " | ".join(texts[row]), _locations_of_row(block, row), table, is_row=True)


def _header_row_count(table: Block, row_count: int) -> int:
    """Markdown takes the first row for the header if the table has any header cell."""
    if not any(cell.header for cell in table.cells):
        return 0
    first_plain = min((cell.row for cell in table.cells if cell.spans and not cell.header), default=row_count)
    last_header = max(cell.row for cell in table.cells if cell.header)
    return max(1, min(first_plain, last_header + 1))


def _locations_of_row(table: Block, row: int) -> list[Location]:
    parts = zip(table.locations, table.location_rows or (), strict=False)
    return [location for location, (start, stop) in parts if start <= row < stop] or table.locations
