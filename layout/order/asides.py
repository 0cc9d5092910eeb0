"""Columns that are not read by themselves: margin notes, side headings, dates, and pictures beside text."""

from ..gaps import bands_of, extent_of
from .tiles import ALIGNMENT, Role, Tile

MAX_ASIDE_WIDTH = 0.6  # of the text's beside it, for asides that begin level with their text
MAX_NOTE_WIDTH = 0.4  # likewise, for those that stand anywhere beside it
MAX_NOTE_FILL = 0.6  # of the text's height
MIN_LEVEL_SHARE = 0.7  # of the asides
MIN_ASIDE_GAP = 18.0  # points between two asides; what is closer is one

_WRITTEN = {Role.PROSE, Role.TEXT, Role.HEADING}

Column = list[Tile]  # in reading order


def with_asides_placed(columns: list[Column]) -> list[Tile]:
    """The columns one after another, but each aside beside what it belongs to."""
    done: list[Column] = []
    for column in columns:
        if done and (asides := _asides(column, done[-1])):
            done[-1] = _after_their_text(asides, done[-1])
        elif done and (asides := _asides(done[-1], column)):
            done[-1] = _before_their_text(asides, column)
        else:
            done.append(column)
    return [tile for column in done for tile in column]


def _asides(side: Column, text: Column) -> list[Column]:
    """The side's parts from the top, if they are asides to the text."""
    roles = {tile.role for tile in side}
    if roles <= {Role.PICTURE, Role.CAPTION} and Role.PICTURE in roles:
        groups = _pictures(side)
        has_text = any(tile.role in _WRITTEN for tile in text)
        return groups if len(groups) > 1 and has_text and _each_has_its_text(groups, text) else []
    width = extent_of(side).width / max(extent_of(text).width, 1)
    if width > MAX_ASIDE_WIDTH or not roles <= _WRITTEN:
        return []
    are_all_level = all(any(tile.begins_level_with(other) for other in text) for tile in side)
    are_heads = Role.PROSE not in roles and any(tile.role is Role.PROSE for tile in text)
    bands = bands_of(side, 0 if are_all_level and are_heads else MIN_ASIDE_GAP)
    groups = [sorted(band, key=side.index) for band in bands]
    level = sum(any(group[0].begins_level_with(tile) for tile in text) for group in groups)
    is_sparse = sum(extent_of(group).height for group in groups) <= MAX_NOTE_FILL * extent_of(text).height
    is_sidebar = Role.HEADING in roles and len(roles) > 1  # it has headings and text of its own
    if level >= MIN_LEVEL_SHARE * len(groups):
        return groups if not is_sidebar or level == len(groups) > 1 else []
    return groups if is_sparse and width <= MAX_NOTE_WIDTH and not is_sidebar else []


def _pictures(side: Column) -> list[Column]:
    """Each with its caption."""
    groups: list[Column] = []
    for tile in side:
        if tile.role is Role.PICTURE or not groups:
            groups.append([])
        groups[-1].append(tile)
    return groups


def _each_has_its_text(pictures: list[Column], text: Column) -> bool:
    """Whether text begins beside each picture, and none runs on from beside one to beside the next."""
    boxes = [extent_of(group) for group in pictures]
    begun = sum(any(box.y0 - ALIGNMENT <= tile.box.y0 < box.y1 for tile in text) for box in boxes)
    runs_on = any(
        tile.box.y0 + ALIGNMENT < box.y0 < tile.box.y1 - ALIGNMENT for box in boxes[1:] for tile in text
    )
    return begun == len(boxes) and not runs_on


def _before_their_text(asides: list[Column], text: Column) -> Column:
    """Each comes before the first text that reaches down to it."""
    placed: Column = []
    waiting = list(asides)
    for tile in text:
        while waiting and waiting[0][0].box.y0 < tile.box.y1 - 1:
            placed += waiting.pop(0)
        placed.append(tile)
    return placed + [tile for aside in waiting for tile in aside]


def _after_their_text(asides: list[Column], text: Column) -> Column:
    """Each comes after the last text that begins beside it."""
    placed: Column = []
    waiting = list(asides)
    for tile in text:
        while waiting and extent_of(waiting[0]).y1 - 1 <= tile.box.y0:
            placed += waiting.pop(0)
        placed.append(tile)
    return placed + [tile for aside in waiting for tile in aside]
