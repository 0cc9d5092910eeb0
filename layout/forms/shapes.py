"""A page's small shapes, among which are its tick boxes, ticks and bullets."""

from collections.abc import Iterator
from functools import cached_property

from ..box_index import BoxIndex
from ..drawings import Drawing, Shape
from ..geometry import Box

# In points.
MAX_SIDE = 26.0
MAX_THICKNESS = 2.0  # of a line
ALIGNMENT = 1.5  # between the centres of two shapes in one row or column
SIZE_TOLERANCE = 0.8  # between two shapes of one size

MIN_PALE = 0.85  # in each colour channel, from 0 to 1
MAX_DARK = 0.3


class Shapes:
    def __init__(self, drawings: list[Drawing]) -> None:
        self.all = [part for drawing in drawings for part in _parts(drawing)]
        self.small = [shape for shape in self.all if max(shape.box.width, shape.box.height) <= MAX_SIDE]

    @cached_property
    def index(self) -> BoxIndex[Drawing]:
        return BoxIndex(self.all, lambda shape: shape.box)

    def is_crossed(self, box: Box, reach: float) -> bool:
        """Whether a shape enters the box from further away than `reach`. A background does not count."""
        around = box.grown(reach)
        return any(
            not lies_in(shape.box, around) and not lies_in(box, shape.box) and not is_unseen(shape)
            for shape in self.index.meeting(box)
        )

    def is_key(self, swatch: Drawing) -> bool:
        """Whether a larger shape has the swatch's colour, as a chart's bar or slice has its legend's."""
        return swatch.fill in self._area_colours

    @cached_property
    def _area_colours(self) -> set[tuple[float, ...]]:
        return {
            shape.fill
            for shape in self.all
            if shape.fill and not is_line(shape.box) and max(shape.box.width, shape.box.height) > MAX_SIDE
        }


def _parts(drawing: Drawing) -> Iterator[Drawing]:
    """Some producers draw all of a page's boxes or lines as one path."""
    is_large = max(drawing.box.width, drawing.box.height) > MAX_SIDE
    if is_large and len(drawing.segments) > 1 and not is_line(drawing.box):
        are_boxes = all(segment.shape is Shape.RECTANGLE for segment in drawing.segments)
        are_lines = not drawing.is_filled and all(is_line(segment.box) for segment in drawing.segments)
        if are_boxes or are_lines:
            yield from (drawing._replace(box=segment.box, segments=[segment]) for segment in drawing.segments)
            return
    yield drawing


def lies_in(inner: Box, outer: Box) -> bool:
    return outer.x0 <= inner.x0 and outer.y0 <= inner.y0 and inner.x1 <= outer.x1 and inner.y1 <= outer.y1


def is_line(box: Box) -> bool:
    return min(box.width, box.height) <= MAX_THICKNESS


def aspect_of(box: Box) -> float:
    """The longer side over the shorter."""
    return max(box.width, box.height) / max(min(box.width, box.height), 0.01)


def is_pale(shape: Drawing) -> bool:
    """Whether its inside is unpainted, white or nearly so."""
    return not shape.fill or min(shape.fill) >= MIN_PALE


def is_dark(shape: Drawing) -> bool:
    return shape.fill is not None and max(shape.fill) <= MAX_DARK


def is_unseen(shape: Drawing) -> bool:
    return is_pale(shape) and not shape.is_stroked


def are_one_size(first: Box, second: Box) -> bool:
    return max(abs(first.width - second.width), abs(first.height - second.height)) <= SIZE_TOLERANCE


def share_a_row(first: Box, second: Box) -> bool:
    return abs(first.centre[1] - second.centre[1]) <= ALIGNMENT


def share_a_column(first: Box, second: Box) -> bool:
    return abs(first.centre[0] - second.centre[0]) <= ALIGNMENT
