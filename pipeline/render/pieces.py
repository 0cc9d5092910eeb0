"""A passage as pieces that each fit in a chunk, with its headings, pictures and captions kept beside text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...layout.regions import Kind
from ..document.schema import Block, Span
from ..text import lexicon
from .cutting import ending, longest, opening, text_parts
from .passages import Passage, is_bare, is_label, is_wordless
from .table_cutting import table_parts

# Whether the blocks fit in that share of a chunk.
Room = Callable[[Sequence[Block], float], bool]

# Shares of a chunk, for what stands around a block that is cut.
MAX_LEAD_SHARE = 0.7
MAX_TAIL_SHARE = 0.15
MAX_LABEL_SHARE = 0.35


class Piece(NamedTuple):
    blocks: list[Block]
    labels: Sequence[Block] = ()  # a table's caption and units, said again if the piece opens a chunk


def pieces_of(passage: Passage, room: Room, share: float = 1) -> Iterator[Piece]:
    """Text takes at most `share` of a chunk, which leaves room for an overlap. Tables have no overlap."""
    has_table = any(block.cells for block in passage)
    if room(passage, 1 if has_table else share):
        yield Piece(passage)
    elif all(map(is_bare, passage)):
        yield from _singly(passage, room)
    elif has_table:
        yield from _table_pieces(passage, room)
    else:
        yield from _text_pieces(passage, room, share)


def with_words_shown(block: Block) -> Block:
    """A figure with its alternative text under it."""
    is_hidden = block.kind is Kind.FIGURE and not block.lettering and block.text.strip()
    return block.model_copy(update={"lettering": [block.text]}) if is_hidden else block


def _singly(blocks: list[Block], room: Room) -> Iterator[Piece]:
    def fits(block: Block) -> bool:
        return room([block], 1)

    for block in map(with_words_shown, blocks):
        if not is_wordless(block):
            yield from (Piece([part]) for part in ([block] if fits(block) else text_parts(block, fits)))


def _text_pieces(passage: Passage, room: Room, share: float) -> Iterator[Piece]:
    _, at = max((len(block.text), index) for index, block in enumerate(passage) if not is_bare(block))
    before, lead = _near_end(passage[:at], room, MAX_LEAD_SHARE * share)
    after, tail = _near_end(passage[:at:-1], room, MAX_TAIL_SHARE * share)
    frame = _Frame(lead, [], tail[::-1], room, share)
    yield from _apart(before, room)
    yield from frame.around([passage[at]] if frame.fits(passage[at]) else text_parts(passage[at], frame.fits))
    yield from _apart(after[::-1], room)


def _table_pieces(passage: Passage, room: Room) -> Iterator[Piece]:
    """A caption under the table moves above it, where each piece has it."""
    at = next(index for index, block in enumerate(passage) if block.cells)
    table = passage[at]
    above = passage[:at] + [block for block in passage[at + 1 :] if block.kind is Kind.CAPTION]
    below = [block for block in passage[at + 1 :] if block.kind is not Kind.CAPTION]
    labels = _labels(above, room)
    before, lead = _near_end(above, room, MAX_LEAD_SHARE)
    after, tail = _near_end(below[::-1], room, MAX_TAIL_SHARE)
    frame = _Frame(lead, labels, tail[::-1], room)
    if not room(lead, MAX_LABEL_SHARE) and not next(table_parts(table, frame.fits)).cells:
        before, frame.lead = _near_end(above, room, MAX_LABEL_SHARE)  # which may leave room for a row
    if any(map(is_label, before)):
        before = above
        frame.lead = labels
    yield from _apart(before, room)
    yield from frame.around(table_parts(table, frame.fits))
    yield from _apart(after[::-1], room)


@dataclass
class _Frame:
    """What stands around the parts of a block: a lead before the first, labels before the others, a tail."""

    lead: list[Block]
    labels: list[Block]
    tail: list[Block]
    room: Room
    share: float = 1
    is_first: bool = True

    def fits(self, part: Block) -> bool:
        """Any part may turn out to be the last."""
        return self.room([*(self.lead if self.is_first else self.labels), part, *self.tail], self.share)

    def around(self, parts: Iterable[Block]) -> list[Piece]:
        pieces = []
        for part in parts:
            pieces.append(Piece([*self.lead, part]) if self.is_first else Piece([part], self.labels))
            self.is_first = False
        pieces[-1].blocks.extend(self.tail)
        return pieces


def _labels(above: list[Block], room: Room) -> list[Block]:
    """The caption and the units, shortened if need be. A heading stands in for a missing caption.

    They cite no place, so that a piece cites only the pages of its own rows.
    """
    start = next((index for index, block in enumerate(above) if is_label(block)), len(above))
    labels = [block for block in above[start:] if not is_bare(block)]
    if start and above[start - 1].kind.is_heading and all(b.kind is not Kind.CAPTION for b in labels):
        labels.insert(0, above[start - 1])
    if not room(labels, MAX_LABEL_SHARE):
        share = MAX_LABEL_SHARE / len(labels)
        labels = [part for label in labels for part in _shortened(label, lambda part: room([part], share))]
    if not room(labels, MAX_LEAD_SHARE):
        return []
    return [label.model_copy(update={"locations": []}) for label in labels]


def _shortened(label: Block, fits: Callable[[Block], bool]) -> list[Block]:
    """A caption's start, with its units. Of a sentence that leads up to the table, the end."""
    units = lexicon.UNITS_NOTE.search(label.text)
    is_lead_in = units and label.kind is Kind.PARAGRAPH and units.start() > len(label.text) / 2
    part = (ending(label, fits) if is_lead_in else None) or opening(label, fits)
    if units and units[0] not in part.text:
        return [part, label.model_copy(update={"kind": Kind.PARAGRAPH, "spans": [Span(text=units[0])]})]
    return [part]


def _near_end(blocks: list[Block], room: Room, share: float) -> tuple[list[Block], list[Block]]:
    """Parts them into those that do not fit in `share`, and the last ones, which do.

    Pictures without words give way first, and are left out: they would make no chunk of their own.
    """
    if room(blocks, share):
        return [], blocks
    worded = [block for block in blocks if not is_wordless(block)]
    if room(worded, share):
        pictures = [index for index, block in enumerate(blocks) if is_wordless(block)]

        def with_pictures(count: int) -> list[Block]:
            dropped = set(pictures[:-count])
            return [block for index, block in enumerate(blocks) if index not in dropped]

        kept = with_pictures(longest(len(pictures), lambda count: room(with_pictures(count), share)))
        return [], kept if room(kept, share) else worded
    count = longest(len(worded), lambda count: room(worded[-count:], share))
    return (worded[:-count], worded[-count:]) if room(worded[-count:], share) else (worded, [])


def _apart(blocks: list[Block], room: Room) -> Iterator[Piece]:
    """The pieces of what found no room beside the block that was cut."""
    passage: Passage = []
    for block in map(with_words_shown, blocks):
        passage.append(block)
        if not is_bare(block):
            yield from pieces_of(passage, room)
            passage = []
    yield from _singly(passage, room)
