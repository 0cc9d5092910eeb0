"""Blocks as Review and Search show them: each text marked up to be read, and plain to be corrected."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from pydantic import BaseModel

from ...pipeline import Block, Kind, Span
from ...pipeline.document.editing import editable, is_math
from ...pipeline.document.schema import Cell
from ...pipeline.render.mathml import typeset
from ..jobs.decisions import text_to_edit

MAX_FOUND_ROWS = 10  # of one table
_TAGS = {"superscript": "sup", "subscript": "sub", "strike": "s"}  # the styles that change the meaning


class Mark(BaseModel):
    """Its offsets count the code points of the text to edit."""

    start: int
    stop: int
    other_reading: str | None = None


class Passage(BaseModel):
    """A block's text, or a cell's."""

    cell: int | None = None
    row: int = 0
    column: int = 0
    row_span: int = 1
    column_span: int = 1
    text: str
    html: str
    marks: list[Mark]
    is_corrected: bool


class Excerpt(BaseModel):
    block: int | None  # None for text that was not read at all
    kind: Kind
    passages: list[Passage]


def missing_excerpt() -> Excerpt:
    passage = Passage(text="", html="", marks=[], is_corrected=False)
    return Excerpt(block=None, kind=Kind.PARAGRAPH, passages=[passage])


def doubted_excerpt(block: Block, index: int, page: int) -> Excerpt:
    """With its doubts marked. Of a joined table, only the rows on that page."""
    texts = [text_to_edit(block, part) for part in _texts_of(block)]
    whole = "\n".join(texts)
    doubted = []
    for doubt in block.doubts or ():
        if found := doubt.found_in(whole):
            doubted.append((found.start(), found.end(), doubt.other_reading))
    rows = _rows_on(block, page)
    passages = []
    start = 0
    for at, text in enumerate(texts):
        stop = start + len(text)
        marks = [
            Mark(
                start=max(a, start) - start,
                stop=min(b, stop) - start,
                other_reading=other if start <= a and b <= stop else None,
            )
            for a, b, other in doubted
            if a < stop and start < b
        ]
        if rows is None or block.cells[at].row in rows:
            passages.append(_passage(block, at, marks))
        start = stop + 1
    return Excerpt(block=index, kind=block.kind, passages=passages)


def found_excerpt(block: Block, index: int, sought: re.Pattern[str]) -> Excerpt | None:
    """With what was sought marked. Of a table, only the first rows that have it."""
    parts = _texts_of(block)
    rows = [cell.row for cell in block.cells] or [0]
    found = [row for row, part in zip(rows, parts, strict=True) if sought.search(text_to_edit(block, part))]
    wanted = set(list(dict.fromkeys(found))[:MAX_FOUND_ROWS])
    passages = []
    for at, row in enumerate(rows):
        if row in wanted:
            matches = sought.finditer(text_to_edit(block, parts[at]))
            marks = [Mark(start=match.start(), stop=match.end()) for match in matches]
            passages.append(_passage(block, at, marks).model_copy(update={"row_span": 1}))
    return Excerpt(block=index, kind=block.kind, passages=passages) if passages else None


def _texts_of(block: Block) -> list[Block | Cell]:
    return [*block.cells] if block.cells else [block]


def _rows_on(block: Block, page: int) -> set[int] | None:
    if not block.location_rows:
        return None
    places = zip(block.locations, block.location_rows, strict=False)
    return {row for at, rows in places if at.page == page for row in range(*rows)}


def _passage(block: Block, at: int, marks: list[Mark]) -> Passage:
    part = block.cells[at] if block.cells else block
    slot = part.model_dump(include={"row", "column", "row_span", "column_span"})
    return Passage(
        **slot,
        cell=at if block.cells else None,
        text=text_to_edit(block, part),
        html="".join(_marked_html(part.spans, marks)),
        marks=marks,
        is_corrected=bool(part.is_corrected),
    )


def _marked_html(spans: list[Span], marks: list[Mark]) -> Iterator[str]:
    edges = {edge for mark in marks for edge in (mark.start, mark.stop)}
    start = 0
    for span in spans:
        stop = start + len(editable([span]))
        cuts = [] if is_math(span) else sorted(edge for edge in edges if start < edge < stop)
        for a, b in pairwise([start, *cuts, stop]):
            piece = typeset(span.text) if is_math(span) else html.escape(span.text[a - start : b - start])
            tags = [_TAGS[style] for style in span.styles if style in _TAGS]
            if any(mark.start < b and a < mark.stop for mark in marks):
                tags.append("mark")
            for tag in tags:
                piece = f"<{tag}>{piece}</{tag}>"
            yield piece
        start = stop
