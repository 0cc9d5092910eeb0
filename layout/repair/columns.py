"""Mending regions of text that took in their neighbours, or that part labels from their values."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ..box_index import BoxIndex
from ..gaps import columns_of
from ..regions import Kind
from ..text import patterns
from ..text.line_ends import MIN_TAB, text_of
from ..text.lines import lines_of
from ..text.words import Word, box_of
from .filling import PROSE_KINDS, Filled
from .gutters import MIN_GUTTER, side_by_side, stacked_blocks
from .pairs import are_labels, are_level, is_value, read_across

# In type sizes.
MAX_HEAD_GAP = 3.0  # between a row of headings and the blocks that they head
MAX_VALUE_GAP = 20.0  # between labels and their values


def with_blocks_apart(filled: list[Filled]) -> list[Filled]:
    parted = [part for each in filled for part in _blocks(each)]
    index = BoxIndex(parted, lambda each: each.region.box)
    return [part for each in parted for part in _heads(each, index)]


def with_pairs_joined(filled: list[Filled]) -> list[Filled]:
    """A column of labels and the column of their values become one region."""
    index = BoxIndex(filled, lambda each: each.region.box)
    joined: list[Filled] = []
    taken: set[int] = set()
    for labels in sorted(filled, key=lambda each: each.region.box.x0):
        if id(labels) in taken:
            continue
        values = _values_of(labels, index)
        if values and taken.isdisjoint(map(id, values)):
            taken.update(map(id, values))
            labels = Filled.around(labels.words + [word for each in values for word in each.words])
        joined.append(labels)
    return joined


def _blocks(filled: Filled) -> Iterator[Filled]:
    region, words = filled
    parts = side_by_side(words) if region.kind in PROSE_KINDS else [words]
    if len(parts) == 1:
        yield filled
        return
    for block in (block for part in parts for block in stacked_blocks(part)):
        yield Filled(replace(region, box=box_of(block)), block)


def _heads(filled: Filled, index: BoxIndex[Filled]) -> list[Filled]:
    """A region is parted where each of its parts stands over, or under, a block of its own."""
    region, words = filled
    if region.kind not in (*PROSE_KINDS, Kind.CAPTION) or len(words) < 2:
        return [filled]
    size = words[0].size
    parts = columns_of(words, MIN_GUTTER * size)
    if len(parts) < 2 or any(_are_fields(*pair) for pair in pairwise(parts)):
        return [filled]
    box = box_of(words)
    reach = MAX_HEAD_GAP * size
    for strip in (box._replace(y0=box.y1, y1=box.y1 + reach), box._replace(y0=box.y0 - reach, y1=box.y0)):
        others = [each.region for each in index.meeting(strip) if each is not filled]
        nearest = min(others, key=lambda other: abs(other.box.centre[1] - box.centre[1]), default=None)
        row = [other for other in others if nearest and other.box.clipped(nearest.box).height]
        gutters = [(left[-1].box.x1, right[0].box.x0) for left, right in pairwise(columns_of(row))]
        heads = _parted_at(parts, gutters)
        if len(heads) > 1:
            return [Filled(replace(region, box=box_of(head)), head) for head in heads]
    return [filled]


def _are_fields(left: list[Word], right: list[Word]) -> bool:
    lines = lines_of(left)
    is_marked = bool(lines[1:]) or patterns.LIST_LABEL.fullmatch(text_of(lines[0])) or is_value(right)
    return bool(is_marked or are_labels(lines)) and read_across(left, right)


def _parted_at(parts: list[list[Word]], gutters: list[tuple[float, float]]) -> list[list[Word]]:
    heads = [list(parts[0])]
    for left, right in pairwise(parts):
        if any(box_of(left).x1 < end and start < box_of(right).x0 for start, end in gutters):
            heads.append([])
        heads[-1] += right
    return heads


def _values_of(labels: Filled, index: BoxIndex[Filled]) -> list[Filled]:
    """The nearest regions to the right, if they hold the values of these labels."""
    if labels.region.kind not in PROSE_KINDS or not labels.words:
        return []
    box = box_of(labels.words)
    size = labels.words[0].size
    strip = box._replace(x0=box.x1, x1=box.x1 + MAX_VALUE_GAP * size).grown(-size / 4)
    beside = [each for each in index.meeting(strip) if each is not labels]
    if not beside or any(each.region.box.x0 < box.x1 - MIN_TAB * size for each in beside):
        return []
    nearest = min(each.region.box.x1 for each in beside)
    values = [each for each in beside if each.region.box.x0 < nearest]
    if not all(each.region.kind in PROSE_KINDS and each.words for each in values):
        return []
    words = [word for each in values for word in each.words]
    left = lines_of(labels.words)
    right = lines_of(words)
    is_paired = len(left) == len(right) and are_level(left, right) and not are_labels(right)
    is_marked = are_labels(left) or (
        len(left) > 1 and all(map(is_value, right)) and not any(map(is_value, left))
    )
    return values if is_paired and is_marked and read_across(labels.words, words) else []
