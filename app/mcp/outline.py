"""The lists of a document's sections and of its tables."""

from collections.abc import Iterator
from itertools import islice, takewhile

from .contents import Contents, Passage
from .reading import Selection, numbered, select
from .replies import Outline, SectionEntry, TableEntry, TableList, first_entries, page_list
from .review import review_of


def outline_of(contents: Contents, section: int | None, offset: int) -> Outline:
    """As many levels as fit in one reply. If even the top ones do not, they come in several."""
    numbers = range(1, len(contents.sections) + 1)
    if section:
        numbered(contents.sections, section, "section")
        numbers = range(section, section + 1 + _subsection_count(contents, section))
    depths = [contents.sections[number - 1].depth for number in numbers]
    # A lone title over all the rest is no outline.
    least = sorted(depths)[1] if len(depths) > 1 else max(depths, default=1)
    fitting = (
        depth
        for depth in range(max(depths, default=0), least, -1)
        if first_entries(_sections(contents, numbers, depth, 0), 0)[1] is None
    )
    sections, next_offset = first_entries(_sections(contents, numbers, next(fitting, least), offset), offset)
    return Outline(
        review=review_of(contents, select(contents, section, None).pages),
        title=contents.title,
        page_count=len(contents.pages),
        characters=contents.length,
        table_count=len(contents.tables),
        sections=sections,
        next_offset=next_offset,
    )


def tables_in(contents: Contents, selection: Selection, offset: int) -> TableList:
    numbers = dict.fromkeys(passage.table for passage in selection.passages)
    entries = (_table(contents, number) for number in islice(filter(None, numbers), offset, None))
    tables, next_offset = first_entries(entries, offset)
    return TableList(review=review_of(contents, selection.pages), tables=tables, next_offset=next_offset)


def _sections(contents: Contents, numbers: range, depth: int, offset: int) -> Iterator[SectionEntry]:
    listed = (number for number in numbers if contents.sections[number - 1].depth <= depth)
    for number in islice(listed, offset, None):
        section = contents.sections[number - 1]
        passages = contents.passages_of(section)
        yield SectionEntry(
            section=number,
            depth=section.depth,
            title=section.title,
            pages=_page_span(passages),
            characters=passages[-1].end - passages[0].offset,
            subsections=(section.depth == depth and _subsection_count(contents, number)) or None,
        )


def _subsection_count(contents: Contents, number: int) -> int:
    depth = contents.sections[number - 1].depth
    return len(list(takewhile(lambda later: later.depth > depth, contents.sections[number:])))


def _table(contents: Contents, number: int) -> TableEntry:
    table = contents.tables[number - 1]
    passages = contents.passages_of(table)
    return TableEntry(
        table=number,
        caption=table.caption,
        header=passages[0].text or None,
        section=passages[0].section,
        pages=_page_span(passages),
        bbox=passages[0].bbox,
        rows=table.rows,
        columns=table.columns,
    )


def _page_span(passages: list[Passage]) -> str:
    pages = [page for passage in passages for page in passage.pages]
    return page_list(range(min(pages), max(pages) + 1))
