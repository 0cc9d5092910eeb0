"""Reading order: XY-cut over a page's blocks, with panels kept whole and asides kept beside their text."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from ..geometry import Box
from .panels import with_panels
from .tags import in_tagged_order
from .tiles import Role, Tile
from .xy_cut import ordered

Item = TypeVar("Item")

MIN_NUMBERS = 3


class Guides(NamedTuple):
    """What a page says of its order, beside the places of its blocks."""

    panels: Sequence[Box] = ()  # frames and shaded boxes
    tagged_lines: Sequence[Box] = ()  # in the order of the file's tree


NO_GUIDES = Guides()


def in_reading_order(
    items: Sequence[Item],
    box_of: Callable[[Item], Box],
    right_to_left: bool = False,
    role_of: Callable[[Item], Role] = lambda _: Role.PROSE,
    guides: Guides = NO_GUIDES,
    number_of: Callable[[Item], tuple[int, ...]] = lambda _: (),
) -> list[Item]:
    def mirrored(box: Box) -> Box:
        return Box(-box.x1, box.y0, -box.x0, box.y1) if right_to_left else box

    tiles = [Tile(mirrored(box_of(item)), (at,), role_of(item)) for at, item in enumerate(items)]
    best = ordered(with_panels(tiles, [mirrored(panel) for panel in guides.panels]))
    if best and guides.tagged_lines:
        best = in_tagged_order(best, [mirrored(line) for line in guides.tagged_lines])

    def items_of(order: list[Tile]) -> list[Item]:
        return [items[at] for tile in order for at in tile.positions]

    def counts_up(order: list[Tile]) -> bool:
        numbers = [number for item in items_of(order) if (number := number_of(item))]
        return len(numbers) < MIN_NUMBERS or numbers == sorted(numbers)

    # The numbers of headings outweigh both geometry and tags.
    if not counts_up(best) and counts_up(by_columns := ordered(tiles, finds_rows=False)):
        best = by_columns
    return items_of(best)
