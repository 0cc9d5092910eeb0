"""A document as pieces of bounded size for a search index. No piece crosses into another section."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from pydantic import BaseModel

from ...layout.regions import Kind
from ..document.schema import Block, Location
from ..options import MIN_CHUNK_SIZE, TableFormat
from .cutting import cut_to_fit
from .markdown import render_markdown

ID_DIGITS = 24
MAX_LEAD_SHARE = 0.25  # of a chunk
CAPTIONED = Kind.FIGURE, Kind.TABLE


class Chunk(BaseModel):
    id: str  # the same for the same text of the same file
    text: str  # Markdown
    headings: list[str]  # of the sections that it is in, outermost first
    pages: list[int]
    locations: list[Location]


class _Section(NamedTuple):
    headings: list[str]
    blocks: list[Block]


def chunks_of(blocks: list[Block], file_hash: str, size: int, tables: TableFormat) -> list[Chunk]:
    if size < MIN_CHUNK_SIZE:
        raise ValueError(f"a chunk's size must be at least {MIN_CHUNK_SIZE} characters, not {size}")
    chunks, seen = [], Counter[str]()
    for section in _sections(_with_notes_in_place([b for b in blocks if not b.kind.is_furniture])):
        for group in _groups(section.blocks, size, tables):
            if text := _text(group, tables):
                seen[text] += 1
                digest = hashlib.sha256(f"{file_hash} {seen[text]} {text}".encode()).hexdigest()
                locations = list(dict.fromkeys(place for block in group for place in block.locations))
                pages = sorted({place.page for place in locations})
                chunks.append(
                    Chunk(
                        id=digest[:ID_DIGITS],
                        text=text,
                        headings=section.headings,
                        pages=pages,
                        locations=locations,
                    )
                )
    return chunks


def _with_notes_in_place(blocks: list[Block]) -> Iterator[Block]:
    """A footnote follows the block that refers to it, and not the section that ends its page."""
    referred = {span.note for block in blocks for span in block.spans if span.note}
    notes = {block.note: block for block in blocks if block.note in referred}
    for block in blocks:
        if block.note not in referred:
            yield block
            yield from (notes.pop(span.note) for span in block.spans if span.note in notes)
    yield from notes.values()


def _sections(blocks: Iterator[Block]) -> list[_Section]:
    """A heading with nothing under it opens its first subsection."""
    sections, path = [_Section([], [])], list[Block]()
    for block in blocks:
        if block.kind.is_heading:
            outer = [heading for heading in path if (heading.level or 1) < (block.level or 1)]
            is_bare = outer == path and all(other.kind.is_heading for other in sections[-1].blocks)
            path = [*outer, block]
            sections.append(
                _Section([heading.text for heading in path], sections.pop().blocks if is_bare else [])
            )
        sections[-1].blocks.append(block)
    return sections


def _groups(blocks: list[Block], size: int, tables: TableFormat) -> Iterator[list[Block]]:
    def fits(*group: Block) -> bool:
        return len(_text(list(group), tables)) <= size

    group: list[Block] = []
    for block in blocks:
        # A block that fits by itself stays whole. Any other is cut so as to leave room for a short lead.
        lead = _lead(group, block)
        if fits(block) or len(_text(lead, tables)) >= MAX_LEAD_SHARE * size:
            lead = []
        for piece in cut_to_fit(block, partial(fits, *lead)):
            if not fits(*group, piece):
                lead = _lead(group, piece) if fits(*_lead(group, piece), piece) else []
                yield group[: len(group) - len(lead)]
                group = lead
            group.append(piece)
    yield group


def _lead(group: list[Block], following: Block) -> list[Block]:
    """The headings, or the caption of what follows, that a group ends with."""
    start, row = len(group), [*group, following]
    while start and group[start - 1].kind in (Kind.TITLE, Kind.HEADING, Kind.CAPTION):
        if start > 1 and _is_caption_of_the_first(*row[start - 2 : start + 1]):
            break
        start -= 1
    return group[start:]


def _is_caption_of_the_first(before: Block, caption: Block, after: Block) -> bool:
    """Between two figures or tables, it is the nearer one's."""
    if caption.kind is not Kind.CAPTION or before.kind not in CAPTIONED:
        return False
    if after.kind not in CAPTIONED or after.page != caption.page:
        return True
    above = before.locations[-1]
    gap_above, gap_below = abs(caption.bbox.y0 - above.bbox.y1), abs(after.bbox.y0 - caption.bbox.y1)
    return above.page == caption.page and gap_above <= gap_below


def _text(blocks: list[Block], tables: TableFormat) -> str:
    return render_markdown(blocks, tables).rstrip("\n")
