"""The order that a tagged file declares. It settles what geometry cannot, such as rows against columns."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

from ..box_index import BoxIndex
from ..gaps import extent_of
from ..geometry import Box
from .tiles import Role, Tile

MAX_STACK_GAP = 14.0  # points between two tiles, one under the other, that no order may part
MIN_TAGGED_SHARE = 0.8  # of the stacks
MIN_OVERLAP = 0.5  # of the smaller of two stacks, for them to share a column or a row
MAX_STACKS = 100  # each is compared with every other


class Stack(NamedTuple):
    tiles: list[Tile]
    ranks: list[int]  # of its lines in the file's tree, rising


def in_tagged_order(tiles: list[Tile], lines: Sequence[Box]) -> list[Tile]:
    """`tiles` are in the order of geometry, and stay so unless the order of `lines` agrees with the page."""
    index = BoxIndex(range(len(lines)), lambda rank: lines[rank])
    stacks = [
        Stack(own, sorted({rank for tile in own for rank in index.centred_in(tile.box)}))
        for own in _stacked(tiles)
    ]
    tagged = sorted((stack for stack in stacks if stack.ranks), key=lambda stack: stack.ranks[0])
    if len(tagged) < MIN_TAGGED_SHARE * len(stacks) or len(stacks) > MAX_STACKS or not _agrees(tagged):
        return tiles
    # What has no tag, such as a picture, stays after what it followed.
    rank = -1
    ranked = []
    for stack in stacks:
        rank = stack.ranks[0] if stack.ranks else rank
        ranked.append((rank, stack))
    return [tile for _, stack in sorted(ranked, key=lambda pair: pair[0]) for tile in stack.tiles]


def _stacked(tiles: list[Tile]) -> list[list[Tile]]:
    stacks = [tiles[:1]]
    for upper, lower in pairwise(tiles):
        gap = lower.box.y0 - upper.box.y1
        is_under = upper.box.clipped(lower.box).width and upper.box.y0 < lower.box.y0
        is_close = gap <= MAX_STACK_GAP or upper.role is Role.HEADING
        if not (is_under and is_close):
            stacks.append([])
        stacks[-1].append(lower)
    return stacks


def _agrees(stacks: list[Stack]) -> bool:
    """Whether no stack is broken into, and none is read after one below it or to its right."""
    if any(first.ranks[-1] >= second.ranks[0] for first, second in pairwise(stacks)):
        return False
    return not any(
        _is_backwards(*pair) for pair in combinations([extent_of(each.tiles) for each in stacks], 2)
    )


def _is_backwards(first: Box, second: Box) -> bool:
    shared = first.clipped(second)
    is_above = shared.width >= MIN_OVERLAP * min(first.width, second.width) and second.y1 <= first.y0
    is_left = shared.height >= MIN_OVERLAP * min(first.height, second.height) and second.x1 <= first.x0
    return is_above or is_left
