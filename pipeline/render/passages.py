"""A document as sections of passages: blocks to keep in one chunk, such as a table and its caption."""

from collections.abc import Iterator
from typing import NamedTuple

from ...layout.regions import Kind
from ..document.schema import Block
from ..text import lexicon

MAX_LABEL_BLOCKS = 3  # above a table, in which its caption and its units are sought
MAX_LABEL_LENGTH = 200  # of a paragraph that stands between a table and its caption or its units

Passage = list[Block]


class Section(NamedTuple):
    headings: list[str]  # outermost first
    passages: list[Passage]


def sections_of(blocks: list[Block]) -> list[Section]:
    """What has no text of its own opens the next section, or closes the last one."""
    sections = [Section([], [])]
    path: list[Block] = []  # the open headings
    waiting: Passage = []
    for passage in _with_notes_in_place(blocks):
        for heading in (block for block in passage if block.kind.is_heading):
            if sections[-1].passages:  # its last pictures stay with it
                sections[-1].passages[-1] += waiting
                waiting = []
                sections.append(Section([], []))
            path = [*(outer for outer in path if (outer.level or 1) < (heading.level or 1)), heading]
            sections[-1] = Section([outer.text for outer in path], [])
        if _has_worded_figure(passage) and len(passage) > 1 and _has_worded_figure(waiting):
            sections[-1].passages.append(waiting)  # or it would compete with a figure for its caption
            waiting = []
        waiting += passage
        if not all(map(is_bare, passage)):
            sections[-1].passages.append(waiting)
            waiting = []
    if not sections[-1].passages and len(sections) > 1:
        sections.pop()
    if sections[-1].passages:
        sections[-1].passages[-1] += waiting
    elif waiting:
        sections[-1].passages.append(waiting)
    return sections


def is_bare(block: Block) -> bool:
    """Whether it would make no chunk by itself."""
    is_picture = block.kind is Kind.FIGURE and block.image is not None and not block.lettering
    return block.kind.is_heading or is_picture or is_wordless(block)


def is_wordless(block: Block) -> bool:
    return not (block.cells or block.lettering or block.label or block.text.strip())


def _has_worded_figure(blocks: list[Block]) -> bool:
    return any(block.kind is Kind.FIGURE and not is_wordless(block) for block in blocks)


def is_label(block: Block) -> bool:
    """Whether it could name a table beside it, or the table's units."""
    if block.kind is not Kind.PARAGRAPH:
        return block.kind is Kind.CAPTION
    text = block.text
    is_caption = len(text) <= MAX_LABEL_LENGTH and lexicon.CAPTION_START.match(text)
    return bool(is_caption or lexicon.UNITS_NOTE.search(text[-MAX_LABEL_LENGTH:]))


def _with_notes_in_place(blocks: list[Block]) -> Iterator[Passage]:
    """Move each footnote from the end of its page to just after the passage that refers to it.

    Page furniture stays out.
    """
    notes = {block.note: block for block in blocks if block.note}
    referred = {name for block in blocks for name in _markers(block)} if notes else set()
    waiting = {name: note for name, note in notes.items() if name in referred}
    moved = {id(note) for note in waiting.values()}
    for whole in _passages(blocks):
        if passage := [block for block in whole if id(block) not in moved and not block.kind.is_furniture]:
            yield passage
        for block in passage if waiting else ():
            yield from ([waiting.pop(name)] for name in _markers(block) if name in waiting)
    yield from ([note] for note in waiting.values())


def _markers(block: Block) -> list[str]:
    return [span.note for part in block.parts for span in part.spans if span.note]


def _passages(blocks: list[Block]) -> Iterator[Passage]:
    owners = {index: block.caption_of for index, block in enumerate(blocks) if block.caption_of is not None}
    for index, block in enumerate(blocks):
        if block.cells:
            owners |= dict.fromkeys(_labels_above(blocks, index), index)
    tied = {at for label, owner in owners.items() for at in range(min(label, owner), max(label, owner))}
    start = 0
    for index in range(len(blocks)):
        if index not in tied or index == len(blocks) - 1:
            yield blocks[start : index + 1]
            start = index + 1


def _labels_above(blocks: list[Block], table: int) -> Iterator[int]:
    """The indices of a table's units, and of a caption that they part from it."""
    is_parted = False
    for index in reversed(range(max(0, table - MAX_LABEL_BLOCKS), table)):
        block = blocks[index]
        if block.kind is Kind.CAPTION and block.caption_of is not None and not is_parted:
            return
        if is_label(block):
            is_parted = True
            yield index
        if block.kind is not Kind.PARAGRAPH or len(block.text) > MAX_LABEL_LENGTH:
            return
