"""Reading order: XY-cut over a page's blocks, with panels kept whole and asides kept beside their text."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar

from ..geometry import Box
from .panels import with_panels
from .tags import in_tagged_order
from .tiles import Role, Tile
from .xy_cut import ordered

Item = TypeVar("Item")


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
) -> list[Item]:
    def mirrored(box: Box) -> Box:
        return Box(-box.x1, box.y0, -box.x0, box.y1) if right_to_left else box

    tiles = [Tile(mirrored(box_of(item)), (at,), role_of(item)) for at, item in enumerate(items)]
    tiles = with_panels(tiles, [mirrored(panel) for panel in guides.panels])
    tiles = ordered(tiles)
    if tiles and guides.tagged_lines:
        tiles = in_tagged_order(tiles, [mirrored(line) for line in guides.tagged_lines])
    return [items[at] for tile in tiles for at in tile.positions]
