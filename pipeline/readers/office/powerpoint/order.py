"""A slide's reading order: an XY-cut that keeps groups, cards, columns and labelled values together.

Shapes are stored from back to front, which says little about how they are read.
"""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from .....layout.gaps import bands_of, columns_of, extent_of
from .....layout.geometry import Box
from .....layout.text.glyphs import Style
from ....document.schema import Block

NEAR = 36.0  # points between things that belong together
MIN_SHARE_INSIDE = 0.8  # of a shape, for it to be on a panel
MIN_BODY_LENGTH = 3  # times that of its heading
MAX_CARD_SHAPES = 400  # with more, a slide or a group is a drawing, and no cards are sought in it

# Frames are larger than their text and often overlap. These parts of them are tried in turn.
_CORES = (Box(0.04, 0.08, 0.96, 0.92), Box(0.15, 0.2, 0.85, 0.8), Box(0.3, 0.35, 0.7, 0.65))


@dataclass(frozen=True, eq=False)
class Shape:
    """One without blocks or members is decoration, which may still be the panel of a card."""

    frame: Box
    box: Box  # the part of the frame that its content fills
    blocks: list[Block] = field(default_factory=list)
    members: "list[Shape]" = field(default_factory=list)  # of a group
    role: str | None = None  # of a placeholder

    @property
    def text(self) -> str:
        return " ".join(block.text for leaf in self.leaves() for block in leaf.blocks)

    def leaves(self) -> "Iterator[Shape]":
        if not self.members:
            yield self
        for member in self.members:
            yield from member.leaves()


Band = list[Shape]


def in_reading_order(shapes: list[Shape]) -> list[Block]:
    text = "".join(shape.text for shape in shapes)
    directions = [unicodedata.bidirectional(letter) for letter in text]
    if directions.count("R") + directions.count("AL") > directions.count("L"):
        shapes = list(map(_mirrored, shapes))
    return _blocks(shapes)


def _mirrored(shape: Shape) -> Shape:
    frame, box = (Box(-each.x1, each.y0, -each.x0, each.y1) for each in (shape.frame, shape.box))
    return replace(shape, frame=frame, box=box, members=list(map(_mirrored, shape.members)))


def _blocks(shapes: list[Shape]) -> list[Block]:
    if len(shapes) > MAX_CARD_SHAPES:
        return _cut([leaf for shape in shapes for leaf in shape.leaves() if leaf.blocks])
    return _ordered(_with_cards(_with_groups_read(shapes)))


def _with_groups_read(shapes: list[Shape]) -> list[Shape]:
    """A group is read as one, unless other shapes stand among its members."""
    read = []
    for shape in shapes:
        others = (other for other in shapes if other is not shape and other.blocks)
        if not shape.members:
            read.append(shape)
        elif any(_lies_on(other, shape) for other in others):
            read += _with_groups_read(shape.members)
        else:
            read.append(Shape(shape.frame, shape.frame, _blocks(shape.members)))
    return read


def _with_cards(shapes: list[Shape]) -> list[Shape]:
    """A panel and all that lies on it become one shape, from the smallest panel up."""
    unread = [shape for shape in shapes if shape.blocks]
    for panel in sorted(shapes, key=lambda shape: shape.frame.area):
        content = [shape for shape in unread if shape is not panel and _lies_on(shape, panel)]
        is_taken = panel.blocks and panel not in unread
        if is_taken or not content:
            continue
        unread = [shape for shape in unread if shape is not panel and shape not in content]
        if panel.box != panel.frame:  # its own text is one more thing on it
            blocks = _ordered([panel, *content] if panel.blocks else content)
        else:
            blocks = panel.blocks + _ordered(content)
        unread.append(Shape(panel.frame, panel.frame, blocks))
    return unread


def _lies_on(shape: Shape, panel: Shape) -> bool:
    return shape.box.area <= panel.frame.area and shape.box.overlap_ratio(panel.frame) >= MIN_SHARE_INSIDE


def _ordered(shapes: list[Shape]) -> list[Block]:
    """A shape takes up its whole frame, unless another frame reaches into it."""
    cores = [shape.frame.part(_CORES[0]) for shape in shapes]
    is_free = [sum(map(core.touches, cores)) == 1 for core in cores]
    return _cut([replace(s, box=s.frame) if free else s for s, free in zip(shapes, is_free, strict=True)])


def _cut(shapes: list[Shape]) -> list[Block]:
    for core in _CORES if shapes[1:] else ():
        wholes = {replace(shape, box=shape.box.part(core)): shape for shape in shapes}
        bands = bands_of(wholes)
        parts = _sections(bands) if bands[1:] else _grids(columns_of(wholes))
        if len(parts) == 1:
            parts = columns_of(wholes)
        if len(parts) > 1:
            return [block for part in parts for block in _cut([wholes[shape] for shape in part])]
    from_the_top = sorted(shapes, key=lambda shape: (shape.box.y0, shape.box.x0))
    return [block for shape in from_the_top for block in shape.blocks]


def _grids(columns: list[Band]) -> list[Band]:
    """Beside something tall, columns that have rows in common stay together, since they may be a grid."""
    grids = columns[:1]
    for column in columns[1:]:
        if column[1:] and grids[-1][1:] and len(bands_of(grids[-1] + column)) > 1:
            grids[-1] = grids[-1] + column
        else:
            grids.append(column)
    return grids


def _sections(bands: list[Band]) -> list[Band]:
    """Bands stay together where they form columns, and are apart where they are the rows of a grid."""
    sections: list[list[Band]] = []
    is_closed = True
    for index, band in enumerate(bands):
        neighbours = bands[max(index - 1, 0) : index] + bands[index + 1 : index + 2]
        is_record = any(_are_records(band, other) for other in neighbours)
        if is_closed or is_record or not _columns_go_on(sections[-1], band):
            sections.append([])
        sections[-1].append(band)
        is_closed = is_record
    return [[shape for band in section for shape in band] for section in sections]


def _columns_go_on(section: list[Band], band: Band) -> bool:
    upper = [shape for each in section for shape in each]
    columns = columns_of(upper + band)
    above = len(columns_of(upper))
    below = len(columns_of(band))
    is_near = extent_of(band).y0 - extent_of(upper).y1 < NEAR
    if len(columns) == 1 or above == below == 1:
        return False
    if above == 1:  # a column that begins higher than those on its left
        return is_near and len(columns) >= below and upper[0] not in columns[0]
    if below == 1:
        return is_near and len(columns) >= above
    heads = next((each for each in section if len(each) > 1), section[0])
    if _is_next_row(heads, band):
        return False
    if len(columns) >= max(above, below):
        return True
    return is_near and (len(columns) >= above or len(_looks(upper)) > 1)


def _are_records(row: Band, other: Band) -> bool:
    """Whether each is a row of unlike things, such as a label and its values."""
    is_mixed = len(_looks(row)) > 1 and _is_next_row(row, other)
    return is_mixed or (_is_labelled(row) and _is_labelled(other))


def _is_labelled(row: Band) -> bool:
    label, *values = (shape.text for shape in sorted(row, key=lambda shape: shape.box.x0))
    return bool(values) and _are_values_of(values, [label])


def _is_next_row(row: Band, other: Band) -> bool:
    """Rows of a grid look alike. Headings differ from the text under them, and values from their labels."""
    counts = [len(columns_of(row)), len(columns_of(other))]
    alternate = len(columns_of(row + other)) == sum(counts)  # as along a timeline
    if min(counts) < 2 or alternate or _looks(row) != _looks(other):
        return False
    upper = [shape.text for shape in row]
    lower = [shape.text for shape in other]
    are_bodies = min(map(len, lower)) > MIN_BODY_LENGTH * max(map(len, upper)) > 0
    return not (are_bodies or _are_values_of(upper, lower) or _are_values_of(lower, upper))


def _are_values_of(values: list[str], labels: list[str]) -> bool:
    return all(map(is_numeric, values)) and not any(map(is_numeric, labels))


def _looks(band: Band) -> set[object]:
    firsts = (shape.blocks[0] for shape in band)
    return {(first.kind, first.font_size, is_bold(first)) for first in firsts}


def is_bold(block: Block) -> bool:
    return bool(block.spans) and all(Style.BOLD in span.styles for span in block.spans)


def is_numeric(text: str) -> bool:
    return sum(map(str.isdigit, text)) > sum(map(str.isalpha, text))
