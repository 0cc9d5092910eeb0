"""Cutting an image into Idefics3's square tiles, by the sequence of resizes that it was trained on."""

import math

from PIL import Image

from ..errors import RequestError
from ..images import on_white
from ..messages import Picture, TileGrid

LANCZOS = Image.Resampling.LANCZOS


def cut_tiles(picture: Picture, tile_size: int, longest_edge: int) -> tuple[TileGrid, list[Image.Image]]:
    """The tiles row by row, then an overview of the whole if there are several."""
    if picture.grid:
        max_side = longest_edge // tile_size
        if min(picture.grid) < 1 or max(picture.grid) > max_side:
            raise RequestError(f"a tile grid must have from 1 to {max_side} rows and columns")
        longest_edge = max(picture.grid) * tile_size
    image = on_white(picture.image)
    image = image.resize(_fit(image.size, longest_edge), LANCZOS)
    grid = picture.grid or TileGrid(math.ceil(image.height / tile_size), math.ceil(image.width / tile_size))
    image = image.resize((grid.columns * tile_size, grid.rows * tile_size), LANCZOS)
    tiles = [
        image.crop((x, y, x + tile_size, y + tile_size))
        for y in range(0, image.height, tile_size)
        for x in range(0, image.width, tile_size)
    ]
    if len(tiles) > 1:
        tiles.append(image.resize((tile_size, tile_size), LANCZOS))
    return grid, tiles


def _fit(size: tuple[int, int], longest_edge: int) -> tuple[int, int]:
    """Scale to `longest_edge`, with the short side rounded up to an even number."""
    width, height = size
    aspect = width / height
    short = int(longest_edge / aspect if width >= height else longest_edge * aspect)
    short = max(1, short + short % 2)
    return (longest_edge, short) if width >= height else (short, longest_edge)
