"""Selecting some of a document's passages, and taking as much of them as fits in a reply."""

from bisect import bisect
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from mcp.server.mcpserver.exceptions import ToolError

from ...pipeline.page_ranges import parse_ranges, select_pages
from .contents import Contents, Passage, Table
from .replies import MAX_LABEL_CHARACTERS, TableText, Text, page_list
from .review import review_of

Part = TypeVar("Part")


class Selection(NamedTuple):
    passages: list[Passage]
    pages: set[int]  # with those that gave no text


def numbered(parts: Sequence[Part], number: int, noun: str) -> Part:
    if number > len(parts):
        raise ToolError(f"there is no {noun} {number}; the document has {len(parts)}")
    return parts[number - 1]


def select(contents: Contents, section: int | None, pages: str | int | None) -> Selection:
    """A section, some pages, what they have in common, or with neither the whole document."""
    passages = contents.passages
    numbers = set(range(1, len(contents.pages) + 1))
    if section:
        chosen = numbered(contents.sections, section, "section")
        passages = contents.passages_of(chosen)
        # Unread pages just before the next heading may belong to it.
        last = len(contents.pages) if chosen.stop is None else contents.passages[chosen.stop].pages[0] - 1
        numbers = _pages_of(passages) | set(range(passages[0].pages[0], last + 1))
    if pages not in (None, ""):
        wanted = _page_numbers(str(pages), len(contents.pages))
        passages = [passage for passage in passages if not wanted.isdisjoint(passage.pages)]
        numbers &= wanted
    return Selection(passages, numbers)


def read_table(contents: Contents, number: int, offset: int, size: int) -> TableText:
    table = numbered(contents.tables, number, "table")
    passages = contents.passages_of(table)
    text = read_text(contents, Selection(passages, _pages_of(passages)), offset, size)
    return TableText(
        **dict(text),
        caption=table.caption,
        preceded_by=_text_above(contents, table),
        rows=table.rows,
        columns=table.columns,
    )


def _text_above(contents: Contents, table: Table) -> str | None:
    """A line such as "In millions" is often no caption, and the figures mean nothing without it."""
    if not table.start:
        return None
    above = contents.passages[table.start - 1]
    is_line = not above.table and len(above.text) <= MAX_LABEL_CHARACTERS
    return above.text if is_line and above.text not in ("", table.caption) else None


def read_text(contents: Contents, selection: Selection, offset: int, size: int) -> Text:
    """It ends with a whole passage, unless one is too long for any reply."""
    first = bisect(selection.passages, offset, key=lambda passage: passage.end)
    markdown = ""
    shown: list[Passage] = []
    marked_page = None
    next_offset = None
    for passage in selection.passages[first:]:
        start = max(offset, passage.offset)
        text = passage.markdown[start - passage.offset :]
        lead = ""
        if not (passage.is_row and shown and shown[-1].end == passage.offset):  # a marker would end a table
            lead = _lead(contents, passage, marked_page, size)
            marked_page = passage.pages[0]
        room = size - len(markdown) - len(lead)
        if len(text) > room:
            must_be_cut = len(text) > size and room > size // 2  # or its heading would be sent alone
            cut = _cut(text, room) if must_be_cut or not shown else 0
            text = text[:cut]
            next_offset = start + cut
        if text:
            markdown += lead + text
            shown.append(passage)
        if next_offset is not None:
            break
    pages = _pages_of(shown)
    review = review_of(contents, selection.pages | pages, pages)
    return Text(review=review, pages=page_list(pages), markdown=markdown, next_offset=next_offset)


def _lead(contents: Contents, passage: Passage, marked_page: int | None, size: int) -> str:
    """The marker of a new page, and the header of a table that is entered in its middle."""
    page = passage.pages[0]
    marker = "" if page == marked_page else f"<!-- page {page} -->\n\n"
    if not (passage.is_row and passage.table):
        return marker
    header = contents.passages[contents.tables[passage.table - 1].start].markdown
    return marker + header if len(header) <= size // 2 else marker


def _cut(text: str, room: int) -> int:
    """After a line or a word, if one ends in the second half of the room."""
    for separator in "\n ":
        if (position := text.rfind(separator, room // 2, room)) >= 0:
            return position + 1
    return room


def _pages_of(passages: list[Passage]) -> set[int]:
    return {page for passage in passages for page in passage.pages}


def _page_numbers(pages: str, page_count: int) -> set[int]:
    try:
        numbers = set(select_pages(parse_ranges(pages), page_count))
    except ValueError as error:
        raise ToolError(str(error)) from None
    if not numbers:
        raise ToolError(f"the last page is {page_count}; select pages up to there")
    return numbers
