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
KEPT_WITH_CAPTION = (Kind.FIGURE, Kind.TABLE)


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
    body = [block for block in _without_forward_links(blocks) if not block.kind.is_furniture]
    chunks = []
    seen: Counter[str] = Counter()
    for section in _sections(_with_notes_in_place(body)):
        for group in _groups(section.blocks, size, tables):
            text = _text(group, tables)
            if not text:
                continue
            seen[text] += 1
            digest = hashlib.sha256(f"{file_hash} {seen[text]} {text}".encode()).hexdigest()
            chunks.append(_chunk(digest[:ID_DIGITS], text, section.headings, group))
    return chunks


def _chunk(chunk_id: str, text: str, headings: list[str], blocks: list[Block]) -> Chunk:
    locations = list(dict.fromkeys(place for block in blocks for place in block.locations))
    pages = sorted({place.page for place in locations})
    return Chunk(id=chunk_id, text=text, headings=headings, pages=pages, locations=locations)


def _without_forward_links(blocks: list[Block]) -> Iterator[Block]:
    """Indices mean nothing once blocks are moved and cut. After this, a link means "of the block before"."""
    for index, block in enumerate(blocks):
        is_above_owner = block.caption_of is not None and block.caption_of > index
        yield block.model_copy(update={"caption_of": None}) if is_above_owner else block


def _with_notes_in_place(blocks: list[Block]) -> Iterator[Block]:
    """Move each footnote from the end of its page to just after the block that refers to it."""
    referred = {span.note for block in blocks for span in block.spans if span.note}
    notes = {block.note: block for block in blocks if block.note in referred}
    for block in blocks:
        if block.note not in referred:
            yield block
            yield from (notes.pop(span.note) for span in block.spans if span.note in notes)
    yield from notes.values()


def _sections(blocks: Iterator[Block]) -> list[_Section]:
    """A heading with nothing under it opens its first subsection."""
    sections = [_Section([], [])]
    path: list[Block] = []  # the open headings
    for block in blocks:
        if block.kind.is_heading:
            outer = [heading for heading in path if (heading.level or 1) < (block.level or 1)]
            is_bare = outer == path and all(other.kind.is_heading for other in sections[-1].blocks)
            path = [*outer, block]
            opening = sections.pop().blocks if is_bare else []
            sections.append(_Section([heading.text for heading in path], opening))
        sections[-1].blocks.append(block)
    return sections


def _groups(blocks: list[Block], size: int, tables: TableFormat) -> Iterator[list[Block]]:
    def fits(*group: Block) -> bool:
        has_too_many_cells = sum(len(block.cells) for block in group) > size  # which spares rendering them
        return not has_too_many_cells and len(_text(list(group), tables)) <= size

    group: list[Block] = []
    for block in blocks:
        # A block that fits by itself stays whole. Any other is cut so as to leave room for a short lead.
        lead = _lead(group, block)
        if fits(block) or len(_text(lead, tables)) >= MAX_LEAD_SHARE * size:
            lead = []
        for piece in cut_to_fit(block, partial(fits, *lead)):
            if not fits(*group, piece):
                lead = _lead(group, piece)
                if not fits(*lead, piece):
                    lead = []
                yield group[: len(group) - len(lead)]
                group = lead
            group.append(piece)
    yield group


def _lead(group: list[Block], following: Block) -> list[Block]:
    """The headings and captions at the end of `group` that belong with `following`."""
    blocks = [*group, following]
    start = len(group)
    while start and group[start - 1].kind in (Kind.TITLE, Kind.HEADING, Kind.CAPTION):
        if start > 1 and _is_caption_of_the_first(*blocks[start - 2 : start + 1]):
            break
        start -= 1
    return group[start:]


def _is_caption_of_the_first(before: Block, caption: Block, after: Block) -> bool:
    """Chunks keep a caption only with a figure or a table. Between two of those, its link decides."""
    if caption.kind is not Kind.CAPTION or before.kind not in KEPT_WITH_CAPTION:
        return False
    return after.kind not in KEPT_WITH_CAPTION or caption.caption_of is not None


def _text(blocks: list[Block], tables: TableFormat) -> str:
    return render_markdown(blocks, tables).rstrip("\n")
