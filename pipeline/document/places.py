"""Moving a block's boxes, and finding the lines that lie in them."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from ...layout.box_index import BoxIndex
from ...layout.geometry import Box
from .lines import TextLine
from .schema import Block, Cell, Location, Page

Move = Callable[[Box], Box]


def moved(block: Block, move: Move) -> Block:
    """A copy of a block of one page, with all its boxes moved."""
    update = {"locations": _moved(block.locations, move), "cells": moved_cells(block.cells, move)}
    return block.model_copy(update=update)


def moved_cells(cells: list[Cell], move: Move) -> list[Cell]:
    copies = [cell.model_copy() for cell in cells]
    for cell in copies:
        if cell.locations:
            cell.locations = _moved(cell.locations, move)
        if cell.pictures:
            cell.pictures = [each.model_copy(update={"bbox": move(each.bbox)}) for each in cell.pictures]
    return copies


def lines_by_location(blocks: Iterable[Block], pages: Iterable[Page]) -> dict[Location, list[TextLine]]:
    """In the blocks' order. A line belongs to the smallest box that holds its centre, if any does."""
    found: dict[Location, list[TextLine]] = {at: [] for block in blocks for at in block.locations}
    places: defaultdict[int, list[Location]] = defaultdict(list)
    for place in found:
        places[place.page].append(place)
    for page in pages:
        index = BoxIndex(places[page.number], lambda at: at.bbox)
        for line in page.lines or ():
            if holders := index.containing_centre(line.bbox):
                found[min(holders, key=lambda at: at.bbox.area)].append(line)
    return found


def _moved(locations: list[Location], move: Move) -> list[Location]:
    return [Location(page=at.page, bbox=move(at.bbox)) for at in locations]
