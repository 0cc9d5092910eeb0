"""What stands in one frame or on one shaded box, such as a card or a sidebar, is read as a whole."""

from ..box_index import BoxIndex
from ..geometry import Box
from .tiles import Role, Tile
from .xy_cut import ordered

MIN_INSIDE = 0.9  # of a tile's area, to be in a panel
MAX_OUTSIDE = 0.1  # likewise, to be clear of it


def with_panels(tiles: list[Tile], panels: list[Box]) -> list[Tile]:
    """Inner panels first. One whose edge runs through a block is mere decoration."""
    index = BoxIndex(tiles, lambda tile: tile.box)
    outermost = {tile: tile for tile in tiles}
    for panel in sorted(set(panels), key=lambda panel: (panel.area, panel)):
        blocks = index.meeting(panel)
        near = dict.fromkeys(outermost[tile] for tile in blocks)
        inside = [tile for tile in near if tile.box.overlap_ratio(panel) > MAX_OUTSIDE]
        if len(inside) < 2 or any(tile.box.overlap_ratio(panel) < MIN_INSIDE for tile in inside):
            continue
        whole = Tile(panel, tuple(at for tile in ordered(inside) for at in tile.positions), Role.PANEL)
        outermost |= {tiles[at]: whole for at in whole.positions}
    return list(dict.fromkeys(outermost.values()))
